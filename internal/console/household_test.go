package console_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
)

var theOwner = access.Caller{Role: access.Operator, Member: access.Owner}

// ownedSite is signed in as the household's owner.
func ownedSite(t *testing.T) *site {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	s := newSite(t)
	s.post("/household/first-token").is(200)
	return s
}

// know gives the home a fact from elsewhere than the pages.
func (s *site) know(id, name, subject, value string, edits ...func(*facet.Facet)) {
	s.Helper()
	t := facet.Lookup("cw.facet." + name)
	f := facet.Facet{ID: id, Type: t.ID, Subject: subject, Value: document.Raw(value), Source: facet.Source{Kind: t.Sources[0]}, Privacy: t.Privacy, ObservedAt: document.TimestampOf(s.hub.Now())}
	for _, edit := range edits {
		edit(&f)
	}
	s.must(s.hub.Home.Put(s.Context(), theOwner, f))
}

// knows holds the values of a type's facts to those given, in order.
func (s *site) knows(name string, want ...string) {
	s.Helper()
	var got []string
	for _, f := range s.hub.Home.Known().Facts {
		if f.Of.Name() == name {
			got = append(got, string(f.Value))
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s is %s, want %s", name, got, want)
	}
}

func (p *shown) linksTo(prefix string) (paths []string) {
	for n := range p.root.Descendants() {
		if href, _ := attr(n, "href"); strings.HasPrefix(href, prefix) {
			paths = append(paths, href)
		}
	}
	return paths
}

func (s *site) editFirst() *shown {
	return s.get(s.get("/household").linksTo("/household/edit/")[0]).is(200)
}

// holds checks that a form has come back with what was typed.
func (p *shown) holds(name, want string) *shown {
	p.s.Helper()
	if got := valuesOf(p.root, nil).Get(name); got != want {
		p.s.Errorf("%s holds %q, want %q", name, got, want)
	}
	return p
}

func TestOnboardingReplacesItsOwnAnswers(t *testing.T) {
	const allergies, child, save = "household.health.allergies", "allergies.child_member_1/", "Save and go on"
	s := ownedSite(t)
	s.know("from-a-file", allergies, "child_member_1", `{"allergens":["sesame"]}`)
	s.know("heads", "household.people.composition", "household", `{"adults":1,"x-note":"kept"}`)

	people := s.get("/household/start/people").says("Can leave:", "Stays at home:").holds("composition.household/adults", "1")
	people.press(save, "composition.household/adults=1,5").is(422).says("whole number")
	step := people.press(save, "composition.household/adults=٢", "composition.household/infants=1").says("Already known", "Sesame", "Adult 2", "Child 1").lacks("Child 2")
	s.knows("household.people.composition", `{"adults":2,"infants":1,"x-note":"kept"}`)
	step.press(save, child+"allergens=milk", child+"otherFoods=one two three four five").is(422).says("up to four words").holds(child+"allergens", "milk")
	for range 2 {
		step.press(save, child+"allergens=peanuts", child+"allergens=milk", child+"otherFoods=kiwi, mango").is(200)
	}
	// A page that was open before those were ticked takes none away.
	step.press(save, child+"allergens=eggs").
		press(save, "diets.household/diets=halal").
		press(save, "animals.household/dogs=0").
		press(save, "hard_nos.household/operations=cw.op.deep_fry", "hard_nos.household/unattendedHeat=on").
		press("Another row", "noise_limits.household/periods/0/from=٢٢:٠٠", "noise_limits.household/periods/0/to=6").
		press(save, "noise_limits.household/periods/1/from=14:00").is(422).says("This is needed").
		press(save, "noise_limits.household/periods/1/to=15.30", "noise_limits.household/periods/1/days=friday").
		press(save, "receiving_rules.household/window/from=17:00", "receiving_rules.household/window/to=24:00", "receiving_rules.household/point=gate").
		press(save, "budget_period.household/cap/amount=1,500", "budget_period.household/cap/currency=egp", "budget_period.household/period=week").is(422).says("thousands").
		press(save, "budget_period.household/cap/amount=١٥٠٠٫٥").
		press(save, "settings/otherZone="+hostile).is(422).holds("settings/otherZone", hostile).
		press(save, "settings/otherZone=", "settings/timeZone=Africa/Cairo").is(200).
		says("Refuses recipes with these", "Peanuts, Milk, Eggs", "kiwi, mango", "Halal", "Deep-fry", "22:00 to 06:00, 14:00 to 15:30 (Friday)", "1500.5 EGP", "Cairo", "eggs cooked firm", "What would a grocer see?").
		lacks("harms pets")

	s.get("/household/start/allergies").holds(child+"otherFoods", "kiwi\nmango").press(save, child+"allergens=milk", child+"otherFoods=")
	s.knows(allergies, `{"allergens":["sesame"]}`, `{"allergens":["milk"]}`)
	s.post("/household/start/allergies")
	s.get("/household/start/allergies").press(save, child+"allergens=")
	s.knows(allergies, `{"allergens":["sesame"]}`)
	s.get("/household/start/budget").press(save, "budget_period.household/cap/amount=")
	s.knows("household.economics.budget_period")
	s.get("/household/start").says("Answered")

	s.pantryAs(access.Adult)
	s.get("/household/start/never").says("Only the owner", "Deep-fry").lacks(save)
	s.post("/household/start/never", "hard_nos.household~was=", "hard_nos.household/ingredients=figs").is(403)
	s.get("/household/add").lacks("How careful to be", "What a meal may cost", "Charge left")
	s.get("/household/add/mandate.caution_level").is(403)
	s.get("/household/add/self.battery").is(404)
}

func TestGoingBackLosesNoAllergy(t *testing.T) {
	const allergies, step, ticks, save = "household.health.allergies", "/household/start/allergies", "allergies.child_member_1/allergens=", "Save and go on"
	const milk, both = `{"allergens":["milk"]}`, `{"allergens":["milk","peanuts"]}`
	s := ownedSite(t)
	first := s.get(step)
	first.press(save, ticks+"milk", ticks+"peanuts")
	// A browser goes back to a page as it was, hidden fields and all.
	second := s.get(step)
	for _, again := range []*shown{second, first} {
		s.get(step).press(save, ticks+"milk")
		s.knows(allergies, milk)
		again.press(save, ticks+"milk", ticks+"peanuts").is(200)
		s.knows(allergies, both)
	}
	edit := s.editFirst()
	for range 2 {
		edit.press("Save", "fact/value/allergens=milk")
		s.knows(allergies, milk)
		edit.press("Save")
		s.knows(allergies, both)
	}
	s.get(step).press("Previous", ticks+"milk", ticks+"peanuts", ticks+"eggs").says("Who lives here")
	s.knows(allergies, `{"allergens":["milk","peanuts","eggs"]}`)
}

func TestEveryFactSurvivesItsForm(t *testing.T) {
	s := ownedSite(t)
	planted := facettest.New(1, s.hub.Now()).All()
	s.must(s.hub.Home.Put(t.Context(), theOwner, planted...))
	before, list := s.hub.Home.Known(), s.get("/household").is(200)
	forms := list.linksTo("/household/edit/")
	if offered := s.get("/household/add").linksTo("/household/add/"); len(offered) != len(forms) || len(forms) < 100 {
		t.Errorf("%d types can be added, and %d edited", len(offered), len(forms))
	}
	if found := facettest.Find([]byte(strings.Join(list.linksTo("/"), " "))); len(found) > 0 {
		t.Errorf("links have %v", found)
	}
	s.client.CheckRedirect = stayPut
	for _, path := range forms {
		s.get(path).is(200).press("Save").is(303)
	}
	for _, f := range s.hub.Home.Known().Facts {
		was, is := before.Fact(f.ID).Facet, f.Facet
		if is.ObservedAt = was.ObservedAt; fmt.Sprint(is) != fmt.Sprint(was) {
			t.Errorf("%v became %v", was, is)
		}
	}
	for _, role := range facet.Grocer.Values() {
		s.get("/household/view/"+string(role), "Accept-Language: ar").is(200)
	}
}

func TestAFactIsAddedEditedHeldBackAndErased(t *testing.T) {
	s := ownedSite(t)
	s.know("f-shellfish", "household.health.allergies", hostile, `{"allergens":["wheat","shellfish"],"found":1.50}`, func(f *facet.Facet) {
		f.ObservedAt, f.ValidFor, f.Confidence, f.Extensions = "2020-01-01T10:00:00+03:00", "P45D", new(0.8), document.Extensions{"x-from": document.Raw(`"a clinic"`)}
	})
	s.get("/").says("1 fact about the household needs a look")
	s.get("/household").says("Needs a look", "until you say otherwise", hostile, "80%", "Sensitive", "One of us said so", "Grocer, Meal planner").press("Still true").lacks("Needs a look")
	s.get("/").lacks("needs a look")

	const ticks = "fact/value/allergens="
	s.editFirst().press("Save", ticks).is(422).says("at least one").
		press("Save", ticks+hostile, "fact/subject=Mona", "fact/privacy=public").is(422).says("Choose from the list")
	s.editFirst().press("Save", ticks+"cereals_gluten", ticks+"molluscs", "fact/summary="+hostile, "fact/value/otherFoods=a b c d "+hostile).is(422).
		holds("fact/summary", hostile).says("up to four words").
		press("Save", "fact/value/otherFoods=<b>kiwi").is(200).says("<b>kiwi")
	s.knows("household.health.allergies", `{"allergens":["wheat","molluscs"],"found":1.50,"otherFoods":["<b>kiwi"]}`)
	if f := s.hub.Home.Known().Facts[0]; !strings.HasSuffix(string(f.ObservedAt), "+03:00") || f.ValidFor != "P45D" || f.Extensions["x-from"] == nil || f.Subject != hostile {
		t.Errorf("it became %+v", f.Facet)
	}

	s.get("/household").press("Hold back").says("Held back", "cannot keep to it", "still told no").lacks("nobody is told")
	s.get("/household/view/grocer").says("Nothing at all", "You have held these back", "even one that you hold back", "each outsider")
	s.get("/household/view/delivery").lacks("can also ask")
	sure := s.get("/household").press("Stop holding back").press("Erase…").says("<b>kiwi", "no longer keep to any allergy", "backup")
	for range 2 {
		sure.press("Erase for good").is(200).says("Nothing yet")
	}

	s.know("f-unread", "household.pets.animals", "household", `"a dog"`)
	s.get("/household").says("cannot read this", "a dog")
	s.editFirst().press("Save", "fact/value/dogs=1").is(200).lacks("cannot read this")
	s.knows("household.pets.animals", `{"dogs":1,"x-hub-earlier":"a dog"}`)

	free := s.get("/household/add/household.tastes.drinks")
	free.press("Save").is(422).says("This is needed")
	for range 2 {
		free.press("Save", "fact/value="+hostile).says(hostile)
	}
	s.knows("household.tastes.drinks", fmt.Sprintf("%q", hostile))
	s.get("/household/add/mandate.authority").press("Another row", "fact/value/ranking/0=guest").press("Save", "fact/value/ranking/1=guest").is(422).
		press("Save", "fact/value/ranking/1=worker").says("Guest, Household worker")
	s.get("/household/add/household.health.pregnancy").press("Save", "fact/value/pregnant=false").says("Pregnant now No")
	s.get("/household/add/resources.power_quota").press("Save", "fact/value/kWhPerDay=2,5", "fact/value/peakW=-1").is(422).press("Save", "fact/value/peakW=0")
	s.knows("resources.power_quota", `{"kWhPerDay":2.5,"peakW":0}`)
}

func TestOnlyTheOwnerHoldsBackOrConfirmsAHouseRule(t *testing.T) {
	s := ownedSite(t)
	s.know("f-no", "mandate.hard_nos", "household", `{"ingredients":["figs"]}`, func(f *facet.Facet) {
		f.ObservedAt, f.ValidFor, f.Privacy = "2020-01-01T10:00:00Z", "P1D", facet.Secret
	})
	s.get("/household").says("Hold back", "Still true")
	s.get("/household/view/planner").says("Hold back")
	s.pantryAs(access.Adult)
	s.get("/household").says("figs", "Erase…").lacks("Hold back", "Still true")
	s.get("/household/view/planner").says("Allow it").lacks("Hold back")
	for _, do := range []string{"do=hold", "do=release", "do=confirm"} {
		s.post("/household", "id=f-no", do).is(403)
	}
	s.post("/household/view/planner", "type=cw.facet.mandate.hard_nos", "do=hold").is(403)
	if f := s.hub.Home.Known().Facts[0]; f.HeldBack || !f.Stale(s.hub.Now()) {
		t.Errorf("it became %+v", f.Facet)
	}
}

func TestWhatOutsidersSeeAndHaveSeen(t *testing.T) {
	s := ownedSite(t)
	s.know("f-door", "commerce.receiving_rules", "household", `{"point":"gate"}`)
	s.know("f-ill", "household.health.conditions", "household", `"private"`)
	s.know("f-firmware", "self.firmware", "robot", fmt.Sprintf(`{"version":%q}`, hostile))
	grocer := s.get("/household/view/grocer").says("Hand over at Gate", `"point": "gate"`, "Waits for your answer", "These never leave the home Illnesses", "no consent")
	grocer.press("Allow it").says("You have allowed").lacks("Waits for").press("Take that back").says("Waits for").press("Hold back").says("Nothing at all")
	s.get("/household/view/Grocer").is(404)

	s.pantryAs(access.Guardian)
	s.get("/household").is(403)
	form := s.get("/household/consents").lacks("Who sees what")
	form.press("I consent").is(422)
	form.press("I consent", "grant/recipientRole=insurer", "grant/purpose="+hostile).is(422).says("has to be named").holds("grant/purpose", hostile)
	for range 2 {
		form.press("I consent", "grant/recipientRole=device_maker", "grant/recipient="+hostile, "grant/purpose="+hostile, "grant/scope/facets=cw.facet.self.firmware", "grant/lasts=P7D").is(200).says("Given by Guardian")
	}
	if grants := s.hub.Home.Known().Grants; len(grants) != 1 {
		t.Fatalf("%d grants", len(grants))
	}

	s.pantryAs(access.Adult)
	s.get("/household").says("Consents Device maker")
	s.get("/household/view/device_maker").says("by your consent", hostile)
	s.get("/household/left").says("The record is empty")
	_, err := s.hub.Home.Ask(t.Context(), household.Question{Outsider: household.Outsider{Role: facet.Planner, Purpose: "dinner"}, Food: "<b>figs"})
	s.must(err)
	for i := range 20 {
		s.pass(time.Second)
		_, err := s.hub.Home.Release(t.Context(), household.Outsider{Role: facet.DeviceMaker, Recipient: hostile, Purpose: hostile + strings.Repeat(" ", i)})
		s.must(err)
	}
	s.get("/household/left").says("Software version version "+hostile, "Next page").lacks("figs")
	s.get("/household/left?page=99").says("<b>figs", "Previous page")
	s.get("/household/consents").press("Withdraw now").says("Withdrawn on").
		press("I consent", "grant/recipientRole=insurer", "grant/recipient=Acme", "grant/purpose=cover", "grant/lasts=P1D").says("How many faults")
	s.pass(25 * time.Hour)
	s.get("/household/consents").says("Ran out on").lacks("Withdraw now")
}

func TestMishapsSettingsExportAndErasure(t *testing.T) {
	s := ownedSite(t)
	form := s.get("/household/incidents")
	form.press("Remember it", "mishap/note="+hostile, "mishap/date=1990-01-01").is(422).says("This is needed", "longer ago").holds("mishap/note", hostile)
	for range 2 {
		form.press("Remember it", "mishap/category=cw.incident.boilover", "mishap/involved=pet", "mishap/involved=child", "mishap/note="+hostile).is(200).says("A pet, Child")
	}
	s.get("/household/incidents").press("Save", "lesson/lesson="+strings.Repeat("x", 4001)).is(422).
		press("Save", "lesson/lesson=<b>lid off", "lesson/resolved=on").says("What to do next time <b>lid off", hostile).
		press("Erase for good").lacks("A pet, Child")

	s.get("/household/data").says("One mishap").press("Save", "settings/questionsPerDay=", "settings/retention/facetsDays=0").is(422).says("from 1 to 3650", "This is needed").
		press("Save", "settings/questionsPerDay=٠", "settings/retention/facetsDays=", "settings/otherZone=Asia/Kathmandu").says("Saved.").holds("settings/timeZone", "Asia/Kathmandu")
	if set := s.hub.Home.Known().Settings; set.QuestionsPerDay != 0 || set.Retention != (facet.Retention{IncidentsDays: 730, ErasureWindowDays: 7}) {
		t.Errorf("the settings are %+v", set)
	}

	s.know("f-diet", "household.health.diets", "household", `{"diets":["vegan"]}`)
	s.know("f-spice", "household.tastes.spice", "household", `{"level":"hot"}`)
	export := s.get("/household/export").is(200)
	if !strings.HasPrefix(export.Get("Content-Disposition"), "attachment") {
		t.Errorf("the export came as %v", export.Header)
	}
	s.get("/household/data").press("Erase…", "target=household.tastes").says("Spicy").lacks("Vegan").press("Erase for good").says("Likes and dislikes")
	s.knows("household.tastes.spice")
	s.post("/household/erase", "scope=family", "target="+hostile).is(422)
	s.post("/household/erase", "scope=facet", "target=f-spice").is(404)
	sure := s.get("/household/data").press("Everything").says("the pantry", "backup")
	sure.press("Erase for good").is(200)
	s.knows("household.health.diets")

	s.upload("/household/import", hostile, []byte("hello")).is(422).says("Nothing was changed")
	s.upload("/household/import", "h.json", []byte(strings.Replace(export.html, "vegan", "vegn", 1))).is(422).says("vegan")
	s.upload("/household/import", "h.json", []byte("\ufeff"+export.html)).is(200).says("has been taken in")
	sure.press("Erase for good") // sent again, late
	s.knows("household.health.diets", `{"diets":["vegan"]}`)
	s.pantryAs(access.Adult)
	s.get("/household/data").lacks("Bring it in")
	s.upload("/household/import", "h.json", []byte(export.html)).is(403)
}

func TestMarkupStaysTextInEveryFieldOfTheHousehold(t *testing.T) {
	s := ownedSite(t)
	paths := append(s.get("/household/start").linksTo("/household/start/"), "/household/consents", "/household/incidents", "/household/data")
	for _, name := range []string{"self.insurance", "commerce.exclusions", "household.people.schedule", "household.tastes.cuisines", "history.lessons"} {
		paths = append(paths, "/household/add/"+name)
	}
	for _, path := range paths {
		page := s.get(path).is(200)
		for form := range page.root.Descendants() {
			action, _ := attr(form, "action")
			if action != path {
				continue
			}
			// Each field alone gets further than all at once. Of the people in a step, one will do.
			all, shown := url.Values{}, valuesOf(form, nil)
			for n := range form.Descendants() {
				if name, named := attr(n, "name"); named && n.Data != "button" && !all.Has(name) && !strings.Contains(name, "_member_") {
					all.Set(name, hostile+"\xff\x00")
					one := maps.Clone(shown)
					one.Set(name, all.Get(name))
					if p := s.postForm(path, one); p.code != 200 && p.code != 422 {
						t.Errorf("%s in %s gave %d", name, path, p.code)
					}
				}
			}
			s.postForm(path, all).is(422)
		}
	}
	s.get("/household").says(hostile)
}

func stayPut(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
