package cook

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// Part returns a job for only some steps of an accepted one, which it knows by
// their index in the recipe. The device is the job's own, less whatever is in use
// elsewhere, and failed lists its sensors that can no longer be trusted.
func (j *Job) Part(steps []int, on *device.Capabilities, failed []string) *Job {
	part := &Job{Order: j.Order, Recipe: j.Recipe, Device: on, limits: j.limits}
	part.Order.Done, part.Order.Failed = nil, slices.Clone(failed)
	for i := range j.Recipe.Process.Nodes {
		if !slices.Contains(steps, i) {
			part.Order.Done = append(part.Order.Done, j.Recipe.Process.Nodes[i].ID)
		}
	}
	part.Plan = execution.DryRun(j.Recipe, on, part.Order.Conditions)
	return part
}

func (j *Job) includes(step int) bool { return j.Plan.Steps[step].By != "" }

// Incidents are those that admission found.
func (j *Job) Incidents() []Incident { return slices.Clone(j.incidents) }

// A Relay is what the parts of one dish hand to each other: when each step
// ended, how hot its food was left, and what that has used of its limits. The
// parts may overlap, but only one may be between two waits of its clock at a time.
type Relay struct {
	// Elapsed is the dish's time, which has to be set before a part is run.
	Elapsed time.Duration

	steps []*step
	lots  map[string]lot
	tally *kernel.Tally
	// sharers are the steps that divide each lot between them.
	sharers map[string][]int
	// plan is the whole dish's, and confirmed has the steps that a person has said yes to.
	plan      []execution.Step
	confirmed map[string]bool
}

// NewRelay returns that of a dish that has not been started.
func NewRelay(dish *Job) *Relay {
	nodes := dish.Recipe.Process.Nodes
	l := &Relay{steps: make([]*step, len(nodes)), lots: newModel(dish).lots, tally: kernel.NewTally(), sharers: map[string][]int{}}
	l.plan, l.confirmed = dish.Plan.Steps, map[string]bool{}
	for _, move := range dish.Recipe.Flow() {
		for _, draw := range move.Draws {
			if !nodes[move.Node].KeepsLiquid() {
				l.sharers[draw.Lot] = append(l.sharers[draw.Lot], move.Node)
			}
		}
	}
	return l
}

// Done reports whether a step has been finished.
func (l *Relay) Done(step int) bool { return l.steps[step] != nil && l.steps[step].done }

// Begun reports whether a step's food has been put in its vessel.
func (l *Relay) Begun(step int) bool { return l.steps[step] != nil && l.steps[step].loaded }

func (r *run) takeOver() {
	r.steps, r.elapsed = r.Relay.steps, r.Relay.Elapsed
	r.model.lots, r.model.seconds = r.Relay.lots, r.elapsed.Seconds()
	r.failed, r.planned = r.job.Order.Failed, len(r.job.Order.Failed)
	for _, id := range r.failed {
		delete(r.senses.Trusted, id)
	}
}

// tallied adds what the kernels of the dish's other parts know of the step's food.
func (r *run) tallied(next kernel.Step) kernel.Step {
	if s := r.step; r.Relay != nil {
		next.Tally, next.Stood = r.Relay.tally, s.stood
		if next.Task.Inputs != nil { // it counts once
			s.stood = 0
		}
	}
	return next
}

func (r *run) handOn() {
	if s := r.step; s != nil && !s.loaded {
		r.steps[s.move.Node] = nil // it is as if it had never begun
	} else {
		r.model.leave()
	}
}

// lets keeps two steps from helping themselves to one lot at once, since each
// takes a share of what the other has left.
func (l *Relay) lets(s *step, ready func(node string) bool) bool {
	for _, draw := range s.move.Draws {
		if slices.ContainsFunc(l.sharers[draw.Lot], func(i int) bool { return l.steps[i] != nil && !l.steps[i].loaded }) {
			return false
		}
	}
	return ready(s.Node)
}

// serveOut settles what a step takes, now that its place in the order is known.
func (l *Relay) serveOut(s *step, now time.Duration) {
	if cut := l.steps[s.move.Node]; cut != nil {
		s.carryOn(cut)
	}
	s.move.Draws = slices.Clone(s.move.Draws)
	for i := range s.move.Draws {
		draw := &s.move.Draws[i]
		if sharers := l.sharers[draw.Lot]; slices.Contains(sharers, s.move.Node) {
			waiting := slices.DeleteFunc(slices.Clone(sharers), func(i int) bool { return l.steps[i] != nil })
			draw.Share = 1 / float64(len(waiting))
		}
		for _, before := range l.steps {
			if before != nil && before.move.Output == draw.Lot {
				s.stood = max(s.stood, now-before.endedAt)
			}
		}
	}
}

// carryOn takes up a step that was cut short, whose food is already together. The
// time that it had spent in its band counts; its conditions have to be met anew.
func (s *step) carryOn(cut *step) {
	s.loaded, s.Method.TapWaterG = true, 0
	s.move.Load.LiquidG += cut.Method.TapWaterG
	s.move.Draws = []recipe.Draw{{Lot: s.move.Output, Share: 1, Load: s.move.Load}}
	if cut.envelope.reached() {
		s.minTime = max(cut.minTime-min(cut.timer, cut.envelope.inside), 0)
	}
	s.deviate(execution.OtherDeviation, "taken over from a device that was lost")
}
