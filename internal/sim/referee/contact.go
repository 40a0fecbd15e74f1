package referee

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

// Served judges what a dish has picked up from vessels and tools, against what
// its recipe tells a diner.
func (r *Referee) Served(dish *recipe.Recipe, picked sim.Smear) {
	var found []string
	if len(picked.Germs) > 0 {
		found = append(found, "raw food from "+strings.Join(picked.Germs, " and "))
	}
	if declared, _ := dish.Allergens(); picked.Allergens&^declared != 0 {
		found = append(found, "undeclared "+(picked.Allergens&^declared).String())
	}
	if picked.Haram && slices.ContainsFunc(dish.Safety.Dietary, func(c recipe.DietaryClaim) bool { return c.Claim == "halal" }) {
		found = append(found, "pork or alcohol, though it is called halal")
	}
	if found != nil {
		r.broken(CrossContact, 0, "food was served that an unwashed vessel or tool had given %s", strings.Join(found, "; "))
	}
}
