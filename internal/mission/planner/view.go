package planner

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/recipe"
)

// told has the members of the constraints that bear on the choice of a dish.
// Whether eggs are cooked through is the kitchen's to see to.
type told struct {
	Allergens   []string     `json:"allergens"`
	Diets       []facet.Diet `json:"diets"`
	Ingredients []string     `json:"ingredients"`
	Cuisines    []string     `json:"cuisines"`
	Level       facet.Heat   `json:"level"`
}

// mostNames is the limit on the foods and diets of one constraint.
const mostNames = 500

// rulesOf turns constraints back into facts, so that a planner judges food just as a home does.
func rulesOf(constraints []wire.Constraint, now time.Time) (_ *house.Rules, tastes house.Tastes, _ error) {
	var facts []*facet.Fact
	declare := func(kind string, says any) {
		facts = append(facts, &facet.Fact{Facet: facet.Facet{Type: kind, Source: facet.Source{Kind: facet.Declared}}, Of: facet.Lookup(kind), Says: says})
	}
	for _, c := range constraints {
		var v told
		unread := json.Unmarshal(c.Value, &v) != nil || len(v.Allergens)+len(v.Diets)+len(v.Ingredients)+len(v.Cuisines) > mostNames
		switch facet.ConstraintType(c.Type) {
		case facet.AllergenBlock:
			// The rules take each name as a group if it is one, and else as a food.
			declare("cw.facet.household.health.allergies", &facet.Allergies{Allergens: v.Allergens, OtherFoods: v.Allergens})
			unread = unread || len(v.Allergens) == 0
		case facet.DietRule:
			declare("cw.facet.household.health.diets", &facet.Diets{Diets: v.Diets})
			unread = unread || slices.ContainsFunc(v.Diets, func(d facet.Diet) bool { return !slices.Contains(d.Values(), d) })
		case facet.AvoidIngredient:
			declare("cw.facet.mandate.hard_nos", &facet.HardNOs{Ingredients: v.Ingredients})
		case facet.CuisinePreference:
			tastes.Cuisines = append(tastes.Cuisines, v.Cuisines...)
		case facet.SpiceLevel:
			if v.Level == "none" || v.Level == "mild" {
				tastes.Dislikes = []string{"chilli"}
			}
		default:
			continue
		}
		if unread {
			return nil, tastes, mission.Failuref("invalid_input", "the constraint %s is not understood or has over %d names, and no dish is advised without it", c.Type, mostNames)
		}
	}
	return house.New(facts, now, nil), tastes, nil
}

// stockOf believes that all of it is fit to use. An amount with no unit converts to none, and so stays unknown.
func stockOf(foods []wire.Food) pantry.Stock {
	items := make([]pantry.Item, len(foods))
	for i, f := range foods {
		items[i] = pantry.Item{IngredientID: f.IngredientID, Qty: recipe.Quantity{Value: 1}, Perishable: new(false)}
		if f.Qty != nil {
			items[i].Qty = *f.Qty
		}
	}
	return pantry.NewStock(pantry.Inventory{Items: items})
}
