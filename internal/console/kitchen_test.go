package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/trust"
)

// cook starts a run from its page, and returns its id.
func (s *site) cook(recipe string) string {
	s.Helper()
	return path.Base(s.get("/kitchen/new/"+recipe).press("Start cooking", "present=on").is(200).path)
}

func TestARunLeavesATraceAndASignedLog(t *testing.T) {
	s := newSite(t)
	s.get("/history").says("has not cooked anything")
	form := s.get("/kitchen/new/tomato-soup?servings=٦").says("can cook this. Servings: 6", "Simulated", "85 °C to 96 °C")
	run := form.press("Start cooking", "present=on").path
	if again := form.press("Start cooking", "present=on").path; again != run {
		t.Errorf("a second tap started %s as well as %s", again, run)
	}
	s.reaches(path.Base(run), execution.Completed)
	s.reaches(s.cook("flatbread"), execution.Completed) // so that the first is read from the store

	if p := s.get(run).says("Ready to serve", "Signed by this hub", "Safety limit"); !strings.Contains(p.html, `class="trace" d="M `) {
		t.Error("there is no trace")
	}
	log, err := document.Parse("log", []byte(s.get(run+"/log").is(200).html))
	s.must(err)
	if reason := (trust.Keyring{s.hub.Sequencer.Signer.Record()}).Verify(log, ""); reason != trust.OK || string(log.At("/servings")) != "6" {
		t.Errorf("the log is %s: %s", reason, log.Bytes())
	}
	s.get(run + "/ledger").is(200)
	s.get("/history").says("Served", "Simulated")
	s.post("/display", "unit=F", "back="+run).says("Temperature, °F")
}

func TestTheKitchenSaysWhyNot(t *testing.T) {
	s := newSite(t)
	s.get("/kitchen/new/flatbread?without=cereals_gluten").says("allergen that you ruled out").lacks("Start cooking")
	s.get("/kitchen/new/flatbread?servings=5000").says("out of range")
	s.get("/kitchen/new/flatbread?servings=two").is(400).says("above 0").lacks("Start cooking")
	s.get("/kitchen/new/flatbread").press("Start cooking", "present=on", "servings=0").is(400).says("above 0")
	s.get("/kitchen/new/beef-stir-fry").press("Start cooking").says("Someone has to be in the kitchen")
	s.get("/kitchen/new/flatbread").press("Start cooking", "present=on", "hash=sha256:"+strings.Repeat("0", 64)).says("has changed")
	s.get("/kitchen/new/none").is(404).says("no such recipe")
	s.get("/kitchen/runs/none").is(404)
}

func TestWhatStartsIsWhatIsTickedThoughTheVerdictIsOld(t *testing.T) {
	s := newSite(t)
	form := s.get("/kitchen/new/tomato-soup").says("can cook this")
	// A browser sends only the fields of the button's own form.
	for n := range form.root.Descendants() {
		if id, _ := attr(n, "id"); id == "start" {
			for owner := range n.Ancestors() {
				if owner.Data == "form" && !strings.Contains(textOf(owner), "Rule out allergens") {
					t.Error("the allergens are not sent with the start")
				}
			}
		}
	}
	form.press("Start cooking", "present=on", "without=milk").says("allergen that you ruled out")
	s.get("/kitchen/new/tomato-soup?servings=6&without=milk").hasLink("/guided/new/tomato-soup?servings=6&amp;without=milk", true)
}

func TestAVulnerableDinerGetsFirmEggs(t *testing.T) {
	s := newSite(t)
	for field, firm := range map[string]bool{"vulnerable=on": true, "vulnerable=": false} {
		id := path.Base(s.get("/kitchen/new/poached-eggs").press("Start cooking", "present=on", field).path)
		s.reaches(id, execution.Completed)
		var log execution.Log
		s.must(json.Unmarshal([]byte(s.get("/kitchen/runs/"+id+"/log").html), &log))
		coreC := 0.0
		for _, step := range log.Steps {
			for _, summary := range step.Summary {
				if step.Op == "cw.op.poach" && summary.Sensor == execution.SenseCore {
					coreC = *summary.End
				}
			}
		}
		if coreC < 63 || coreC >= 71 != firm {
			t.Errorf("with %s the eggs reached %v °C", field, coreC)
		}
	}
}

func TestAPersonAnswersFromThePage(t *testing.T) {
	s := newSite(t, onDevice("plain-hob"))
	id := s.cook("tomato-soup")
	s.reaches(id, execution.NeedsHuman)
	first := s.get("/kitchen").says("This step is yours", "Needs you")
	first.press("I am doing it")
	s.reaches(id, execution.NeedsHuman)
	before, _ := s.hub.Current()
	first.press("I am doing it").is(200)
	if after, _ := s.hub.Current(); after.Seq != before.Seq {
		t.Error("a second tap answered the next question")
	}
	s.get("/more").press("Stop")
	s.reaches(id, execution.Stopped)
	s.get("/kitchen/runs/" + id).says("stopped before the end").lacks("Everything was switched off")
}

