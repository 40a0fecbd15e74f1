package cook

import (
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
)

// An Item is one task of a job's outline.
type Item struct {
	Step *execution.Step
	Task device.Task
	Lid  device.Lid
	// Judged is set for a task that ends when the food is done. Any other ends
	// with its handling.
	Judged bool
	// Gauges has the task's probes, and those that a person has to watch.
	Gauges []kernel.Gauge
	// Nominal is when a check that nothing can read is taken to be true.
	MinTime, Nominal, MaxTime time.Duration
}

// Outline lists the tasks that the executor would give for an accepted job if
// nothing went wrong, for another controller to follow.
func (j *Job) Outline() []Item {
	var items []Item
	senses := j.Device.Senses(j.Order.Now)
	for _, move := range j.Recipe.Flow() {
		if !j.includes(move.Node) {
			continue
		}
		s := newStep(j.Recipe, j.Plan, move)
		for _, st := range s.stages(func(string) bool { return false }) {
			st.place(len(items) + 1)
			st.chooseGauges(senses, nil)
			items = append(items, Item{
				Step: &s.Step, Task: st.task, Lid: s.lid(), Judged: st.judged, Gauges: st.gauges,
				MinTime: s.minTime, Nominal: s.nominal, MaxTime: s.maxTime,
			})
		}
	}
	return items
}
