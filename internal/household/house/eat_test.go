package house

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
	"github.com/cookwala/cookwala/recipe"
)

// noon is on a Wednesday.
var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

// fact reads "household.health.diets {…}".
func fact(t testing.TB, line string, edits ...func(*facet.Facet)) *facet.Fact {
	t.Helper()
	f := facettest.Declared(line)[0]
	for _, edit := range edits {
		edit(&f)
	}
	read, flaw := facet.Read(f)
	if flaw != nil {
		t.Fatalf("%s: %v", line, flaw)
	}
	return read
}

func rules(t testing.TB, lines ...string) *Rules {
	t.Helper()
	var facts []*facet.Fact
	for _, line := range lines {
		facts = append(facts, fact(t, line))
	}
	return New(facts, noon, nil)
}

// dishOf makes a reviewed recipe. A food with a space or Arabic in it is a display line.
func dishOf(foods string) *recipe.Recipe {
	r := &recipe.Recipe{Verification: recipe.Verification{Level: recipe.V1}}
	r.Safety.Allergens.EU14 = []string{}
	for food := range strings.SplitSeq(foods, "+") {
		i := recipe.Ingredient{IngredientID: "cw.ing." + food}
		if isArabic(food) || strings.Contains(food, " ") {
			i = recipe.Ingredient{IngredientID: "cw.ing.unlisted_1", Display: document.LangMap{"und": food}}
		}
		r.Ingredients = append(r.Ingredients, i)
	}
	return r
}

func verdict(r *Rules, dish *recipe.Recipe) string {
	switch {
	case r.Objection(dish) != nil:
		return "refused"
	case len(r.Cautions(dish)) > 0:
		return "caution"
	}
	return "fine"
}

func TestFoodsByName(t *testing.T) {
	for _, tc := range []struct{ name, in, notIn string }{
		{"grapefruit", "grapefruit,grapefruit_juice,juice_grapefruits,عصير جريب فروت,2 pink Grapefruits", "grapes,orange"},
		{"grapes", "grape_juice,raisins,red_wine,عنب", "grapefruit,grape_tomatoes"},
		{"عنب", "grapes", "grapefruit"},
		{"فراولة", "strawberries,مربى الفراولة", "raspberries"},
		{"Tomatoes", "tomato_canned,passata,cherry_tomato,طماطم", "potato"},
		{"cilantro", "coriander_ground,كزبرة", "cumin"},
		{"eggplant", "aubergine", "egg"},
		{"butter", "butter,زبدة", "peanut_butter,butter_beans,butternut"},
		{"cloves", "cloves_ground", "garlic_cloves,3 cloves garlic"},
		{"ham", "ham_smoked", "hamburger_bun,graham_flour"},
		{"alcohol", "wine_white,rum,نبيذ", "ginger,cider_vinegar,mustard made without wine,sauce with no added alcohol,خردل خالٍ من النبيذ,صلصة بلا كحول"},
		{"red meat", "red_meat", "red_onion"},
		{"durian", "durian_frozen,2 durians", "onion"},
		{"lactose", "feta_cheese,cream", "olive_oil"},
		{"cheese", "cheddar", "milk"},
	} {
		r := rules(t, fmt.Sprintf(`mandate.hard_nos {"ingredients": [%q]}`, tc.name))
		for food := range strings.SplitSeq(tc.in, ",") {
			if r.Objection(dishOf("salt+"+food)) == nil {
				t.Errorf("%s is not found in %s", tc.name, food)
			}
		}
		for food := range strings.SplitSeq(tc.notIn, ",") {
			if r.Objection(dishOf(food)) != nil {
				t.Errorf("%s is found in %s", tc.name, food)
			}
		}
	}
}

