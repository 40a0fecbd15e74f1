package production

import (
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/recipe"
)

// FoodClasses returns the kinds of food in a recipe that rule packs can name, and
// those that it may or may not hold: no ingredient's name gives some away, and
// steps that are only text do not say what is left raw.
func FoodClasses(r *recipe.Recipe) (present, untold []humanitarian.FoodClass) {
	untold = []humanitarian.FoodClass{"hard_candy", "caffeine_high"}
	written := slices.ContainsFunc(r.Process.Nodes, func(n recipe.Node) bool { return n.Op == recipe.OpLegacyStep })
	for _, class := range (&Dish{Recipe: r}).classes() {
		switch {
		case !written || holdsHoweverCooked(class):
			present = append(present, class)
		case class == "raw_egg":
			untold = append(untold, class, "undercooked_egg")
		default:
			untold = append(untold, class)
		}
	}
	return present, untold
}

func holdsHoweverCooked(class humanitarian.FoodClass) bool {
	for _, c := range classWords {
		if c.class == class {
			return !c.raw
		}
	}
	return false
}
