package house

import (
	"slices"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

// A regimen is what a diet asks. The sorts are those of foods.txt.
type regimen struct {
	forbids []string
	// allergen is one that a recipe's own lists can give away.
	allergen string
	// vouchedBy are other claims that would mean that it is kept.
	vouchedBy []string
	// slaughter is set if it matters how an animal died.
	slaughter bool
}

var regimens = map[facet.Diet]regimen{
	facet.Halal:       {forbids: []string{"pork", "alcohol", "blood"}, slaughter: true},
	facet.Kosher:      {forbids: []string{"pork", "shellfish", "_unkosher", "blood"}, vouchedBy: []string{"vegan"}, slaughter: true},
	facet.Vegetarian:  {forbids: []string{"meat", "seafood", "gelatin"}, vouchedBy: []string{"vegan"}},
	facet.Vegan:       {forbids: []string{"meat", "seafood", "gelatin", "dairy", "egg", "honey"}},
	facet.Pescatarian: {forbids: []string{"meat", "gelatin"}, vouchedBy: []string{"vegetarian", "vegan"}},
	facet.GlutenFree:  {allergen: "gluten"},
	facet.DairyFree:   {allergen: "milk", vouchedBy: []string{"vegan"}},
	facet.LactoseFree: {allergen: "milk", vouchedBy: []string{"dairy_free", "vegan"}},
	facet.NutFree:     {allergen: "nuts"},
	facet.NoPork:      {forbids: []string{"pork"}, vouchedBy: []string{"halal", "kosher", "vegetarian", "vegan"}},
	facet.NoBeef:      {forbids: []string{"beef"}, vouchedBy: []string{"vegetarian", "vegan"}},
	facet.NoAlcohol:   {forbids: []string{"alcohol"}, vouchedBy: []string{"halal"}},
}

// A diet is one that the household keeps.
type diet struct {
	name string
	regimen
	group recipe.AllergenSet
	fact  *facet.Fact
}

func (r *Rules) readDiets() {
	for f, v := range facet.Saying[facet.Diets](r.facts) {
		for _, name := range v.Diets {
			d := diet{name: string(name), regimen: regimens[name], fact: f}
			if d.group, _ = recipe.ParseAllergen(d.allergen); name == facet.NutFree {
				d.group |= facet.AllergenNamed("peanuts") // as a nut-free school means it
			}
			r.diets = append(r.diets, d)
		}
	}
}

// judge lets a recipe's claim settle a doubt, and never outrank an ingredient.
func (diet diet) judge(d *dish) {
	anyOf := func(sorts map[string]bool) bool {
		return slices.ContainsFunc(diet.forbids, func(sort string) bool { return sorts[sort] })
	}
	meat := d.first(func(f *food) bool { return f.is["meat"] })
	switch forbidden, milk := d.first(func(f *food) bool { return anyOf(f.is) }), d.first(func(f *food) bool { return f.is["dairy"] }); {
	case forbidden != nil:
		d.object(Diet, diet.name, forbidden, diet.fact)
		return
	case diet.group&d.present != 0:
		d.object(Diet, diet.name, d.holder(diet.group), diet.fact)
		return
	case diet.name == string(facet.Kosher) && meat != nil && milk != nil:
		d.object(MeatWithMilk, diet.name, milk, diet.fact)
		return
	}

	var claimed, certified bool
	for _, c := range d.Safety.Dietary {
		claimed = claimed || c.Claim == diet.name || slices.Contains(diet.vouchedBy, c.Claim)
		certified = certified || c.Claim == diet.name && c.Basis == "certified"
	}
	if diet.slaughter && meat != nil && !certified {
		d.warn(Slaughter, diet.name, meat, diet.fact)
	}
	if claimed {
		return
	}
	if diet.group&d.unstated != 0 {
		d.warn(Doubt, diet.name, nil, diet.fact)
	}
	for i, f := range d.foods {
		if diet.forbids != nil && (!f.known || anyOf(f.mayBe)) {
			d.warn(Doubt, diet.name, &d.Ingredients[i], diet.fact)
		}
	}
}
