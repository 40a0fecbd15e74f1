package wish

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/recipe"
)

// A food is one that the household's rules can find in a recipe.
type food struct {
	english   string
	allergens recipe.AllergenSet
	// vague is set if the table takes the name for one kind of many, so that
	// leaving that out would let the others in.
	vague bool
}

// longestFood is in words.
const longestFood = 3

func foodNamed(name string) (food, bool) {
	if english, ok := otherNames[name]; ok {
		name = english
	}
	english, listed := ingredient.English(name)
	switch sort, sorted := house.InEnglish(name); {
	case sorted && (!listed || sort == "meat"): // لحم is beef in a recipe, and any meat to one who refuses it
		english = sort
	case !listed:
		english = name
		if facet.AllergenNamed(name) == 0 {
			return food{}, false
		}
	}
	f := food{english, facet.AllergenNamed(name) | facet.AllergenNamed(english), slices.Contains([]string{"oil", "زيت"}, spelling.Stem(name))}
	if spelling.Stem(name) == "nut" {
		f.allergens |= facet.AllergenNamed("peanuts") // as most people mean it
	}
	return f, true
}

func (s sentence) food(i int) (f food, next int) {
	for next = min(i+longestFood, len(s.tokens)); next > i; next-- {
		// The tables pass over signs and words such as "of", which matter here.
		name := s.tokens[i:next]
		if slices.ContainsFunc(name, func(t token) bool { return !isWord(t.key) || t.key == "of" }) {
			continue
		}
		if f, ok := foodNamed(keysOf(name)); ok {
			return f, next
		}
	}
	return food{}, i
}

// dishWord finds a food, or a word for a dish.
func (s sentence) dishWord(i int) int {
	_, next := s.food(i)
	if _, known := dishWords[spelling.Stem(s.key(i))]; known {
		next = max(next, i+1)
	}
	return max(next, s.skip(dishWords, i))
}

var dietsWithout = map[string]facet.Diet{"pork": facet.NoPork, "beef": facet.NoBeef, "alcohol": facet.NoAlcohol}

// leaveOut rules out the whole of a food's group of allergens, since people
// seldom say that an allergy is the reason.
func (w *Wish) leaveOut(foods ...food) {
	for _, f := range foods {
		switch diet, ok := dietsWithout[f.english]; {
		case f.allergens != 0:
			w.Allergens = with(w.Allergens, strings.Split(f.allergens.String(), ", ")...)
		case ok:
			w.Diets = with(w.Diets, string(diet))
		default:
			w.Avoid = with(w.Avoid, f.english)
		}
	}
}
