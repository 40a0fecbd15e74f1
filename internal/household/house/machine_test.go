package house

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

func bundledOrder(name, on string) cook.Order {
	var order cook.Order
	order.Recipe, _ = cookbook.Recipe(name)
	order.Device, _ = cookbook.Device(on)
	order.HumanPresent, order.Now = true, noon
	return order
}

func TestWorkOverAnHourFromNoon(t *testing.T) {
	oven, arm := new(device.Capabilities), &device.Capabilities{Capabilities: device.Abilities{Manipulation: new(device.Manipulation)}}
	for _, tc := range []struct {
		fact string
		on   *device.Capabilities
		want Kind
	}{
		{`resources.kitchen_sharing {"busy": [{"from": "12:59", "to": "14:00"}]}`, arm, BusyZone},
		{`resources.kitchen_sharing {"busy": [{"from": "13:00", "to": "12:00"}]}`, arm, ""},
		{`resources.kitchen_sharing {"busy": [{"from": "12:00", "to": "14:00"}]}`, oven, ""},
		{`space.environment.construction {"zones": ["garage"]}`, arm, ""},
		{`household.people.schedule {"weekday": {"adults_home_from": "12:10"}, "zone": "kitchen"}`, arm, ""},
		{`mandate.allowed_zones {"allowed": ["garage"]}`, oven, ClosedZone},
		{`mandate.time_windows {"cooking": [{"from": "06:00", "to": "12:30"}, {"from": "12:30", "to": "13:00"}]}`, oven, ""},
		{`mandate.time_windows {"cooking": [{"from": "06:00", "to": "12:30"}, {"from": "12:31", "to": "13:00"}]}`, oven, CookingHours},
		{`mandate.time_windows {"cooking": [{"from": "00:00", "to": "24:00", "days": "weekends"}]}`, oven, CookingHours},
		{`household.culture.prayer_windows {"periods": [{"from": "12:00", "to": "13:00"}]}`, oven, ""},
		{`resources.power_quota {"kWhPerDay": 3}`, oven, ""},
		{`resources.power_quota {"kWhPerDay": 2.9}`, oven, PowerQuota},
		{`resources.gas_quota {"m3PerDay": 0}`, oven, ""},
	} {
		var got Kind
		w := Work{Devices: []*device.Capabilities{tc.on}, From: noon, To: noon.Add(time.Hour), Use: Use{KWh: 1}}
		if all := rules(t, tc.fact).ToWork(w, Use{KWh: 2, GasM3: 1}); all != nil {
			got = all[0].Kind
		}
		if got != tc.want {
			t.Errorf("%s: %q, want %q", tc.fact, got, tc.want)
		}
	}

	quiet := []*facet.Fact{fact(t, `mandate.time_windows {"quiet": [{"from": "22:00", "to": "07:00"}]}`)}
	if New(quiet, noon, time.FixedZone("", 11*3600)).ToWork(Work{From: noon, To: noon.Add(time.Minute)}, Use{}) == nil {
		t.Error("the hours are not those of the home's own zone")
	}
}

func TestAPersonsStepOnAGasHobCountsAsGas(t *testing.T) {
	h := Hearing{Rules: rules(t, `space.appliances {"hob": "Gas, 4 rings"}`, `resources.gas_quota {"m3PerDay": 0.01}`)}
	job, err := h.Admit(bundledOrder("steel-cut-oats", "probe-oven"))
	if err != nil || len(h.Objections) != 1 || h.Objections[0].Kind != GasQuota {
		t.Errorf("got %v, %v, %+v", h.Objections, err, job.Plan.Refusal)
	}
}

func TestARecipesOwnEnergyIsBelieved(t *testing.T) {
	job, err := cook.Admit(bundledOrder("steel-cut-oats", "kitchen-robot"))
	if err != nil {
		t.Fatal(err)
	}
	for i := range job.Recipe.Process.Nodes {
		job.Recipe.Process.Nodes[i].Energy = &recipe.EnergyEstimate{KWh: new(2.0)}
	}
	if use := rules(t).Estimate(job).Use; use.KWh != float64(2*len(job.Plan.Steps)) || use.PeakW != 2200 {
		t.Errorf("got %+v", use)
	}
}

