package guided_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

type home struct {
	*testing.T
	*guided.Service
}

func newHome(t *testing.T, config app.HubConfig) home {
	config.Data, config.Now = t.TempDir(), func() time.Time { return time.Date(2026, 1, 2, 18, 0, 0, 0, time.UTC) }
	hub, err := app.OpenHub(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	h := home{t, hub.Guided}
	t.Cleanup(func() { h.must(hub.Close(context.WithoutCancel(t.Context()))) })
	return h
}

func (h home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// bundled returns a recipe with some members changed, given as pointers and JSON in turn.
func (h home) bundled(name string, edits ...string) *document.Document {
	h.Helper()
	doc, _ := cookbook.Recipe(name)
	values := map[string]document.Raw{}
	for pair := range slices.Chunk(edits, 2) {
		values[pair[0]] = document.Raw(pair[1])
	}
	doc, err := doc.Edit(values)
	h.must(err)
	h.must(conformance.ValidateAs(conformance.KindRecipe, doc).Err())
	return doc
}

func (h home) plan(doc *document.Document, choices guided.Choices) *guided.Plan {
	h.Helper()
	plan, err := h.Plan(doc, choices)
	h.must(err)
	return plan
}

func (h home) start(doc *document.Document, choices guided.Choices) string {
	h.Helper()
	id, plan := strings.ToLower(rand.Text()), h.plan(doc, choices)
	if plan.Refusal != nil {
		h.Fatalf("%s is refused: %+v", doc.Name(), plan.Refusal)
	}
	h.must(h.Start(h.Context(), id, plan))
	return id
}

func (h home) cook(id string) *guided.Cook {
	c, err := h.Cook(h.Context(), id)
	h.must(err)
	return c
}

func (h home) reach(id string, step int) {
	h.Helper()
	for at := h.cook(id).At; at < step; at++ {
		h.must(h.Move(h.Context(), id, at, at+1))
	}
}

// cookThrough misses each limit by a tenth, and then just meets it.
func (h home) cookThrough(id string) (c *guided.Cook, missed int) {
	h.Helper()
	c, ctx := h.cook(id), h.Context()
	for step := range c.Steps {
		h.reach(id, step)
		for i, check := range c.Checks {
			if check.Step != step {
				continue
			} else if !check.Measured() {
				h.must(h.Vouch(ctx, id, i, guided.Confirmed))
				continue
			}
			limit, beyond := *cmp.Or(check.Passing[0].Min, check.Passing[0].Max), -0.1
			if check.Passing[0].Min == nil {
				beyond = 0.1
			}
			h.must(h.Measure(ctx, id, guided.Answer{Check: i, Value: limit + beyond, Held: true, InTime: true}))
			if missed++; !slices.Contains(h.cook(id).Owed(len(c.Steps)), i) {
				h.Errorf("%s: %g has passed for %v", c.Recipe.ID, limit+beyond, check.Points)
			}
			h.must(h.Measure(ctx, id, guided.Answer{Check: i, Seen: 1, Value: limit, Held: true, InTime: true}))
		}
	}
	h.must(h.Serve(ctx, id))
	return h.cook(id), missed
}

func TestEveryRecipeLeavesAValidSignedLog(t *testing.T) {
	h, published := newHome(t, app.HubConfig{}), standardtest.Schema(t, "core.schema.json#/$defs/ExecutionLog")
	examples, _, err := cookbook.ReadShelf(filepath.Dir(standardtest.Path(t, "examples/koshari.cookwala.json")), conformance.KindRecipe)
	h.must(err)
	if len(examples.Entries()) == 0 {
		t.Fatal("the standard has no example recipes")
	}
	for _, entry := range slices.Concat(cookbook.Recipes().Entries(), examples.Entries()) {
		served, missed := h.cookThrough(h.start(entry.Doc, guided.Choices{}))
		abandoned := h.start(entry.Doc, guided.Choices{})
		h.must(h.GiveUp(t.Context(), abandoned))
		for _, log := range []*document.Document{served.Log, h.cook(abandoned).Log} {
			if err := cmp.Or(published(log.Bytes()), conformance.ValidateAs(conformance.KindLog, log).Err()); err != nil {
				t.Errorf("%s: %v", entry.Name, err)
			}
			if reason := (trust.Keyring{h.Signer.Record()}).Verify(log, ""); reason != trust.OK || string(log.At("/x-autonomy")) != `"CA0"` {
				t.Errorf("%s: the log is %s: %s", entry.Name, reason, log.Bytes())
			}
		}

		var log execution.Log
		h.must(served.Log.Decode(&log))
		if len(log.SafetyEvents) != missed || len(log.Steps) != len(served.Steps) {
			t.Errorf("%s: after %d bad readings the log is %s", entry.Name, missed, served.Log.Bytes())
		}
		for i, step := range log.Steps {
			if served.Steps[i].Band != nil && (step.EnvelopeOK || step.Deviation == nil) {
				t.Errorf("%s: step %s claims a band that nobody measured", entry.Name, step.Node)
			}
		}
		for _, ccp := range served.Recipe.Safety.CCPs {
			if !slices.ContainsFunc(served.Checks, func(c guided.Check) bool { return slices.Contains(c.Points, ccp.ID) }) {
				t.Errorf("%s: nobody was asked about %s", entry.Name, ccp.ID)
			}
		}
	}

	var ids []string
	for page, next, err := h.Ended(t.Context(), 0, 7); ; page, next, err = h.Ended(t.Context(), next, 7) {
		h.must(err)
		for _, state := range page {
			ids = append(ids, state.ID)
		}
		if next == 0 {
			break
		}
	}
	if want := 2 * (len(cookbook.Recipes().Entries()) + len(examples.Entries())); len(ids) != want {
		t.Errorf("the history has %d cooks of %d", len(ids), want)
	}
}

func TestTheLogSaysNothingOfTheDiners(t *testing.T) {
	h := newHome(t, app.HubConfig{})
	var logs []string
	for _, choices := range []guided.Choices{{}, {Vulnerable: true, AllergenBlocks: []string{"peanuts"}}} {
		id := h.start(h.bundled("poached-eggs"), choices)
		h.must(h.GiveUp(t.Context(), id))
		log, err := h.cook(id).Log.Edit(map[string]document.Raw{"/id": document.Raw(`""`), "/signature": document.Raw(`""`)})
		h.must(err)
		logs = append(logs, string(log.Canonical()))
	}
	if logs[0] != logs[1] {
		t.Errorf("the logs differ:\n%s\n%s", logs[0], logs[1])
	}
}

func pack(limit device.Limit) []*device.Limits {
	return []*device.Limits{{ID: "house", Version: "1.0.0", Limits: []device.Limit{limit}}}
}

func TestTheHubsOwnLimitsBindAPerson(t *testing.T) {
	h := newHome(t, app.HubConfig{Limits: pack(device.Limit{
		ID: "house.poultry", Kind: device.LimitMinCoreTemp, Min: new(80.0), HoldFor: "PT30S", AppliesTo: device.AppliesTo{FoodClass: "poultry"},
	})})
	id := h.start(h.bundled("roast-chicken"), guided.Choices{})
	h.reach(id, 4)
	h.must(h.Measure(t.Context(), id, guided.Answer{Value: 79, Held: true}))
	if err := h.Measure(t.Context(), id, guided.Answer{Seen: 1, Value: 80}); !errors.Is(err, guided.ErrNotHeld) || !h.cook(id).Checks[0].Failed() {
		t.Errorf("a reading that was not held gave %v", err)
	}
	h.must(h.Measure(t.Context(), id, guided.Answer{Seen: 1, Value: 80, Held: true}))
	h.reach(id, 5)

	h = newHome(t, app.HubConfig{Limits: pack(device.Limit{ID: "house.oven", Kind: device.LimitMaxTemp, Max: new(180.0)})})
	plan := h.plan(h.bundled("roast-chicken"), guided.Choices{})
	if plan.Refusal == nil || plan.Refusal.Reason != execution.SafetyLimit || !errors.Is(h.Start(t.Context(), "12345678", plan), guided.ErrRefused) {
		t.Errorf("an oven above its limit gave %+v", plan.Refusal)
	}
}

func TestWhatStopsOnlyAMachine(t *testing.T) {
	h := newHome(t, app.HubConfig{AltitudeM: 4000})
	oil := slices.IndexFunc(h.cook(h.start(h.bundled("vegetable-pakora"), guided.Choices{})).Recipe.Ingredients, func(i recipe.Ingredient) bool {
		return i.Food().Kind == recipe.KindFat
	})
	for name, doc := range map[string]*document.Document{
		"a robot's step":   h.bundled("roast-chicken", "/process/nodes/0/assignment", `{"allowed": ["robot"]}`),
		"a huge tray":      h.bundled("roast-chicken", "/equipment/1/constraints/capacityMl/min", "90000"),
		"weeks of waiting": h.bundled("roast-chicken", "/process/nodes/5/until", `{"minTime": "P20D", "maxTime": "P21D"}`),
		"an unknown oil":   h.bundled("vegetable-pakora", document.Pointer("ingredients", oil, "ingredientId"), `"cw.ing.vanaspati"`),
		"the mountains":    h.bundled("chicken-stock"),
	} {
		if plan := h.plan(doc, guided.Choices{}); plan.Refusal != nil || len(plan.Checks) == 0 {
			t.Errorf("%s: %+v", name, plan)
		}
	}
}

func TestFoodThatNoStepCooks(t *testing.T) {
	h := newHome(t, app.HubConfig{})
	const garnish = "/ingredients/6/ingredientId"
	if plan := h.plan(h.bundled("roast-chicken", garnish, `"cw.ing.chicken_liver"`), guided.Choices{}); plan.Refusal == nil || plan.Refusal.Reason != execution.SafetyLimit {
		t.Errorf("raw chicken gave %+v", plan)
	}
	for _, vulnerable := range []bool{false, true} {
		plan := h.plan(h.bundled("roast-chicken", garnish, `"cw.ing.egg_yolk"`), guided.Choices{Vulnerable: vulnerable})
		if !plan.RawEgg || len(plan.Checks) != 2 || slices.Contains(plan.Checks[1].Grounds, guided.RawByDesign) == vulnerable {
			t.Errorf("raw egg, with vulnerable %v, gave %+v", vulnerable, plan)
		}
	}
}

func TestTheShapesOfALimit(t *testing.T) {
	h := newHome(t, app.HubConfig{})
	const core = `"sensor": "cw.sense.core_temp"`
	for _, c := range []struct {
		limit             string
		passing, failing  []float64
		questioned        []float64
		alsoConfirmations int
	}{
		{`{"any": [{` + core + `, "gte": 74}, {` + core + `, "gte": 70, "holdFor": "PT2M"}]}`, []float64{70, 74}, []float64{69}, []float64{165}, 0},
		{`{"any": [{"vision": "cw.sense.tender"}, {` + core + `, "gte": 74}]}`, []float64{74}, []float64{73}, nil, 0},
		{`{"not": {` + core + `, "between": [5, 60]}}`, []float64{4, 61}, []float64{5, 60}, nil, 0},
		{`{"not": {"any": [{` + core + `, "lte": 60}, {"vision": "cw.sense.dark_edges"}]}}`, []float64{61}, []float64{60}, nil, 1},
		{`{"all": [{` + core + `, "lte": 5}], "minTime": "PT1H"}`, []float64{5, 0}, []float64{41}, []float64{-15}, 1},
		{`{` + core + `, "gte": 149}`, []float64{150}, []float64{120}, []float64{300}, 0},
		{`{"sensor": "x-acme.ph", "lte": 4.6}`, []float64{4.6}, []float64{4.7}, []float64{-4}, 0},
	} {
		id := h.start(h.bundled("roast-chicken", "/ingredients/0/ingredientId", `"cw.ing.cauliflower"`, "/safety/ccps/0/limit", c.limit), guided.Choices{})
		h.reach(id, 4)
		checks := h.cook(id).Checks
		if len(checks) != 1+c.alsoConfirmations {
			t.Errorf("%s asks %+v", c.limit, checks)
		}
		i := slices.IndexFunc(checks, guided.Check.Measured)
		for _, value := range slices.Concat(c.failing, c.questioned, c.passing) {
			err := h.Measure(t.Context(), id, guided.Answer{Check: i, Seen: len(h.cook(id).Checks[i].Readings), Value: value, Held: true})
			if met := h.cook(id).Checks[i].Met(); met != slices.Contains(c.passing, value) || errors.Is(err, guided.ErrImplausible) != slices.Contains(c.questioned, value) {
				t.Errorf("%s: %g gave %v, %v", c.limit, value, met, err)
			}
		}
		h.must(h.GiveUp(t.Context(), id))
		h.must(conformance.ValidateAs(conformance.KindLog, h.cook(id).Log).Err())
	}
}

func TestAStepThatNeedsNothingFromTheOvenNeedNotWaitForIt(t *testing.T) {
	h := newHome(t, app.HubConfig{})
	id := h.start(h.bundled("roast-chicken", "/process/nodes/5/inputs", `["lemon"]`, "/process/nodes/6/inputs", `["rested_chicken", "roasted_chicken"]`), guided.Choices{})
	h.reach(id, 5)
	if err := h.Move(t.Context(), id, 5, 6); !errors.Is(err, guided.ErrOwed) {
		t.Errorf("garnishing an unchecked chicken gave %v", err)
	}
}
