package house

import (
	"slices"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

// Product judges something for sale by its names and its label, and by the schemes
// that it is certified for. Whether the label is complete is the caller's to judge.
// Its names may rule it out, or else leave a doubt.
func (r *Rules) Product(names, label, certified []string) (objection, doubt *Objection) {
	f := foodNamed(slices.Concat(names, label)...)
	f.known = slices.ContainsFunc(names, isKnown)
	d := &dish{Recipe: &recipe.Recipe{Ingredients: make([]recipe.Ingredient, 1)}, foods: []*food{f}, present: f.allergens}
	for _, name := range label {
		d.present |= facet.AllergenNamed(name)
	}
	for _, scheme := range certified {
		d.Safety.Dietary = append(d.Safety.Dietary, recipe.DietaryClaim{Claim: scheme, Basis: "certified"})
	}
	if r.judge(d); len(d.objections) > 0 {
		return &d.objections[0], nil
	}
	for _, kind := range []Kind{Slaughter, Doubt} {
		if i := slices.IndexFunc(d.cautions, func(o Objection) bool { return o.Kind == kind }); i >= 0 {
			return nil, &d.cautions[i]
		}
	}
	return nil, nil
}
