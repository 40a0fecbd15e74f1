package api_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/hub"
)

// A ruledHouse is a kitchen with a household, at noon on a Sunday.
type ruledHouse struct {
	*kitchen
	owner string
	runs  int
}

func inRuledHouse(t *testing.T, test func(*ruledHouse), changes ...func(*kitchen)) {
	if testing.Short() {
		t.Skip("it opens a whole hub")
	}
	const secret = "the-owners-own-secret-0123456789"
	inKitchen(t, func(k *kitchen) {
		h := &ruledHouse{kitchen: k, owner: "Authorization: Bearer " + secret}
		k.must(k.hub.Home.Adjust(k.Context(), func(s *household.Settings) error { s.TimeZone = "UTC"; return nil }))
		test(h)
	}, append([]func(*kitchen){func(k *kitchen) { k.secret, k.hubConfig.Speed = secret, 0 }}, changes...)...)
}

// holds puts a fact such as "household.health.diets {…}" in place of the last one.
func (h *ruledHouse) holds(line string) {
	h.Helper()
	name, value, _ := strings.Cut(line, " ")
	h.do("PUT /cookwala/household/facets", fmt.Sprintf(`[{"id": "the-one-rule", "facet": "cw.facet.%s", "subject": "household", "value": %s,
		"source": {"kind": "declared"}, "observedAt": "2026-10-04T11:00:00Z", "privacy": "secret"}]`, name, value), h.owner, h.key()).is(204)
}

func (h *ruledHouse) cooks(name string, who string, changes ...object) reply {
	h.Helper()
	h.runs++
	return h.start(order(fmt.Sprint("run-", h.runs), name, changes...), who)
}

type toldWhy struct {
	Allowed              bool
	Objections, Cautions []struct{ Kind, Message, FacetID string }
	EstimatedUse         struct{ KWh float64 }
}

func (h *ruledHouse) why(query string) (told toldWhy) {
	h.Helper()
	h.must(json.Unmarshal(h.do("GET /cookwala/household/objections/"+query, nil, h.owner).is(200).body, &told, json.MatchCaseInsensitiveNames(true)))
	return told
}

func TestEachHouseRuleRefusesInFixedWords(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		said := map[string]bool{}
		for _, tc := range []struct{ fact, recipe, kind string }{
			{`household.health.allergies {"allergens": ["sesame"]}`, "beef-stir-fry", "allergy"},
			{`household.health.allergies {"otherFoods": ["طماطم"]}`, "tomato-soup", "allergy"},
			{`household.health.intolerances {"intolerances": ["lactose"]}`, "steel-cut-oats", "intolerance"},
			{`household.health.diets {"diets": ["vegetarian"]}`, "chicken-stock", "diet"},
			{`household.culture.religious_practice {"diets": ["kosher"]}`, "swedish-meatballs", "meat_with_milk"},
			{`household.health.medications {"avoidWithFood": ["spinach"]}`, "vegetable-pakora", "medication"},
			{`household.culture.offensive_items {"ingredients": ["beef"]}`, "beef-stir-fry", "offensive"},
			{`mandate.hard_nos {"operations": ["cw.op.deep_fry"]}`, "vegetable-pakora", "operation"},
			{`mandate.allowed_tasks {"tasks": ["clean"]}`, "steel-cut-oats", "task"},
			{`mandate.allowed_zones {"forbidden": ["kitchen"]}`, "steel-cut-oats", "closed_zone"},
			{`resources.kitchen_sharing {"busy": [{"from": "12:10", "to": "14:00"}]}`, "steel-cut-oats", "busy_zone"},
			{`space.environment.noise_limits {"periods": [{"from": "12:10", "to": "14:00", "days": "weekends"}]}`, "steel-cut-oats", "quiet_hours"},
			{`resources.cooking_time_rules {"cooking": [{"from": "11:00", "to": "12:10"}]}`, "steel-cut-oats", "cooking_hours"},
			{`mandate.time_windows {"maxMinutes": 10}`, "steel-cut-oats", "too_long"},
			{`space.environment.power {"peakW": 2000}`, "steel-cut-oats", "peak_power"},
			{`resources.power_quota {"kWhPerDay": 0.05}`, "steel-cut-oats", "power_quota"},
		} {
			h.holds(tc.fact)
			reason := map[bool]execution.RefusalReason{true: execution.AllergenBlock, false: execution.NotAuthorized}[tc.kind == "allergy"]
			r := h.cooks(tc.recipe, h.owner)
			r.refused(reason)
			status := into[hub.Status](r)
			said[status.Refusal.Detail+status.Remedy] = true

			dry := into[execution.Plan](h.do("POST /v1/tools/dryrun", object{"recipeId": tc.recipe, "humanPresent": true}, h.owner))
			planned := into[meal.Schedule](h.do("POST /v1/tools/plan", object{"dishes": []object{{"recipe": tc.recipe}}, "people": 0}, h.owner))
			if dry.Refusal == nil || *dry.Refusal != *status.Refusal || planned.Refusal == nil || *planned.Refusal != *status.Refusal {
				t.Errorf("%s: the dry run says %v, and the plan %v", tc.fact, dry.Refusal, planned.Refusal)
			}
			if told := h.why(tc.recipe); told.Allowed || told.Objections[0].Kind != tc.kind || told.Objections[0].FacetID != "the-one-rule" {
				t.Errorf("%s: an adult is told %+v", tc.fact, told)
			}
		}
		if len(said) != 2 {
			t.Errorf("the refusals tell the rules apart: %v", said)
		}

		h.holds(`mandate.hard_nos {"unattendedHeat": true}`)
		h.cooks("steel-cut-oats", h.owner, object{"x-hub-human-present": false}).refused(execution.NotAuthorized)
		if !h.why("steel-cut-oats").Allowed || h.why("steel-cut-oats?humanPresent=false").Allowed {
			t.Error("only heat with nobody there should be refused")
		}
		h.cooks("steel-cut-oats", h.owner, object{"allergenBlocks": []string{"milk"}}).refused(execution.AllergenBlock)
		h.do("GET /cookwala/household/objections/flatbread", nil, h.tokenAtHome(access.Cook, access.Guest)).is(403)
		h.do("GET /cookwala/household/objections/nothing", nil, h.owner).is(404)
		for _, query := range []string{"servings=NaN", "servings=-1", "servings=", "humanPresent=perhaps"} {
			h.do("GET /cookwala/household/objections/flatbread?"+query, nil, h.owner).is(400)
		}
	})
}

