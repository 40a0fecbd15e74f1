package planner

import (
	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/market"
)

// A till has packs by the key of their food.
type till struct {
	packs  map[string][]pack
	budget decimal.Decimal
}

type pack struct {
	price decimal.Decimal
	// ruler has the pack at a price of 1, so that the pantry's conversions count packs.
	ruler pantry.Stock
}

// A bill's sum leaves out the foods that have no price.
type bill struct {
	sum      decimal.Decimal
	unpriced int
}

func newTill(offers []market.Offer, budget document.Money) *till {
	t := &till{packs: map[string][]pack{}}
	t.budget, _ = market.Amount(&budget, budget.Currency) // with none, all that costs anything is over it
	for _, o := range offers {
		price, currency, known := o.PackPrice()
		if !known || currency != budget.Currency || o.Pack == nil || o.IngredientID == "" {
			continue
		}
		item := pantry.Item{IngredientID: o.IngredientID, Qty: *o.Pack, Price: &pantry.Price{Paid: document.Money{Amount: "1"}, For: *o.Pack}}
		key := item.Food().Key
		t.packs[key] = append(t.packs[key], pack{price, pantry.NewStock(pantry.Inventory{Items: []pantry.Item{item}})})
	}
	return t
}

// price buys whole packs, each food where it is cheapest.
func (t *till) price(short []pantry.Shortage) (b bill, _ fit) {
	for _, lines := range byFood(short) {
		var least *decimal.Decimal
		for _, p := range t.packs[lines[0].Key] {
			if cost, known := p.cost(lines); known && (least == nil || cost.LessThan(*least)) {
				least = &cost
			}
		}
		if least == nil {
			b.unpriced++
		} else {
			b.sum = b.sum.Add(*least)
		}
	}
	switch {
	case b.sum.GreaterThan(t.budget):
		return b, over
	case b.unpriced > 0:
		return b, unknown
	}
	return b, within
}

func (p pack) cost(lines []pantry.Shortage) (_ decimal.Decimal, known bool) {
	var packs decimal.Decimal
	for _, line := range lines {
		share, _, known := p.ruler.Cost(line)
		if !known {
			return packs, false
		}
		packs = packs.Add(decimal.RequireFromString(share.Amount))
	}
	return decimal.Max(packs.Ceil(), decimal.New(1, 0)).Mul(p.price), true
}

// byFood groups shortages by their food, which a recipe may list twice.
func byFood(short []pantry.Shortage) (foods [][]pantry.Shortage) {
	at := map[string]int{}
	for _, s := range short {
		if _, seen := at[s.Key]; !seen {
			at[s.Key], foods = len(foods), append(foods, nil)
		}
		foods[at[s.Key]] = append(foods[at[s.Key]], s)
	}
	return foods
}
