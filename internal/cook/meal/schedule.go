package meal

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// A Schedule is the answer to a [Request]. Its times are estimates. It is not
// changed by being cooked.
type Schedule struct {
	// State is accepted or refused. A refusal is for the dish RefusedRecipe.
	State         execution.State    `json:"state"`
	Refusal       *execution.Refusal `json:"refusal,omitzero"`
	RefusedRecipe string             `json:"refusedRecipe,omitzero"`
	Remedy        string             `json:"remedy,omitzero"`

	Start   time.Time `json:"start,omitzero"`
	End     time.Time `json:"end,omitzero"`
	ServeBy time.Time `json:"serveBy,omitzero"`
	// LateSeconds is by how much a meal that starts at once misses ServeBy.
	LateSeconds float64 `json:"lateSeconds,omitzero"`
	// CriticalPathSeconds is the longest chain of steps that wait for each other,
	// which no number of devices would shorten.
	LengthSeconds       float64 `json:"lengthSeconds,omitzero"`
	CriticalPathSeconds float64 `json:"criticalPathSeconds,omitzero"`
	PowerCapW           float64 `json:"powerCapW,omitzero"`
	PeakW               float64 `json:"peakW"`

	Dishes []Dish `json:"dishes"`
	// Steps are in the order in which they start, and Leases in that of their resources.
	Steps    []Step    `json:"steps"`
	Leases   []Lease   `json:"leases"`
	Power    []Draw    `json:"power"`
	Warnings []Warning `json:"warnings,omitzero"`
	Washes   []Wash    `json:"washes,omitzero"`

	kitchen *kitchen
	dishes  []*dish
	table   *timetable
}

