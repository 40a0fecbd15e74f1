package console_test

import (
	"context"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/rescue"
)

// addExample stores a file of the example kitchen, with some changes.
func (p *program) addExample(name string, changes ...string) {
	data, err := os.ReadFile("../../examples/kitchen/" + name)
	p.must(err)
	doc, err := document.Parse(name, []byte(strings.NewReplacer(changes...).Replace(string(data))))
	p.must(err)
	p.change(func(d *rescue.Desk) error {
		_, _, err := p.rescue.Production.Add(d, doc)
		return err
	})
}

const (
	lunchRun   = "/rescue/runs/run-2026-11-02-1300/"
	stewBatch1 = lunchRun + "record?recipe=split-pea-stew&batch=1&kind="
)

func TestRescueRunFromAnEmptyPageToItsMeals(t *testing.T) {
	p := newProgram(t)
	p.addExample("split-pea-stew.cookwala.json")
	p.as(theKitchen).get("/rescue/runs").says("needs to know the kitchen")
	p.get("/rescue/runs/kitchen").press("Add the kitchen", "name="+hostile, "capacityMealsPerHour=300").is(422).says("at least one of these").
		press("Add the kitchen", "prep=1", "kettle=1", "kettle-rate=200", "hot=500").is(200).says("Saved.", hostile, "Nothing is planned yet")
	var kitchen string
	p.change(func(d *rescue.Desk) error {
		all, err := p.rescue.Production.Kitchens(&d.View, d.Actor)
		kitchen = all[0].ID
		return err
	})
	form := p.get("/rescue/runs/plan?kitchen=" + kitchen)
	form.press("Plan it", "meals=100", "by=2026-11-02T08:00").is(422).says("still to come", "Tick at least one recipe")
	form.press("Plan it", "meals=8", "by=2026-11-02T13:00", "recipes=tomato-soup", "allergenBlocks=milk").is(422).says("food safety rule", "blocks milk")
	form.press("Plan it", "meals=480", "by=2026-11-02T13:00", "recipes=split-pea-stew").is(422).says("not 480. This is short:", "Kettles or large pots: 1 more.").
		press("Plan it", "meals=100", "allergenBlocks=peanuts").is(200).says("Run sheet", "Keep out: Peanuts", "kettle-1", "Servings in each: 100", "7 kg").
		press("Start the run").is(200).says("Meals cleared for serving: 0 of 100", "Do not serve yet")

	p.get(stewBatch1+"cook_core_temp").says("75 °C or hotter").press("Record it", "observed=٨٢").is(200).says("82 °C", "Passed")
	p.get(lunchRun+"record?kind=allergen_segregation").press("Record it", "observed=yes").is(200)
	p.get(stewBatch1+"hot_hold_temp").press("Record it", "observed=warm").is(422).
		press("Record it", "observed=62,9").says("Failed. Do not serve.").
		press("Record it", "action=call 01001234567").is(422).says("a person's details").
		press("Record it", "action="+hostile).says("62.9 °C", hostile, "Reheat it")
	p.get(lunchRun+"finish").press("Record the meals", "mealsServed=90").is(422).says("Only meals whose checks have passed")
	p.get(stewBatch1+"reheat_core_temp").press("Record it", "observed=80").says("100 of 100", "Failed, then put right", "Can be served")
	p.get(lunchRun+"finish").press("Record the meals", "mealsServed=90").is(200).says("Meals served: 90", "Checks that failed: 1").lacks("Call off")
	p.get(stewBatch1 + "nothing").is(404)
	p.as(theSchool).get(lunchRun + "sheet").is(403)
}

