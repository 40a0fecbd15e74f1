package console_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

// guide starts a guided cook from its page, and goes on to a step, counted from 1.
func (s *site) guide(recipe string, step int, fields ...string) *shown {
	s.Helper()
	return s.get("/guided/new/"+recipe).press("Start cooking", fields...).is(200).onward(step - 1)
}

func (p *shown) onward(steps int) *shown {
	p.s.Helper()
	for range steps {
		p = p.press("Next step").is(200)
	}
	return p
}

// cookID is that of the guided cook on the page.
func (p *shown) cookID() string {
	address, _, _ := strings.Cut(p.path, "?")
	return path.Base(address)
}

func (p *shown) logSays(pointer, want string) *shown {
	p.s.Helper()
	log, err := document.Parse("log", []byte(p.s.get("/guided/log/"+p.cookID()).is(200).html))
	p.s.must(err)
	if got := strings.Join(strings.Fields(string(log.At(pointer))), ""); got != want {
		p.s.Errorf("the log's %s is %s, want %s", pointer, got, want)
	}
	return p
}

// writtenRecipe is a V0 one with two steps.
func writtenRecipe(id string, foods ...string) []byte {
	var ingredients []string
	for _, food := range foods {
		ingredients = append(ingredients, fmt.Sprintf(`{"ref": %q, "ingredientId": "cw.ing.%[1]s", "qty": {"value": 200, "unit": "g"}}`, food))
	}
	return fmt.Appendf(nil, `{"cookwala": "0.2.1", "id": %q, "revision": 1, "license": "CC0-1.0", "verification": {"level": "V0"},
		"dish": {"names": {"en": "Supper"}}, "yield": {"servings": 2}, "ingredients": [%s], "equipment": [],
		"process": {"nodes": [{"id": "n1", "op": "cw.op.legacy_step", "inputs": [%q], "params": {"sourceStep": 1}}, {"id": "n2", "op": "cw.op.legacy_step", "params": {"sourceStep": 2}}]},
		"safety": {"hazards": [], "allergens": {"eu14": []}, "supervision": {"default": "presence_required"}, "abort": {"steps": ["heat_off"]}},
		"text": {"en": {"legacySteps": ["Bake for 20 to 25 minutes.", "Bring it to the table."]}}}`, id, strings.Join(ingredients, ","), foods[0])
}

func TestBeforeAGuidedCook(t *testing.T) {
	s := newSite(t, onDevice("multicooker"), atSpeed(1))
	const address = "/guided/new/roast-chicken"
	form := s.get(address+"?servings=8").says("may contain: Milk", "80 g", "at least 74 °C")
	form.press("Start cooking", "without=milk").is(409).says("allergen that you ruled out").lacks("Start cooking")
	form.press("Start cooking", "without=moonbeams").is(409)
	form.press("Start cooking", "hash=sha256:0").is(409).says("has changed")
	form.press("Start cooking", "servings=50").is(400).says("cannot be made for that many", "4 to 8")
	form.press("Start cooking", "key=../x").is(400)
	form.press("Check again", "servings=٦").says("60 g")
	if p := form.press("Start cooking", "servings=a few").is(400).says("number above 0"); !strings.Contains(p.html, `value="a few"`) {
		t.Error("what was typed is gone")
	}
	s.get("/guided/new/poached-eggs").says("at least 63 °C").press("Check again", "vulnerable=on").says("at least 71 °C").lacks("63 °C")

	s.cook("steel-cut-oats") // the kitchen is busy, and could not roast anyway
	first := form.press("Start cooking").says("Step 1 of 8", "20 g")
	if again := form.press("Start cooking"); again.path != first.path {
		t.Errorf("a second tap started %s as well as %s", again.path, first.path)
	}
	s.get("/").says("Pick up where you left off", "Roast chicken")
	for range guided.MostCooks - 2 {
		s.guide("flatbread", 1)
	}
	late := s.get(address)
	s.guide("flatbread", 1)
	late.press("Start cooking").is(409).says("limit of 8 cooks")
	first.press("End without serving").says("stopped before the end").logSays("/outcome", `"aborted_safe"`)
	late.press("Start cooking").is(200)
	s.get("/guided/none").is(404)
}

