package week

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// A Price is a line of the household's own price list.
type Price struct {
	Food string `json:"food" maxLength:"80"`
	pantry.Price
}

// A Cost is a sum of prices, which may be incomplete.
type Cost struct {
	// Priced is the sum of what has a price. It is nil if nothing has.
	Priced *document.Money `json:"priced,omitzero"`
	// Unpriced counts the foods that have none, each once.
	Unpriced int `json:"unpriced"`
	// Estimated marks a sum that rests on a typical weight or a recipe's own figure.
	Estimated bool `json:"estimated,omitzero"`
}

// A Verdict says how a figure stands to its target.
type Verdict string

// The verdicts. A figure that is within its target, but incomplete, is Unknown.
const (
	Met     Verdict = "met"
	Missed  Verdict = "missed"
	Unknown Verdict = "unknown"
)

// Values lists the verdicts.
func (Verdict) Values() []Verdict { return []Verdict{Met, Missed, Unknown} }

func verdictOf(over, incomplete bool) Verdict {
	switch {
	case over:
		return Missed
	case incomplete:
		return Unknown
	}
	return Met
}

// A tally is a [Cost] in the making.
type tally struct {
	sum       decimal.Decimal
	priced    int
	unpriced  []string // foods' keys
	estimated bool
}

func (t tally) plus(u tally) tally {
	all := tally{t.sum.Add(u.sum), t.priced + u.priced, slices.Clone(t.unpriced), t.estimated || u.estimated}
	for _, key := range u.unpriced {
		if !slices.Contains(all.unpriced, key) {
			all.unpriced = append(all.unpriced, key)
		}
	}
	return all
}

// against is empty if there is no cap.
func (t tally) against(limit *decimal.Decimal) Verdict {
	if limit == nil {
		return ""
	}
	return verdictOf(t.sum.GreaterThan(*limit), t.unpriced != nil)
}

// A till prices foods in one currency: the budget's, or else the first that it meets.
type till struct {
	currency string
	// sources are what was paid, then the price list.
	sources [2]pantry.Stock
}

func newTill(in *Input) *till {
	var listed pantry.Inventory
	for _, p := range in.Prices {
		item := pantry.NewItem(p.Food, p.For)
		item.Price = &p.Price
		listed.Items = append(listed.Items, item)
	}
	return &till{in.Budget.Currency, [2]pantry.Stock{in.Stock, pantry.NewStock(listed)}}
}

func (t *till) takes(currency string) bool {
	if t.currency == "" {
		t.currency = currency
	}
	return currency == t.currency && currency != ""
}

func (t *till) price(need pantry.Shortage) tally {
	for _, source := range t.sources {
		if cost, estimated, known := source.Cost(need); known && t.takes(cost.Currency) {
			if sum, err := decimal.NewFromString(cost.Amount); err == nil {
				return tally{sum: sum, priced: 1, estimated: estimated}
			}
		}
	}
	return tally{unpriced: []string{need.Key}}
}

// mostStatedCost is beyond any dish in any currency.
const mostStatedCost = 1e12

// dish prices all of a dish's food, whether or not it is in stock, so that going
// shopping does not change what a plan costs. If a food has no price, the recipe's
// own cost stands in, unless the other foods already come to more.
func (t *till) dish(base *recipe.Recipe, servings float64, needs []pantry.Shortage) (all tally) {
	for _, need := range needs {
		all = all.plus(t.price(need))
	}
	if own := base.Cost.Total; all.unpriced != nil && own != nil && *own > 0 && *own < mostStatedCost && t.takes(base.Cost.Currency) {
		if sum := decimal.NewFromFloat(min(*own*servings/base.Yield.Servings, mostStatedCost)); sum.GreaterThan(all.sum) {
			return tally{sum: sum, priced: len(needs), estimated: true}
		}
	}
	return all
}

func (t *till) cost(of tally) *Cost {
	cost := &Cost{Unpriced: len(of.unpriced), Estimated: of.estimated}
	if of.priced > 0 {
		cost.Priced = t.money(&of.sum)
	}
	return cost
}

func (t *till) money(amount *decimal.Decimal) *document.Money {
	if amount == nil {
		return nil
	}
	return &document.Money{Amount: amount.StringFixed(2), Currency: t.currency}
}
