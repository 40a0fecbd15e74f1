package meal

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// A mishap is what has gone wrong with a device while a meal was cooked.
type mishap struct {
	lost   bool
	failed []string
}

// options lists the ways to do some steps, best first, or else says why there is none.
func (d *dish) options(steps []int, mishaps map[string]mishap) (options []*option, refusal *execution.Plan) {
	for o, no := range d.ways(steps, mishaps) {
		if refusal = cmp.Or(refusal, no); o != nil {
			options = append(options, o)
		}
	}
	slices.SortStableFunc(options, func(a, b *option) int { return cmp.Compare(a.drawback, b.drawback) })
	return options, refusal
}

// anyOption is for when it matters only that there is one.
func (d *dish) anyOption(steps []int) (_ *option, refusal *execution.Plan) {
	for o, no := range d.ways(steps, nil) {
		if o != nil {
			return o, nil
		}
		refusal = cmp.Or(refusal, no)
	}
	return nil, refusal
}

// ways yields each option, and each refusal, device by device.
func (d *dish) ways(steps []int, mishaps map[string]mishap) iter.Seq2[*option, *execution.Plan] {
	return func(yield func(*option, *execution.Plan) bool) {
		found, staffed := false, d.offers[len(d.offers)-1].device == ByHand
		for _, offer := range d.offers {
			if mishaps[offer.device].lost {
				continue
			}
			for job := range variants(offer.job, steps, mishaps[offer.device].failed) {
				o, refusal := d.consider(offer, job, steps)
				if o != nil && staffed && !o.isOfUse(found && !d.kitchen.ownHeaters) {
					continue
				}
				if found = found || o != nil; !yield(o, refusal) {
					return
				}
			}
		}
	}
}

func (d *dish) consider(offer offer, job *cook.Job, steps []int) (*option, *execution.Plan) {
	if job.Plan.Refusal != nil {
		return nil, job.Plan
	}
	o, capW := d.newOption(offer, job, steps), d.kitchen.watts.size
	if watts := o.holds(d.kitchen.watts); watts > capW {
		refusal := cook.Refuse(execution.MissingEquipment,
			fmt.Sprintf("the step needs a heater of %g W, and the power cap is %g W", watts, capW), "raise the cap, or add a device with a smaller heater")
		refusal.Refusal.Node = d.nodes()[steps[0]].ID
		return nil, refusal
	}
	return o, nil
}

// mostHeaters bounds how many of one device's heaters are tried.
const mostHeaters = 12

// variants plans the steps with each of a device's heaters as its first, and each
// of those again without the vessel that was chosen, in case that is in use.
func variants(job *cook.Job, steps []int, failed []string) iter.Seq[*cook.Job] {
	return func(yield func(*cook.Job) bool) {
		heaters := job.Device.Capabilities.Heat
		tried := heaters[:min(len(heaters), mostHeaters)]
		var stations []device.Station
		for i := range max(len(tried), 1) {
			on := *job.Device
			if i > 0 {
				on.Capabilities.Heat = slices.Concat(heaters[i:], heaters[:i])
			}
			part := job.Part(steps, &on, failed)
			if part.Plan.Refusal != nil { // the dry run has already looked at every heater
				yield(part)
				return
			}
			m := &part.Plan.Steps[steps[0]].Method
			// A heater that is not the first has its own turn, when the later steps will take it too.
			later := m.Station.Place.Heated() && slices.ContainsFunc(tried[min(i+1, len(tried)):], func(h device.HeatSource) bool { return h.ID == m.Station.ID })
			if later || slices.Contains(stations, m.Station) {
				continue
			}
			if stations = append(stations, m.Station); !yield(part) || !m.Station.Place.Heated() {
				return
			}
			if m.Vessel == nil {
				continue
			}
			spare := on
			spare.Capabilities.Vessels = slices.DeleteFunc(slices.Clone(on.Capabilities.Vessels), func(v device.Vessel) bool { return vesselName(&v) == vesselName(m.Vessel) })
			if other := job.Part(steps, &spare, failed); other.Plan.Refusal == nil && other.Plan.Steps[steps[0]].Method.Vessel != nil && !yield(other) {
				return
			}
		}
	}
}

// isOfUse leaves out a device that would only look on while a person worked, and
// the household's own heaters while a device has one for the job.
func (o *option) isOfUse(othersFound bool) bool {
	heated := o.step(0).Method.Station.Place.Heated()
	if o.device == ByHand {
		return !heated || !othersFound
	}
	for at := range o.steps {
		if s := o.step(at); s.By == execution.Device && s.Method.Station.Place.Heated() == heated {
			return true
		}
	}
	return heated && o.heater(o.step(0)).device == o.device && !singleMinded(o.device, o.job.Device)
}