func TestStock(t *testing.T) {
	oats := func(id string, allergens ...string) pantry.Item {
		item := pantry.NewItem("steel-cut oats", recipe.Quantity{Value: 1, Unit: recipe.Kilogram})
		item.ID, item.Allergens = id, allergens
		return item
	}
	old := oats("old")
	old.Expires = "2026-03-01"
	for name, tc := range map[string]struct {
		items           []pantry.Item
		refused, warned bool
	}{
		"none in stock":       {},
		"all of it labelled":  {items: []pantry.Item{oats("a", "traces of peanuts")}, refused: true},
		"one packet is safe":  {items: []pantry.Item{oats("a", "peanuts"), oats("b")}},
		"the safe one is old": {items: []pantry.Item{oats("a", "peanuts"), old}, refused: true},
		"only an old one":     {items: []pantry.Item{old}, warned: true},
		"enough that is good": {items: []pantry.Item{old, oats("b")}},
	} {
		h := Hearing{Rules: rules(t, `household.health.allergies {"allergens": ["peanuts"]}`), Stock: pantry.NewStock(pantry.Inventory{Items: tc.items})}
		job, err := h.Admit(bundledOrder("steel-cut-oats", "kitchen-robot"))
		if err != nil || Refused(job.Plan.Refusal) != tc.refused || slices.Contains(job.Plan.Warnings, stockWarning) != tc.warned {
			t.Errorf("%s: %v, %v, %v", name, job.Plan.Refusal, job.Plan.Warnings, err)
		}
	}
}

func TestWhatNeverTravelsChangesNoPlan(t *testing.T) {
	chance := rand.New(rand.NewPCG(8, 8))
	values := []string{`{"allergens": ["milk"]}`, `{"ingredients": ["oats"]}`, `{"pregnant": true}`, `{"noHeat": ["guest", "worker"], "ranking": ["guest"]}`, `{"peakW": 1}`}
	plan := func(facts []*facet.Fact) any {
		job, err := (&Hearing{Rules: New(facts, noon, nil)}).Admit(bundledOrder("poached-eggs", "kitchen-robot"))
		if err != nil {
			t.Fatal(err)
		}
		return []any{job.Plan, job.Order.Vulnerable}
	}
	for range 10 {
		var facts []*facet.Fact
		for _, of := range facet.Types() {
			f, flaw := facet.Read(facet.Facet{Type: of.ID, Value: document.Raw(values[chance.IntN(len(values))])})
			if of.Travel == facet.Never && flaw == nil {
				facts = append(facts, f)
			}
		}
		if !reflect.DeepEqual(plan(facts), plan(nil)) {
			t.Fatal("the plan has changed")
		}
	}
}

func TestPeopleAndMoney(t *testing.T) {
	r := rules(t, `mandate.authority {"ranking": ["child", "worker", "owner"]}`, `household.people.composition {"adults": 2}`,
		`household.economics.budget_period {"cap": {"amount": "365", "currency": "EGP"}, "period": "month"}`,
		`household.economics.budget_posture {"perMealCap": {"amount": "12.50", "currency": "EGP"}}`)
	roles := []string{"", "child", "guest", "guardian", "adult_member", "worker", "owner"}
	for rank, role := range roles {
		if r.Rank(role) != rank {
			t.Errorf("%q ranks %d, want %d", role, r.Rank(role), rank)
		}
	}
	salad := &recipe.Recipe{Process: recipe.Process{Nodes: []recipe.Node{{Op: "cw.op.cut"}}}}
	if r.ToCook("child", salad, false) != nil || r.ToCook("child", salad, true) == nil || r.ToCook("", salad, true) != nil {
		t.Error("a child may make a cold dish by hand, and no more")
	}
	if b := r.Budget(); b.PerWeek.Amount.String() != "84" || b.PerMeal.Amount.String() != "12.5" || r.Portions() != 2 || r.Vulnerable() {
		t.Errorf("got %v and %v, for %d", b.PerWeek, b.PerMeal, r.Portions())
	}
}

func BenchmarkObjection(b *testing.B) {
	r, entries := rules(b, `household.health.diets {"diets": ["halal"]}`, `household.health.allergies {"allergens": ["sesame"]}`), cookbook.Recipes().Entries()
	for i := 0; b.Loop(); i++ {
		r.Objection(entries[i%len(entries)].Recipe())
	}
}
