package wash

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cookwala/cookwala/recipe"
)

// A coat is the soil on one utensil or in one lot while a dish is cooked.
type coat struct {
	// Soil.Raw is here what came from outside the dish, or may have.
	Soil
	// from are the dish's own raw ingredients, sorted.
	from []string
	// doubtful is for a food that we do not know. It may be raw, for all that the
	// next dish can tell, but its own recipe is taken to handle it rightly.
	doubtful bool
	// inside says that the raw food is in the lot itself, and not only on it.
	inside bool
}

func (c coat) with(other coat) coat {
	from := slices.Concat(c.from, other.from)
	slices.Sort(from)
	return coat{c.Soil.with(other.Soil), slices.Compact(from), c.doubtful || other.doubtful, c.inside || other.inside}
}

func (c coat) cooked() coat { return coat{Soil: Soil{Allergens: c.Allergens, NotHalal: c.NotHalal}} }

// left is what the next dish has to reckon with.
func (c coat) left() Soil { return c.Soil.with(Soil{Raw: c.from != nil || c.doubtful}) }

var (
	notHalal = strings.Fields(`pork pig bacon ham lard lardon gammon pancetta prosciutto guanciale chorizo salami pepperoni boar
		blood gelatin gelatine alcohol wine beer ale lager stout cider rum brandy cognac whisky whiskey bourbon vodka gin
		sherry port marsala madeira vermouth liqueur sake mirin champagne kirsch`)
	// Beside these, such a word names something else.
	halalAfterAll = strings.Fields("halal vinegar")
)

func isNotHalal(ingredientID string) bool {
	words := strings.FieldsFunc(strings.ToLower(ingredientID), func(r rune) bool { return !unicode.IsLetter(r) })
	among := func(list []string) bool {
		return slices.ContainsFunc(words, func(w string) bool {
			return slices.Contains(list, w) || slices.Contains(list, strings.TrimSuffix(w, "s"))
		})
	}
	return among(notHalal) && !among(halalAfterAll)
}

func claimsHalal(r *recipe.Recipe) bool {
	return slices.ContainsFunc(r.Safety.Dietary, func(c recipe.DietaryClaim) bool { return c.Claim == "halal" })
}

// ingredients gives each its coat. An allergen that the recipe lists or does not
// rule out, and that no ingredient accounts for, may be in any of them.
func ingredients(r *recipe.Recipe) map[string]coat {
	lots := make(map[string]coat, len(r.Ingredients))
	present, unstated := r.Allergens()
	var placed recipe.AllergenSet
	for i := range r.Ingredients {
		ingredient := &r.Ingredients[i]
		food, known := recipe.LookupFood(ingredient.IngredientID)
		c := coat{Soil: Soil{Allergens: food.Allergens, NotHalal: isNotHalal(ingredient.IngredientID) || !known && !claimsHalal(r)}, doubtful: !known}
		for _, name := range ingredient.Allergens {
			named, _ := recipe.ParseAllergen(name)
			c.Allergens |= named
		}
		if food.Class != "" && food.Class != recipe.ClassLeftovers {
			c.from, c.inside = []string{ingredient.Ref}, true
		}
		lots[ingredient.Ref], placed = c, placed|c.Allergens
	}
	for lot, c := range lots {
		c.Allergens |= present&^placed | unstated
		lots[lot] = c
	}
	return lots
}
