package meal

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// An option is one way to do some steps, which the dry run has accepted.
type option struct {
	device string
	job    *cook.Job
	steps  []int
	// starts has a time for each step, and then their length.
	starts []time.Duration
	length time.Duration
	claims []claim
	// drawback is how much sooner it has to be to be chosen over one with none.
	drawback time.Duration
}

// A claim is a share of a pool, from one of an option's steps to another.
type claim struct {
	pool
	amount      float64
	first, last int
	// brief is set for hands that are free once the food is in place.
	brief bool
}

// span is when the claim is expected to last, from the start of the option.
func (o *option) span(c claim) (from, to time.Duration) {
	if from, to = o.starts[c.first], o.starts[c.last+1]; c.brief {
		to = min(to, from+loading)
	}
	return from, to
}

// drawbackEach is for a step that takes a person, or that no sensor verifies.
const drawbackEach = 5 * time.Minute

func (d *dish) newOption(offer offer, job *cook.Job, steps []int) *option {
	o := &option{device: offer.device, job: job, steps: steps}
	whole, outline := offer.job.Device, job.Outline()
	if singleMinded(o.device, whole) {
		o.hold(pool{Appliance, o.device, "appliance", 1}, 1, len(steps)-1)
	}
	cookware := map[string]bool{}
	for at, step := range steps {
		planned, node := o.step(at), &d.nodes()[step]
		m, effort := &planned.Method, estimate(node, outline, d.load(step))
		o.starts, o.length = append(o.starts, o.length), o.length+effort.length

		if m.Station.Place.Heated() {
			o.hold(o.heater(planned), 1, at)
			o.hold(d.kitchen.watts, m.Station.PowerW, at)
		}
		if m.Vessel != nil && (m.Station.Place == device.PlaceHob || d.load(step).Grams() > 0) {
			p, others := vesselPool(o.device, whole, m.Vessel), 0.0
			if !cookware[m.Cookware.ID] {
				others = o.holds(p)
			}
			o.hold(p, min(others+1, p.size), at)
			cookware[m.Cookware.ID] = true
		}
		hands := claim{pool: d.kitchen.people, amount: 1, first: at, last: at, brief: effort.passive}
		if planned.By == execution.Device {
			if hands.pool = (pool{Arm, o.device, "arm", float64(arms(whole))}); node.Affordances != nil && node.Affordances.TwoHanded {
				hands.amount = min(2, hands.size)
			}
		}
		if hands.size > 0 {
			o.claims = append(o.claims, hands)
		}
		if planned.By == execution.Human || m.Band != nil && m.Readers[m.Thermometer] != execution.BySensor {
			o.drawback += drawbackEach
		}
	}
	o.starts = append(o.starts, o.length)
	return o
}

func (o *option) step(at int) *execution.Step { return &o.job.Plan.Steps[o.steps[at]] }

// hold claims at least so much of a pool from the first step until a later one.
// Only hands are ever waited for in the middle, so no two stints can block each other.
func (o *option) hold(p pool, amount float64, until int) {
	i := slices.IndexFunc(o.claims, func(c claim) bool { return c.pool == p })
	if i < 0 {
		i, o.claims = len(o.claims), append(o.claims, claim{pool: p})
	}
	o.claims[i].amount, o.claims[i].last = max(o.claims[i].amount, amount), until
}

func (o *option) holds(p pool) float64 {
	if i := slices.IndexFunc(o.claims, func(c claim) bool { return c.pool == p }); i >= 0 {
		return o.claims[i].amount
	}
	return 0
}

// heater is the household's own if a person cooks where the device has none.
func (o *option) heater(s *execution.Step) pool {
	station := s.Method.Station
	if s.By == execution.Human && !slices.ContainsFunc(o.job.Device.Capabilities.Heat, func(h device.HeatSource) bool { return h.ID == station.ID }) {
		return pool{Heater, ByHand, string(station.Place), 1}
	}
	return pool{Heater, o.device, station.ID, 1}
}
