package house

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

var (
	// By themselves these may also mean peanuts, hummus and za'atar.
	twoMeanings = spelling.Stems("فستق حمص زعتر")
	uncooked    = spelling.Stems("raw uncooked undercooked rare runny unpasteurised unpasteurized نيء نيئة ني")
)

// MayEat answers for one food, named in English or Arabic. Where a rule might
// apply and the name does not settle it, the answer is not known, and is no yes.
func (r *Rules) MayEat(name string) (yes, known bool) {
	english, _ := ingredient.English(name)
	f, words := foodNamed(name, english), spelling.Stems(name)
	f.known = isKnown(name) && !slices.Contains(twoMeanings, strings.Join(words, " ")) && !strings.ContainsFunc(name, unicode.IsSymbol)
	d := &dish{Recipe: &recipe.Recipe{Ingredients: make([]recipe.Ingredient, 1)}, foods: []*food{f}, present: f.allergens}
	if !f.known || f.is["_mixed"] || len(f.mayBe) > 0 || f.is["_cut"] {
		d.unstated = ^d.present
	}
	d.present |= draft.LikelyAllergens(name)
	r.judge(d)
	if slices.ContainsFunc(d.objections, func(o Objection) bool { return o.Kind != AllergyUnstated }) {
		return false, true
	}
	sure := len(d.objections) == 0 && (f.known || !r.RestrictsFood()) && !r.tooRisky(f, words) &&
		!slices.ContainsFunc(d.cautions, func(o Objection) bool { return o.Kind == Doubt || o.Kind == Slaughter })
	return sure, sure
}

// tooRisky is for a food that will be eaten as it is named. In a recipe it may
// be cooked, or be for the adults.
func (r *Rules) tooRisky(f *food, words []string) bool {
	for _, v := range facet.Saying[facet.Children](r.facts) {
		if f.is["honey"] && slices.Contains(v.AgeBands, "infant") {
			return true
		}
	}
	raw := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(uncooked, word) })
	return r.Vulnerable() && (f.is["_risky"] || raw && slices.ContainsFunc(ofAnimals, func(sort string) bool { return f.is[sort] }))
}
