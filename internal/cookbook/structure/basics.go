package structure

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

// Unread reports whether an ingredient has no amount, and does not go by taste either.
func Unread(i *recipe.Ingredient) bool {
	return (i.Qty.Value <= 0 || draft.AmountIsUnread(i)) && (!i.ToTaste || !MayGoByTaste(i))
}

// MayGoByTaste is false for meat, fish and eggs, whose heating depends on their amount.
func MayGoByTaste(i *recipe.Ingredient) bool { return i.Food().Class == "" }

// YieldUnread reports whether the recipe's servings are only a stand-in.
func (r *Review) YieldUnread() bool { return draft.YieldIsUnstated(r.base) }

// AmountUnits are those that a person may give an amount in.
func AmountUnits() []recipe.Unit {
	return []recipe.Unit{recipe.Gram, recipe.Millilitre, recipe.Pieces, recipe.Teaspoon, recipe.Tablespoon, recipe.Cup, recipe.Pinch}
}

// Allergens returns those that are suggested, and those among them that the
// ingredients themselves name, which no review can take off.
func (r *Review) Allergens() (suggested, certain recipe.AllergenSet) {
	suggested, _ = r.base.Allergens()
	certain, _ = (&recipe.Recipe{Ingredients: r.base.Ingredients}).Allergens()
	return suggested, certain
}

// ConfirmBasics records a person's word on the servings, the amounts and the allergens.
func (r *Review) ConfirmBasics(b Basics) error {
	if b.Servings <= 0 {
		return ErrNotOffered
	}
	for i := range r.base.Ingredients {
		ingredient := &r.base.Ingredients[i]
		given := b.Amounts[ingredient.Ref]
		measured := given.Value > 0 && slices.Contains(AmountUnits(), given.Unit)
		if Unread(ingredient) && !measured && (!given.ToTaste || !MayGoByTaste(ingredient)) {
			return ErrNotOffered
		}
	}
	_, certain := r.Allergens()
	b.Allergens |= certain
	r.Basics = &b
	return nil
}

func (b *Basics) apply(v1 *recipe.Recipe) {
	if b == nil {
		return
	}
	v1.Yield.Servings = b.Servings
	delete(v1.Yield.Extensions, "x-servings")
	for i := range v1.Ingredients {
		ingredient := &v1.Ingredients[i]
		switch given := b.Amounts[ingredient.Ref]; {
		case !Unread(ingredient):
		case given.Value > 0:
			ingredient.Qty, ingredient.ToTaste = recipe.Quantity{Value: given.Value, Unit: given.Unit}, false
			delete(ingredient.Extensions, "x-amount")
		default:
			ingredient.ToTaste = true
		}
	}
	lists := &v1.Safety.Allergens
	lists.EU14, lists.US9 = b.among(strings.Split((^recipe.AllergenSet(0)).String(), ", ")), b.among(us9)
	delete(lists.Extensions, "x-status")
}

var us9 = strings.Fields("milk eggs fish crustacean_shellfish tree_nuts peanuts wheat soybeans sesame")

// among is never nil, as an empty list says that there are none.
func (b *Basics) among(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		group, _ := recipe.ParseAllergen(name)
		return b.Allergens&group == 0
	})
}
