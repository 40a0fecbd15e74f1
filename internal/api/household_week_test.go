package api_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/trust"
)

func dishesOf(r reply) (names []string) {
	for _, day := range into[week.Plan](r.is(200)).Days {
		for _, s := range day.Meals {
			if s.Dish != nil {
				names = append(names, s.Dish.Recipe)
			}
		}
	}
	return names
}

func TestWeekFollowsTheHousehold(t *testing.T) {
	withFamily(t, func(f family) {
		f.call("GET /week", nil).problem(404, "not-found")
		f.knows(stated("who", "household.people.composition", `{"adults": 3}`), stated("money", "household.economics.budget_period", `{"cap": {"amount": "1.25", "currency": "EUR"}, "period": "week"}`))
		f.call("POST /inventory/items", object{"name": "cod", "qty": object{"value": 420, "unit": "g"}, "storage": "fridge", "expires": f.hub.Week.Today()}).is(201)
		f.call("PUT /week/settings", `{"meals": ["dinner"], "pack": ["sodium-reduction"]}`).is(400)
		f.call("PUT /week/settings", `{"meals": ["dinner"], "packs": ["sodium-reduction"], "mostWasteG": 0,
			"prices": [{"food": "cod", "paid": {"amount": "9", "currency": "EUR"}, "for": {"value": 1, "unit": "kg"}}]}`).is(200)

		made := f.call("POST /week", `{}`)
		plan, names := into[week.Plan](made), dishesOf(made)
		if names[0] != "steamed-fish" || slices.Contains(names, "roast-chicken") || plan.Portions != 3 || plan.Waste.Verdict != week.Met || plan.Spending.Verdict != week.Missed {
			t.Fatalf("%v: %s", names, made.body)
		}
		if ideas := into[week.Ideas](f.call("GET /cook-now", nil).is(200)); len(ideas.Ideas) != 1 || ideas.Ideas[0].UsesUp == nil {
			t.Errorf("now: %+v", ideas)
		}
		swap := object{"day": plan.Days[1].Day, "meal": "dinner", "from": names[1]}
		if after := dishesOf(f.call("POST /week/swap", swap)); after[1] == names[1] {
			t.Errorf("swapped to %v", after)
		}
		f.call("POST /week/swap", swap).is(409)

		worker := f.relative(access.Worker)
		for _, path := range []string{"/week", "/cook-now", "/shopping-list"} {
			body := string(f.call("GET "+path, nil, worker).is(200).body)
			for _, private := range []string{"sodium-reduction", "sodium.", "EUR", "passes_packs", "cheaper", "budget", "health"} {
				if strings.Contains(body, private) {
					t.Errorf("a worker's %s has %q", path, private)
				}
			}
		}
		f.call("GET /week/settings", nil, worker).is(403)
		f.call("POST /week", `{}`, worker).is(403)

		f.knows(stated("allergy", "household.health.allergies", `{"allergens": ["fish"]}`))
		if names := dishesOf(f.call("GET /week", nil)); slices.Contains(names, "steamed-fish") || bytes.Contains(f.call("GET /shopping-list", nil).body, []byte("cod")) {
			t.Errorf("with a fish allergy: %v", names)
		}
		if x := into[app.Export](f.call("GET /export", nil).is(200)); x.Week.Plan == nil || len(x.Week.Settings.Prices) != 1 {
			t.Errorf("exported %+v", x.Week)
		}
		f.call("POST /erase", object{"scope": "all"}).is(202)
		f.call("GET /week", nil).is(404)
		if s := into[week.Settings](f.call("GET /week/settings", nil)); s.Packs != nil {
			t.Errorf("after erasure: %+v", s)
		}
	})
}

func TestThePlannerLeavesOutRecalledRecipesAndStockLabelledWithAnAllergen(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	withFamily(t, func(f family) {
		f.call("POST /inventory/items", object{"name": "cod", "qty": object{"value": 5, "unit": "kg"}, "allergens": []string{"mustard"}}).is(201)
		mustBuyCod := func() bool { return bytes.Contains(f.call("GET /shopping-list", nil).is(200).body, []byte("cod")) }
		if names := dishesOf(f.call("POST /week", `{}`)); !slices.Contains(names, "steamed-fish") || mustBuyCod() {
			t.Fatalf("with cod in stock: %v", names)
		}
		f.knows(stated("allergy", "household.health.allergies", `{"allergens": ["mustard"]}`))
		if !mustBuyCod() {
			t.Error("the plan counts on cod whose label has mustard")
		}
		terms := recall("rc-1", "warn", object{"ref": "steamed-fish", "allRevisions": true})
		f.do("POST /v1/recalls", f.signed(f.signer("catalog.example", trust.ForRecalls), terms), "Authorization: Bearer "+f.secret).is(202)
		if names := slices.Concat(dishesOf(f.call("GET /week", nil)), dishesOf(f.call("POST /week", `{}`))); slices.Contains(names, "steamed-fish") || mustBuyCod() {
			t.Errorf("after the recall: %v", names)
		}
	})
}

func TestOwnHealthPackHoldsForThoseAtTheTable(t *testing.T) {
	withFamily(t, func(f family) {
		f.call("POST /week/packs", `{"profile": "0.2.0", "kind": "RulePack", "id": "our-baby", "version": "1.0.0", "title": "Ours", "status": "draft", "disclaimer": "Ours alone.",
			"rules": [{"id": "our.salt", "kind": "nutrient", "applies": "menu_per_meal", "audienceGroup": "children_under_5",
			"check": {"nutrient": "sodiumMg", "max": 100, "unit": "mg"}, "severity": "block", "source": "Us"}]}`).is(200)
		before := dishesOf(f.call("POST /week", `{}`))
		f.knows(stated("who", "household.people.composition", `{"adults": 2, "infants": 1}`))
		during := dishesOf(f.call("GET /week", nil))
		f.call("DELETE /week/packs/our-baby", nil).is(200)
		if after := dishesOf(f.call("GET /week", nil)); len(before) != week.Days || during != nil || !slices.Equal(before, after) {
			t.Errorf("%v, then %v, then %v", before, during, after)
		}
	})
}
