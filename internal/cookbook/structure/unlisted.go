package structure

import (
	"slices"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

// unlisted returns the words of a clause for flesh, egg or an allergen that no
// ingredient accounts for. Nothing else would check such a food.
func (l larder) unlisted(c *clause) (strangers []token) {
	for i := 0; i < len(c.tokens) && !until.starts(c.tokens[i:]); i++ {
		if f, n := l.named(c.tokens[i:]); f != nil {
			i += n - 1
			continue
		}
		id, _ := draft.Riskiest(c.tokens[i].word)
		named, _ := recipe.LookupFood(id)
		if isVerb := i == c.at && c.verb != ""; !isVerb && !cuts.starts(c.tokens[i:]) && !l.accountsFor(named) {
			strangers = append(strangers, c.tokens[i])
		}
	}
	return strangers
}

// cuts pass for meat in a list of ingredients, but in a step are mostly shapes.
var cuts = words("round chop mince minced steak rib patty cutlet breast wing")

func (l larder) accountsFor(named recipe.Food) bool {
	for _, f := range l {
		named.Allergens &^= f.Allergens
	}
	if named.Class == "" {
		return named.Allergens == 0
	}
	// "The meat" and "the burgers" may be of any animal.
	anyMeat := named.Class == recipe.ClassWholeMeat || named.Class == recipe.ClassGroundMeat
	return slices.ContainsFunc(l, func(f *food) bool {
		return f.Class == named.Class || anyMeat && f.is(recipe.KindMeat, recipe.KindMince, recipe.KindFish)
	})
}
