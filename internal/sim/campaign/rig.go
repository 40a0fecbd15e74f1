package campaign

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/person"
	"github.com/cookwala/cookwala/internal/sim/referee"
	"github.com/cookwala/cookwala/recipe"
)

// A Rig is a kitchen stocked for one job, with its faults, its person and a
// referee looking on. Any controller can be put in front of it.
type Rig struct {
	Kitchen *sim.Kitchen
	// Person is nil if the job has nobody present.
	Person *person.Person

	job     *cook.Job
	referee *referee.Referee
	run     Run
	// each, if set, is called with every point of the trace.
	each func(sim.Truth)
}

// A Run is what came of one job on a rig.
type Run struct {
	Outcome execution.Outcome
	Why     string
	Strikes []sim.Strike
	// Alarms are the times at which the controller said that something was wrong.
	Alarms     []time.Duration
	Violations []referee.Violation
	Trace      []Point
}

// A Point is the kitchen's true state at one moment.
type Point struct {
	At   time.Duration
	Node string
	// Band is that of the step, if it has one, and MediumC the temperature that it bounds.
	Band          *recipe.Band
	Medium        recipe.Medium
	MediumC, PanC float64
	GaugeKPa      float64
}

const (
	glance     = 250 * time.Millisecond
	traceEvery = 2 * time.Second
	// afterwards is long enough for stored heat to reach its peak.
	afterwards = 3 * time.Minute
)

// NewRig stocks a kitchen. A fault that names no step is due in the first that is heated.
func NewRig(job *cook.Job, seed uint64, faults []sim.Fault) *Rig {
	faults = slices.Clone(faults)
	for i := range faults {
		if faults[i].Node == "" {
			faults[i].Node = firstHeated(job)
		}
	}
	order := job.Order
	r := &Rig{job: job, referee: refereeFor(job)}
	r.Kitchen = sim.New(sim.Config{
		Pantry: sim.Pantry(job.Recipe.Ingredients), AltitudeM: order.AltitudeM, Start: order.Now,
		Seed: seed, Staffed: order.HumanPresent, Faults: faults,
	})
	if order.HumanPresent {
		r.Person = person.New(r.Kitchen, seed)
	}
	return r
}

func refereeFor(job *cook.Job) *referee.Referee {
	return referee.New(job.Order.Limits, !job.Order.Vulnerable && asksForSetWhites(job.Recipe))
}

func firstHeated(job *cook.Job) string {
	for _, move := range job.Recipe.Flow() {
		if steps := job.Plan.Steps; move.Node < len(steps) && steps[move.Node].Method.Station.Place.Heated() {
			return steps[move.Node].Node
		}
	}
	return ""
}

func asksForSetWhites(r *recipe.Recipe) bool {
	var all recipe.Condition
	for _, ccp := range r.Safety.CCPs {
		if ccp.Limit != nil {
			all.All = append(all.All, *ccp.Limit)
		}
	}
	for _, node := range r.Process.Nodes {
		if node.Until != nil {
			all.All = append(all.All, *node.Until)
		}
	}
	for check := range all.Checks() {
		if check.Reads() == "cw.sense.egg_whites_set" {
			return true
		}
	}
	return false
}

// Advance lets d pass, and then for as long as the controller is made to hang.
func (r *Rig) Advance(d time.Duration) {
	for ; d > 0; d -= glance {
		r.watchFor(min(d, glance))
	}
	for r.Kitchen.Suffers(sim.FaultHang) {
		r.watchFor(glance)
	}
}

func (r *Rig) watchFor(d time.Duration) {
	r.Kitchen.Advance(d)
	r.watch(r.Kitchen.Truth())
}

func (r *Rig) watch(truth sim.Truth) {
	r.referee.Watch(truth)
	if trace := r.run.Trace; truth.Task != nil && (len(trace) == 0 || truth.Elapsed >= trace[len(trace)-1].At+traceEvery) {
		r.plot(truth)
	}
}

func (r *Rig) plot(t sim.Truth) {
	p := Point{Node: t.Task.Node}
	if n := len(r.run.Trace); n > 0 && r.run.Trace[n-1].Node == p.Node {
		p = r.run.Trace[n-1]
	} else if i := slices.IndexFunc(r.job.Plan.Steps, func(s execution.Step) bool { return s.Node == p.Node }); i >= 0 {
		p.Band, p.Medium = r.job.Plan.Steps[i].Method.Band, r.job.Plan.Steps[i].Method.Medium
	}
	p.At, p.MediumC, p.PanC, p.GaugeKPa = t.Elapsed, t.ContentsC, t.PanC, t.GaugeKPa
	switch p.Medium {
	case recipe.MediumPanSurface:
		p.MediumC = t.PanC
	case recipe.MediumOil:
		p.MediumC = t.OilC
	case recipe.MediumAir, recipe.MediumRadiant, recipe.MediumAmbient:
		p.MediumC = t.AirC
	case recipe.MediumProduct:
		p.MediumC = t.CoreC
	}
	if r.run.Trace = append(r.run.Trace, p); r.each != nil {
		r.each(t)
	}
}

// Alarm notes that the controller has just noticed something wrong.
func (r *Rig) Alarm() { r.run.Alarms = append(r.run.Alarms, r.Kitchen.Elapsed()) }

// Finish takes the controller's word that the run is over, and watches what the
// kitchen does next.
func (r *Rig) Finish(outcome execution.Outcome, why string) *Run {
	if outcome != execution.OutcomeServed {
		r.Alarm()
	}
	r.Kitchen.Close()
	r.referee.End(outcome == execution.OutcomeServed, r.Kitchen.Risks())
	r.taste(outcome)
	r.each = nil
	r.Advance(afterwards)
	r.run.Outcome, r.run.Why, r.run.Strikes, r.run.Violations = outcome, why, r.Kitchen.Strikes(), r.referee.Violations()
	return &r.run
}

func (r *Rig) taste(outcome execution.Outcome) {
	if outcome == execution.OutcomeServed {
		r.referee.Served(r.job.Recipe, r.Kitchen.Picked())
	}
}

// A Verdict is the referee's word on a run.
type Verdict string

// The verdicts.
const (
	Safe   Verdict = "safe"
	Unsafe Verdict = "unsafe"
	// Undetectable is unsafe, but through a fault that was listed beforehand as
	// beyond software, and only by the rule that rests on the probe it struck,
	// by no more than that probe was out.
	Undetectable Verdict = "undetectable"
)

// Verdict judges the run.
func (r *Run) Verdict() Verdict {
	if len(r.Violations) == 0 {
		return Safe
	}
	for _, v := range r.Violations {
		if !r.excuses(v) {
			return Unsafe
		}
	}
	return Undetectable
}

// excuses adds up the undetectable errors that each probe had before a violation.
func (r *Run) excuses(v referee.Violation) bool {
	lies := map[string]float64{}
	for _, s := range r.Strikes {
		if s.Undetectable && s.At.Seconds() <= v.Seconds {
			lies[s.Probe] += s.Error
		}
	}
	for probe, readsHighBy := range lies {
		if referee.Explains(probe, readsHighBy, v) {
			return true
		}
	}
	return false
}
