package conformance

import (
	"regexp"
	"strings"

	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/recipe"
)

var placeholder = regexp.MustCompile(`^\{[A-Za-z_]+\}$`)

// screenRecipe applies the two rules that cannot wait for a decoded recipe: one
// spares the decoding, and the other finds text where a number has to go.
func screenRecipe(c *checker) bool {
	nodes := at("process", "nodes")
	if list, _ := schema.At(c.tree, nodes).([]any); len(list) > recipe.MaxNodes {
		c.errorf(nodes, "the process has %d nodes, and the limit is 2,000 nodes", len(list)).advise("split the recipe")
		return false
	}
	for _, part := range []path{at("process"), at("prep", "advanceTasks"), at("safety", "ccps"), at("acceptance")} {
		eachString(schema.At(c.tree, part), part, func(p path, text string) {
			if strings.HasPrefix(text, "{") && placeholder.MatchString(text) {
				c.errorf(p, "%.80q is a template's placeholder", text).advise("put the real value in its place")
				c.discard(p)
			}
		})
	}
	return true
}

// A step is a node and where it stands: in the process, or among the tasks to
// be done in advance.
type step struct {
	*recipe.Node
	path    path
	advance bool
}

// stepsOf returns the steps in the order in which the recipe has them done.
func stepsOf(r *recipe.Recipe) []step {
	var steps []step
	for i, task := range r.Prep.AdvanceTasks {
		if task.Node != nil {
			steps = append(steps, step{task.Node, at("prep").item("advanceTasks", i).to("node"), true})
		}
	}
	for i := range r.Process.Nodes {
		steps = append(steps, step{&r.Process.Nodes[i], at("process").item("nodes", i), false})
	}
	return steps
}

func checkRecipe(c *checker, r *recipe.Recipe) {
	steps := stepsOf(r)
	for _, s := range steps {
		c.checkStep(s, r.Verification.Level)
	}
	c.checkReferences(r, steps)
	c.checkOrder(r, steps)

	for i, ingredient := range r.Ingredients {
		if _, known := recipe.LookupFood(ingredient.IngredientID); !known {
			c.warnf(at().item("ingredients", i).to("ingredientId"),
				"%.80q is not a food that this version knows, so its name will bring no core temperature or allergen with it",
				ingredient.IngredientID,
			).advise("state its allergens, and a critical control point if it has to be cooked through")
		}
	}
	for i, equipment := range r.Equipment {
		p, needs := at().item("equipment", i).to("constraints"), equipment.Constraints
		c.checkRange(p.to("diameterMm"), needs.DiameterMm.Min, needs.DiameterMm.Max)
		c.checkRange(p.to("capacityMl"), needs.CapacityMl.Min, needs.CapacityMl.Max)
		c.checkRange(p.to("powerW"), needs.PowerW.Min, needs.PowerW.Max)
	}
	if s := r.Yield.Scaling; s.MaxScale > 0 && s.MinScale > s.MaxScale {
		c.errorf(at("yield", "scaling", "minScale"), "minScale %v is above maxScale %v", s.MinScale, s.MaxScale)
	}
	for i, ccp := range r.Safety.CCPs {
		c.checkCondition(at("safety").item("ccps", i).to("limit"), ccp.Limit)
	}
	c.checkStates(nil, "acceptance", r.Acceptance)
}

// checkRange checks the members min and max of the object at p.
func (c *checker) checkRange(p path, low, high *float64) {
	if low != nil && high != nil && *low > *high {
		c.errorf(p.to("min"), "min %v is above max %v", *low, *high)
	}
}
