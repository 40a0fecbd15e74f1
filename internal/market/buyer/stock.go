package buyer

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/recipe"
)

func (r *record) awaitsStocking() bool { return r.State == market.Delivered && !r.Stocked }

// stock puts a delivered order in the pantry. What the pantry turns down is left to a
// person and not tried again, since by then the food may have been eaten.
func (s *Service) stock(ctx context.Context, r *record) error {
	if !r.awaitsStocking() {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.Vault.Records(kindOrder), func(kept vault.Record) bool { return kept.ID == r.ID }) {
		return errNoOrder // it has been erased meanwhile
	}
	r.Stocked = true
	items := measurable(r.Items)
	if len(items) < len(r.Items) {
		r.Problem = "what came in packs of an unknown size is not in the pantry; add it yourself"
	}
	data, err := json.Marshal(r, json.Deterministic(true))
	if err == nil {
		err = s.Pantry.Receive(context.WithoutCancel(ctx), items, vault.Record{Kind: kindOrder, ID: r.ID, Data: data})
	}
	if errors.As(err, new(*denial.Error)) {
		r.Problem = "none of it is in the pantry, so add it yourself: " + problemOf(err)
		return nil
	}
	return err
}

// mostDeliveries are remembered, which is far more than can be under way.
const mostDeliveries = 100

// Shelve puts in the pantry what was ordered some other way, once for each id.
func (s *Service) Shelve(ctx context.Context, id string, bought []market.Item) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	done := s.Vault.Records(kindDelivery)
	if slices.ContainsFunc(done, func(r vault.Record) bool { return r.ID == id }) {
		return nil
	} else if len(done) >= mostDeliveries {
		if err := s.Vault.Apply(ctx, vault.Record{Kind: kindDelivery, ID: done[0].ID}); err != nil {
			return err
		}
	}
	return s.Pantry.Receive(ctx, measurable(bought), vault.Record{Kind: kindDelivery, ID: id, Data: []byte("{}")})
}

// measurable leaves out packs of an unknown size.
func measurable(bought []market.Item) (items []pantry.Item) {
	for _, b := range bought {
		if pack := b.Offer.Pack; pack != nil && slices.Contains(pantry.Units(), pack.Unit) {
			items = append(items, forPantry(b))
		}
	}
	return items
}

func forPantry(bought market.Item) pantry.Item {
	o, packs := bought.Offer, float64(bought.Packs)
	qty := recipe.Quantity{Value: recipe.RoundAmount(o.Pack.Value * packs), Unit: o.Pack.Unit, MassPerPiece: o.Pack.MassPerPiece, DensityGPerMl: o.Pack.DensityGPerMl}
	if o.Pack.Pieces != nil {
		qty.Pieces = new(*o.Pack.Pieces * packs)
	}
	item := pantry.NewItem(market.FoodWords(o.IngredientID), qty)
	// Recalls are matched by the name and the barcode.
	item.Label, item.GTIN = document.Clip(ingredient.Pick(o.Title, "en").Text, pantry.LongestText/2), o.GTIN
	item.Allergens, item.Price = o.Allergens, &pantry.Price{Paid: bought.Price, For: qty}
	return item
}
