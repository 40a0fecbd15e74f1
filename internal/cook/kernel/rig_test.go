package kernel

import (
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

const period = 250 * time.Millisecond

var (
	hob  = device.Station{ID: "hob", Place: device.PlaceHob, PowerW: 2000}
	oven = device.Station{ID: "oven", Place: device.PlaceOven, PowerW: 2500}

	oil      = gauge("oil_temp", recipe.MediumOil)
	pan      = gauge("pan_surface_temp", recipe.MediumPanSurface)
	water    = gauge("liquid_temp", recipe.MediumWater)
	core     = gauge("core_temp", recipe.MediumProduct)
	pressure = Gauge{Probe: device.Probe{Station: "hob", Sensor: "cw.sense.pressure"}, Pressure: true, Accuracy: 1}
)

func gauge(name string, medium recipe.Medium) Gauge {
	return Gauge{Probe: device.Probe{Station: "hob", Sensor: "cw.sense." + name}, Medium: medium, Accuracy: 1}
}

// A rig plays both the executor and the device to a kernel.
type rig struct {
	*Kernel
	frame   device.Frame
	in      Input
	verdict *Verdict
	events  []Event
	periods int
	// coarse turns the noise off, and joules is what the meter has seen.
	coarse bool
	joules float64
}

func newRig(packs ...*device.Limits) *rig {
	r := &rig{Kernel: New(packs...), frame: device.Frame{At: time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)}}
	r.in.Present = true
	return r
}

func pack(limits ...device.Limit) *device.Limits { return &device.Limits{Limits: limits} }

// start begins a step on the hob, which asks for a third of full power.
func (r *rig) start(op string, gauges ...Gauge) *rig {
	step := Step{Task: &device.Task{Op: "cw.op." + op, Station: hob}, Gauges: gauges}
	if len(gauges) > 0 {
		step.Medium = gauges[0].Medium
	}
	return r.begin(step)
}

func (r *rig) begin(step Step) *rig {
	step.Task.ID = r.frame.Task + 1
	r.Begin(step)
	r.in.Heat = device.Heat{Station: step.Task.Station.ID, Power: 0.3}
	r.in.Work = device.Work{Task: step.Task}
	r.tick()
	r.frame.Task = step.Task.ID
	return r
}

// tick gives each gauge its value, with a little noise on top.
func (r *rig) tick(values ...float64) {
	r.periods++
	r.frame.At = r.frame.At.Add(period)
	r.frame.Samples = r.frame.Samples[:0]
	for i, value := range values {
		noise := 0.01 * float64(r.periods%3-1)
		if r.coarse {
			noise = 0
		}
		r.frame.Samples = append(r.frame.Samples, device.Sample{Probe: r.step.Gauges[i].Probe, Value: value + noise, At: r.frame.At})
	}
	r.judge()
}

func (r *rig) judge() {
	r.in.Frame = &r.frame
	r.verdict = r.Judge(r.in)
	r.events = append(r.events, r.verdict.Events...)
	r.in.Clear, r.in.Finish, r.in.Attested = false, false, nil
}

func (r *rig) hold(d time.Duration, values ...float64) {
	for range d / period {
		r.tick(values...)
	}
}

// ramp moves a lone gauge evenly.
func (r *rig) ramp(d time.Duration, from, to float64) {
	n := int(d / period)
	for i := range n {
		r.tick(from + (to-from)*float64(i+1)/float64(n))
	}
}

func (r *rig) heating() bool { return r.verdict.Heat.Power > 0 }
func (r *rig) moving() bool  { return !r.verdict.Work.Until.IsZero() }

// want checks the events so far, each written "limit action".
func (r *rig) want(t *testing.T, events ...string) {
	t.Helper()
	var got []string
	for _, e := range r.events {
		got = append(got, e.Limit+" "+string(e.Action))
	}
	if !slices.Equal(got, events) {
		t.Fatalf("events are %q, want %q\n%+v", got, events, r.events)
	}
}

func (r *rig) wantState(t *testing.T, heating, moving, cutOff bool) {
	t.Helper()
	if r.heating() != heating || r.moving() != moving || r.verdict.CutOff != cutOff {
		t.Fatalf("heating, moving and cut-off are %v, %v, %v; want %v, %v, %v", r.heating(), r.moving(), r.verdict.CutOff, heating, moving, cutOff)
	}
}