func TestAStrangersOwnRecipeAsksTheHouseNothing(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		agent := h.token(access.Agent, "agent:planner")
		doc, _ := cookbook.Recipe("steel-cut-oats")
		ask := func(who string) reply {
			return h.do("POST /v1/tools/dryrun", object{"recipe": document.Raw(doc.Bytes())}, who).is(200)
		}
		before := string(ask(agent).body)
		h.holds(`household.health.allergies {"allergens": ["milk"]}`)
		if after := string(ask(agent).body); after != before || !strings.Contains(after, "no household's rules were applied") {
			t.Errorf("with a household it is %s\nand with none %s", after, before)
		}
		if into[execution.Plan](ask(h.owner)).Refusal == nil {
			t.Error("a member's dry run is not bound")
		}

		list := string(h.do("GET /v1/tools/recipes", nil, agent).is(200).body)
		if strings.Contains(list, "steel-cut-oats") || !strings.Contains(list, "chana-masala") || !strings.Contains(list, "leftOut") {
			t.Errorf("the list is %s", list)
		}
		h.do("GET /v1/tools/recipes?all=true", nil, agent).is(403)
		if all := string(h.do("GET /v1/tools/recipes?all=true", nil, h.owner).is(200).body); !strings.Contains(all, "steel-cut-oats") {
			t.Errorf("the whole list is %s", all)
		}
	})
}

func TestAMealIsJudgedAtItsOwnTime(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		plan := func(serveBy string) meal.Schedule {
			dishes := []object{{"recipe": "tomato-soup"}, {"recipe": "flatbread"}}
			return into[meal.Schedule](h.do("POST /v1/tools/plan", object{"dishes": dishes, "people": 1, "serveBy": serveBy}, h.owner).is(200))
		}
		h.holds(`space.environment.noise_limits {"periods": [{"from": "21:00", "to": "13:00"}]}`)
		if plan("2026-10-04T19:00:00Z").Refusal != nil || plan("2026-10-04T21:05:00Z").Refusal == nil {
			t.Error("only the meal that runs into the quiet hours should be refused")
		}
		probe := object{"dishes": []object{{"recipe": "flatbread"}}, "people": 1, "serveBy": "2026-10-04T23:00:00Z"}
		if got := into[meal.Schedule](h.do("POST /v1/tools/plan", probe, h.token(access.Agent, "agent:a"))); got.Refusal != nil || !strings.Contains(fmt.Sprint(got.Warnings), "hours") {
			t.Errorf("an agent that tries a time gets %v, with the warnings %v", got.Refusal, got.Warnings)
		}
		free := plan("2026-10-04T19:00:00Z")
		h.holds(`space.environment.power {"peakW": 2789}`)
		if capped := plan("2026-10-04T19:00:00Z"); capped.Refusal != nil || capped.PeakW > 2789 || free.PeakW <= 2789 || capped.PowerCapW != 0 {
			t.Errorf("the peak is %g W under the cap, which is given as %g, and %g W without it", capped.PeakW, capped.PowerCapW, free.PeakW)
		}

		each := max(h.why("tomato-soup").EstimatedUse.KWh, h.why("flatbread").EstimatedUse.KWh)
		h.holds(fmt.Sprintf(`resources.power_quota {"kWhPerDay": %g}`, each+0.01))
		var dishes []object
		for _, name := range []string{"tomato-soup", "flatbread"} {
			doc, _ := cookbook.Recipe(name)
			dishes = append(dishes, object{"recipe": name, "recipeHash": doc.Hash()})
		}
		started := into[hub.Meal](h.do("POST /v1/meals", object{"id": "dinner", "requestedBy": "human:primary", "dishes": dishes, "people": 1}, h.owner, h.key()))
		if no := started.Dishes[0].Refusal; no == nil || no.Reason != execution.NotAuthorized {
			t.Errorf("two dishes that each fit the quota got %v", no)
		}
	})
}