// hostileRecipe is a bundled one with markup in every text that may hold it.
func hostileRecipe(t *testing.T, name string) []byte {
	doc, _ := cookbook.Recipe(name)
	var spoil func(v any, free bool) any
	spoil = func(v any, free bool) any {
		switch v := v.(type) {
		case string:
			if free {
				return v + hostile
			}
		case []any:
			for i := range v {
				v[i] = spoil(v[i], free)
			}
		case map[string]any:
			for name := range v {
				const prose = " names localName tags display text notes note criticalLimit corrective hazard mitigation license generatedBy reasons "
				v[name] = spoil(v[name], name != "params" && (free || strings.Contains(prose, " "+name+" ")))
			}
		}
		return v
	}
	r := spoil(doc.Value(), false).(map[string]any)
	r["id"], r["source"] = "hostile", map[string]any{"name": hostile, "url": "javascript:alert(1)", "citation": hostile}
	data, err := document.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMarkupInARecipeStaysTextInTheKitchen(t *testing.T) {
	s := newSite(t, onDevice("plain-hob"))
	s.save(hostileRecipe(t, "tomato-soup"))
	s.get("/kitchen/new/hostile").says(hostile)
	id := s.cook("hostile")
	s.reaches(id, execution.NeedsHuman)
	for _, path := range []string{"/kitchen", "/cook", "/history", "/now"} {
		s.get(path).says(hostile)
	}
}

func TestInABrowserARunMeetsAFaultAndIsStopped(t *testing.T) {
	b := newSite(t, atSpeed(60)).open("/", desktop)
	b.lookBothWays("home")
	b.follow(`.tile[href="/cook"]`)
	b.lookBothWays("cook")
	b.follow(`a[href="/kitchen/new/tomato-soup"]`)
	b.fill("#servings", "6")
	b.reads("Servings: 6")
	b.lookBothWays("kitchen-new")
	b.click("#present")
	b.follow("#start")

	b.reads("Step 5 of 8")
	b.sees(".chart .band")
	b.fill("#fault", "child-in-zone")
	b.look("kitchen-run")
	b.follow("#inject")
	b.reads("Faults injected: A child comes too close")
	b.reads("A child or an animal is in the work area.")
	b.reads("Is it safe to go on?")
	b.lookBothWays("kitchen-fault")

	b.resize(phone)
	b.until(`(scrollTo(0, 1e5), scrollY) > 500 && ` + element("#stop") + `.getBoundingClientRect().top >= 0`)
	b.down.Store(true)
	b.reads("No connection to the hub")
	b.click("#stop")
	b.look("kitchen-offline")
	b.down.Store(false)
	b.until(element("#offline") + ".hidden")

	b.follow("#stop")
	b.sees("#signed")
	if health := b.hub.Health(); health.Heat != "off" || health.Busy {
		t.Errorf("after the stop: %+v", health)
	}
	b.lookBothWays("kitchen-stopped")
	for _, name := range []string{"history", "more", "nowhere"} {
		b.visit("/" + name)
		b.lookBothWays(name)
	}
}

func TestInABrowserArabicRunsFromTheRightOnAPhone(t *testing.T) {
	s := newSite(t, onDevice("plain-hob"))
	b := s.open("/", phone)
	b.follow(`.language button`)
	s.reaches(s.cook("tomato-soup"), execution.NeedsHuman)
	b.follow("#now-run a")
	b.reads("هذه الخطوة لك")
	b.look("kitchen-question-ar")
	left := func(selector string) float64 {
		return eval[float64](b, element(selector)+".getBoundingClientRect().left")
	}
	if left(".brand") < left(".language") || left(".timeline .mark") < left(".timeline p") || left("#stop") > left("#now-run") {
		t.Error("the page runs from the left")
	}
}

func TestInABrowserAnotherOriginCannotStartOrResume(t *testing.T) {
	s := newSite(t, onDevice("plain-hob"))
	soup, _ := cookbook.Recipe("tomato-soup")
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method="post" action="%s%s"><input name="key" value="12345678"><input name="hash" value="%s">
			<input name="present" value="on"><input name="answer" value="yes"><input name="seq" value="%s"><button>Go</button></form>`,
			s.url, r.FormValue("to"), soup.Hash(), r.FormValue("seq"))
	}))
	defer other.Close()
	b := s.open("/", desktop)
	try := func(query string) {
		b.do(chromedp.Navigate(other.URL + "/?" + query))
		b.follow("button")
		b.reads("Another site tried")
	}
	try("to=/kitchen/new/tomato-soup")
	if _, busy := s.hub.Current(); busy {
		t.Fatal("a run was started")
	}
	id := s.cook("tomato-soup")
	s.reaches(id, execution.NeedsHuman)
	before, _ := s.hub.Current()
	try(fmt.Sprintf("to=/kitchen/runs/%s/answer&seq=%d", id, before.Seq))
	if after, _ := s.hub.Current(); after.Seq != before.Seq {
		t.Error("the run was resumed")
	}
}

func TestInABrowserAStrangerCanStop(t *testing.T) {
	b := newSite(t, func(s *site) { s.secret = "an operator's secret" }).open("/", phone)
	b.lookBothWays("sign-in")
	b.click("main .stop")
	b.reads("Nothing was cooking")
}