// A Dish is one recipe's part in a schedule. Elsewhere it is known by its index.
type Dish struct {
	Recipe string    `json:"recipe"`
	Name   string    `json:"name"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	// StandsSeconds is the longest that any of its food waits for something in use.
	StandsSeconds float64 `json:"standsSeconds"`
}

// A Step is one node of a recipe, with its place and time.
type Step struct {
	Dish   int            `json:"dish"`
	Recipe string         `json:"recipe"`
	Node   string         `json:"node"`
	Op     string         `json:"op"`
	Device string         `json:"device"`
	By     execution.Doer `json:"by"`
	// Station is the heater's id, or else the kind of place.
	Station string    `json:"station"`
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
	PowerW  float64   `json:"powerW,omitzero"`
}

// A Warning is something to know before starting.
type Warning struct {
	Recipe string `json:"recipe,omitzero"`
	execution.Warning
}

// Job returns an accepted dish as it was admitted for the device that has most of
// its steps, with the plan of each step wherever that is done.
func (s *Schedule) Job(dish int) *cook.Job {
	d, counts := s.dishes[dish], map[string]int{}
	plan := &execution.Plan{State: execution.Accepted, Steps: make([]execution.Step, len(d.flow))}
	for _, stint := range d.stints {
		o := s.table.byStint[stint].option
		for at, step := range o.steps {
			if plan.Steps[step] = *o.step(at); o.device != ByHand {
				counts[o.device]++
			}
		}
		for _, warning := range o.job.Plan.Warnings {
			if !slices.ContainsFunc(plan.Warnings, func(w execution.Warning) bool { return w.Message == warning.Message }) {
				plan.Warnings = append(plan.Warnings, warning)
			}
		}
	}
	job := *slices.MaxFunc(d.offers, func(a, b offer) int { return counts[a.device] - counts[b.device] }).job
	job.Plan, job.Order.Done = plan, nil
	plan.Washes, job.Soiling.Worst = d.washes, d.worst
	return &job
}

func (s *Schedule) refuse(d *dish, refusal *execution.Plan) *Schedule {
	s.State, s.Refusal, s.Remedy, s.RefusedRecipe = execution.Refused, refusal.Refusal, refusal.Remedy, d.recipe.ID
	return s
}

// fill sets a timetable against the clock.
func (s *Schedule) fill(t *timetable, now, serveBy time.Time) {
	soonest := now.Add(t.length())
	s.table, s.ServeBy, s.End = t, serveBy, serveBy
	switch {
	case serveBy.IsZero():
		s.End = soonest
	case serveBy.Before(now):
		s.warn("", "the time to serve has passed, so this is how it would have gone")
	case serveBy.Before(soonest):
		s.End, s.LateSeconds = soonest.In(serveBy.Location()), soonest.Sub(serveBy).Seconds()
		s.warn("", "there is not time enough: started at once, the meal is %s late", minutes(soonest.Sub(serveBy)))
	}
	s.Start, s.LengthSeconds = s.End.Add(-t.length()), t.length().Seconds()

	for _, d := range s.dishes {
		s.Dishes = append(s.Dishes, Dish{Recipe: d.recipe.ID, Name: cmp.Or(d.recipe.Dish.Names["en"], d.recipe.ID), Start: s.End, End: s.Start})
		s.CriticalPathSeconds = max(s.CriticalPathSeconds, slices.Max(d.earliestEnds()).Seconds())
	}
	for i, stood := range t.standings() {
		dish := &s.Dishes[stood.dish.number]
		dish.StandsSeconds = max(dish.StandsSeconds, stood.length.Seconds())
		s.addSteps(t.slots[i], dish)
	}
	slices.SortStableFunc(s.Steps, func(a, b Step) int { return a.Start.Compare(b.Start) })
	s.fillLeases()
	s.fillPower()
	for i, d := range s.dishes {
		s.warnOfStanding(d, time.Duration(s.Dishes[i].StandsSeconds)*time.Second)
		for _, w := range s.Job(i).Plan.Warnings {
			s.Warnings = append(s.Warnings, Warning{d.recipe.ID, w})
		}
	}
}

func (s *Schedule) addSteps(slot *slot, dish *Dish) {
	o, start := slot.option, s.End.Add(slot.start)
	if first := o.step(0); first.Method.Station.Place.Heated() && o.heater(first).device == ByHand {
		s.warn(dish.Recipe, "step %s is for a person, on the household's own %s, which is taken to draw %g W", first.Node, first.Method.Station.Place, first.Method.Station.PowerW)
	}
	for at := range o.steps {
		planned := o.step(at)
		step := Step{
			Dish: slot.stint.dish.number, Recipe: dish.Recipe, Node: planned.Node, Op: planned.Op, Device: o.device, By: planned.By,
			Station: planned.Method.Station.ID, Start: start.Add(o.starts[at]), End: start.Add(o.starts[at+1]), PowerW: planned.Method.Station.PowerW,
		}
		if s.Steps = append(s.Steps, step); step.Start.Before(dish.Start) {
			dish.Start = step.Start
		}
		if step.End.After(dish.End) {
			dish.End = step.End
		}
	}
}

// worthSaying is how long food may stand before it is noticeably cold.
const worthSaying = 15 * time.Minute

func (s *Schedule) warnOfStanding(d *dish, stands time.Duration) {
	if allowed, err := d.recipe.Service.MaxHoldBeforeServe.Value(); err == nil && allowed > 0 && stands > allowed {
		s.warn(d.recipe.ID, "some of it waits %s for a heater or hands, and the recipe would have it served within %s", minutes(stands), minutes(allowed))
	} else if stands > worthSaying {
		s.warn(d.recipe.ID, "some of it waits %s for a heater or hands, and is not kept warm", minutes(stands))
	}
}

func (s *Schedule) warn(recipe, format string, args ...any) {
	s.Warnings = append(s.Warnings, Warning{recipe, execution.Warning{Message: fmt.Sprintf(format, args...)}})
}

func minutes(d time.Duration) string { return fmt.Sprintf("%d min", (d+time.Minute-1)/time.Minute) }
