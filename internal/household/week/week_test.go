package week

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/pantry"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/recipe"
)

var dawn = time.Date(2026, 3, 9, 6, 0, 0, 0, time.UTC)

func grams(g float64) recipe.Quantity { return recipe.Quantity{Value: g, Unit: recipe.Gram} }

func euros(amount string) document.Money { return document.Money{Amount: amount, Currency: "EUR"} }

func perKg(food, amount string) Price {
	return Price{food, pantry.Price{Paid: euros(amount), For: grams(1000)}}
}

// have is an item in the fridge, with some days left or, if they are negative, no date.
func have(name string, g float64, days int) pantry.Item {
	item := pantry.NewItem(name, grams(g))
	if item.Storage = "fridge"; days >= 0 {
		item.Expires = pantry.DateOf(dawn.AddDate(0, 0, days))
	}
	return item
}

func stockOf(items ...pantry.Item) pantry.Stock {
	for i := range items {
		items[i].ID = fmt.Sprint("item-", i)
	}
	return pantry.NewStock(pantry.Inventory{UpdatedAt: document.TimestampOf(dawn), Items: items})
}

// mainOf serves two. Its foods come in pairs of a name and grams.
func mainOf(name string, foods ...any) Recipe {
	r := &recipe.Recipe{ID: name, Dish: recipe.Dish{Names: document.LangMap{"en": name}, Course: "main"}, Yield: recipe.Yield{Servings: 2}}
	for pair := range slices.Chunk(foods, 2) {
		food := pair[0].(string)
		r.Ingredients = append(r.Ingredients, recipe.Ingredient{Ref: food, IngredientID: "cw.ing." + food, Qty: grams(float64(pair[1].(int)))})
	}
	return Recipe{Name: name, Recipe: r}
}

func dinners(recipes ...Recipe) *Input {
	return &Input{Recipes: recipes, Now: dawn, Start: dawn, Meals: []Meal{Dinner}, Household: Household{Portions: 2}}
}

func bundled(meals ...Meal) *Input {
	in := dinners()
	in.Meals = meals
	for _, e := range cookbook.Recipes().Entries() {
		in.Recipes = append(in.Recipes, Recipe{Name: e.Name, Recipe: e.Recipe()})
	}
	return in
}

