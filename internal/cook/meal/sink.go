package meal

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/wash"
)

// A Wash is one that a dish is expected to need.
type Wash struct {
	Dish   int    `json:"dish"`
	Device string `json:"device"`
	execution.Wash
}

// A sink follows soil through a meal. A stint washes what other dishes have left on
// its device by the time that it begins; its own dish's is followed piece by piece.
type sink struct {
	dishes []*wash.Dish
	washes []int
	// left has, for each device, what each dish has left there.
	left map[string]map[int]wash.Rack
}

// earlierRuns stands among the dishes for what was there before the meal.
const earlierRuns = -1

func newSink(s *Schedule) *sink {
	k := &sink{washes: make([]int, len(s.dishes)), left: map[string]map[int]wash.Rack{}}
	for i := range s.dishes {
		job := s.Job(i)
		k.dishes = append(k.dishes, wash.Follow(job.Recipe, job.Plan.Steps))
	}
	return k
}

// begin returns the option's job with its washes, or refused.
func (k *sink) begin(dish int, o *option) *cook.Job {
	if k.left[o.device] == nil {
		k.left[o.device] = map[int]wash.Rack{earlierRuns: o.job.Order.Soil}
	}
	var rack wash.Rack
	for other, left := range k.left[o.device] {
		if other != dish {
			rack = rack.With(left)
		}
	}
	job := o.job.Washing(k.dishes[dish], rack, k.washes[dish])
	if job.Plan.Refusal != nil {
		return job
	}
	k.washes[dish] += len(job.Plan.Washes)
	for other, left := range k.left[o.device] {
		if other != dish {
			k.left[o.device][other] = left.Washed(job.Soiling.Kinds...)
		}
	}
	return job
}

// end notes what a stint has left. One that was cut short may not have done its washes.
func (k *sink) end(dish int, device string, job *cook.Job, finished bool) {
	if left := k.left[device]; finished {
		left[dish] = left[dish].With(job.Soiling.Left)
	} else {
		left[earlierRuns] = left[earlierRuns].With(job.Soiling.Worst)
	}
}

// planWashes takes the stints through a sink in the order in which they are to begin.
func (s *Schedule) planWashes() (*dish, *execution.Plan) {
	k, slots := newSink(s), slices.Clone(s.table.slots)
	slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(a.start, b.start) })
	for _, slot := range slots {
		d, device := slot.stint.dish, slot.option.device
		job := k.begin(d.number, slot.option)
		if job.Plan.Refusal != nil {
			return d, job.Plan
		}
		k.end(d.number, device, job, true)
		d.washes, d.worst = append(d.washes, job.Plan.Washes...), d.worst.With(job.Soiling.Worst)
		for _, w := range job.Plan.Washes {
			s.Washes = append(s.Washes, Wash{d.number, device, w})
		}
	}
	return nil, nil
}
