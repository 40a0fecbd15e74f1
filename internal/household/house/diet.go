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
	// label is what a food is sold as free of, for this diet.
	label string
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
	facet.GlutenFree:  {allergen: "gluten", label: "gluten"},
	facet.DairyFree:   {allergen: "milk", label: "dairy", vouchedBy: []string{"vegan"}},
	facet.LactoseFree: {allergen: "milk", label: "lactose", vouchedBy: []string{"dairy_free", "vegan"}},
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

func (r regimen) forbidsAny(sorts map[string]bool) bool {
	return slices.ContainsFunc(r.forbids, func(sort string) bool { return sorts[sort] })
}

// judge lets a recipe's claim settle a doubt, and never outrank an ingredient.
func (diet diet) judge(d *dish) {
	standIn := d.standIn(diet.group, diet.label)
	meat := d.first(func(f *food) bool { return f.is["meat"] })
	switch forbidden, milk := d.first(func(f *food) bool { return diet.forbidsAny(f.is) }), d.first(func(f *food) bool { return f.is["dairy"] }); {
	case forbidden != nil:
		d.object(Diet, diet.name, forbidden, diet.fact)
		return
	case standIn != nil:
		d.warn(Doubt, diet.name, standIn, diet.fact)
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
	if suspect := d.suspect(diet.group); suspect != nil || diet.group&d.unstated != 0 {
		d.warn(Doubt, diet.name, suspect, diet.fact)
	}
	for i, f := range d.foods {
		if diet.forbids != nil && (!f.known || diet.forbidsAny(f.mayBe)) {
			d.warn(Doubt, diet.name, &d.Ingredients[i], diet.fact)
		}
	}
}
