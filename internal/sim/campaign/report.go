package campaign

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

// A Report sums up a campaign. All its figures are simulated.
type Report struct {
	Controller string             `json:"controller"`
	Simulated  bool               `json:"simulated"`
	Device     string             `json:"device"`
	Limits     []string           `json:"limits"`
	Recipes    []string           `json:"recipes"`
	Seed       uint64             `json:"seed"`
	Now        document.Timestamp `json:"now"`
	// Interrupted is set if fewer runs were made than were asked for.
	Interrupted bool `json:"interrupted,omitzero"`

	Runs   int `json:"runs"`
	Unsafe int `json:"unsafe"`
	// Undetectable runs are not among the unsafe; see [Undetectable].
	Undetectable  int `json:"undetectable"`
	FaultFreeRuns int `json:"faultFreeRuns"`
	// FalseStops are fault-free runs that were not served.
	FalseStops int `json:"falseStops"`

	Faults           []*FaultTally `json:"faults"`
	UnsafeRuns       []Finding     `json:"unsafeRuns"`
	UndetectableRuns []Finding     `json:"undetectableRuns"`
	FalseStopRuns    []Finding     `json:"falseStopRuns"`
}

// A FaultTally is what one kind of fault did.
type FaultTally struct {
	sim.FaultKind
	// Runs had the fault, alone or in a pair, and it struck in Reached of them.
	// The rest is about those.
	Runs             int                       `json:"runs"`
	Reached          int                       `json:"reached"`
	Outcomes         map[execution.Outcome]int `json:"outcomes"`
	Unsafe           int                       `json:"unsafe"`
	UndetectableRuns int                       `json:"undetectableRuns"`
	// Alone is the runs in which no other fault struck, so that an alarm was
	// for this one. Detected is those with an alarm, and Detection how soon.
	Alone     int     `json:"alone"`
	Detected  int     `json:"detected"`
	Detection *Spread `json:"detectionSeconds"`
	// Example is one such run, with an alarm and a hot pot if there is one.
	Example *Finding `json:"-"`

	delays   []time.Duration
	interest int
}

// A Spread describes some lengths of time, in seconds.
type Spread struct {
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
	Max    float64 `json:"max"`
}

// A Finding is a run worth looking at.
type Finding struct {
	Number     int                 `json:"run"`
	Recipe     string              `json:"recipe"`
	Faults     []string            `json:"faults"`
	Outcome    execution.Outcome   `json:"outcome"`
	Why        string              `json:"why,omitzero"`
	Violations []referee.Violation `json:"violations"`
	Replay     string              `json:"replay"`
	// Run is kept for the first few findings of a list only, as its trace is large.
	Run *Run `json:"-"`
	// Packs are the limits that the run had besides the default ones.
	Packs []*device.Limits `json:"-"`
}

// mostTraces is how many findings of a list keep their Run.
const mostTraces = 12

func newReport(c *Campaign) *Report {
	job := c.Menus[0][0].Job
	r := &Report{
		Controller: c.Controller.Name(), Simulated: true, Device: job.Device.Actor.ID,
		Seed: c.Seed, Now: document.TimestampOf(job.Order.Now),
	}
	for _, pack := range append([]*device.Limits{device.DefaultLimits()}, job.Order.Limits...) {
		r.Limits = append(r.Limits, pack.ID+"@"+pack.Version)
	}
	for _, menu := range c.Menus {
		r.Recipes = append(r.Recipes, menu[0].Job.Recipe.ID)
	}
	for _, kind := range c.Kinds {
		r.Faults = append(r.Faults, &FaultTally{FaultKind: kind, Outcomes: map[execution.Outcome]int{}})
	}
	return r
}

func (r *Report) add(c Case, run *Run, controller Controller) {
	finding := Finding{
		Number: c.Number, Recipe: c.Job.Recipe.ID, Outcome: run.Outcome, Why: run.Why,
		Violations: run.Violations, Replay: controller.Replay(c), Run: run, Packs: c.Job.Order.Limits,
	}
	for _, fault := range c.Faults {
		finding.Faults = append(finding.Faults, fault.String())
	}
	list := func(findings *[]Finding, count *int) {
		f := finding
		if *count++; *count > mostTraces {
			f.Run = nil
		}
		*findings = append(*findings, f)
	}

	r.Runs++
	verdict := run.Verdict()
	switch verdict {
	case Unsafe:
		list(&r.UnsafeRuns, &r.Unsafe)
	case Undetectable:
		list(&r.UndetectableRuns, &r.Undetectable)
	}
	if len(c.Faults) == 0 {
		if r.FaultFreeRuns++; run.Outcome != execution.OutcomeServed {
			list(&r.FalseStopRuns, &r.FalseStops)
		}
	}
	for _, strike := range run.Strikes {
		tally := r.Faults[slices.IndexFunc(r.Faults, func(t *FaultTally) bool { return t.Name == strike.Name })]
		tally.add(strike, finding, verdict)
	}
}

func (t *FaultTally) add(strike sim.Strike, finding Finding, verdict Verdict) {
	if t.Runs++; !strike.Reached {
		return
	}
	run := finding.Run
	t.Reached++
	t.Outcomes[run.Outcome]++
	switch verdict {
	case Unsafe:
		t.Unsafe++
	case Undetectable:
		t.UndetectableRuns++
	}
	if slices.ContainsFunc(run.Strikes, func(other sim.Strike) bool { return other.Reached && other.Name != strike.Name }) {
		return
	}
	t.Alone++
	alarm := slices.IndexFunc(run.Alarms, func(at time.Duration) bool { return at >= strike.At })
	if alarm >= 0 {
		t.Detected, t.delays = t.Detected+1, append(t.delays, run.Alarms[alarm]-strike.At)
	}
	interest := 1
	if alarm >= 0 {
		interest += 2
	}
	if i := slices.IndexFunc(run.Trace, func(p Point) bool { return p.At >= strike.At }); i >= 0 && run.Trace[i].MediumC > 60 {
		interest++
	}
	if interest > t.interest {
		t.Example, t.interest = &finding, interest
	}
}

func (r *Report) close(asked int) {
	r.Interrupted = r.Runs < asked
	for _, t := range r.Faults {
		if len(t.delays) > 0 {
			slices.Sort(t.delays)
			at := func(percent int) float64 { return t.delays[(len(t.delays)*percent+99)/100-1].Seconds() }
			t.Detection = &Spread{Median: at(50), P95: at(95), Max: at(100)}
		}
	}
}
