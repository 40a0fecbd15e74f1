package meal

import (
	"cmp"
	"fmt"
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

// A mishap is what has gone wrong with a device while a meal was cooked.
type mishap struct {
	lost   bool
	failed []string
}

// options lists the ways to do some steps, best first, or else says why there is none.
func (d *dish) options(steps []int, mishaps map[string]mishap) (options []*option, refusal *execution.Plan) {
	for _, offer := range d.offers {
		if mishaps[offer.device].lost {
			continue
		}
		for _, job := range variants(offer.job, steps, mishaps[offer.device].failed) {
			if job.Plan.Refusal != nil {
				refusal = cmp.Or(refusal, job.Plan)
				continue
			}
			o := d.newOption(offer, job, steps)
			if watts := o.watts(); watts > d.kitchen.watts.size {
				refusal = cook.Refuse(execution.MissingEquipment,
					fmt.Sprintf("the step needs a heater of %g W, and the power cap is %g W", watts, d.kitchen.watts.size), "raise the cap, or add a device with a smaller heater")
				refusal.Refusal.Node = d.nodes()[steps[0]].ID
			} else if o.isOfUse(options) {
				options = append(options, o)
			}
		}
	}
	slices.SortStableFunc(options, func(a, b *option) int { return cmp.Compare(a.drawback, b.drawback) })
	return options, refusal
}

// mostHeaters bounds how many of one device's heaters are tried.
const mostHeaters = 12

// variants plans the steps with each of a device's heaters as its first, and each
// of those again without the vessels that were chosen, in case they are in use.
func variants(job *cook.Job, steps []int, failed []string) (jobs []*cook.Job) {
	heaters := job.Device.Capabilities.Heat
	var stations []device.Station
	for i := range min(max(len(heaters), 1), mostHeaters) {
		on := *job.Device
		if i > 0 {
			on.Capabilities.Heat = slices.Concat(heaters[i:], heaters[:i])
		}
		part := job.Part(steps, &on, failed)
		if part.Plan.Refusal != nil {
			jobs = append(jobs, part)
			continue
		}
		station := part.Plan.Steps[steps[0]].Method.Station
		if slices.Contains(stations, station) {
			continue
		}
		jobs, stations = append(jobs, part), append(stations, station)
		if !station.Place.Heated() {
			break
		}
		spare := on
		spare.Capabilities.Vessels = slices.DeleteFunc(slices.Clone(on.Capabilities.Vessels), func(v device.Vessel) bool {
			chosen := part.Plan.Steps[steps[0]].Method.Vessel
			return chosen != nil && vesselName(chosen) == vesselName(&v)
		})
		if other := job.Part(steps, &spare, failed); other.Plan.Refusal == nil && other.Plan.Steps[steps[0]].Method.Vessel != nil {
			jobs = append(jobs, other)
		}
	}
	return jobs
}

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

func (o *option) watts() float64 {
	if i := slices.IndexFunc(o.claims, func(c claim) bool { return c.kind == power }); i >= 0 {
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

// isOfUse leaves out a device that would only look on while a person worked, and
// the household's own heaters while a device has one for the job.
func (o *option) isOfUse(others []*option) bool {
	heated := o.step(0).Method.Station.Place.Heated()
	if o.device == ByHand {
		return !heated || others == nil
	}
	for at := range o.steps {
		if s := o.step(at); s.By == execution.Device && s.Method.Station.Place.Heated() == heated {
			return true
		}
	}
	return heated && o.heater(o.step(0)).device == o.device && !singleMinded(o.device, o.job.Device)
}