func TestUndercookedChickenCannotBeServedByAnyRoute(t *testing.T) {
	s := newSite(t)
	fourth := s.guide("roast-chicken", 4).says("Oven temperature: 200 °C", "dry oven gloves")
	id := fourth.cookID()
	s.post("/guided/check/"+id, "check=0", "reading=80").is(400) // it is not in the oven yet
	fourth.press("Next step")
	roasting := fourth.press("Next step").says("Step 5 of 8", "inner thigh", "A safety check comes first")
	s.get("/guided/log/" + id).is(404)

	roasting.press("Record it", "reading=165").says("not a likely reading").lacks("passes")
	roasting.press("Record it", "reading=hot").says("as a number")
	roasting.press("Record it", "reading=73,9")
	low := roasting.press("Record it", "reading=73,9").says("73.9 °C is too low", "Roast for 10 more minutes").lacks("go on unverified")
	for _, tried := range []*shown{
		low.press("Next step"),
		low.press("Previous").press("Next step").press("Next step"),
		roasting.press("It looks right"),
		roasting.press("Record it", "reading=80"), // a form from before the bad reading
		s.post("/guided/check/"+id, "check=0", "ground=confirmed"),
		s.post("/guided/move/"+id, "from=6", "to=7"),
		s.post("/guided/end/"+id, "how=serve"),
	} {
		tried.says("Step 5 of 8", "too low")
	}
	s.post("/guided/move/"+id, "from=4", "to=7").is(400)

	// A bad reading counts even from an old form, and after a good one.
	last := low.press("Record it", "reading=74").says("74 °C passes").onward(3)
	roasting.press("Record it", "reading=60")
	inF := s.post("/display", "unit=F", "back="+last.press("Finish and serve").says("Step 8 of 8", "too low").path)
	inF = inF.press("Record it", "reading=165").says("165 °F is too low", "at least 165.2 °F")
	s.post("/display", "unit=C")
	inF.press("Record it", "reading=165.2").says("74 °C passes").press("Finish and serve").says("Ready to serve", "Signed by this hub").
		logSays("/steps/4/summary", `[{"end":74,"max":74,"min":60,"sensor":"cw.sense.core_temp","unit":"degC"}]`).
		logSays("/safetyEvents/2/limit", `"core.poultry"`).logSays("/safetyEvents/3", "").logSays("/x-unverified", "[]")
	low.press("End without serving").says("Ready to serve")
	s.get("/history").says("Roast chicken", "Served", "Signed log").lacks("Unverified", "not finished a guided cook")
}

func TestWithNoThermometerTheLogSaysUnverified(t *testing.T) {
	s := newSite(t)
	s.guide("roast-chicken", 5, "thermometer=no").says("no pink flesh", "This is not a measurement").
		press("It looks right").onward(3).press("Finish and serve").says("not every safety check was measured").lacks("Ready to serve").
		logSays("/x-unverified", `[{"node":"n5","points":["ccp_poultry","core.poultry"],"why":"not_measured"}]`).logSays("/steps/4/summary", "")
	s.get("/history").says("Unverified")

	s.guide("roast-chicken", 5, "thermometer=no").press("It looks right").press("Record it", "reading=55").says("too low").
		press("End without serving").says("Do not serve").logSays("/outcome", `"failed"`)
}

func TestAWrittenRecipeGetsSuggestedChecks(t *testing.T) {
	s := newSite(t)
	s.save(writtenRecipe("supper", "chicken_thigh", "egg", "rice"))
	s.get("/guided/new/supper").says("have not been reviewed", "Suggested from the ingredients", "74 °C", "71 °C").
		press("Start cooking", "without=sesame").is(409)
	s.guide("supper", 2, "vulnerable=on").lacks("meant to be raw").press("It was bought", "check=1", "ground=raw_by_design").is(400)

	first := s.guide("supper", 1).says("20 min", "25 min", "coming off the heat").lacks("comes first")
	s.must(s.hub.Recipes.Delete(t.Context(), "supper"))
	last := first.press("Record it", "reading=75").onward(1).says("Bring it to the table", "75 °C passes")
	last.press("Finish and serve").says("Step 2 of 2").press("The egg is meant to be raw").press("Finish and serve").
		logSays("/x-unverified", `[{"node":"n2","points":["core.egg_dishes"],"suggested":true,"why":"raw_by_design"}]`)
}

