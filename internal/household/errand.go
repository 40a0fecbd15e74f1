package household

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// An Errand is what goes to a grocer, or to a Mission's provider, beside the home's constraints.
type Errand struct {
	// Foods are asked about or ordered, by their English names.
	Foods []string `json:"foods"`
	// Area is a country and the beginning of a postal code.
	Area string `json:"area,omitzero"`
	// Address says that the delivery address went too. The record does not repeat it.
	Address bool `json:"address,omitzero"`
	// Meal says that a planner was told a meal's servings, time and budget. Foods are then those in the pantry.
	Meal bool `json:"meal,omitzero"`
	// Dish says that a wish's words for the dish went, and Wished which types of its own constraints.
	// The record does not repeat them, so that they go when their Mission is erased.
	Dish   bool                   `json:"dish,omitzero"`
	Wished []facet.ConstraintType `json:"wished,omitzero"`
}

// ReleaseFor is like [Home.Release] for only some types of constraint, and no
// disclosure. It puts the errand on record with them.
func (h *Home) ReleaseFor(ctx context.Context, to Outsider, errand Errand, types ...facet.ConstraintType) (told []facet.Constraint, _ error) {
	err := h.change(ctx, func(d *draft) error {
		view, err := constraint.Derive(d.Facts, nil, d.request(to, d.now))
		if err != nil {
			return err
		}
		wanted := func(t facet.ConstraintType) bool { return slices.Contains(types, t) }
		e := &Unaccepted{Role: to.Role}
		for _, w := range view.Warnings {
			if slices.ContainsFunc(w.NamedIn, wanted) && !d.Settings.Accepts(to.Role, w.Type) {
				e.Types = append(e.Types, w.Type)
			}
		}
		if e.Types != nil {
			return e
		}
		told = slices.DeleteFunc(view.Constraints, func(c facet.Constraint) bool { return !wanted(c.Type) })
		left := departureOf(to, &constraint.View{Constraints: told})
		left.Errand = &errand
		return d.depart(left, MostReleasesADay)
	})
	if err != nil {
		return nil, err
	}
	return told, nil
}
