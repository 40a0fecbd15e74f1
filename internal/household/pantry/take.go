package pantry

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// A Taking is what a recipe takes from the stock, and what it lacks.
type Taking struct {
	Used  []Use      `json:"used"`
	Short []Shortage `json:"short"`
}

// A Use is part or all of one item.
type Use struct {
	// Item is as it was before this use.
	Item Item   `json:"item"`
	Key  string `json:"key"`
	// Qty is in the item's unit. It is nil if the amount is unknown or does not
	// convert, and then nothing has been deducted.
	Qty *recipe.Quantity `json:"qty,omitzero"`
	// Estimated marks a conversion by typical figures.
	Estimated bool `json:"estimated,omitzero"`
}

// Grams is the mass used. It reports false if that is unknown.
func (u Use) Grams() (float64, bool) {
	each, _ := u.Item.measure().grams()
	if u.Qty == nil || each == 0 {
		return 0, false
	}
	return each * u.Qty.Value, true
}

// Value is the share of the item's price that was used. It reports false if that is unknown.
func (u Use) Value() (document.Money, bool) {
	price := u.Item.Price
	if u.Qty == nil || price == nil {
		return document.Money{}, false
	}
	factor, _ := u.Item.measure().in(measure{u.Item.IngredientID, price.For, true})
	value, known := price.of(u.Qty.Value * factor)
	return value, known && factor > 0
}

// A Shortage is an ingredient that the stock does not cover.
type Shortage struct {
	// Key and Names are of the food as a pantry has it; IngredientID is the
	// recipe's form of it, which Qty is an amount of.
	Key          string           `json:"key"`
	Names        document.LangMap `json:"names"`
	IngredientID string           `json:"ingredientId"`
	// Qty is in the recipe's unit, or nil if the amount is unknown.
	Qty       *recipe.Quantity `json:"qty,omitzero"`
	Estimated bool             `json:"estimated,omitzero"`
}

// Grams is the mass that is lacking. It reports false if that is unknown.
func (s Shortage) Grams() (float64, bool) {
	if s.Qty == nil {
		return 0, false
	}
	each, _ := measure{id: s.IngredientID, qty: *s.Qty}.grams()
	return each * s.Qty.Value, each > 0
}

var granted = sync.OnceValue(func() map[string]bool { return keysOf("water", "salt") })

// crumb is the share of an amount that is only rounding.
const crumb = 1e-6

// Take cooks a recipe, already scaled, on paper. It uses what expires soonest,
// and nothing that is expired, spoiled or recalled at the time given.
func (s Stock) Take(r *recipe.Recipe, on time.Time) (rest Stock, t Taking) {
	s.shelf = slices.Clone(s.shelf)
	// What the dish needs comes before its garnish.
	for _, optional := range []bool{false, true} {
		for n := range r.Ingredients {
			if i := &r.Ingredients[n]; i.Optional == optional {
				s.take(r, i, on, &t)
			}
		}
	}
	s.shelf = slices.DeleteFunc(s.shelf, func(item *shelved) bool { return item.Qty.Value <= 0 })
	return s, t
}

// take writes to s.shelf, but not to the items, which other stocks share.
func (s Stock) take(r *recipe.Recipe, i *recipe.Ingredient, on time.Time, t *Taking) {
	food := ingredient.StockOf(i)
	if granted()[food.Key] {
		return
	}
	whole, _, known := ingredient.Exact(r, i)
	known = known && countsTheFood(i)
	need, estimated := whole, false
	var unmeasured *shelved
	for n, item := range s.shelf {
		if item.key != food.Key || !item.usable(on) {
			continue
		}
		factor, rough := measure{id: i.IngredientID, qty: i.Qty}.in(item.measure())
		if !known || factor == 0 {
			if unmeasured == nil {
				unmeasured = item
			}
			continue
		}
		amount := need * factor
		if amount >= item.Qty.Value*(1-crumb) {
			amount = item.Qty.Value
		}
		t.Used = append(t.Used, Use{item.Item, food.Key, &recipe.Quantity{Value: recipe.RoundAmount(amount), Unit: item.Qty.Unit}, rough})
		left := *item
		left.Item = item.less(amount, rough)
		s.shelf[n] = &left
		estimated = estimated || rough || item.Estimated
		if need -= amount / factor; need <= whole*crumb {
			return
		}
	}
	switch short := (Shortage{Key: food.Key, Names: food.Names, IngredientID: i.IngredientID, Estimated: estimated}); {
	case unmeasured != nil:
		t.Used = append(t.Used, Use{Item: unmeasured.Item, Key: food.Key})
	case i.Optional:
	case known:
		short.Qty = &recipe.Quantity{Value: recipe.RoundAmount(need), Unit: i.Qty.Unit, MassPerPiece: i.Qty.MassPerPiece, DensityGPerMl: i.Qty.DensityGPerMl}
		fallthrough
	default:
		t.Short = append(t.Short, short)
	}
}

// countsTheFood is false for an imported "2 tins" or "1 bunch", which could be
// any amount. A clove is the piece that recipes count garlic in.
func countsTheFood(i *recipe.Ingredient) bool {
	of, counted := i.Extensions["x-measure"]
	return !counted || i.Qty.Unit != recipe.Pieces || i.Qty.MassPerPiece != nil || strings.Contains(string(of), "clove")
}

// less returns the item with an amount taken out, which may be negative.
func (i Item) less(amount float64, estimated bool) Item {
	left := max(recipe.RoundAmount(i.Qty.Value-amount), 0)
	if i.Qty.Pieces != nil && i.Qty.Value > 0 {
		i.Qty.Pieces = new(recipe.RoundAmount(*i.Qty.Pieces * left / i.Qty.Value))
	}
	i.Qty.Value, i.Estimated = left, i.Estimated || estimated
	return i
}
