package production

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
)

// A Batch is one pot of one recipe, as a run's document gives it.
type Batch struct {
	// Recipe is as the run refers to it, and Number counts from 1 within it.
	Recipe   string  `json:"recipe"`
	Number   int     `json:"batch"`
	Servings float64 `json:"servings"`
	// Start and Ready are zero if the run gives no times.
	Start time.Time `json:"start,omitzero"`
	Ready time.Time `json:"ready,omitzero"`
	// Device is set if it does every step that the run assigns.
	Device string             `json:"device,omitzero"`
	Steps  []fleet.Assignment `json:"-"`
}

// Batches returns those of a run, recipe by recipe. A step that is assigned as
// many times as there are batches is dealt out to them in order. Any other
// assignment is for all of them together.
func Batches(run *fleet.ProductionRun) (batches []Batch) {
	for _, made := range run.Recipes {
		id := execution.ReferredID(made.Recipe)
		own := make([]Batch, min(made.Count, MostBatches))
		times, seen := map[string]int{}, map[string]int{}
		for _, a := range run.Assignments {
			if execution.ReferredID(a.Recipe) == id {
				times[a.Node]++
			}
		}
		for _, a := range run.Assignments {
			switch {
			case execution.ReferredID(a.Recipe) != id:
			case times[a.Node] == len(own):
				own[seen[a.Node]].add(a)
				seen[a.Node]++
			default:
				for i := range own {
					own[i].add(a)
				}
			}
		}
		for i := range own {
			own[i].Recipe, own[i].Number, own[i].Servings = made.Recipe, i+1, made.Servings
		}
		batches = append(batches, own...)
	}
	return batches
}

func (b *Batch) add(a fleet.Assignment) {
	if start, err := a.Start.Value(); err == nil && (b.Start.IsZero() || start.Before(b.Start)) {
		b.Start = start
	}
	if end, err := a.End.Value(); err == nil && end.After(b.Ready) {
		b.Ready = end
	}
	switch {
	case a.Actor != fleet.ByDevice || b.Steps != nil && b.Device != a.Device:
		b.Device = ""
	case b.Steps == nil:
		b.Device = a.Device
	}
	b.Steps = append(b.Steps, a)
}

// A Visit is the steps that a batch goes through at one station.
type Visit struct {
	Batch        *Batch
	Station, Who string
	From, To     document.Timestamp
	Steps        []fleet.Assignment
}

// Visits returns a run's work in the order in which it starts.
func Visits(run *fleet.ProductionRun) (visits []Visit) {
	for _, b := range Batches(run) {
		for i, a := range b.Steps {
			who := cmp.Or(a.Device, string(a.Role), a.Actor)
			if i == 0 || visits[len(visits)-1].Station != a.Station || visits[len(visits)-1].Who != who {
				visits = append(visits, Visit{Batch: &b, Station: a.Station, Who: who, From: a.Start})
			}
			last := &visits[len(visits)-1]
			last.To, last.Steps = a.End, append(last.Steps, a)
		}
	}
	slices.SortStableFunc(visits, func(a, b Visit) int {
		first, _ := a.From.Value()
		second, _ := b.From.Value()
		return first.Compare(second)
	})
	return visits
}
