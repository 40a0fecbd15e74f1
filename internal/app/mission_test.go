package app_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/recipe"
)

// withStockFor runs a test in a home that has plenty of all that some recipes take.
func withStockFor(t *testing.T, recipes []string, test func(h *house)) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	synctest.Test(t, func(t *testing.T) {
		h := &house{T: t, config: app.HubConfig{Data: t.TempDir(), Speed: 20}}
		h.open()
		defer func() { h.must(h.Close(t.Context())) }()
		for _, name := range recipes {
			e, _ := cookbook.Recipes().Find(name)
			_, bare := pantry.Stock{}.Take(e.Recipe(), time.Now())
			for _, s := range bare.Short {
				_, err := h.Pantry.Add(t.Context(), pantry.Change{Name: new(s.Names["en"]), Qty: &recipe.Quantity{Value: 3, Unit: recipe.Kilogram}})
				h.must(err)
			}
		}
		test(h)
	})
}

func (h *house) wishFor(w wish.Wish) string {
	h.Helper()
	w.Servings, w.ServeAt, w.Budget = 4, time.Now().Add(3*time.Hour), &document.Money{Amount: "20", Currency: "USD"}
	s, err := h.Missions.Create(h.Context(), access.Local, "", holder.Request{Wish: w})
	h.must(err)
	return s.ID
}

func (h *house) missionAfter(d time.Duration, id string, want mission.State) *holder.Status {
	h.Helper()
	time.Sleep(d)
	synctest.Wait()
	s, err := h.Missions.Status(h.Context(), id)
	if h.must(err); s.State != want {
		h.Fatalf("the Mission is %s, want %s; it waits for %+v, and its outcome is %+v", s.State, want, s.Waiting, s.Outcome)
	}
	return s
}

func (h *house) declare(kind, value string, source facet.SourceKind) {
	h.Helper()
	h.must(h.Home.Put(h.Context(), access.Local, facet.Facet{
		ID: "the-" + kind, Type: "cw.facet." + kind, Subject: "household", Value: document.Raw(value), Privacy: facet.Lookup("cw.facet." + kind).Privacy,
		Source: facet.Source{Kind: source}, ObservedAt: document.TimestampOf(time.Now()),
	}))
}

func TestAMissionWithNoProviderIsCookedFromStockAndVerifies(t *testing.T) {
	withStockFor(t, []string{"steamed-fish"}, func(h *house) {
		h.declare("self.battery", `{"pct":90,"healthPct":82,"reservePct":15}`, facet.Observed)
		id := h.wishFor(wish.Wish{Meal: "dinner"})
		s := h.missionAfter(time.Hour, id, mission.Ready)
		if s.Plan.Recipes[0].Recipe != "steamed-fish" || s.Waiting.For != "time" {
			h.Fatalf("the plan is %+v, and it waits for %+v", s.Plan.Recipes, s.Waiting)
		}
		h.must(h.Close(h.Context()))
		h.open()
		h.missionAfter(time.Until(s.Waiting.Until)+5*time.Second, id, mission.Executing)
		s = h.missionAfter(3*time.Hour, id, mission.Closed)
		// The robot has not said again what charge it has, so only the time is scored.
		if s.Outcome.Result != "success" || len(s.Assessments) != 2 || len(s.Closure.Calibration) != 1 {
			h.Errorf("the outcome is %+v, with %d estimates and the scores %+v", s.Outcome, len(s.Assessments), s.Closure.Calibration)
		}
		bundle, err := h.Missions.Bundle(h.Context(), id, true)
		h.must(err)
		if report := mission.Verify(bundle, bundle.Keys); !report.OK {
			h.Errorf("the bundle does not verify: %+v", report)
		}
	})
}

func TestAWishsRestrictionsRuleADishOut(t *testing.T) {
	withStockFor(t, []string{"steamed-fish", "tomato-soup"}, func(h *house) {
		for _, w := range []wish.Wish{{Diets: []string{"vegetarian"}}, {Allergens: []string{"fish"}}, {Avoid: []string{"ginger"}}} {
			w.Dish = "steamed fish"
			s := h.missionAfter(0, h.wishFor(w), mission.Enriching)
			if s.Plan.Recipes[0].Recipe != "tomato-soup" || s.OpenQuestion() == nil {
				h.Errorf("for %+v the plan is %+v, and the question %+v", w, s.Plan.Recipes, s.OpenQuestion())
			}
		}
		due := h.Alerts.Due()
		if text, _ := json.Marshal(due); len(due) != 3 || due[0].Kind != alert.MissionAsks || strings.Contains(string(text), "soup") || !strings.HasPrefix(due[0].Path, "/missions/mission-") {
			h.Errorf("the alerts are %s", text)
		}
		h.missionAfter(0, h.wishFor(wish.Wish{Diets: []string{"vegan"}}), mission.Failed)

		fish, _ := cookbook.Recipes().Find("steamed-fish")
		kitchen, brief := h.Missions.Kitchen, holder.Brief{Wish: wish.Wish{Servings: 4}}
		if d, err := kitchen.Judge(h.Context(), brief, "steamed-fish", "sha256:"+strings.Repeat("0", 64)); d != nil || err != nil {
			h.Errorf("another revision is judged %+v, %v", d, err)
		}
		dish, err := kitchen.Judge(h.Context(), brief, "steamed-fish", fish.Doc.Hash())
		h.must(err)
		brief.Diets = []string{"vegetarian"}
		if err := kitchen.Start(h.Context(), "a-run", brief, dish); !errors.Is(err, holder.ErrRefused) {
			h.Errorf("starting fish for vegetarians gives %v", err)
		}
	})
}

