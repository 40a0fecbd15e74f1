// Package plant is the simulated kitchen as the load of a box: a pot on a
// burner. Of its controller it knows only what arrives at the box's inputs.
package plant

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/box"
	"github.com/cookwala/cookwala/internal/sim"
)

var (
	burner = device.Station{ID: "burner", Place: device.PlaceHob, PowerW: 2000}
	pot    = device.Cookware{ID: "pot", Class: "cw.eq.vessel.pot", CapacityMl: 4000, DiameterMm: 200}
	probe  = device.Probe{Station: burner.ID, Sensor: "cw.sense.liquid_temp"}
)

// mostSpans is how much of its history the plant keeps.
const mostSpans = 1000

// A Plant is a [box.Load]. AI1 is the heater's power in percent, DI1 closes the
// master switch and FREQ1 turns the stirrer. AO1 is the probe, and DO1 the stop button.
type Plant struct {
	// kitchen is made when the box first says what time it is.
	kitchen *sim.Kitchen
	frame   device.Frame
	task    *device.Task
	lid     device.Lid
	// additions counts those since the pot was last emptied.
	additions int

	stop, heating, stirring bool
	spans                   []Span
}

// A Span is a stretch of the bench's time in which the element drew power.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// New returns a plant with 1.5 l of cold water in an open pot.
func New() *Plant { return &Plant{lid: device.LidOff} }

// Fit implements box.Load.
func (*Plant) Fit(ports []hwlab.Port) *hwlab.Cooker {
	for i := range ports {
		switch p := &ports[i]; p.Port {
		case "AI1":
			p.Unit, p.Constraints = "percent", hwlab.Between(0, 100)
		case "AO1":
			p.Unit, p.Constraints = "degC", hwlab.Between(-100, 1000)
		}
	}
	return &hwlab.Cooker{PowerW: burner.PowerW, CapacityMl: pot.CapacityMl, DiameterMm: pot.DiameterMm, Sensor: probe.Sensor, AccuracyC: 1}
}

// Run implements box.Load. An input counts only under a lease: a wire that is
// frozen, or a panel that has died, leaves its last value standing for ever.
func (p *Plant) Run(now time.Time, power, master, stirrer box.Input) (tempC float64, stop bool) {
	ctx := context.Background()
	if p.kitchen == nil {
		p.kitchen = sim.New(sim.Config{Start: now, Seed: 1})
		p.put(nil, 1500)
	}
	k := p.kitchen
	heat := device.Heat{Station: burner.ID}
	if percent, _ := power.Value.(float64); master.Value == true {
		if heat.Power, heat.Until = percent/100, power.Until; master.Until.Before(heat.Until) {
			heat.Until = master.Until
		}
	}
	_ = k.Heat(ctx, heat) // the box has checked the range, and the burner is in use
	if from := k.Now(); k.Truth().Heating && now.After(from) {
		k.Advance(min(now.Sub(from), heat.Until.Sub(from)))
		p.record(from, k.Now())
	}
	k.Advance(now.Sub(k.Now()))
	p.heating, p.stirring = k.Truth().Heating, stirrer.Value != 0.0 && now.Before(stirrer.Until)

	_ = k.Read(ctx, &p.frame) // it cannot fail
	return p.frame.Samples[0].Value, p.stop
}

func (p *Plant) record(from, to time.Time) {
	if last := len(p.spans) - 1; last >= 0 && p.spans[last].To.Equal(from) {
		p.spans[last].To = to
		return
	}
	p.spans = append(p.spans[max(len(p.spans)-mostSpans+1, 0):], Span{from, to})
}

// contents is the lot that is in the pot.
const contents = "contents"

// put stands the pot on the burner with these lots and so much water in it.
func (p *Plant) put(lots []string, waterG float64) {
	p.task = &device.Task{
		ID: p.kitchen.TaskID() + 1, Op: "cw.op.heat", Station: burner, Cookware: pot,
		Output: contents, TapWaterG: waterG, Probes: []device.Probe{probe},
	}
	for _, lot := range lots {
		p.task.Inputs = append(p.task.Inputs, device.Portion{Lot: lot, Share: 1})
	}
	p.handle()
}

func (p *Plant) handle() {
	// Only cookware with no size is refused.
	_ = p.kitchen.Work(context.Background(), device.Work{Task: p.task, Lid: p.lid, Until: p.kitchen.Now().Add(device.MotionLease)})
}