func TestCoolingHasItsTime(t *testing.T) {
	s := newSite(t)
	cooling := func() *shown {
		return s.guide("chicken-stock", 2).press("Record it", "reading=90").onward(2).says("at most 21 °C", "Within 2 h")
	}
	warm := cooling().press("Record it", "reading=30").says("30 °C is too high", "Add ice")
	warm.press("Record it", "reading=21").says("only if it got there in time").press("Record it", "in-time=on").says("21 °C passes")

	forgotten, unwatched := cooling(), cooling()
	s.pass(2*time.Hour + time.Second)
	unwatched.press("Record it", "reading=10", "in-time=on").says("Unverified", "after its time")
	forgotten.press("Record it", "reading=30").says("Throw this food away")
	forgotten.press("Record it", "reading=10", "in-time=on", "seen=1").press("Next step").says("Throw this food away", "Step 4")
}

func TestGuidedTimersLiveInTheHub(t *testing.T) {
	start := time.Now()
	stopped := func(s *site) {
		s.hubConfig.Now = func() time.Time { return start.Add(time.Duration(s.ahead.Load())) }
	}
	data, address := t.TempDir(), ""
	t.Run("before a restart", func(t *testing.T) {
		s := newSite(t, stopped, func(s *site) { s.hubConfig.Data = data })
		oven := s.guide("roast-chicken", 4)
		oven.press("Start a timer: 15 min")
		s.pass(time.Minute)
		set := oven.press("Start a timer: 15 min").says("Step 4: 14:00").lacks("15:00")
		set.press("+1:00")
		set.press("+1:00").says("Step 4: 15:00")
		set.press("Remove the timer").says("Step 4: 15:00") // it has changed since that page

		own := func(minutes string) *shown {
			return s.post("/guided/timer/"+oven.cookID(), "step=4", "minutes="+minutes)
		}
		for _, bad := range []string{"", "soon", "-1", "0.001", "99999999999999999999"} {
			own(bad).says("number above 0")
		}
		address = own("1,5").says("Step 5: 1:30", "Step 4: 15:00").path
	})

	s := newSite(t, stopped, func(s *site) { s.hubConfig.Data = data })
	s.pass(3 * time.Minute)
	page := s.get(address).says("Step 4 of 8", "Step 4: 13:00", "Time is up")
	if due := s.hub.Alerts.Due(); len(due) != 1 || due[0].Path != address || !strings.Contains(due[0].Text, "Step 5: Roast") {
		t.Errorf("the alerts are %+v", due)
	}
	page = page.press("Remove the timer").lacks("13:00")
	if s.pass(time.Hour); len(s.hub.Alerts.Due()) != 1 {
		t.Errorf("after a timer was removed the alerts are %+v", s.hub.Alerts.Due())
	}
	page.press("+1:00").says("Step 5: 1:00")
	for minutes := 1; minutes < guided.MostTimers; minutes++ {
		s.post("/guided/timer/"+page.cookID(), "step=0", fmt.Sprint("minutes=", minutes)).lacks("no room")
	}
	page.press("Start a timer: 5 min").says("no room").press("End without serving")
	if s.pass(time.Hour); len(s.hub.Alerts.Due()) != 0 {
		t.Errorf("after the end the alerts are %+v", s.hub.Alerts.Due())
	}
}

