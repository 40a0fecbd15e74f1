package house

import (
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

var stockWarning = execution.Warning{Message: "some of the stock that this needs is not fit to use; the pantry says which"}

// Unsafe reports whether an item's label lists something that a diner is allergic to.
func (r *Rules) Unsafe(item pantry.Item) bool { return r.onLabel(item) != nil }

func (r *Rules) onLabel(item pantry.Item) *Objection {
	if len(item.Allergens) == 0 {
		return nil
	}
	label := foodNamed(item.Allergens...)
	listed := label.allergens
	for _, name := range item.Allergens {
		listed |= facet.AllergenNamed(name)
	}
	for f, v := range facet.Saying[facet.Allergies](r.facts) {
		if held := v.Blocked() & listed; held != 0 {
			return &Objection{Kind: AllergyInStock, What: held.String(), Fact: f}
		}
	}
	for _, b := range r.bans {
		if surely, _ := b.in(label); surely && b.kind == Allergy {
			return &Objection{Kind: AllergyInStock, What: b.name, Fact: b.fact}
		}
	}
	return nil
}

// inStock objects to each ingredient of which there is some, and none that is safe.
func (r *Rules) inStock(dish *recipe.Recipe, stock pantry.Stock) (all []Objection) {
	usable, unsafe := stock.Usable(r.now), map[string]*Objection{}
	for _, item := range usable {
		if o := r.onLabel(item); o != nil {
			unsafe[item.Food().Key] = o
		}
	}
	if len(unsafe) == 0 {
		return nil
	}
	for i := range dish.Ingredients {
		key := ingredient.StockOf(&dish.Ingredients[i]).Key
		if o := unsafe[key]; o != nil && !slices.ContainsFunc(usable, func(item pantry.Item) bool { return item.Food().Key == key && !r.Unsafe(item) }) {
			all = append(all, Objection{o.Kind, o.What, &dish.Ingredients[i], o.Fact})
		}
	}
	return all
}

// lookAtStock reports whether a scaled recipe is short of something of which
// there is more that is recalled, spoiled or out of date.
func (h *Hearing) lookAtStock(scaled *recipe.Recipe) (found bool) {
	items, usable := h.Stock.Items(), map[string]bool{}
	for _, item := range h.Stock.Usable(h.Rules.now) {
		usable[item.ID] = true
	}
	if len(usable) == len(items) {
		return false
	}
	_, taking := h.Stock.Take(scaled, h.Rules.now)
	for _, short := range taking.Short {
		if slices.ContainsFunc(items, func(item pantry.Item) bool { return !usable[item.ID] && item.Food().Key == short.Key }) {
			found = true
			note(&h.Cautions, Objection{Kind: BadStock, What: ingredient.Pick(short.Names, "en").Text})
		}
	}
	return found
}
