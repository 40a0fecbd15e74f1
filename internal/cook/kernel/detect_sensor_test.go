package kernel

import (
	"math"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

var backup = Gauge{Probe: device.Probe{Station: "hob", Sensor: "x-acme.oil_temp_2"}, Medium: recipe.MediumOil, Accuracy: 1}

// exactly repeats values with no noise, as a coarse or a frozen sensor does.
func (r *rig) exactly(d time.Duration, values ...float64) {
	r.coarse = true
	r.hold(d, values...)
	r.coarse = false
}

// settled has been frying steadily for a minute.
func settled() *rig {
	r := newRig().start("deep_fry", oil)
	r.hold(time.Minute, 175)
	return r
}

func TestSensorFaults(t *testing.T) {
	for _, c := range []struct {
		name, detector string
		fault          func(*rig)
	}{
		{"NaN", DetectorRange, func(r *rig) { r.tick(math.NaN()) }},
		{"infinity", DetectorRange, func(r *rig) { r.tick(math.Inf(-1)) }},
		{"a shorted probe", DetectorRange, func(r *rig) { r.tick(-127) }},
		{"an open probe", DetectorRange, func(r *rig) { r.tick(850) }},
		{"text", DetectorRange, func(r *rig) { r.frame.Samples[0].Text = "unavailable"; r.judge() }},
		{"silence", DetectorAge, func(r *rig) { r.hold(5 * time.Second) }},
		{"an old sample, sent again", DetectorAge, func(r *rig) {
			for range 20 {
				r.frame.At = r.frame.At.Add(period)
				r.judge()
			}
		}},
		{"a frozen value", DetectorStuck, func(r *rig) { r.exactly(4*time.Second, 175) }},
		{"a probe that falls out", DetectorJump, func(r *rig) { r.ramp(2*time.Second, 175, 80) }},
		{"a leap upward", DetectorJump, func(r *rig) { r.hold(time.Second, 197) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := settled()
			c.fault(r)
			r.want(t, c.detector+" cut_heat")
			if r.events[0].Sensor != oil.Sensor {
				t.Errorf("blamed %q", r.events[0].Sensor)
			}

			// Neither good readings nor a person bring the sensor back.
			r.in.Clear = true
			r.hold(time.Minute, 175)
			if r.wantState(t, false, true, false); r.verdict.Readings[0].OK {
				t.Error("the reading is trusted again")
			}
			r.start("deep_fry", oil).hold(time.Minute, 175)
			r.wantState(t, false, true, false)
		})
	}
}

func TestHeatGoesOffBeforeSilenceIsAFault(t *testing.T) {
	r := settled()
	r.hold(2500 * time.Millisecond)
	r.wantState(t, false, true, false)
	r.tick(175)
	r.wantState(t, true, true, false)
	r.want(t)
}

func TestALoneSpikeChangesNothing(t *testing.T) {
	for _, spike := range []float64{20, 400} {
		r := settled()
		r.tick(spike)
		r.tick(175)
		if r.want(t); math.Abs(r.verdict.Readings[0].Value-175) > 0.1 || !r.heating() {
			t.Errorf("after a spike to %v the reading is %v", spike, r.verdict.Readings[0])
		}
	}
}

func TestACoarseSensorIsStuckOnlyIfItIgnoresTheHeat(t *testing.T) {
	r := newRig().start("deep_fry", oil)
	r.exactly(time.Hour, 175)
	r.want(t)
	r.in.Heat.Power = 0.9
	r.exactly(25*time.Second, 175)
	r.want(t, DetectorStuck+" cut_heat")
}

func TestAGaugeFrozenFromTheStart(t *testing.T) {
	for value, events := range map[float64][]string{0.3: {DetectorStuck + " cut_heat"}, 0: nil} {
		r := newRig().begin(Step{Task: &device.Task{Op: "cw.op.pressure_cook", Station: hob}, Medium: recipe.MediumPressure, Gauges: []Gauge{pressure}})
		r.in.Heat.Power = 1
		r.exactly(30*time.Second, value)
		r.want(t, events...)
	}
}

func TestACoreProbeThatFallsOutInTheOven(t *testing.T) {
	probe := core
	probe.Station = oven.ID
	for name, c := range map[string]struct {
		fall     func(*rig)
		detector string
	}{
		"while roasting":   {func(r *rig) { r.hold(2*time.Second, 40); r.ramp(4*time.Second, 40, 100); r.hold(time.Minute, 100) }, DetectorJump},
		"before it starts": {func(r *rig) { r.hold(time.Minute, 180) }, DetectorRange},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig().begin(Step{Task: &device.Task{Op: "cw.op.roast", Station: oven}, Gauges: []Gauge{probe}, Cores: []Core{{coreLimits()[0], probe.Probe}}})
			c.fall(r)
			if r.want(t, c.detector+" cut_heat"); r.verdict.Owed == nil {
				t.Error("the oven's air passed for the chicken's core")
			}
		})
	}
}

