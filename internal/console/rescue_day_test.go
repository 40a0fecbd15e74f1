package console_test

import (
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// onRecord returns the documents of one kind, the oldest first.
func onRecord[T rescue.Document](p *program) (docs []*T) {
	p.Helper()
	p.must(p.rescue.View(p.Context(), func(r *rescue.View) (err error) {
		docs, err = rescue.All[T](r, rescue.Query{})
		return err
	}))
	return docs
}

// marks checks that a form has come back with a fault on this field.
func (p *shown) marks(name string) *shown {
	p.s.Helper()
	for n := range p.root.Descendants() {
		own, _ := attr(n, "name")
		if _, invalid := attr(n, "aria-invalid"); own == name && invalid {
			return p.is(422)
		}
	}
	p.s.Errorf("%s does not mark %s: %s", p.path, name, p.text)
	return p
}

// claimedYogurt returns the path of an offer that the kitchen has claimed, and signs in as the kitchen.
func (p *program) claimedYogurt() string {
	p.Helper()
	p.offer("of-yogurt", 6*time.Hour, yogurtOnOffer)
	p.as(theKitchen).get("/rescue/offers/of-yogurt/claim").press("Claim it").is(200)
	return "/rescue/offers/of-yogurt"
}

func (p *program) deliveredYogurt() string {
	p.Helper()
	path := p.claimedYogurt()
	p.get(path+"/handover").press("Record the handover", "tempC/1=4", "method=probe").is(200)
	return path
}

func TestRescueOfferForm(t *testing.T) {
	p := newProgram(t).as(theGrocer)
	p.post("/display", "unit=F")
	form := p.get("/rescue/give").press("Add another food", "items/0/name="+hostile, "items/0/kg=١٢٫٥", "items/0/storage=chilled", "items/0/tempC=41", "items/0/method=probe").
		is(200).press("Add another food", "items/1/name=Rice", "items/1/kg=2,5", "items/1/storage=ambient", "items/1/allergens=none")
	for range 2 {
		form.press("Put it on").is(200).says("The offer is on the board", hostile, "12.5 kg", "Allergens not listed", "No allergens on the label")
	}
	offers := onRecord[humanitarian.Offer](p)
	if len(offers) != 1 || len(offers[0].Items) != 2 {
		t.Fatalf("a form of two foods, sent twice, made %+v", offers)
	}
	if o := offers[0]; o.Items[0].Allergens != nil || o.Items[1].Allergens == nil || o.Items[1].Kg != 2.5 || o.Readings[0].TempC != 5 || o.Site.Admin1 != "Giza" || o.Donor != theGrocer {
		t.Errorf("the offer is %+v", o)
	}
	form.press("Put it on", "items/1/kg=3").is(422).says("sent before")
}

func TestRescueOfferFormSaysWhatToMendAndLosesNothing(t *testing.T) {
	p := newProgram(t).as(theGrocer)
	good := []string{"items/0/name=Milk", "items/0/kg=10", "items/0/storage=chilled"}
	for _, bad := range []string{
		"items/0/kg=", "items/0/kg=ten", "items/0/kg=-1", "items/0/kg=1,500", "items/0/kg=1e3", "items/0/storage=cool", "items/0/name=",
		"window/to=2026-11-02T08:00", "window/from=soon", "items/0/gtin=12", "note=call 01001234567", "items/0/dateMark/date=31/02",
	} {
		name, _, _ := strings.Cut(bad, "=")
		back := p.get("/rescue/give").press("Add another", good...).press("Put it on", bad, "items/0/x-lot=L-9").marks(name)
		if !strings.Contains(back.html, `value="L-9"`) {
			t.Errorf("%s lost what was typed", bad)
		}
	}
	form := p.get("/rescue/give")
	form.press("Put it on", append(good, "items/0/tempC=9", "items/0/method=probe")...).is(422).says("too warm", "5 °C or colder")
	if offers := onRecord[humanitarian.Offer](p); len(offers) > 0 {
		t.Fatalf("a refused form stored %+v", offers[0])
	}
	form.press("Put it on", good...).is(200) // the same form, mended after going back

	p.post("/display", "lang=ar")
	p.get("/rescue/give").press("انشره", append(good, "note=call 01001234567")...).is(422).says("بيانات شخص")
}

func TestRescueOfferFormStopsPerishableFoodAtRoomTemperature(t *testing.T) {
	p := newProgram(t).as(theGrocer)
	give := func(fields ...string) *shown {
		return p.get("/rescue/give").press("Put it on", append(fields, "items/0/kg=10", "items/0/storage=ambient")...)
	}
	milk := give("items/0/name=Milk").marks("items/0/storage").says("not safe at room temperature")
	give("items/0/name=Soup", "items/0/cookedAt=2026-11-01T08:00").is(422).lacks("not safe at room temperature")
	if offers := onRecord[humanitarian.Offer](p); len(offers) > 0 {
		t.Fatalf("listed %+v", offers[0])
	}
	milk.press("Put it on", "items/0/keeps=on").says("The offer is on the board")
	give("items/0/name=Tinned tuna").says("The offer is on the board")
}

func TestRescueClaimOfAPartLeavesTheRest(t *testing.T) {
	p := newProgram(t)
	p.offer("of-mixed", 6*time.Hour, yogurtOnOffer, breadOnOffer)
	form := p.as(theKitchen).get("/rescue/offers/of-mixed/claim")
	form.press("Claim it", "kg/1=37").marks("kg/1")
	form.press("Claim it", "kg/1=", "kg/2=0").marks("kg/2")
	form.press("Claim it", "pickupBy=2026-11-03T09:00").marks("pickupBy")
	for range 2 {
		form.press("Claim it", "kg/1=10", "kg/2=").is(200).says("It is claimed", "10 kg", "What the claim left", "Give up the claim").lacks("Bread", "Withdraw")
	}
	p.get("/rescue/").says("For you to fetch", "By today at 11:00", "26 kg", "Bread")

	p.as(theSchool).get("/rescue/").lacks("For you to fetch")
	form.press("Claim it").is(409).says("Somebody may have been quicker")
	p.get("/rescue/offers/of-mixed").lacks("Give up the claim", "Receive it")
	p.get("/rescue/offers/of-mixed/move?to=offered").press("Give up").is(403).says("not the one that may")
	p.as(theGrocer).get("/rescue/").says("Your food that others will fetch", "Test Kitchen")
	stale := p.get("/rescue/offers/of-mixed/move?to=withdrawn")
	p.as(theKitchen).get("/rescue/offers/of-mixed/move?to=offered").press("Give up").says("Back on the board")
	p.as(theGrocer)
	stale.press("Withdraw").is(409).says("has changed").press("Withdraw").is(200).says("Withdrawn")
}

func TestRescueBoardSaysWhenALaterTierMayClaim(t *testing.T) {
	p := newProgram(t)
	p.get("/rescue/organizations/"+theSchool).press("Save", "tier=2").is(200)
	p.offer("of-yogurt", 6*time.Hour, yogurtOnOffer)
	p.as(theSchool).get("/rescue/").says("You can claim it from today at 09:15")
	p.get("/rescue/offers/of-yogurt/claim").press("Claim it").is(409).says("higher priority")
	p.pass(15 * time.Minute)
	p.get("/rescue/offers/of-yogurt/claim").press("Claim it").is(200)
}

func TestRescueHandoverWarnsBeforeUnsafeFoodIsAccepted(t *testing.T) {
	p := newProgram(t)
	form := p.get(p.claimedYogurt() + "/handover")
	const send = "Record the handover"
	form.press(send, "method=probe").marks("tempC/1")
	form.press(send, "tempC/1=4", "method=not_measured").marks("method")
	form.press(send, "tempC/1=4", "method=probe", "rejected/1=6", "reason/1=other").marks("accepted/1")
	form.press(send, "tempC/1=4", "method=probe", "accepted/1=30", "rejected/1=6").marks("reason/1")
	form.press(send, "method=not_measured").marks("accepted/1").says("needs a temperature")
	// Having overridden one finding is no leave to pass another.
	warned := form.press(send, "tempC/1=9", "method=probe", "override=safety.temp_not_recorded 1").is(422).says("Do not accept this food", "too warm")
	warned.press(send).is(422)
	if handovers := onRecord[humanitarian.Handover](p); len(handovers) > 0 {
		t.Fatalf("it was recorded in spite of the warning: %+v", handovers[0])
	}
	warned.press(send, "accepted/1=0", "rejected/1=30", "reason/1=temp_out_of_range").is(200).says("turned away 30 kg")

	rest := p.get("/rescue/offers/of-yogurt/handover").says("6 kg").press(send, "tempC/1=8", "method=probe")
	_, override, _ := strings.Cut(rest.html, `name="override" value="`)
	override, _, _ = strings.Cut(override, `"`)
	for range 2 {
		rest.press(send, "override="+override).is(200).says("Test Kitchen accepted 6 kg from Test Grocer", "Not safe:", "Delivered")
	}
	if handovers := onRecord[humanitarian.Handover](p); len(handovers) != 2 || handovers[0].Outcome != humanitarian.AllRejected || len(handovers[1].Findings) == 0 {
		t.Errorf("the handovers are %+v", handovers)
	}
}

func TestRescueFoodGoesOnToAnotherSiteByItsCode(t *testing.T) {
	p := newProgram(t)
	path := p.deliveredYogurt()
	p.as(theSchool).get("/rescue/").press("Search", "q="+onRecord[humanitarian.Offer](p)[0].Code).says("Receive it from Test Kitchen")
	p.get(path+"/handover?from="+url.QueryEscape(theKitchen)).press("Record the handover", "accepted/1=10", "tempC/1=3", "method=infrared").is(200)
	p.as(theBank).get(path).press("Go on", "from="+theKitchen, "to="+theSchool).says("From Test Kitchen to Test School", "26 kg")
	if h := onRecord[humanitarian.Handover](p)[1]; h.Leg != 2 || h.To != theSchool {
		t.Errorf("the second handover is %+v", h)
	}
}

func TestRescuePagesKeepAHandoverToItsParties(t *testing.T) {
	p := newProgram(t)
	offer := p.claimedYogurt()
	p.get(offer+"/handover").press("Record the handover", "tempC/1=4", "method=probe", "note=Dirty crates").says("Dirty crates")
	handover := "/rescue/records/Handover/" + onRecord[humanitarian.Handover](p)[0].ID
	claim := "/rescue/records/Claim/" + onRecord[humanitarian.Claim](p)[0].ID
	p.as(theBank).get("/rescue/records/Offer/of-yogurt/correct").press("Save", "items/0/x-lot=L-8", "reason=Careless label").says("Careless label")

	p.as(theGrocer).get(offer).says("Dirty crates")
	p.get(handover).is(200)
	p.get(claim).is(200)
	p.as(theSchool).get(offer).says("Receive it from Test Kitchen").lacks("Dirty crates", "accepted 36 kg", "Careless label")
	for _, path := range []string{handover, claim, "/rescue/records/Offer/of-yogurt"} {
		p.get(path).is(403)
	}
}

func TestRescueMealsAreRecordedCorrectedAndVoided(t *testing.T) {
	p := newProgram(t)
	offer := p.deliveredYogurt()
	form := p.get("/rescue/serve").says("Yogurt 36 kg")
	form.press("Record the meals").marks("meals")
	form.press("Record the meals", "meals=9.5").marks("meals")
	form.press("Record the meals", "meals=90", "date=2026-11-03").marks("date")
	form.press("Record the meals", "meals=90", "cost/food=3").marks("currency")
	var record *shown
	for range 2 {
		record = form.press("Record the meals", "meals=100", "offers=of-yogurt", "people/total=100", "people/adults=95", "people/children=5",
			"cost/food=120.50", "currency=egp", "menu/perMeal/sodiumMg=900").is(200).says("Children Under 10", "120.50 EGP", "too much of this: salt").lacks("Adults", "Void the record")
	}
	path, _, _ := strings.Cut(record.path, "?")
	p.get(offer).says("Served")
	p.get(path + "/void").is(403)
	p.as(theSchool).get(path).is(403)
	p.get("/rescue/records?kind=Distribution&org=" + theKitchen).says("no such records")

	want := onRecord[humanitarian.Distribution](p)
	p.as(theBank).get(path+"/correct").press("Save", "meals=110").marks("reason").press("Save", "reason=Miscounted").
		is(200).says("Test Kitchen: 110", "Miscounted", "It said: Meals served by Test Kitchen: 100")
	if want[0].Meals = 110; len(want) != 1 || !reflect.DeepEqual(onRecord[humanitarian.Distribution](p), want) {
		t.Errorf("the correction changed more than the meals: %+v", onRecord[humanitarian.Distribution](p)[0])
	}
	p.get(path+"/void").press("Void", "reason=Wrong day").is(200).says("Wrong day", "Miscounted")
	p.get("/rescue/records?kind=Distribution").says("Void")
	p.get(path).is(404)
}

func TestRescueOffersAndHandoversAreCorrected(t *testing.T) {
	p := newProgram(t)
	p.deliveredYogurt()
	want, handover := onRecord[humanitarian.Offer](p)[0], "/rescue/records/Handover/"+onRecord[humanitarian.Handover](p)[0].ID
	p.as(theBank).get("/rescue/records/Offer/of-yogurt/correct").press("Save", "items/0/x-lot=L-8", "reason=Misread").is(200)
	want.Items[0].Lot, want.Version = "L-8", want.Version+1
	if got := onRecord[humanitarian.Offer](p)[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("the offer is %+v, want %+v", got, want)
	}
	p.get(handover+"/correct").press("Save", "accepted/1=40", "reason=Reweighed").is(422).says("more food than there is").
		press("Save", "accepted/1=30", "readings/0/tempC=7").is(200).says("accepted 30 kg", "too warm")
	p.get("/rescue/records/Offer/of-yogurt/void").press("Void", "reason=Test").is(409).says("Other records build on this one")
	for _, kind := range []string{"Offer", "Claim", "Handover", "Correction"} {
		p.get("/rescue/records?kind=" + kind).is(200).lacks("no such records")
	}
}

func TestRescueRecallStandsOnTheBoardOfEachSiteThatHasTheFood(t *testing.T) {
	const notice = "set this food aside"
	p := newProgram(t)
	p.deliveredYogurt()
	p.offer("of-more", time.Hour, yogurtOnOffer)
	p.as(theBank).get("/rescue/trace").press("Trace it").is(422).says("Name a donor").press("Trace it", "lot=l7").says("Sites to alert: 1", "Test Kitchen 36 kg", "Offers found: 2")
	p.as(theKitchen).get("/rescue/").lacks(notice)

	form := p.as(theBank).get("/rescue/recall?lot=l7")
	for range 2 {
		if page := form.press("Recall", "reason=Listeria").says("This food is recalled"); strings.Count(page.text, "Lift the recall") != 1 {
			t.Errorf("the recalls are: %s", page.text)
		}
	}
	p.as(theKitchen).get("/rescue/").says(notice, "Listeria", "Nothing is on offer")
	p.get("/rescue/offers/of-yogurt").says(notice)
	p.as(theSchool).get("/rescue/").lacks(notice)
	// The school turns out to have some too.
	p.get("/rescue/offers/of-yogurt/handover?from="+url.QueryEscape(theKitchen)).press("Record the handover", "accepted/1=10", "tempC/1=3", "method=probe").
		is(422).press("Record the handover", "override=safety.recalled 1").is(200)
	p.get("/rescue/").says(notice, "Listeria", "Yogurt")

	_, lift, _ := strings.Cut(p.as(theBank).get("/rescue/trace").html, "/rescue/records/Recall/")
	lift, _, _ = strings.Cut(lift, `"`)
	p.get("/rescue/records/Recall/"+lift).press("Lift", "reason=Cleared").is(200).says("Recall of lot l7")
	p.as(theKitchen).get("/rescue/").lacks(notice)
}

func TestRescueDayInChromium(t *testing.T) {
	p := newProgram(t)
	p.offer("of-bread", 50*time.Minute, breadOnOffer)
	field := func(name string) string { return `[name="` + name + `"]` }
	b := p.open("/rescue/give", phone)
	b.look("rescue-sign-in")
	p.signIn(b, theGrocer)
	b.lookBothWays("rescue-give")
	b.fill(field("items/0/name"), "Yogurt")
	b.fill(field("items/0/kg"), "36")
	b.fill(field("items/0/storage"), "chilled")
	b.click("details summary")
	b.click(`[value="milk"]`)
	b.look("rescue-give-phone")
	b.follow("#send")
	b.reads("Contains Milk")

	b.visit("/rescue/more")
	b.follow("#sign-out")
	p.signIn(b, theKitchen)
	b.follow(".offers li:last-child .claim")
	b.lookBothWays("rescue-claim")
	b.fill(field("kg/1"), "30")
	b.follow("#send")
	b.follow(`nav [href="/rescue/"]`)
	b.lookBothWays("rescue-board")
	b.follow(".receive")
	b.lookBothWays("rescue-handover")
	b.fill(field("tempC/1"), "9")
	b.fill(field("method"), "probe")
	b.follow("#send")
	b.reads("Do not accept this food")
	b.look("rescue-handover-warned")
	b.fill(field("tempC/1"), "4")
	b.fill(field("accepted/1"), "28")
	b.fill(field("rejected/1"), "2")
	b.fill(field("reason/1"), "packaging_damaged")
	b.follow("#send")
	b.reads("Test Kitchen accepted 28 kg from Test Grocer, and turned away 2 kg")
	b.lookBothWays("rescue-offer")

	b.follow(`nav [href="/rescue/serve"]`)
	b.lookBothWays("rescue-serve")
	b.fill(field("meals"), "140")
	b.click(field("offers"))
	b.follow("#send")
	b.reads("Meals served by Test Kitchen: 140")
	if o := onRecord[humanitarian.Offer](p)[1]; o.State != humanitarian.Distributed {
		t.Errorf("the offer is %s", o.State)
	}
}

func TestRescueCoordinatorsPagesInChromium(t *testing.T) {
	p := newProgram(t)
	p.deliveredYogurt()
	b := p.browse(theBank, "/rescue/", phone)
	b.display("lang=ar", "theme=dark")
	for name, path := range map[string]string{
		"more": "more", "records": "records", "record": "records/Handover/" + onRecord[humanitarian.Handover](p)[0].ID, "trace": "trace?product=yogurt",
		"organizations": "organizations", "organization": "organizations/" + theSchool, "settings": "settings", "correction": "records/Offer/of-yogurt/correct",
	} {
		b.visit("/rescue/" + path)
		b.look("rescue-" + name + "-ar")
	}
	b.visit("/rescue/organizations/" + theBank + "/secret")
	b.follow("#replace button")
	b.reads("cwr_")
	b.look("rescue-secret")
}
