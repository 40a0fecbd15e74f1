package structure

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

// unlisted has a point for each word of a clause for flesh, egg or an allergen that
// no ingredient accounts for. Nothing else would check such a food.
func (r *reader) unlisted(c *clause) (open []Point) {
	for i := 0; i < len(c.tokens) && !until.starts(c.tokens[i:]); i++ {
		f, n := r.larder.named(c.tokens[i:])
		if n > 1 && strings.HasPrefix(c.tokens[i+1].word, "وال") { // "the stock and the chicken" is two foods
			n = 1
		}
		// One word may fit an ingredient and yet be another food: chicken is not its stock.
		if f != nil && (n > 1 || f.Class != "" || f.Ready) {
			i += n - 1
			continue
		}
		isVerb := i == c.at && c.verb != ""
		isMince := c.tokens[i].word == "mince" && definite.in(before(c.tokens, i, 1))
		named := riskiest(c.tokens[i].word)
		if isVerb || cuts.starts(c.tokens[i:]) && !isMince || r.larder.accountsFor(named) {
			continue
		}
		if blocks := named.Class != "" && c.takesRaw(i); blocks || f == nil {
			open = append(open, Point{Kind: Unlisted, Words: r.quote(c.tokens[i : i+1]), Blocks: blocks})
		}
	}
	return open
}

func riskiest(text string) recipe.Food {
	id, _ := draft.Riskiest(text)
	food, _ := recipe.LookupFood(id)
	return food
}

var (
	definite = words("the g kg lb")
	// These bring up a food that is no part of the dish.
	pairings = words("goes pairs accompany accompanies accompaniment alongside served good-with great-with delicious-with يقدم تقدم بجانب")
	likeness = words("like size-of resemble resembles instead-of as-for مثل بحجم حجم بدل بدلا")
	shaped   = words("size sized shape shaped")
	// These may be made of anything, beans included.
	formed = words("burger meatball patty kofta kofte برجر برغر كفتة")
)

// takesRaw reports whether the word at i is poultry, mince or egg that goes into
// the dish. Its neighbours tell "minced beef" from beef, and chicken from its stock.
func (c *clause) takesRaw(i int) bool {
	if c.verb == "serve" || pairings.in(c.tokens[:i]) || likeness.in(before(c.tokens, i, 3)) || shaped.starts(c.tokens[i+1:]) {
		return false
	}
	if formed.starts(c.tokens[i:]) || c.verb == "form" && into.in(before(c.tokens, i, 3)) {
		return false
	}
	phrase := c.tokens[i].word
	if i > 0 && !c.tokens[i].afterPause && i-1 != c.at && !strings.HasPrefix(phrase, "و") && !linkers.starts(c.tokens[i-1:]) {
		phrase = c.tokens[i-1].word + " " + phrase
	}
	rest := c.tokens[i+1:]
	if len(rest) > 2 && choices.starts(rest) { // "chicken or vegetable stock"
		phrase, rest = phrase+" or "+rest[1].word, rest[2:]
	}
	if len(rest) > 0 && !rest[0].afterPause && !strings.HasPrefix(rest[0].word, "و") {
		phrase += " " + rest[0].word
	}
	return slices.Contains([]recipe.FoodClass{recipe.ClassPoultry, recipe.ClassGroundMeat, recipe.ClassEggDish}, riskiest(phrase).Class)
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
