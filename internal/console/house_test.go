package console_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

func siteWithRules(t *testing.T, facts ...string) *site {
	if testing.Short() {
		t.Skip("it opens a whole hub")
	}
	s := newSite(t)
	s.must(s.hub.Home.Put(t.Context(), access.Caller{Member: access.Owner}, facettest.Declared(facts...)...))
	return s
}

func (s *site) becomes(member access.Member) *site {
	t := access.Token{Role: access.Cook, Member: member, CreatedAt: s.hub.Now()}
	secret, err := access.Mint(&t)
	s.must(err)
	s.must(s.hub.Store.AddToken(s.Context(), t))
	s.pass(access.Lag)
	s.post("/sign-in", "secret="+secret)
	return s
}

func TestOnlyAdultsAreToldWhichRuleRefuses(t *testing.T) {
	s := siteWithRules(t, `household.health.medications {"avoidWithFood": ["spinach"]}`, `household.pets.animals {"dogs": 1}`)
	pages := []string{"/recipes/vegetable-pakora", "/kitchen/new/vegetable-pakora", "/guided/new/vegetable-pakora", "/kitchen/meal?dish=vegetable-pakora"}
	s.becomes(access.Guest)
	for _, page := range pages {
		s.get(page).is(200).says("An adult who is signed in at home can see why").lacks("medicine", "pets", "Start cooking", "Start the meal")
	}
	s.post("/guided/new/vegetable-pakora", "key=refusedcook").is(409)
	s.becomes(access.Adult)
	for _, page := range pages {
		s.get(page).is(200).says("A medicine rules out spinach.", "Keep this away from the pets: onions.")
	}
	s.get(pages[0], "Accept-Language: ar").says("أحد الأدوية يمنع")
}

func TestASearchLeavesOutWhatTheHouseholdMayNotEat(t *testing.T) {
	s := siteWithRules(t, `household.health.diets {"diets": ["vegetarian"]}`)
	s.get("/recipes").says("5 more are left out").hasLink("/recipes/roast-chicken", false).hasLink("/recipes/flatbread", true)
	s.get("/recipes?all=on").says("Not for this household").lacks("left out").hasLink("/recipes/roast-chicken", true)
	s.get("/cook").says("5 more are left out", "Search all recipes").hasLink("/recipes?all=on", true).hasLink("/recipes/roast-chicken", false).hasLink("/recipes/flatbread", true)
	s.get("/kitchen/meal").says("5 more are left out").lacks("Roast chicken")
}

func TestAGuidedCookKeepsTheRulesOnFoodAndPeople(t *testing.T) {
	s := siteWithRules(t, `mandate.allowed_tasks {"tasks": ["clean"]}`).becomes(access.Adult)
	s.get("/kitchen/new/poached-eggs").says("not among the jobs").lacks("Start cooking")
	s.get("/guided/new/poached-eggs").says("Start cooking", "63").lacks("71")

	s.must(s.hub.Home.Put(t.Context(), access.Caller{Member: access.Owner}, facettest.Declared(`household.health.pregnancy {"pregnant": true}`)...))
	s.get("/guided/new/poached-eggs").says("Start cooking", "71", "any egg is cooked through")

	s.must(s.hub.Home.Put(t.Context(), access.Caller{Member: access.Owner}, facettest.Declared(`mandate.authority {"noHeat": ["guest"]}`)...))
	s.becomes(access.Guest).post("/guided/new/poached-eggs", "key=guestscook").is(409)
}

func TestAGuidedCookUsesStockOnceItsFoodIsIn(t *testing.T) {
	s := siteWithRules(t)
	_, err := s.hub.Pantry.Add(t.Context(), pantry.Change{Name: new("steel-cut oats"), Qty: &recipe.Quantity{Value: 1000, Unit: recipe.Gram}})
	s.must(err)
	for _, tc := range []struct {
		step int
		used bool
	}{{1, false}, {3, true}} {
		s.guide("steel-cut-oats", tc.step).press("End without serving")
		if left := s.hub.Pantry.Stock().Items()[0].Qty.Value; left < 1000 != tc.used {
			t.Errorf("given up at step %d, %g g are left", tc.step, left)
		}
	}
}
