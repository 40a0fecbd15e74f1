// Package app is the one place where the parts are wired together.
package app

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

// A Simulation is one run in a simulated kitchen.
type Simulation struct {
	Seed   uint64
	Faults []sim.Fault
	// Inject, if set, brings the names of more faults, each due at once.
	Inject <-chan string
	Pauses []Pause
	// Speed, if set, gives simulated seconds per real second, or 0 for no
	// limit. It is asked in each control period.
	Speed func() float64
	// Person, if set, stands in front of the simulated person.
	Person func(cook.Person) cook.Person
	// Paused, if set, decides on pauses in place of Pauses and the faults.
	Paused  func(node string) bool
	Observe func(*cook.Progress)

	// kernel is replaced only by the test that shows that the referee can fail.
	kernel cook.Kernel
}

// A Pause interrupts a step once it is under way.
type Pause struct {
	Node   string
	Length time.Duration
}

// Run cooks a job with a referee looking on, and marks its log as simulated.
func (s Simulation) Run(ctx context.Context, job *cook.Job) (*cook.Result, *campaign.Run) {
	rig := campaign.NewRig(job, s.Seed, s.Faults)
	result := s.cook(ctx, job, rig)
	run := rig.Finish(result.Log.Outcome, result.Why)
	markSimulated(result.Log, s.Seed, run)
	return result, run
}

func markSimulated(log *execution.Log, seed uint64, run *campaign.Run) {
	cook.Annotate(log, "x-simulated", true)
	cook.Annotate(log, "x-seed", fmt.Sprint(seed))
	cook.Annotate(log, "x-referee", struct {
		Verdict    campaign.Verdict    `json:"verdict"`
		Violations []referee.Violation `json:"violations,omitempty"`
	}{run.Verdict(), run.Violations})
	if len(run.Strikes) > 0 {
		cook.Annotate(log, "x-faults", describeStrikes(run.Strikes))
	}
}

func describeStrikes(strikes []sim.Strike) any {
	type entry struct {
		Fault   string  `json:"fault"`
		Reached bool    `json:"reached"`
		Node    string  `json:"node,omitzero"`
		Seconds float64 `json:"seconds,omitzero"`
	}
	entries := make([]entry, len(strikes))
	for i, strike := range strikes {
		entries[i] = entry{strike.String(), strike.Reached, strike.Step, strike.At.Seconds()}
	}
	return entries
}

func (s Simulation) cook(ctx context.Context, job *cook.Job, rig *campaign.Rig) *cook.Result {
	if s.kernel == nil {
		s.kernel = kernel.New(job.Order.Limits...)
	}
	wiring := cook.Kitchen{
		Driver:  rig.Kitchen,
		Clock:   &pacer{rig, s.Inject, throttle{speed: s.Speed, hurry: ctx.Done()}},
		Kernel:  &tap{Kernel: s.kernel, rig: rig},
		Paused:  (&pauser{kitchen: rig.Kitchen, pauses: s.Pauses}).paused,
		Observe: s.Observe,
	}
	if s.Paused != nil {
		wiring.Paused = s.Paused
	}
	if rig.Person != nil {
		if wiring.Person = rig.Person; s.Person != nil {
			wiring.Person = s.Person(rig.Person)
		}
	}
	return cook.Run(ctx, job, wiring)
}

// A tap sits between the executor and its kernel. It spoils the executor's
// wishes when a fault says so, and times the kernel's alarms.
type tap struct {
	cook.Kernel
	rig *campaign.Rig
}

func (t *tap) Judge(in kernel.Input) *kernel.Verdict {
	if t.rig.Kitchen.Suffers(sim.FaultFullHeat) {
		in.Heat = device.Heat{Station: t.rig.Kitchen.Truth().Task.Station.ID, Power: 1, SetpointC: 400}
	}
	if in.Over {
		t.rig.Kitchen.Close()
	}
	verdict := t.Kernel.Judge(in)
	if len(verdict.Events) > 0 {
		t.rig.Alarm()
	}
	return verdict
}

// RunID names a simulated run after all that decides how it goes, so that a
// replay has the same name.
func RunID(order cook.Order, seed uint64, faults []sim.Fault) string {
	limits, _ := document.Marshal(order.Limits) // they were read from JSON
	sum := sha256.Sum256(fmt.Appendln(limits, order.Recipe.Hash(), order.Device.Hash(), order.Servings, order.AllergenBlocks,
		order.HumanPresent, order.NoModel, order.Vulnerable, order.AltitudeM, order.Now.UnixMilli(), seed, faults))
	return fmt.Sprintf("log-sim-%x", sum[:8])
}