func TestAMissionWaitsForABusyKitchenAndKeepsItsRunsID(t *testing.T) {
	withStockFor(t, []string{"steamed-fish"}, func(h *house) {
		first, second := h.wishFor(wish.Wish{}), h.wishFor(wish.Wish{})
		h.missionAfter(0, first, mission.Ready)
		for _, id := range []string{first, second} {
			s := h.missionAfter(4*time.Hour, id, mission.Closed)
			if run, err := h.Execution(h.Context(), s.Run); err != nil || run.State != execution.Completed {
				h.Errorf("its run is %s, %v", run.State, err)
			}
		}
	})
}

func TestErasingTheHouseholdTakesItsMissions(t *testing.T) {
	withStockFor(t, []string{"steamed-fish"}, func(h *house) {
		id := h.wishFor(wish.Wish{Dish: "lasagne"})
		h.missionAfter(0, id, mission.Enriching)
		if x, err := h.ExportHousehold(h.Context()); err != nil || len(x.Missions.List) != 1 || len(h.Alerts.Due()) != 1 {
			h.Errorf("the export has %+v, %v", x.Missions, err)
		}
		h.must(h.Home.Erase(h.Context(), facet.ScopeAll, ""))
		h.hears(0)
		if _, err := h.Missions.Bundle(h.Context(), id, false); !denial.Is(err, denial.NotFound) {
			h.Errorf("its chain is still there: %v", err)
		}
		if time.Sleep(4 * time.Hour); h.LastEventID() != 0 {
			h.Error("the kitchen has cooked it")
		}
	})
}

func TestAMissionTellsNoSecretAndShelvesOnce(t *testing.T) {
	withStockFor(t, nil, func(h *house) {
		home := h.Missions.Home
		h.declare("household.health.allergies", `{"allergens":["sesame"]}`, facet.Declared)
		h.declare("household.health.medications", `{"avoidWithFood":["grapefruit"]}`, facet.Declared)
		told, err := home.Tell(h.Context(), wish.Wish{Allergens: []string{"peanuts"}, Avoid: []string{"okra"}, Diets: []string{"halal"}},
			household.Outsider{Role: facet.Planner, Recipient: "A", Purpose: "a plan"}, household.Errand{}, facet.AllergenBlock, facet.AvoidIngredient)
		h.must(err)
		const want = `[{"type":"allergen_block","value":{"allergens":["sesame"]}},{"type":"allergen_block","value":{"allergens":["peanuts"]}},` +
			`{"type":"avoid_ingredient","value":{"ingredients":["okra"]}}]`
		if got := string(mission.RawOf(told)); got != want {
			h.Errorf("a planner is told %s", got)
		}
		left, err := h.Home.Departures()
		h.must(err)
		if got := string(mission.RawOf(left)); !strings.Contains(got, `"wished":["allergen_block","avoid_ingredient"]`) || strings.Contains(got, "okra") {
			h.Errorf("the record has %s", got)
		}

		var rice market.Item
		rice.Packs, rice.Price = 2, document.Money{Amount: "3.00", Currency: "USD"}
		rice.Offer = &market.Offer{IngredientID: "cw.ing.rice", Pack: &recipe.Quantity{Value: 500, Unit: recipe.Gram}}
		for range 2 {
			h.must(home.Shelve(h.Context(), "an-order", []market.Item{rice}))
		}
		if stock := home.Stock(); len(stock) != 1 || stock[0].Qty.Value != 1000 {
			h.Errorf("the stock is %s", mission.RawOf(stock))
		}
	})
}

func TestPhysicsIsNearToWhatTheSimulatorTakes(t *testing.T) {
	if testing.Short() {
		t.Skip("cooks every recipe")
	}
	past, err := app.SimulatedHistory(t.Context(), 7)
	if err != nil {
		t.Fatal(err)
	}
	var runs, inside int
	for _, p := range past {
		view := &wire.EstimateView{Topic: p.Topic, Steps: p.Steps}
		physics, errPhysics := estimate.Physics(view)
		history, errHistory := estimate.History(past, view)
		if err := errors.Join(errPhysics, errHistory); err != nil || !strings.Contains(history.Evidence[0].Note, "simulated") {
			t.Fatal(err, history.Evidence)
		}
		if p.Topic != wire.Duration {
			continue
		}
		if runs++; p.Actual > *physics.Distribution.P90 {
			t.Errorf("a run takes %.1f minutes, and physics says %s", p.Actual, mission.RawOf(physics.Distribution))
		} else if p.Actual >= *physics.Distribution.P10 {
			inside++
		}
	}
	if t.Logf("%d of %d are within the interval", inside, runs); 3*inside < 2*runs {
		t.Error("that is too few")
	}
}
