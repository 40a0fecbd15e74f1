package week

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/nutrition"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// A Gap is why a meal has no dish.
type Gap string

// The gaps.
const (
	NoRecipe   Gap = "no_recipe"   // none is of a course that suits the meal
	NotAllowed Gap = "not_allowed" // an allergy, a diet, a hard NO or a recall
	Unscalable Gap = "unscalable"  // too many portions
	Blocked    Gap = "blocked"     // by an adopted pack
	SameDay    Gap = "same_day"    // all that is left is on that day already
	Gone       Gap = "gone"        // the recipe has been deleted
)

// Values lists the gaps.
func (Gap) Values() []Gap { return []Gap{NoRecipe, NotAllowed, Unscalable, Blocked, SameDay, Gone} }

// mostBatches is how often anyone would cook one recipe for one meal.
const mostBatches = 3

// A dish is a recipe made for this table, with all about it that the stock does not change.
type dish struct {
	Recipe
	// batch is cooked as many times as there are batches.
	batch   *recipe.Recipe
	batches int
	facts   nutrition.Facts
	health  Health
	needs   []pantry.Shortage
	cost    tally
	// gap is why it cannot be served at all, if it cannot.
	gap Gap
}

// A kitchen is an [Input] made ready.
type kitchen struct {
	*Input
	judge judge
	till  *till
	// dislikes has the words of each.
	dislikes [][]string
}

func newKitchen(in *Input) *kitchen {
	if in.Unfit != nil {
		fit := *in
		fit.Stock, in = in.Stock.Without(in.Unfit), &fit
	}
	k := &kitchen{Input: in, judge: newJudge(in.Packs, in.Audiences), till: newTill(in)}
	for _, name := range in.Tastes.Dislikes {
		english, _ := ingredient.English(name)
		if words := spelling.Stems(cmp.Or(english, name)); len(words) > 0 {
			k.dislikes = append(k.dislikes, words)
		}
	}
	return k
}

func (k *kitchen) dish(r Recipe) *dish {
	d := &dish{Recipe: r}
	if r.Recalled || k.Allowed != nil && !k.Allowed(r.Recipe) {
		d.gap = NotAllowed
		return d
	}
	if d.batch, d.batches = inBatches(r.Recipe, cmp.Or(k.Portions, r.Yield.Servings)); d.batch == nil {
		d.gap = Unscalable
		return d
	}
	d.facts = nutrition.Of(d.batch)
	if d.health = k.judge.meal(d.batch, d.facts); blocks(d.health.Findings) {
		d.gap = Blocked
		return d
	}
	_, bare := d.take(pantry.Stock{}, k.Now)
	d.needs = bare.Short
	d.cost = k.till.dish(r.Recipe, d.servings(), d.needs)
	return d
}

// inBatches stays within a recipe's scaling limits: too few portions get its
// smallest batch, and too many get several.
func inBatches(r *recipe.Recipe, portions float64) (batch *recipe.Recipe, batches int) {
	limits, count := r.Yield.Scaling, 1.0
	if limits.MaxScale > 0 {
		count = math.Ceil(portions / (limits.MaxScale * r.Yield.Servings))
	}
	if !(count <= mostBatches) {
		return nil, 0
	}
	servings := max(portions/count, limits.MinScale*r.Yield.Servings)
	// At a limit itself, the last bit may fall on the wrong side.
	for _, nudged := range []float64{servings, servings * (1 + 1e-12), servings * (1 - 1e-12)} {
		if batch, err := r.Scaled(nudged); err == nil {
			return batch, int(count)
		}
	}
	return nil, 0
}

func (d *dish) servings() float64 { return float64(d.batches) * d.batch.Yield.Servings }

// Suits reports whether a dish of some course is eaten at this meal.
func (m Meal) Suits(course string) bool { return slices.Contains(mealtimes[m].courses, course) }

func (d *dish) suits(meal Meal) bool { return meal.Suits(d.Dish.Course) }

func (d *dish) take(stock pantry.Stock, on time.Time) (rest pantry.Stock, all pantry.Taking) {
	for range d.batches {
		var one pantry.Taking
		stock, one = stock.Take(d.batch, on)
		all.Used, all.Short = append(all.Used, one.Used...), append(all.Short, one.Short...)
	}
	return stock, all
}

// foodsOf names each food once.
func foodsOf(needs []pantry.Shortage) (foods []document.LangMap) {
	for i, need := range needs {
		if !slices.ContainsFunc(needs[:i], func(s pantry.Shortage) bool { return s.Key == need.Key }) {
			foods = append(foods, need.Names)
		}
	}
	return foods
}

// disliked counts "onions" against spring onions too: it only steers.
func (k *kitchen) disliked(d *dish) (needs []pantry.Shortage) {
	if k.dislikes == nil {
		return nil
	}
	for _, need := range d.needs {
		has := spelling.Stems(need.IngredientID + " " + need.Names["en"] + " " + need.Names["ar"])
		if slices.ContainsFunc(k.dislikes, func(words []string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(has, word) })
		}) {
			needs = append(needs, need)
		}
	}
	return needs
}

func (k *kitchen) likes(d *dish) bool { return share(k.Tastes.Cuisines, d.Dish.Cuisine) }

func share(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

// A Dish is a recipe as it would be cooked at home.
type Dish struct {
	// Recipe is the name of its page.
	Recipe string           `json:"recipe"`
	Title  document.LangMap `json:"title"`
	// Unverified is as in [Recipe].
	Unverified bool `json:"unverifiedCatalog,omitzero"`
	// Servings is that of each of the Batches. Spare is what they make beyond the portions wanted.
	Servings float64 `json:"servings"`
	Batches  int     `json:"batches"`
	Spare    float64 `json:"spare,omitzero"`
	// Lacks has the foods that the stock does not cover, and Unmeasured those that
	// it has, though nobody can tell whether enough.
	Lacks      []document.LangMap `json:"lacks,omitzero"`
	Unmeasured []document.LangMap `json:"unmeasured,omitzero"`
	// Nutrition is a serving's.
	Nutrition nutrition.Facts `json:"nutrition"`
	Health    *Health         `json:"health,omitzero"`
	Cost      *Cost           `json:"cost,omitzero"`
	// Budget is how Cost stands to the cap on a meal, if there is one.
	Budget Verdict `json:"budget,omitzero"`
}

func (k *kitchen) show(d *dish, taking pantry.Taking) *Dish {
	shown := &Dish{
		Recipe: d.Name, Title: d.Dish.Names, Unverified: d.Unverified, Servings: recipe.RoundAmount(d.batch.Yield.Servings), Batches: d.batches,
		Lacks: foodsOf(taking.Short), Nutrition: d.facts, Cost: k.till.cost(d.cost), Budget: d.cost.against(k.Budget.PerMeal),
	}
	shown.Unmeasured = foodsUsed(taking, func(use pantry.Use) bool { return use.Qty == nil })
	if k.Portions > 0 {
		shown.Spare = max(recipe.RoundAmount(d.servings()-k.Portions), 0)
	}
	if k.Packs != nil {
		shown.Health = &d.health
	}
	return shown
}

func foodsUsed(taking pantry.Taking, counts func(pantry.Use) bool) []document.LangMap {
	var used []pantry.Shortage
	for _, use := range taking.Used {
		if counts(use) {
			used = append(used, pantry.Shortage{Key: use.Key, Names: use.Item.Food().Names})
		}
	}
	return foodsOf(used)
}

// forEveryone takes out what tells of packs and money.
func (d *Dish) forEveryone() {
	if d != nil {
		d.Health, d.Cost, d.Budget = nil, nil, ""
	}
}