func TestANewAllergyStopsAMealThatIsWaiting(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		doc, _ := cookbook.Recipe("steel-cut-oats")
		dishes := []object{{"recipe": "steel-cut-oats", "recipeHash": doc.Hash()}}
		asked := object{"id": "supper", "requestedBy": "human:primary", "dishes": dishes, "people": 1, "serveBy": "2026-10-04T19:00:00Z"}
		h.do("POST /v1/meals", asked, h.owner, h.key()).is(202)
		after := func(allergen string) execution.State {
			h.holds(fmt.Sprintf(`household.health.allergies {"allergens": [%q]}`, allergen))
			time.Sleep(6 * time.Second) // by the bubble's clock
			return into[hub.Meal](h.do("GET /v1/meals/supper", nil, h.owner).is(200)).Dishes[0].State
		}
		if other, its := after("fish"), after("milk"); other.Final() || its != execution.Stopped {
			t.Errorf("it is %s after an allergy to fish, and %s after one to milk", other, its)
		}
	}, func(k *kitchen) { k.hubConfig.Speed = 1 })
}

func TestTheDaysEnergyIsCountedUntilMidnight(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		h.holds(`resources.power_quota {"kWhPerDay": 100}`)
		h.holds(fmt.Sprintf(`resources.power_quota {"kWhPerDay": %g}`, h.why("steel-cut-oats").EstimatedUse.KWh+0.01))
		h.cooks("steel-cut-oats", h.owner).is(202)
		h.reaches("run-1", execution.Completed)
		h.restart()
		h.cooks("steel-cut-oats", h.owner).refused(execution.NotAuthorized)
		time.Sleep(12 * time.Hour)
		if told := h.why("steel-cut-oats"); !told.Allowed {
			t.Errorf("the next day: %+v", told)
		}
		h.do("POST /cookwala/household/erase", object{"scope": "all"}, h.owner, h.key()).is(202)
		if left := h.hub.Vault.Records("energy"); len(left) > 0 {
			t.Errorf("erasing left %v", left)
		}
	})
}

func TestWhoMayStartHeat(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		h.holds(`mandate.authority {"noHeat": ["guest"]}`)
		for _, member := range []access.Member{access.Child, access.Guest} {
			h.cooks("steel-cut-oats", h.tokenAtHome(access.Cook, member)).refused(execution.NotAuthorized)
		}
		h.cooks("steel-cut-oats", h.tokenAtHome(access.Cook, access.Worker)).in(execution.Accepted)
	})
}

func TestARunUnderTheHouseholdsRankingEndsInAMishap(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		h.hubConfig.Speed = 20
		h.restart()
		h.holds(`mandate.authority {"ranking": ["worker", "adult_member"]}`)
		worker, adult := h.tokenAtHome(access.Cook, access.Worker), h.tokenAtHome(access.Cook, access.Adult)
		h.heat("hot", h.owner)
		h.do("POST /v1/executions/hot/pause", nil, h.key(), worker).is(202)
		seq := fmt.Sprint("If-Match: ", h.reaches("hot", execution.Paused).Seq)
		h.do("POST /v1/executions/hot/resume", nil, h.key(), seq, adult).is(403)
		h.do("POST /v1/executions/hot/resume", nil, h.key(), seq, worker).in(execution.Running)

		_, err := h.hub.InjectFault(h.Context(), "hot", "relay-welded")
		h.must(err)
		h.until("the run's end", func() bool { return into[hub.Status](h.status("hot")).State.Final() })
		synctest.Wait()
		if remembered, err := h.hub.Home.Incidents(); err != nil || len(remembered) == 0 || !strings.Contains(remembered[0].Note, "simulated") {
			t.Errorf("the home remembers %+v, %v", remembered, err)
		}
	})
}

func TestCookingUsesTheStockAndHeedsItsLabels(t *testing.T) {
	inRuledHouse(t, func(h *ruledHouse) {
		packet := object{"name": "steel-cut oats", "qty": object{"value": 1000, "unit": "g"}, "allergens": []string{"peanuts"}}
		h.do("POST /cookwala/household/inventory/items", packet, h.owner, h.key()).is(201)
		h.cooks("steel-cut-oats", h.owner).is(202)
		h.reaches("run-1", execution.Completed)
		if left := h.hub.Pantry.Stock().Items()[0].Qty.Value; left >= 1000 {
			t.Errorf("%g g are left", left)
		}
		h.holds(`household.health.allergies {"allergens": ["peanuts"]}`)
		h.cooks("steel-cut-oats", h.owner).refused(execution.AllergenBlock)
	})
}