func TestACoreProbeThatFallsOutWhileCooling(t *testing.T) {
	r := newRig().keeping("cool", core)
	r.hold(time.Minute, 35)
	r.ramp(3*time.Second, 35, 20)
	r.want(t, DetectorJump+" cut_heat")
}

func TestDisagreement(t *testing.T) {
	t.Run("of two probes", func(t *testing.T) {
		r := newRig().start("deep_fry", oil, backup)
		r.hold(time.Minute, 175, 177.9)
		r.want(t)
		r.hold(5*time.Second, 175, 178.5)
		r.want(t, DetectorDisagreement+" cut_heat", DetectorDisagreement+" cut_heat")
		if r.events[0].Incident != recipe.IncidentSensorImplausible || r.verdict.Readings[0].OK || r.verdict.Readings[1].OK {
			t.Errorf("%+v left the readings %v", r.events, r.verdict.Readings)
		}
	})
	t.Run("of a pan with its water", func(t *testing.T) {
		r := newRig().start("simmer", water, pan)
		r.hold(15*time.Second, 90, 22)
		r.want(t)
		r.hold(10*time.Second, 90, 22)
		if r.want(t, DetectorDisagreement+" cut_heat"); r.events[0].Sensor != pan.Sensor {
			t.Errorf("blamed %s", r.events[0].Sensor)
		}
	})
}

func TestPressureHasToMatchTemperature(t *testing.T) {
	for kPa, events := range map[float64][]string{70: nil, 95: {DetectorOverpressure + " cut_heat"}, 30: {DetectorOverpressure + " cut_heat"}} {
		r := newRig().start("pressure_cook", gauge("liquid_temp", recipe.MediumPressure), pressure)
		r.hold(25*time.Second, 115, kPa)
		r.want(t, events...)
	}
}

func TestALostGuardHasToBeReplaced(t *testing.T) {
	for _, c := range []struct {
		lost  Gauge
		op    string
		value float64
	}{{pan, "saute", 170}, {oil, "fry", 170}, {pressure, "pressure_cook", 70}} {
		t.Run(c.lost.Sensor, func(t *testing.T) {
			step := Step{Task: &device.Task{Op: "cw.op." + c.op, Station: hob}, Medium: c.lost.Medium, Gauges: []Gauge{c.lost}}
			if c.lost.Pressure {
				step.Medium = recipe.MediumPressure
			}
			r := newRig().begin(step)
			r.tick(math.NaN())

			step.Gauges = nil
			r.Begin(step)
			r.hold(time.Second)
			r.wantState(t, false, true, false)

			c.lost.ByHand, step.Gauges = true, make([]Gauge, 1)
			step.Gauges[0] = c.lost
			r.Begin(step)
			r.hold(time.Second, c.value)
			r.wantState(t, true, true, false)
		})
	}
	t.Run("but a simmer may go on by estimate", func(t *testing.T) {
		r := newRig().start("simmer", water, pan)
		r.tick(math.NaN(), 95)
		r.Begin(Step{Task: r.step.Task, Medium: recipe.MediumWater, Gauges: []Gauge{pan}})
		r.hold(time.Second, 95)
		r.wantState(t, true, true, false)
	})
}
