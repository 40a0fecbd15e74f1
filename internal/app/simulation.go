// Package app is the one place where the parts are wired together.
package app

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/person"
)

// A Simulation is one run in a simulated kitchen.
type Simulation struct {
	Seed uint64
	// Speed, if set, gives simulated seconds per real second, or 0 for no
	// limit. It is asked in each control period.
	Speed  func() float64
	Pauses []Pause
	// Person, if set, stands in front of the simulated person.
	Person  func(cook.Person) cook.Person
	Observe func(*cook.Progress)
}

// A Pause interrupts a step once it is under way.
type Pause struct {
	Node   string
	Length time.Duration
}

// Run cooks a job and marks its log as simulated.
func (s Simulation) Run(ctx context.Context, job *cook.Job) *cook.Result {
	kitchen := sim.New(sim.Config{
		Pantry: sim.Pantry(job.Recipe.Ingredients), AltitudeM: job.Order.AltitudeM, Start: job.Order.Now, Seed: s.Seed, Staffed: job.Order.HumanPresent,
	})
	wiring := cook.Kitchen{
		Driver:  kitchen,
		Clock:   &pacer{kitchen: kitchen, speed: s.Speed},
		Kernel:  kernel.New(job.Order.Limits...),
		Observe: s.Observe,
	}
	if job.Order.HumanPresent {
		if wiring.Person = person.New(kitchen, s.Seed); s.Person != nil {
			wiring.Person = s.Person(wiring.Person)
		}
	}
	if s.Pauses != nil {
		wiring.Paused = (&pauser{kitchen: kitchen, pauses: s.Pauses}).paused
	}

	result := cook.Run(ctx, job, wiring)
	cook.Annotate(result.Log, "x-simulated", true)
	cook.Annotate(result.Log, "x-seed", fmt.Sprint(s.Seed))
	return result
}

// RunID names a simulated run after what decides its course, so that a replay
// has the same name.
func RunID(order cook.Order, seed uint64) string {
	sum := sha256.Sum256(fmt.Appendln(nil, order.Recipe.Hash(), order.Device.Hash(), order.Servings, order.Now.UnixMilli(), seed))
	return fmt.Sprintf("log-sim-%x", sum[:8])
}

// A pacer moves a kitchen's time on, and holds it to a multiple of real time.
type pacer struct {
	kitchen *sim.Kitchen
	speed   func() float64
	// owed is real time not yet slept.
	owed time.Duration
}

func (p *pacer) Wait(ctx context.Context, d time.Duration) {
	p.kitchen.Advance(d)
	if p.speed == nil {
		return
	}
	if speed := p.speed(); speed > 0 {
		p.owed += time.Duration(float64(d) / speed)
	}
	if p.owed >= 20*time.Millisecond { // shorter sleeps would mostly be overhead
		select {
		case <-time.After(p.owed):
		case <-ctx.Done():
		}
		p.owed = 0
	}
}

// A pauser starts each pause when its step has been going for a while.
type pauser struct {
	kitchen *sim.Kitchen
	pauses  []Pause
	node    string
	since   time.Duration
}

// underWay is short enough for all but the quickest handling.
const underWay = 15 * time.Second

func (p *pauser) paused(node string) bool {
	if node != p.node {
		p.node, p.since = node, p.kitchen.Elapsed()
	}
	into := p.kitchen.Elapsed() - p.since - underWay
	for _, pause := range p.pauses {
		if pause.Node == node && 0 <= into && into < pause.Length {
			return true
		}
	}
	return false
}
