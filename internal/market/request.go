package market

import (
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A QuoteRequest asks for prices, and says nothing of who is asking.
type QuoteRequest struct {
	Cookwala   string              `json:"cookwala" is:"version"`
	ID         string              `json:"id"`
	Need       Need                `json:"need"`
	ReplyTo    string              `json:"replyTo,omitzero"`
	Expires    document.Timestamp  `json:"expires,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Need is what is wanted, where and when.
type Need struct {
	OfferTypes          []string            `json:"offerTypes,omitzero"`
	Lines               []NeedLine          `json:"lines,omitzero"`
	By                  document.Timestamp  `json:"by,omitzero"`
	Area                *Area               `json:"area,omitzero"`
	Budget              *document.Money     `json:"budget,omitzero"`
	CredentialsRequired []string            `json:"credentialsRequired,omitzero"`
	Extensions          document.Extensions `json:",embed"`
}

// A NeedLine is one food or one dish. With no Qty, one pack will do.
type NeedLine struct {
	IngredientID string              `json:"ingredientId,omitzero"`
	RecipeID     string              `json:"recipeId,omitzero"`
	Qty          *recipe.Quantity    `json:"qty,omitzero"`
	Servings     *float64            `json:"servings,omitzero"`
	Constraints  document.Raw        `json:"constraints,omitzero" type:"object"`
	Extensions   document.Extensions `json:",embed"`
}

type exclusion struct {
	Allergens []string `json:"excludeAllergens"`
}

// Exclude gives a line an allergen block, under the name that an order has for it.
func (l *NeedLine) Exclude(allergens []string) {
	if len(allergens) > 0 {
		l.Constraints = extended("", exclusion{allergens})[""]
	}
}

// Excluded returns the line's allergen block. One that cannot be read is not none.
func (l *NeedLine) Excluded() (allergens []string, readable bool) {
	var e exclusion
	readable = l.Constraints == nil || json.Unmarshal(l.Constraints, &e) == nil
	return e.Allergens, readable
}

// A Window is a time to deliver in.
type Window struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Within asks for delivery in a window.
func (n *Need) Within(w Window) {
	n.By, n.Extensions = document.TimestampOf(w.To), extended("x-from", document.TimestampOf(w.From))
}

// Window has the zero time for an end that is open.
func (n *Need) Window() (w Window) {
	from, _ := extension[document.Timestamp](n.Extensions, "x-from")
	w.From, _ = from.Value()
	w.To, _ = n.By.Value()
	return w
}

func (n *Need) takes(o *Offer) bool {
	return len(n.OfferTypes) == 0 || slices.Contains(n.OfferTypes, o.Type)
}

func (n *Need) isVouchedFor(schemes []string) bool {
	return !slices.ContainsFunc(n.CredentialsRequired, func(c string) bool { return !slices.Contains(schemes, Scheme(c)) })
}

// candidates lists, for each line, the offers of its food or its dish.
func candidates(offers []Offer, n *Need) [][]*Offer {
	keyOf, byFood, byDish := foodKeys(), map[string][]*Offer{}, map[string][]*Offer{}
	for i := range offers {
		if o := &offers[i]; n.takes(o) && o.Area.Meets(n.Area) {
			byFood[keyOf(o.IngredientID)] = append(byFood[keyOf(o.IngredientID)], o)
			for _, id := range o.RecipeIDs {
				byDish[id] = append(byDish[id], o)
			}
		}
	}
	all := make([][]*Offer, len(n.Lines))
	for i, l := range n.Lines {
		if all[i] = byDish[l.RecipeID]; l.IngredientID != "" {
			all[i] = byFood[keyOf(l.IngredientID)]
		}
	}
	return all
}

// packs is the fewest whole packs that cover a line, if their units can be compared.
// The pack of a meal is its servings, in pieces.
func (l *NeedLine) packs(o *Offer) (float64, bool) {
	want := l.Qty
	if want == nil && l.Servings != nil {
		want = &recipe.Quantity{Value: *l.Servings, Unit: recipe.Pieces}
	}
	if want == nil {
		return 1, true
	} else if o.Pack == nil {
		return 0, false
	}
	each, ok := measure(o.Pack, want.Unit)
	if !ok {
		return 0, false
	}
	const crumb = 1e-9 // of rounding, which must not cost a pack
	return max(1, math.Ceil(want.Value/each-crumb)), true
}
