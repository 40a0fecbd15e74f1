package pantry

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A Stock is the pantry at one moment. It never changes, and is cheap to pass
// and to keep. The zero Stock is empty.
type Stock struct {
	// shelf is in the order of use: soonest to expire first.
	shelf  []*shelved
	prices map[string]lastPrice
}

// shelved is an item with what is slow to work out about it.
type shelved struct {
	Item
	key        string
	place      Storage
	perishable bool
	// recalls keep the item from being used, and those of similar food, the latest first, do not.
	recalls, similar []Match
}

// A lastPrice outlives the item that it was paid for.
type lastPrice struct {
	IngredientID string `json:"ingredientId"`
	Price
}

// NewStock returns the stock that an inventory describes. Of the prices of a food, the last in the list counts.
func NewStock(inv Inventory) Stock {
	s := Stock{prices: map[string]lastPrice{}}
	for _, item := range inv.Items {
		on := shelve(item, placeOf(inv.Storages, item.Storage))
		if item.Warm.Since == "" {
			on.Warm.Since = inv.UpdatedAt
		}
		s.shelf = append(s.shelf, on)
		if item.Price != nil {
			s.prices[on.key] = lastPrice{item.IngredientID, *item.Price}
		}
	}
	slices.SortStableFunc(s.shelf, inOrderOfUse)
	return s
}

func shelve(item Item, place Storage) *shelved {
	return &shelved{Item: item, key: item.Food().Key, place: place, perishable: item.needsCold()}
}

// inOrderOfUse puts undated items last, and of two that are due together the open one first.
func inOrderOfUse(a, b *shelved) int {
	const never Date = "9999-12-31"
	dueA, _ := a.UseBy()
	dueB, _ := b.UseBy()
	return cmp.Or(cmp.Compare(cmp.Or(dueA, never), cmp.Or(dueB, never)), cmp.Compare(cmp.Or(a.OpenedAt, never), cmp.Or(b.OpenedAt, never)))
}

// usable leaves out a recalled product of unknown lot too: unknown is not safe.
func (s *shelved) usable(on time.Time) bool {
	return s.Qty.Value > 0 && !s.expired(on) && !s.spoiled(on) && len(s.recalls) == 0
}

func (s *shelved) expired(on time.Time) bool {
	last, dated := s.UseBy()
	return dated && last < DateOf(on)
}

// Items lists everything, soonest to expire first.
func (s Stock) Items() []Item {
	items := make([]Item, len(s.shelf))
	for i, on := range s.shelf {
		items[i] = on.Item
	}
	return items
}

// Usable lists what may be cooked with at a time, soonest to expire first.
func (s Stock) Usable(on time.Time) (items []Item) {
	for _, item := range s.shelf {
		if item.usable(on) {
			items = append(items, item.Item)
		}
	}
	return items
}

// Without returns the stock less some items, such as those whose label lists an allergen.
func (s Stock) Without(excluded func(Item) bool) Stock {
	s.shelf = slices.DeleteFunc(slices.Clone(s.shelf), func(on *shelved) bool { return excluded(on.Item) })
	return s
}

// Cost is what a shortage would cost at the last price paid, to four decimals.
// It reports false without a price, or an amount that the price's converts to.
func (s Stock) Cost(short Shortage) (cost document.Money, estimated, known bool) {
	last, priced := s.prices[short.Key]
	if !priced || short.Qty == nil {
		return cost, false, false
	}
	factor, estimated := measure{id: cmp.Or(short.IngredientID, last.IngredientID), qty: *short.Qty}.in(measure{last.IngredientID, last.For, true})
	cost, known = last.of(short.Qty.Value * factor)
	return cost, estimated || short.Estimated, known && factor > 0
}

// of is the price of an amount in the unit that was paid for.
func (p Price) of(amount float64) (document.Money, bool) {
	paid, err := decimal.NewFromString(p.Paid.Amount)
	if err != nil || p.For.Value <= 0 || !(amount <= mostAmount) {
		return document.Money{}, false
	}
	share := paid.Mul(decimal.NewFromFloat(recipe.RoundAmount(amount))).DivRound(decimal.NewFromFloat(p.For.Value), 4)
	return document.Money{Amount: share.String(), Currency: p.Paid.Currency}, true
}

// mostAmount is more than any home has of anything, in any unit.
const mostAmount = 1e9