func TestRescueRunNeverSaysToServeWhatMustNotBe(t *testing.T) {
	p := newProgram(t)
	p.addExample("north-hall.json")
	p.addExample("split-pea-stew.cookwala.json")
	for run, by := range map[string]string{"1300": "13:00", "1600": "16:00"} {
		p.get("/rescue/runs/plan").press("Plan it", "meals=100", "by=2026-11-02T"+by, "recipes=split-pea-stew").press("Start the run")
		batch := strings.Replace(stewBatch1, "1300", run, 1)
		p.get(batch+"cook_core_temp").press("Record it", "observed=82")
		p.get(batch+"hot_hold_temp").press("Record it", "observed=70").says("Can be served")
	}
	p.get(stewBatch1+"cooling_stage_1").press("Record it", "observed=400").press("Record it", "action=Binned").says("Throw it away").lacks("Can be served")
	p.get("/rescue/runs/run-2026-11-02-1600/abort").press("Call it off", "note=Glass in the pot").is(200)
	p.get("/rescue/runs/run-2026-11-02-1600/checks").says("Called off").lacks("Can be served", "cleared for serving")
}

func TestRescueRunOnTheHubThatServesIt(t *testing.T) {
	p := newProgram(t)
	p.addExample("north-hall.json", `"kind": "hob"`, `"kind": "robot_cell", "devices": ["robot:kitchen-robot"]`, `"kettle"`, `"wash"`)
	var err error
	p.hub, err = app.OpenHub(t.Context(), app.HubConfig{Data: t.TempDir(), Log: p.rescue.Log, Now: p.rescue.Now})
	p.must(err)
	gate, err := access.NewGate(t.Context(), p.hub.Store, "the-hub's-own-secret", false, p.hub.Now)
	p.must(err)
	var hub *api.Server
	hub = api.New(api.Config{Hub: p.hub.Hub, Gate: gate, Log: p.hub.Log, Rescue: p.rescue, Pages: console.New(console.Config{
		Hub: p.hub, Gate: gate, Rescue: p.rescue, Executor: func(token string) (*client.Client, error) { return hub.Client(token) },
	})})
	server := httptest.NewServer(hub)
	t.Cleanup(func() {
		server.Close()
		p.must(p.hub.Close(context.WithoutCancel(t.Context())))
	})
	p.url = server.URL

	checks := p.as(theBank).get("/rescue/runs/plan?kitchen=north-hall").press("Plan it", "meals=4", "by=2026-11-02T13:00", "recipes=steel-cut-oats").
		press("Start the run").says("Not started")
	checks.press("Have the device cook it", "present=on").is(401).says("signed in to it")
	p.post("/sign-in", "secret="+p.token(access.Operator, "")).is(200)
	checks.press("Have the device cook it", "present=on").is(200)
	p.change(func(d *rescue.Desk) error {
		s, err := p.rescue.Production.Sheet(&d.View, d.Actor, "run-2026-11-02-1300")
		p.reaches(s.Run.Executions[0].ID, execution.Completed)
		return err
	})
	p.get(lunchRun+"checks").press("Ask the device how it is doing").says("kitchen-robot : Served").lacks("Have the device cook it", "Ask the device")
}

func TestRescueRunPagesInABrowser(t *testing.T) {
	p := newProgram(t)
	p.addExample("north-hall.json")
	p.addExample("split-pea-stew.cookwala.json")
	p.get("/rescue/runs/plan?kitchen=north-hall").press("Plan it", "meals=280", "by=2026-11-02T13:00", "recipes=split-pea-stew", "allergenBlocks=peanuts").press("Start the run")
	p.get(stewBatch1+"cook_core_temp").press("Record it", "observed=82")
	b := p.browse(theBank, stewBatch1+"hot_hold_temp", phone)
	b.lookBothWays("run-record")
	b.fill("[name=observed]", "56")
	b.follow("#send")
	b.fill("[name=action]", "Back on the kettle")
	b.follow("#send")
	b.reads("Reheat it")
	for name, path := range map[string]string{"runs": "/rescue/runs", "run-plan": "/rescue/runs/plan", "run-kitchen": "/rescue/runs/kitchen",
		"run-sheet": lunchRun + "sheet", "run-checks": lunchRun + "checks"} {
		b.visit(path)
		b.lookBothWays(name)
	}
}
