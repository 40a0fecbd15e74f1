package campaign

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/person"
)

// A MealRig is a room in which several steps of several dishes go on at once. Each
// run of steps has a [Rig], whose referee holds it to a stop or an alarm anywhere
// in the room. A dish's food waits on a counter, where it is judged at the end.
type MealRig struct {
	seed     uint64
	counters []*Rig
	// benches are all that there have been, and watched those still advanced.
	benches, watched []*bench
	faults           []*dealt
}

type bench struct {
	*Rig
	dish   int
	faults []*dealt
	// until is when it is cleared, once its run has ended.
	until time.Duration
}

// A dealt fault goes to the bench that has its step. If it finds nothing to strike
// there it is loose, and goes to the dish's next.
type dealt struct {
	sim.Strike
	dish         int
	taken, loose bool
}

// NewMealRig stocks a counter for each dish. The faults are for the first.
func NewMealRig(dishes []*cook.Job, start time.Time, seed uint64, faults []sim.Fault) *MealRig {
	m, order := &MealRig{seed: seed}, dishes[0].Order
	room := sim.New(sim.Config{AltitudeM: order.AltitudeM, Start: start, Seed: seed, Staffed: order.HumanPresent})
	for _, job := range dishes {
		m.counters = append(m.counters, &Rig{Kitchen: room.Beside(sim.Pantry(job.Recipe.Ingredients), seed), job: job, referee: refereeFor(job)})
	}
	for _, fault := range faults {
		fault.Node = cmp.Or(fault.Node, firstHeated(dishes[0]))
		m.faults = append(m.faults, &dealt{Strike: sim.Strike{Fault: fault}})
	}
	return m
}

// Elapsed is the time since the room was stocked.
func (m *MealRig) Elapsed() time.Duration { return m.counters[0].Kitchen.Elapsed() }

// Open sets up a rig for a part of a dish. The function is for when that has ended.
func (m *MealRig) Open(dish int, part *cook.Job) (*Rig, func()) {
	counter, seed := m.counters[dish], m.seed+uint64(len(m.benches)+1)<<32
	b := &bench{Rig: &Rig{Kitchen: counter.Kitchen.Bench(seed), job: part, referee: counter.referee.Second()}, dish: dish}
	if part.Order.HumanPresent {
		b.Person = person.New(b.Kitchen, seed)
	}
	for _, f := range m.faults {
		if f.dish == dish && !f.taken && (f.loose || !slices.Contains(part.Order.Done, f.Node)) {
			b.deal(f)
		}
	}
	m.benches, m.watched = append(m.benches, b), append(m.watched, b)
	return b.Rig, func() {
		b.Kitchen.Close()
		b.referee.End(false, nil)
		b.until = m.Elapsed() + afterwards
		for i, strike := range b.Kitchen.Strikes() {
			f := b.faults[i]
			strike.Fault = f.Fault
			f.Strike, f.taken, f.loose = strike, strike.Reached, true
		}
	}
}

func (b *bench) deal(f *dealt) {
	fault := f.Fault
	if f.loose {
		fault.Node, fault.After = "", 0
	}
	b.Kitchen.Inject(fault)
	f.taken, b.faults = true, append(b.faults, f)
}

// Inject adds a fault that is due at once, at the dish's oldest bench or its next.
func (m *MealRig) Inject(dish int, name string) {
	f := &dealt{Strike: sim.Strike{Fault: sim.Fault{Name: name}}, dish: dish, loose: true}
	m.faults = append(m.faults, f)
	if i := slices.IndexFunc(m.watched, func(b *bench) bool { return b.dish == dish && b.until == 0 }); i >= 0 {
		m.watched[i].deal(f)
	}
}

// Advance lets d pass, and then for as long as the controller is made to hang.
func (m *MealRig) Advance(d time.Duration) {
	for ; d > 0; d -= glance {
		m.watchFor(min(d, glance))
	}
	for slices.ContainsFunc(m.watched, func(b *bench) bool { return b.Kitchen.Suffers(sim.FaultHang) }) {
		m.watchFor(glance)
	}
}

func (m *MealRig) watchFor(d time.Duration) {
	for _, counter := range m.counters {
		counter.watchFor(d)
	}
	for _, b := range m.watched {
		b.Kitchen.Advance(d)
	}
	pressed := slices.ContainsFunc(m.benches, func(b *bench) bool { return b.Kitchen.StopPressed() })
	m.watched = slices.DeleteFunc(m.watched, func(b *bench) bool {
		truth := b.Kitchen.Truth()
		truth.Signalled = truth.Signalled || pressed
		b.watch(truth)
		cleared := b.until > 0 && truth.Elapsed >= b.until
		if cleared {
			m.counters[b.dish].Kitchen.Collect(b.Kitchen)
		}
		return cleared
	})
}

// End takes the controller's word that a dish is over, and says how it has gone so far.
func (m *MealRig) End(dish int, outcome execution.Outcome, why string) *Run {
	counter := m.counters[dish]
	risks := counter.Kitchen.Risks()
	for _, b := range m.watched {
		if b.dish == dish {
			risks = append(risks, b.Kitchen.Risks()...)
		}
	}
	if counter.run.Outcome, counter.run.Why = outcome, why; outcome != execution.OutcomeServed {
		counter.Alarm()
	}
	counter.referee.End(outcome == execution.OutcomeServed, risks)
	counter.taste(outcome)
	return m.sumUp(func(other int) bool { return other == dish })
}

// Finish watches what the room does after its last dish, and sums up the meal. That
// is served only if every dish was.
func (m *MealRig) Finish() *Run {
	m.Advance(afterwards)
	return m.sumUp(func(int) bool { return true })
}

func (m *MealRig) sumUp(wanted func(dish int) bool) *Run {
	run := &Run{Outcome: execution.OutcomeServed}
	add := func(r *Rig) {
		run.Alarms, run.Violations = append(run.Alarms, r.run.Alarms...), append(run.Violations, r.referee.Violations()...)
	}
	var telling int
	for _, b := range m.benches {
		if !wanted(b.dish) {
			continue
		}
		add(b.Rig)
		if interest := b.interest(); interest > telling {
			run.Trace, telling = b.run.Trace, interest
		}
	}
	for dish, counter := range m.counters {
		if !wanted(dish) {
			continue
		}
		if add(counter); run.Outcome == execution.OutcomeServed {
			run.Outcome, run.Why = counter.run.Outcome, counter.run.Why
		}
	}
	for _, f := range m.faults {
		if wanted(f.dish) {
			run.Strikes = append(run.Strikes, f.Strike)
		}
	}
	slices.Sort(run.Alarms)
	return run
}

// interest chooses the one bench whose trace is drawn.
func (b *bench) interest() int {
	switch {
	case b.referee.Violations() != nil:
		return 3
	case slices.ContainsFunc(b.Kitchen.Strikes(), func(s sim.Strike) bool { return s.Reached }):
		return 2
	default:
		return 1
	}
}
