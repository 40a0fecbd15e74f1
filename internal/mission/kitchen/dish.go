// Package kitchen puts a kitchen's jobs and logs in the terms that a Mission's holder has.
package kitchen

import (
	"cmp"
	"math"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/planner"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/recipe"
)

// Dish describes an accepted job. words are those of the wish.
func Dish(e *cookbook.Entry, job *cook.Job, work house.Work, short []pantry.Shortage, words string) *holder.Dish {
	return &holder.Dish{
		Recipe: planner.Reference(e), Hash: e.Doc.Hash(), Name: job.Recipe.Dish.Names, Matches: planner.Describes(words, e),
		Missing: wantsOf(short), Steps: Steps(job), Minutes: work.To.Sub(work.From).Minutes(), KWh: work.Use.KWh, Oversight: oversightOf(job),
	}
}

// ListedID is what our own table calls a food, or empty: any other id was made of someone's own words.
func ListedID(id string) string {
	if english, known := ingredient.English(market.FoodWords(id)); known {
		return pantry.NewItem(english, recipe.Quantity{}).IngredientID
	}
	return ""
}

func wantsOf(short []pantry.Shortage) (wants []holder.Want) {
	for _, l := range week.LinesOf(short) {
		wants = append(wants, holder.Want{Food: wire.Food{IngredientID: ListedID(l.IngredientID), Qty: l.Qty}, Names: l.Names})
	}
	return wants
}

// Steps describes an accepted job in the order of cooking, and names no food.
func Steps(job *cook.Job) (steps []wire.Step) {
	lengths := meal.Lengths(job)
	for _, move := range job.Recipe.Flow() {
		planned := &job.Plan.Steps[move.Node]
		s := wire.Step{
			Op: planned.Op, Minutes: lengths[move.Node].Minutes(), MassG: math.Round(move.Load.Grams() + planned.Method.TapWaterG),
			Effort: effortOf(&job.Recipe.Process.Nodes[move.Node], planned),
		}
		if planned.Method.Band != nil {
			s.TargetC = new(math.Round(planned.Method.AimC))
		}
		steps = append(steps, s)
	}
	return steps
}

func effortOf(node *recipe.Node, planned *execution.Step) string {
	attention, leftAlone := node.Attention, planned.Method.Band != nil
	if op, known := recipe.LookupOperation(node.Op); known {
		leftAlone = leftAlone || op.Family == recipe.FamilyCool || op.Family == recipe.FamilyAux
		if op.Envelope != nil {
			attention = cmp.Or(attention, op.Envelope.Attention)
		}
	}
	switch {
	case planned.By != execution.Device:
		return "idle"
	case attention == recipe.AttentionContinuous, attention == "" && !leftAlone:
		return "handling"
	case attention == recipe.AttentionMonitor:
		return "watching"
	}
	return "idle"
}
