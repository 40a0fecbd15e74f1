package production

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// A Sheet is a run as a cook sees it: each batch, and how its checks stand.
type Sheet struct {
	Run     *fleet.ProductionRun `json:"run"`
	Leases  []fleet.StationLease `json:"leases"`
	Batches []Line               `json:"batches"`
	// Segregation is there if the run blocks an allergen. It is one check for all.
	Segregation *Check `json:"segregation,omitzero"`
	// Planned counts all the meals, and Cleared those that may be served.
	Planned int `json:"mealsPlanned"`
	Cleared int `json:"mealsCleared"`

	Kitchen *fleet.Kitchen `json:"-"`
	// Dishes are in the order of the run's recipes.
	Dishes []*Dish `json:"-"`
	limits limits
}

// A Line is one batch on a sheet.
type Line struct {
	Batch
	Checks []Check `json:"checks"`
	// Execution is the latest that a device was asked for.
	Execution *fleet.Execution `json:"execution,omitzero"`
	Cleared   bool             `json:"cleared"`
	Dish      *Dish            `json:"-"`
}

// NewSheet lays out a run. It needs a dish for each of the run's recipes, in order.
func NewSheet(run *fleet.ProductionRun, k *fleet.Kitchen, dishes []*Dish, rules *pack.Set) *Sheet {
	s := &Sheet{Run: run, Kitchen: k, Dishes: dishes, Planned: Meals(run), limits: limits{k, rules, audiencesOf(run)}}
	var apart []fleet.CCP
	records := map[string][]fleet.CCP{}
	for _, r := range run.CCPs {
		if r.Kind == fleet.Segregation {
			apart = append(apart, r)
		} else {
			records[batchName(r.Recipe, r.Batch)] = append(records[batchName(r.Recipe, r.Batch)], r)
		}
	}
	if len(run.AllergenBlocks) > 0 || apart != nil {
		s.Segregation = new(judge(fleet.Segregation, apart, fleet.Point.Loosest))
		s.Segregation.Optional = len(run.AllergenBlocks) == 0
	}
	cleared, sent := map[string]float64{}, dispatches(run)
	for _, b := range Batches(run) {
		name := batchName(b.Recipe, b.Number)
		line := s.line(b, records[name])
		if i := slices.IndexFunc(run.Executions, func(e fleet.Execution) bool { return e.ID == sent[name].ID }); i >= 0 {
			line.Execution = &run.Executions[i]
		}
		if line.Cleared = s.obstacle(&line) == ""; line.Cleared {
			cleared[b.Recipe] += b.Servings
		}
		s.Batches = append(s.Batches, line)
	}
	s.Cleared = mealsIn(run, cleared)
	return s
}

func batchName(recipe string, number int) string {
	return fmt.Sprintf("%s batch %d", execution.ReferredID(recipe), number)
}

// Name is how messages speak of the batch.
func (b *Batch) Name() string { return batchName(b.Recipe, b.Number) }

func (s *Sheet) line(b Batch, records []fleet.CCP) Line {
	line := Line{Batch: b, Dish: s.Dishes[slices.IndexFunc(s.Run.Recipes, func(r fleet.Batches) bool { return r.Recipe == b.Recipe })]}
	kinds := line.Dish.points()
	needed := len(kinds)
	for _, r := range records {
		if !slices.Contains(kinds, r.Kind) {
			kinds = append(kinds, r.Kind)
		}
	}
	for i, kind := range kinds {
		check := judge(kind, records, func(kind fleet.Point) float64 { return s.limits.of(kind, line.Dish) })
		check.Optional = i >= needed
		check.leftovers = check.Optional && kind.Timed() && ofLeftovers(kind, records, kinds[:needed])
		line.Checks = append(line.Checks, check)
	}
	return line
}

// obstacle says why a batch cannot be served, or returns "".
func (s *Sheet) obstacle(line *Line) string {
	switch e := line.Execution; {
	case line.Device != "" && e == nil:
		return "its device has not cooked it"
	case e != nil && e.Outcome != string(execution.OutcomeServed):
		return "its execution is " + cmp.Or(e.Outcome, "not over")
	}
	checks := line.Checks
	if s.Segregation != nil {
		checks = append(slices.Clone(checks), *s.Segregation)
	}
	for _, c := range checks {
		if !c.clears() {
			return string(c.Kind) + " " + c.Wants()
		}
	}
	return ""
}

// Wants says in English what a check is waiting for.
func (c *Check) Wants() string {
	switch c.Standing {
	case Missing:
		return "is not recorded"
	case NeedsAction:
		return "failed, and needs a corrective action"
	case NeedsRecheck:
		return "failed, and needs a " + string(c.Recheck()) + " that passes"
	case Spoiled:
		return "failed, and that cannot be undone"
	}
	return "is " + string(c.Standing)
}

// obstacles lists the first few batches that cannot be served, and why.
func (s *Sheet) obstacles() string {
	const most = 8
	var all []string
	for i := range s.Batches {
		if line := &s.Batches[i]; !line.Cleared {
			all = append(all, line.Name()+": "+s.obstacle(line))
		}
	}
	if len(all) > most {
		all = append(all[:most], fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(all, "; ")
}

// Find returns a batch. The recipe may be left out of a run that has only one.
func (s *Sheet) Find(recipe string, number int) (*Line, error) {
	var names []string
	for _, r := range s.Run.Recipes {
		names = append(names, fmt.Sprintf("%s (1 to %d)", execution.ReferredID(r.Recipe), r.Count))
	}
	if recipe == "" && len(s.Run.Recipes) == 1 {
		recipe = s.Run.Recipes[0].Recipe
	}
	for i := range s.Batches {
		if s.Batches[i].Name() == batchName(recipe, number) {
			return &s.Batches[i], nil
		}
	}
	return nil, invalid("name a recipe and a batch of this run: %s", strings.Join(names, ", ")).At("batch")
}

// Check returns how one kind of check stands on a batch, whether or not it needs that.
func (s *Sheet) Check(line *Line, kind fleet.Point) *Check {
	if i := slices.IndexFunc(line.Checks, func(c Check) bool { return c.Kind == kind }); i >= 0 {
		return &line.Checks[i]
	}
	return &Check{Kind: kind, Limit: s.limits.of(kind, line.Dish), Unit: unitOf(kind), Standing: Missing, Optional: true}
}
