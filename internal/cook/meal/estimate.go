package meal

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

// An effort is what a step is expected to take. Only the schedule rests on it:
// when a step is done, its own conditions say.
type effort struct {
	length time.Duration
	// passive is set if hands are needed only to put the food in place.
	passive bool
}

const (
	loading        = 30 * time.Second
	knifeWorkPerKg = 5 * time.Minute
	// untimed is for a step that gives no time but a limit.
	untimed     = 5 * time.Minute
	cookerCools = 15 * time.Minute
	longestStep = 14 * 24 * time.Hour
)

// estimate goes by the recipe's own times where it gives any.
func estimate(node *recipe.Node, outline []cook.Item, load recipe.Load) effort {
	tasks := slices.DeleteFunc(slices.Clone(outline), func(item cook.Item) bool { return item.Step.Node != node.ID || !item.Judged })
	task, method := tasks[0], &tasks[0].Step.Method
	op, known := recipe.LookupOperation(node.Op)
	if !known {
		op = new(recipe.Operation)
	}
	byKnife := op.Family == recipe.FamilyCut || op.Family == recipe.FamilyShape

	e := effort{length: loading}
	switch until := method.Until; {
	case until.MinTime != "" || until.NominalTime != "":
		e.length = max(task.Nominal, time.Duration(len(tasks))*min(task.MinTime, longestStep))
	case method.Band != nil || until.MaxTime != "" && !byKnife:
		e.length = time.Duration(len(tasks)) * min(task.Nominal, untimed)
	case byKnife:
		e.length += time.Duration(min(load.Grams()/1000, 100) * float64(knifeWorkPerKg))
	}
	if method.Medium == recipe.MediumPressure && node.Params.Text("release") != "quick" {
		e.length += cookerCools
	}
	e.length = min(max(e.length.Round(loading), loading), longestStep)

	attention := node.Attention
	if op.Envelope != nil {
		attention = cmp.Or(attention, op.Envelope.Attention)
	}
	leftAlone := method.Band != nil || op.Family == recipe.FamilyCool || op.Family == recipe.FamilyAux && node.Op != recipe.OpLegacyStep
	e.passive = attention != recipe.AttentionContinuous && (leftAlone || attention != "" && attention != recipe.AttentionMonitor)
	return e
}

func (d *dish) load(step int) recipe.Load {
	return d.flow[slices.IndexFunc(d.flow, func(m recipe.Move) bool { return m.Node == step })].Load
}

// Lengths estimates each step of a job that was accepted, by its index in the recipe.
func Lengths(job *cook.Job) []time.Duration {
	lengths, outline := make([]time.Duration, len(job.Recipe.Process.Nodes)), job.Outline()
	for _, move := range job.Recipe.Flow() {
		if job.Plan.Steps[move.Node].By != "" {
			lengths[move.Node] = estimate(&job.Recipe.Process.Nodes[move.Node], outline, move.Load).length
		}
	}
	return lengths
}