func TestDiets(t *testing.T) {
	cases := map[facet.Diet][3]string{ // refused, a caution, fine
		facet.Halal:       {"bacon,lard,pork_belly,wine_red,mirin,لحم خنزير,black_pudding", "chicken,turkey_bacon,gelatin,sausage,wine_vinegar,mystery_sauce", "cod_fillet,egg_chicken_large,shrimp,ginger_ale"},
		facet.Kosher:      {"ham,prawns,rabbit,catfish,beef+cream,chicken_stock+butter", "beef+coconut_milk", "salmon+cream,egg+milk"},
		facet.Vegetarian:  {"chicken_stock,anchovies,fish_sauce,gelatine,mince,worcestershire_sauce,مرقة دجاج", "stock,xyzzy", "oats_steel_cut,vegetable_stock,kidney_beans,oyster_mushrooms,goat_cheese,honey,beef_tomato"},
		facet.Vegan:       {"honey,ghee,egg_free_range,mayonnaise,vegetarian_cheese,زيت وزبدة", "chocolate,vegan_butter,egg_free_pasta", "coconut_milk,peanut_butter,eggplant,cream_of_tartar"},
		facet.Pescatarian: {"lamb,steak", "broth", "tuna_steak,crab_meat"},
		facet.GlutenFree:  {"wheat_flour,soy_sauce,barley", "", "rice,chickpea_flour"},
		facet.DairyFree:   {"yogurt,gouda", "", "coconut_milk"},
		facet.LactoseFree: {"milk", "", "egg"},
		facet.NutFree:     {"walnuts,peanuts", "", "nutmeg,coconut"},
		facet.NoPork:      {"chorizo", "sausage,meat_minced", "beef_sausage,beef"},
		facet.NoBeef:      {"veal,beef_stock", "steak", "lamb_steak"},
		facet.NoAlcohol:   {"beer", "vanilla_extract", "vinegar"},
	}
	for _, diet := range facet.Halal.Values() {
		r := rules(t, fmt.Sprintf(`household.health.diets {"diets": [%q]}`, diet))
		for i, want := range []string{"refused", "caution", "fine"} {
			for foods := range strings.SplitSeq(cases[diet][i], ",") {
				if got := verdict(r, dishOf(foods)); got != want && (foods != "" || i != 1) {
					t.Errorf("%s, %s: %s, want %s", diet, foods, got, want)
				}
			}
		}
	}
}

func TestTheBundledRecipesKeepWhatTheyClaim(t *testing.T) {
	for _, entry := range cookbook.Recipes().Entries() {
		diets := []string{"no_pork", "no_alcohol"}
		for _, c := range entry.Recipe().Safety.Dietary {
			diets = append(diets, c.Claim)
		}
		for _, diet := range diets {
			if r := rules(t, fmt.Sprintf(`household.health.diets {"diets": [%q]}`, diet)); verdict(r, entry.Recipe()) != "fine" {
				t.Errorf("%s: %v, %v", entry.Name, r.Objections(entry.Recipe()), r.Cautions(entry.Recipe()))
			}
		}
	}
}

func TestAClaimSettlesOnlyADoubt(t *testing.T) {
	r := rules(t, `household.health.diets {"diets": ["vegetarian"]}`)
	for foods, want := range map[string]string{"xyzzy+stock": "fine", "xyzzy+bacon": "refused"} {
		dish := dishOf(foods)
		dish.Safety.Dietary = []recipe.DietaryClaim{{Claim: "vegan", Basis: "certified"}}
		if got := verdict(r, dish); got != want {
			t.Errorf("%s: %s, want %s", foods, got, want)
		}
	}
}

func TestWhichFactsCount(t *testing.T) {
	const allergy = `household.health.allergies {"allergens": ["peanuts"]}`
	stale := fact(t, allergy, func(f *facet.Facet) { f.ValidFor, f.HeldBack = "PT1H", true })
	if o := New([]*facet.Fact{stale}, noon, nil).Objection(dishOf("peanut_butter")); o == nil || o.Kind != Allergy || o.Fact != stale {
		t.Errorf("a stale allergy that is held back: %v", o)
	}
	unreviewed := dishOf("rice")
	unreviewed.Verification.Level = recipe.V0
	if o := rules(t, allergy).Objection(unreviewed); o == nil || o.Kind != AllergyUnstated {
		t.Errorf("an unreviewed recipe: %v", o)
	}
	guess := fact(t, `household.tastes.dislikes {"ingredients": ["onions"]}`, func(f *facet.Facet) { f.Source.Kind = facet.Inferred })
	r := New([]*facet.Fact{guess}, noon, nil)
	if dish := dishOf("onion_yellow"); verdict(r, dish) != "fine" || len(r.Tastes().Disliked(dish)) != 1 {
		t.Error("a dislike should steer, and do no more")
	}
}

func TestMayEat(t *testing.T) {
	r := rules(t, `household.health.allergies {"allergens": ["sesame"], "otherFoods": ["kiwi"]}`, `household.health.medications {"avoidWithFood": ["grapefruit"]}`)
	for want, foods := range map[[2]bool]string{
		{true, true}:   "grapes,Rice,تفاح,orange juice",
		{false, true}:  "tahini,hummus,طحينة,kiwis,كيوي,grapefruit juice",
		{false, false}: "pizza,bread,,apple pie,curry powder,sausage,oil of xyzzy",
	} {
		for food := range strings.SplitSeq(foods, ",") {
			if yes, known := r.MayEat(food); [2]bool{yes, known} != want {
				t.Errorf("%q: %v, %v; want %v", food, yes, known, want)
			}
		}
	}
	if yes, known := rules(t).MayEat("pizza"); !yes || !known {
		t.Error("with no rule, anything may be eaten")
	}
}