func adopt(t testing.TB, id string, own ...*h.RulePack) *pack.Set {
	set, err := pack.Load([]string{id}, own...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func planned(in *Input) (*Plan, *List) { return Review(in, Choose(in, Slots(in)), nil) }

func (p *Plan) servings() (all []Serving) {
	for _, day := range p.Days {
		all = append(all, day.Meals...)
	}
	return all
}

// names has a gap in place of each dish that is missing.
func (p *Plan) names() (names []string) {
	for _, s := range p.servings() {
		if s.Dish == nil {
			names = append(names, string(s.Gap))
		} else {
			names = append(names, s.Dish.Recipe)
		}
	}
	return names
}

var larder = strings.Fields("beef lamb salmon chicken_breast eggs lentils rice pasta potatoes onions carrots tomatoes spinach mushrooms cabbage peas cheese yogurt cauliflower okra")

// dealt is a household of two with made-up recipes, prices and stock.
func dealt(seed uint64, recipes int) *Input {
	chance, in := rand.New(rand.NewPCG(seed, 8)), dinners()
	in.Meals, in.Budget.Currency = []Meal{Lunch, Dinner}, "EUR"
	for n := range recipes {
		foods := []any{"salt", 1 + chance.IntN(5), "olive_oil", 15}
		for _, i := range chance.Perm(len(larder))[:3+chance.IntN(5)] {
			foods = append(foods, larder[i], 40+chance.IntN(160))
		}
		in.Recipes = append(in.Recipes, mainOf(fmt.Sprint("dish-", n), foods...))
	}
	var items []pantry.Item
	for _, food := range append(larder, "olive oil") {
		in.Prices = append(in.Prices, perKg(food, fmt.Sprint(1+chance.IntN(5)*chance.IntN(6))))
		if chance.IntN(2) == 0 {
			items = append(items, have(food, float64(100+chance.IntN(400)), chance.IntN(9)))
		}
	}
	in.Stock = stockOf(items...)
	return in
}

func (p *Plan) cost() float64 {
	return decimal.RequireFromString(p.Spending.Cost.Priced.Amount).InexactFloat64()
}

func (p *Plan) sodium() (mg float64) {
	for _, day := range p.Days {
		mg += day.Nutrition.SodiumMg.Value
	}
	return mg / float64(len(p.servings()))
}

func TestSteering(t *testing.T) {
	const seeds = 6
	var free, tight, salty, less, blind, aware, aimed float64
	for seed := range uint64(seeds) {
		in := dealt(seed, 40)
		usual, _ := planned(in)

		capped := *in
		capped.Budget.PerWeek = new(decimal.NewFromFloat(0.8 * usual.cost()).Round(2))
		cheap, _ := planned(&capped)
		if cheap.cost() >= usual.cost() || (cheap.Spending.Verdict == Met) != (cheap.cost() <= capped.Budget.PerWeek.InexactFloat64()) {
			t.Errorf("seed %d: %v with a budget (%s), %v without", seed, cheap.cost(), cheap.Spending.Verdict, usual.cost())
		}

		adopted := *in
		adopted.Packs = adopt(t, "sodium-reduction")
		plain, _ := planned(&adopted)
		if plain.sodium() >= usual.sodium() {
			t.Errorf("seed %d: %v mg with the pack, %v without", seed, plain.sodium(), usual.sodium())
		}

		bare := *in
		bare.Stock = pantry.Stock{}
		careless, _ := Review(in, Choose(&bare, Slots(in)), nil)
		targeted := *in
		targeted.MostWasteG = new(0.0)
		careful, _ := planned(&targeted)
		if careful.Waste.ExpectedG > usual.Waste.ExpectedG || usual.Waste.ExpectedG > careless.Waste.ExpectedG {
			t.Errorf("seed %d: wasted %v g with a target, %v without, %v blind", seed, careful.Waste.ExpectedG, usual.Waste.ExpectedG, careless.Waste.ExpectedG)
		}
		free, tight, salty, less = free+usual.cost(), tight+cheap.cost(), salty+usual.sodium(), less+plain.sodium()
		blind, aware, aimed = blind+careless.Waste.ExpectedG, aware+usual.Waste.ExpectedG, aimed+careful.Waste.ExpectedG
	}
	t.Logf("cost %.2f to %.2f; sodium a meal %.0f to %.0f; waste %.0f to %.0f to %.0f", free/seeds, tight/seeds, salty/seeds, less/seeds, blind/seeds, aware/seeds, aimed/seeds)
	if tight > 0.8*free || less > 0.8*salty || aware > 0.5*blind || aimed >= aware {
		t.Error("the steering is too weak")
	}
}

func TestPlanIsTheSameWhateverTheOrderOfRecipes(t *testing.T) {
	in := dealt(1, 30)
	want, _ := planned(in)
	slices.Reverse(in.Recipes)
	if got, _ := planned(in); !reflect.DeepEqual(got, want) {
		t.Errorf("%v, then %v", want.names(), got.names())
	}
	if names := slices.Compact(slices.Sorted(slices.Values(want.names()))); len(names) < 12 {
		t.Errorf("only %d dishes in 14 meals", len(names))
	}
}

func TestNothingOutweighsAllowed(t *testing.T) {
	in := dinners(mainOf("cheap", "eggs", 200), mainOf("dear", "lamb", 400))
	in.Stock, in.MostWasteG, in.Lift = stockOf(have("eggs", 2000, 6)), new(0.0), map[string]float64{ingredient.StockKey("eggs"): 1e6}
	in.Prices, in.Budget = []Price{perKg("eggs", "1"), perKg("lamb", "30")}, Budget{Currency: "EUR", PerWeek: new(decimal.NewFromInt(5)), PerMeal: new(decimal.NewFromInt(1))}
	picks := Choose(in, Slots(in))
	in.Allowed = func(r *recipe.Recipe) bool { return r.ID != "cheap" }

	if stored, list := Review(in, picks, nil); stored.Unfilled != Days || !stored.Days[0].Meals[0].Removed || stored.names()[0] != "not_allowed" || len(list.Lines) > 0 {
		t.Errorf("the stored plan is %v", stored.names())
	}
	plan, _ := planned(in)
	if slices.Contains(plan.names(), "cheap") || plan.Spending.Verdict != Missed || plan.Spending.MealsOver != Days || plan.Waste.Verdict != Missed {
		t.Errorf("%v: %+v, %+v", plan.names(), plan.Spending, plan.Waste)
	}
	if ideas := CookNow(in); len(ideas.Ideas) > 0 {
		t.Errorf("now: %+v", ideas.Ideas[0].Dish)
	}
}

func TestRecalledRecipeAndUnfitStockAreLeftOut(t *testing.T) {
	in := dinners(mainOf("a", "rice", 100), mainOf("b", "rice", 100))
	in.Recipes[0].Recalled, in.Stock, in.Unfit = true, stockOf(have("rice", 5000, -1)), func(pantry.Item) bool { return true }
	if plan, list := planned(in); slices.Contains(plan.names(), "a") || len(list.Lines) != 1 || len(CookNow(in).Ideas) > 0 {
		t.Errorf("%v, buying %+v", plan.names(), list.Lines)
	}
}

func TestHopelessBudgetKeepsSomeVariety(t *testing.T) {
	in := dinners(mainOf("rice", "rice", 200), mainOf("okra", "okra", 200), mainOf("lamb", "lamb", 200))
	in.Prices, in.Budget = []Price{perKg("rice", "1"), perKg("okra", "9"), perKg("lamb", "30")}, Budget{Currency: "EUR", PerWeek: new(decimal.Zero)}
	plan, _ := planned(in)
	if got := strings.Join(slices.Sorted(slices.Values(plan.names())), " "); got != "lamb okra okra okra rice rice rice" || plan.Spending.Verdict != Missed {
		t.Errorf("%s: %+v", got, plan.Spending)
	}
}

func TestGapsSayWhy(t *testing.T) {
	for want, change := range map[Gap]func(*Input){
		NoRecipe:   func(in *Input) { in.Recipes[0].Dish.Course = "drink" },
		NotAllowed: func(in *Input) { in.Allowed = func(*recipe.Recipe) bool { return false } },
		Unscalable: func(in *Input) { in.Recipes[0].Yield.Scaling.MaxScale, in.Portions = 1, 7 },
		Blocked:    func(in *Input) { in.Packs = adopt(t, "sodium-reduction") },
		SameDay:    func(in *Input) { in.Meals = []Meal{Lunch, Dinner} },
	} {
		in := dinners(mainOf("salty", "rice", 200, "salt", 9))
		change(in)
		if plan, _ := planned(in); plan.names()[1] != string(want) {
			t.Errorf("got %v, want %s", plan.names(), want)
		}
	}
}

func TestScalingLimits(t *testing.T) {
	for portions, want := range map[float64][4]float64{1: {2, 1, 1, 700}, 3: {3, 1, 0, 1050}, 10: {10.0 / 3, 3, 0, 3500}} {
		in := dinners(mainOf("rice", "rice", 100))
		in.Recipes[0].Yield.Scaling, in.Portions = recipe.YieldScaling{MinScale: 1, MaxScale: 2}, portions
		plan, list := planned(in)
		d := plan.Days[0].Meals[0].Dish
		if d.Servings != recipe.RoundAmount(want[0]) || float64(d.Batches) != want[1] || d.Spare != want[2] || list.Lines[0].Qty.Value != want[3] {
			t.Errorf("%v portions: %+v, buying %v", portions, d, list.Lines[0].Qty)
		}
	}
}

func rulesOf(findings []Finding) (ids []string) {
	for _, f := range findings {
		ids = append(ids, f.Rule)
	}
	return ids
}

func TestRuleThatCannotBeJudgedIsUnchecked(t *testing.T) {
	in := dinners(mainOf("a-mystery", "durian", 300))
	in.Packs = adopt(t, "sodium-reduction")
	plan, _ := planned(in)
	s := plan.Days[0].Meals[0]
	if !slices.Contains(rulesOf(s.Dish.Health.Unchecked), "sodium.per_meal_block") || slices.ContainsFunc(s.Reasons, func(r Reason) bool { return r.Kind == PassesPacks }) {
		t.Errorf("%+v, for %v", s.Dish.Health, s.Reasons)
	}
	in.Recipes = append(in.Recipes, mainOf("known", "rice", 200))
	if plan, _ = planned(in); plan.names()[0] != "known" {
		t.Errorf("an unchecked dish came first: %v", plan.names())
	}
	if day := plan.Days[0].Health; day.Findings != nil || !slices.Contains(rulesOf(day.Unchecked), "sodium.per_day") {
		t.Errorf("dinner alone was judged as a day: %+v", day)
	}
}

func TestRulesOnADay(t *testing.T) {
	in := bundled(Breakfast, Lunch, Dinner)
	in.Packs = adopt(t, pack.Default)
	plan, _ := planned(in)
	if day := plan.Days[0]; !day.Whole || day.Health.Unchecked != nil || !slices.Contains(rulesOf(day.Health.Findings), "ration.energy") {
		t.Errorf("%+v", day.Health)
	}

	strict := &h.RulePack{ID: "strict", Version: "1.0.0", Rules: []h.Rule{{
		ID: "day", Kind: h.NutrientRule, Applies: h.PerDay, Severity: h.Block, Check: h.Check{Nutrient: "sodiumMg", Unit: "mg", Max: new(1800.0)},
	}}}
	picks := Choose(in, Slots(in))
	in.Packs = adopt(t, "strict", strict)
	stored, _ := Review(in, picks, nil)
	fresh, _ := planned(in)
	for _, day := range slices.Concat(stored.Days, fresh.Days) {
		if day.Nutrition.SodiumMg.Value > 1800 {
			t.Errorf("%s has %v", day.Day, day.Nutrition.SodiumMg)
		}
	}
}

func TestCarePackGoesByWhatIsLeftRaw(t *testing.T) {
	in := bundled(Breakfast)
	in.Packs = adopt(t, "care-vulnerable-groups")
	if plan, _ := planned(in); slices.Contains(plan.names(), "poached-eggs") {
		t.Errorf("runny eggs were planned: %v", plan.names())
	}
	written := mainOf("stew", "beef", 300)
	written.Process.Nodes = []recipe.Node{{ID: "n1", Op: recipe.OpLegacyStep}}
	in.Recipes, in.Meals = []Recipe{written}, []Meal{Dinner}
	plan, _ := planned(in)
	if d := plan.Days[0].Meals[0].Dish; d == nil || !slices.Equal(rulesOf(d.Health.Unchecked), []string{"care.raw_meat_fish"}) {
		t.Errorf("a written stew: %+v", d)
	}
}

func TestUnknownPriceIsNotZero(t *testing.T) {
	in := dinners(mainOf("a-unpriced", "lamb", 300, "okra", 200, "rice", 100), mainOf("priced", "rice", 100, "peas", 100))
	in.Prices = []Price{perKg("rice", "2"), perKg("peas", "3"), {"lamb", pantry.Price{Paid: document.Money{Amount: "9", Currency: "USD"}, For: grams(1000)}}}
	in.Budget = Budget{Currency: "EUR", PerWeek: new(decimal.NewFromInt(100))}
	plan, list := planned(in)
	if plan.names()[0] != "priced" || plan.Spending.Cost.Unpriced != 2 || plan.Spending.Verdict != Unknown || list.Cost.Unpriced != 2 {
		t.Errorf("%v: %+v", plan.names(), plan.Spending)
	}
	in.Recipes[0].Cost = recipe.Cost{Currency: "EUR", Total: new(6.5)}
	in.Recipes, in.Portions = in.Recipes[:1], 4
	if plan, _ = planned(in); plan.cost() != 91 || !plan.Spending.Cost.Estimated || plan.Spending.Verdict != Met {
		t.Errorf("by the recipe's own cost: %+v", plan.Spending)
	}
}

func TestTastesAndLiftSteer(t *testing.T) {
	for want, change := range map[ReasonKind]func(*Input){
		Liked:  func(in *Input) { in.Recipes[1].Dish.Cuisine, in.Tastes.Cuisines = []string{"EG"}, []string{"EG"} },
		Lifted: func(in *Input) { in.Lift = map[string]float64{ingredient.StockKey("okra"): 1} },
		Scarce: func(in *Input) {
			in.Lift = map[string]float64{ingredient.StockKey("okra"): -1, ingredient.StockKey("mushrooms"): -2}
		},
		Variety: func(in *Input) { in.Tastes.Dislikes = []string{"فطر"} },
		UsesUp:  func(in *Input) { in.Stock = stockOf(have("mushrooms", 200, 4), have("okra", 200, 0)) },
	} {
		in := dinners(mainOf("a", "mushrooms", 200), mainOf("b", "okra", 200))
		change(in)
		if plan, _ := planned(in); plan.names()[0] != "b" || !slices.ContainsFunc(plan.servings()[0].Reasons, func(r Reason) bool { return r.Kind == want }) {
			t.Errorf("%s: %v, for %v", want, plan.names(), plan.servings()[0].Reasons)
		}
	}
}

func TestShoppingListGoesByTheDayOfNeed(t *testing.T) {
	in := dinners(mainOf("dish", "spinach", 100, "rice", 100, "salt", 2, "butter", 0))
	in.Stock = stockOf(have("spinach", 5000, 1), have("rice", 450, -1))
	reorder := pantry.Shortage{Key: ingredient.StockKey("rice"), IngredientID: "cw.ing.rice", Qty: &recipe.Quantity{Value: 1, Unit: recipe.Kilogram}}
	lines := func() (got []string) {
		_, list := Review(in, Choose(dinners(in.Recipes...), Slots(dinners())), []pantry.Shortage{reorder})
		for _, l := range list.Lines {
			got = append(got, fmt.Sprint(l.Names["en"], " ", Amount(l.Qty, "en"), " ", l.NeededOn, " ", l.Reorder))
		}
		return got
	}
	if got, want := lines(), []string{"butter  2026-03-09 false", "spinach 500 g 2026-03-11 false", "rice 1.25 kg 2026-03-13 true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	in.Now = dawn.AddDate(0, 0, 6)
	if got, want := lines(), []string{"spinach 100 g 2026-03-15 false", "butter  2026-03-15 false", "rice 1 kg  true"}; !slices.Equal(got, want) {
		t.Errorf("on the last day, got %q", got)
	}
}

func TestCookNow(t *testing.T) {
	in := dinners(
		mainOf("a-lacks-two", "rice", 100, "lamb", 100, "okra", 100), mainOf("b-too-much", "rice", 900),
		mainOf("c-covered", "rice", 100), mainOf("d-saves", "spinach", 100), mainOf("e-none", "lamb", 100))
	in.Stock = stockOf(have("rice", 500, -1), have("spinach", 200, 1))
	ideas := CookNow(in)
	var got []string
	for _, idea := range ideas.Ideas {
		got = append(got, idea.Dish.Recipe)
	}
	if !slices.Equal(got, []string{"d-saves", "c-covered", "b-too-much", "a-lacks-two"}) || ideas.Ready != 2 || len(ideas.Ideas[0].UsesUp) != 1 {
		t.Errorf("got %v, %d ready", got, ideas.Ready)
	}
}

func BenchmarkChoose(b *testing.B) {
	for _, recipes := range []int{500, 2000} {
		for _, targets := range []string{"met", "missed"} {
			b.Run(fmt.Sprint(recipes, "/", targets), func(b *testing.B) {
				in := dealt(1, recipes)
				if in.Packs = adopt(b, "sodium-reduction"); targets == "missed" {
					in.Budget.PerWeek = new(decimal.Zero)
				}
				for b.Loop() {
					Choose(in, Slots(in))
				}
			})
		}
	}
}

func BenchmarkCookNow(b *testing.B) {
	in := dealt(1, 2000)
	for b.Loop() {
		CookNow(in)
	}
}