func (s *site) recallRecipe(recipe string, action execution.RecallAction) {
	s.Helper()
	signer, err := trust.GenerateKey(document.EdDSA, "", "catalog.example", time.Unix(0, 0))
	s.must(err)
	_, err = keylist.Trust(s.hubConfig.Data, trust.Keyring{signer.Record()}, []trust.Purpose{trust.ForRecalls}, "")
	s.must(err)
	doc, err := document.Parse("recall", fmt.Appendf(nil, `{"core": "0.2.0", "kind": "Recall", "id": "rc-%s", "issuedAt": "2020-01-01T00:00:00Z", "issuer": "catalog.example",
		"targets": [{"ref": %q}], "severity": "high", "reason": "food_safety", "action": %[1]q, "detail": %[3]q}`, action, recipe, hostile))
	s.must(err)
	doc, err = signer.Sign(doc, s.hub.Now())
	s.must(err)
	s.must(s.hub.AddRecall(s.Context(), doc))
}

func TestARecallReachesAGuidedCook(t *testing.T) {
	s := newSite(t)
	s.save(writtenRecipe("supper", "rice"))
	form, last := s.get("/guided/new/supper"), s.guide("supper", 2)
	s.recallRecipe("supper", execution.RecallWarn)
	s.get("/guided/new/supper").says("A warning has been issued", "Start cooking")
	s.recallRecipe("supper", execution.RecallBlock)
	form.press("Start cooking").is(409).says("has been recalled")
	s.get(last.path).says("has been recalled", hostile).lacks("cannot be served")
	s.recallRecipe("supper", execution.RecallBlockAndStopRunning)
	last.press("Finish and serve").says("cannot be served").press("End without serving").logSays("/x-recalls/2", `"rc-block_and_stop_running"`)
}

func TestAViewerOnlyWatchesAGuidedCook(t *testing.T) {
	s := newSite(t)
	form, roasting := s.get("/guided/new/flatbread"), s.guide("roast-chicken", 5)
	s.post("/sign-in", "secret="+s.token(access.Viewer, ""))
	s.get(roasting.path).says("Step 5 of 8").lacks("Record it", "Next step", "Give up")
	form.press("Start cooking").is(403)
	for _, button := range []string{"Previous", "Record it", "Start a timer", "End without serving"} {
		roasting.press(button).is(403)
	}
}

func TestMarkupInARecipeStaysTextWhenGuided(t *testing.T) {
	s := newSite(t)
	s.save(hostileRecipe(t, "tomato-soup"))
	s.get("/guided/new/hostile").says(hostile)
	page := s.guide("hostile", 7).press("Start a timer").press("Record it", "reading="+hostile).press("Record it", "reading=50").says(hostile)
	s.get("/").says(hostile)
	s.get("/cook").says(hostile)
	page.press("End without serving").says(hostile)
	s.get("/history").says(hostile)
}

func TestInABrowserUndercookedChickenIsNotServed(t *testing.T) {
	b := newSite(t).open("/guided/new/roast-chicken", phone)
	tap := func(selector string) {
		b.Helper()
		b.until(element(selector) + "?.getAnimations().length === 0") // it ignores the second half of a double tap
		b.follow(selector)
	}
	b.lookBothWays("guided-new")
	b.fill("#servings", "6")
	b.reads("60 g")
	tap("#start")
	tap("#next")
	tap("#next")
	tap("#next")
	tap("#guided-offers button:last-child")
	tap("#next")
	tap("#guided-offers button:last-child")

	b.pass(5 * time.Minute)
	b.display("lang=en") // which loads the page again
	b.until(`/^1[01]:\d\d,1:2[45]:\d\d$/.test([...document.querySelectorAll("[data-timer]")].map((e) => e.textContent))`)

	b.fill("#reading-0", "68")
	tap("#measure-0")
	b.reads("68 °C is too low")
	b.until(`document.querySelector("#next").disabled && document.querySelector("[data-awake]")`)
	b.lookBothWays("guided-low")
	eval[bool](b, `fetch(location.pathname.replace("/guided/", "/guided/end/"), {method: "POST", body: new URLSearchParams("how=serve")}).then(() => true)`)
	b.fill("#reading-0", "76")
	tap("#measure-0")
	b.reads("76 °C passes")
	for range 3 {
		tap("#next")
	}
	tap("#serve")
	b.reads("Ready to serve")
	b.lookBothWays("guided-end")
}
