package production

import (
	"math"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

func invalid(format string, args ...any) *rescue.Error {
	return rescue.Errorf(rescue.Invalid, format, args...)
}

// Faults returns what is wrong with a valid run that only shows beside its
// kitchen and its recipes, which may come in any order.
func Faults(run *fleet.ProductionRun, k *fleet.Kitchen, dishes []*Dish, rules *pack.Set) (faults []*rescue.Error) {
	if run.Kitchen != k.ID {
		faults = append(faults, invalid("the run is for kitchen %s, and this is %s", run.Kitchen, k.ID).At("kitchen"))
	}
	byID, used, batches := map[string]*Dish{}, []*Dish{}, 0
	for i, made := range run.Recipes {
		id := execution.ReferredID(made.Recipe)
		at := slices.IndexFunc(dishes, func(d *Dish) bool { return d.ID == id })
		switch batches += min(made.Count, MostBatches+1); {
		case at < 0:
			faults = append(faults, invalid("recipe %.80s is not at hand", id).At("recipes", i, "recipe"))
		case byID[id] != nil:
			faults = append(faults, invalid("recipe %s comes twice; give it once, with all its batches", id).At("recipes", i, "recipe"))
		default:
			byID[id], used = dishes[at], append(used, dishes[at])
			faults = append(faults, batchFaults(i, made, dishes[at])...)
		}
	}
	if batches > MostBatches || len(run.Recipes) > MostDishes || len(run.Assignments) > mostAssignments {
		return append(faults, invalid("a run has at most %d recipes, %d batches and %d assignments; split it", MostDishes, MostBatches, mostAssignments))
	}
	if _, err := (menu{used, portionsOf(run) > 1, run.DietRules, run.AllergenBlocks, audiencesOf(run)}).judge(rules); err != nil {
		faults = append(faults, rescue.Errorf(rescue.Blocked, "%v", err).At("recipes"))
	}
	for i, a := range run.Assignments {
		if k.Station(a.Station) == nil {
			faults = append(faults, invalid("kitchen %s has no station %s", k.ID, a.Station).At("assignments", i, "station"))
		}
		if d := byID[execution.ReferredID(a.Recipe)]; d != nil && d.Node(a.Node) == nil {
			faults = append(faults, invalid("recipe %s has no step %q", d.ID, a.Node).At("assignments", i, "node"))
		}
	}
	strict := limits{k, rules, audiencesOf(run)}
	for i, r := range run.CCPs {
		limit := strict.of(r.Kind, byID[execution.ReferredID(r.Recipe)])
		if r.Verdict() == fleet.Passed && r.Against(limit) == fleet.Failed {
			faults = append(faults, invalid("this check failed: the kitchen's packs and the recipe set the limit at %v", limit).At("ccps", i, "observed"))
		}
	}
	return faults
}

func batchFaults(i int, made fleet.Batches, d *Dish) (faults []*rescue.Error) {
	if hash := d.Doc.Hash(); hash != made.RecipeHash {
		faults = append(faults, invalid("the recipe at hand is another revision, %s", hash).At("recipes", i, "recipeHash"))
	}
	if _, err := d.Scaled(made.Servings); err != nil {
		faults = append(faults, invalid("%v", err).At("recipes", i, "servingsPerBatch"))
	}
	// A scale is often rounded up to whole amounts, so it only has to be near.
	scale, bounds := made.Servings/d.Yield.Servings, d.Yield.Scaling
	switch {
	case made.Scale == 0:
	case made.Scale < bounds.MinScale || bounds.MaxScale > 0 && made.Scale > bounds.MaxScale:
		faults = append(faults, invalid("this is outside the recipe's yield.scaling").At("recipes", i, "scale"))
	case math.Abs(made.Scale-scale) > scale/10:
		faults = append(faults, invalid("%v servings are %.3g times the recipe's yield", made.Servings, scale).At("recipes", i, "scale"))
	}
	return faults
}
