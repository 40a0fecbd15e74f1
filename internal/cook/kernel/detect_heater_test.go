package kernel

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// cooking begins an operation at full power, on so many litres of water or their like.
func cooking(op string, litres float64, gauges ...Gauge) *rig {
	operation, _ := recipe.LookupOperation("cw.op." + op)
	step := Step{
		Task: &device.Task{Op: operation.ID, Station: hob}, Medium: operation.Envelope.Medium, Band: operation.Envelope.TempC,
		JoulesPerK: 500 + 4186*litres, Gauges: gauges,
	}
	if step.Medium == recipe.MediumAir {
		step.Task.Station = oven
	}
	r := newRig().begin(step)
	r.in.Heat.Power, r.in.Heat.SetpointC = 1, 200
	return r
}

var air = gauge("oven_temp", recipe.MediumAir)

func TestNoRiseUnderPower(t *testing.T) {
	t.Run("on a hob", func(t *testing.T) {
		r := cooking("boil", 1, water)
		r.hold(30*time.Second, 21)
		r.want(t)
		r.hold(15*time.Second, 21)
		r.want(t, DetectorNoRise+" stop_all")
		r.wantState(t, false, false, true)
	})
	t.Run("in an oven", func(t *testing.T) {
		r := cooking("bake", 0, air)
		r.hold(3*time.Minute, 21)
		r.want(t, DetectorNoRise+" stop_all")
	})
	t.Run("of one probe, while the pan is hot", func(t *testing.T) {
		r := cooking("boil", 1, water, pan)
		r.hold(time.Minute, 21, 90)
		if r.want(t, DetectorNoRise+" cut_heat"); r.events[0].Sensor != water.Sensor {
			t.Errorf("blamed %q", r.events[0].Sensor)
		}
	})
}

func TestSustainedShortfall(t *testing.T) {
	r := cooking("deep_fry", 0.5, oil)
	r.hold(9*time.Minute, 140)
	r.want(t)
	r.hold(2*time.Minute, 140)
	r.want(t, DetectorShortfall+" cut_heat")
	r.wantState(t, false, true, false)
}

func TestRiseWhileOff(t *testing.T) {
	welded := []string{DetectorRiseWhileOff + " alert", DetectorRiseWhileOff + " stop_all"}
	t.Run("of a pan", func(t *testing.T) {
		r := cooking("saute", 0, pan)
		r.in.Heat.Power = 0
		r.ramp(40*time.Second, 160, 200)
		r.want(t, welded...)
		r.wantState(t, false, false, true)
	})
	t.Run("of an oven past its thermostat", func(t *testing.T) {
		r := cooking("bake", 0, air)
		r.in.Heat.SetpointC = 150
		r.ramp(5*time.Minute, 150, 230)
		r.want(t, welded...)
	})
}

func TestBoiledDry(t *testing.T) {
	for _, c := range []struct {
		gauge    Gauge
		from, to float64
	}{{water, 100, 118}, {pan, 105, 175}} {
		r := cooking("boil", 1, c.gauge)
		r.in.Heat.Power = 0.4
		r.hold(time.Minute, c.from)
		r.ramp(time.Minute, c.from, c.to)
		r.want(t, DetectorBoiledDry+" cut_heat")
	}
}

func TestAnExecutorThatWantsTooMuch(t *testing.T) {
	t.Run("on a hob", func(t *testing.T) {
		r := cooking("poach", 1, water)
		r.ramp(time.Minute, 70, 86)
		r.want(t)
		r.ramp(15*time.Second, 86, 90)
		r.want(t, DetectorRunaway+" cut_heat")
	})
	t.Run("once a cooker has been vented", func(t *testing.T) {
		r := cooking("pressure_cook", 5, pressure)
		r.hold(time.Second, 10)
		r.wantState(t, true, true, false)
		r.in.Work.Vent = true
		r.tick(10)
		r.in.Work.Vent = false
		r.hold(3*time.Second, 10)
		r.wantState(t, false, true, false)
		r.want(t, DetectorRunaway+" cut_heat")
	})
	t.Run("of an oven that nothing reads", func(t *testing.T) {
		r := cooking("bake", 0)
		r.in.Heat.SetpointC = 300
		r.tick()
		r.wantState(t, false, true, false)
		r.hold(2 * time.Second)
		r.want(t, DetectorRunaway+" cut_heat")
	})
}

func TestWhatMustNotTripADetector(t *testing.T) {
	for name, cook := range map[string]func() *rig{
		"water boiling flat at full power": func() *rig {
			r := cooking("boil", 2, water, pan)
			r.exactly(time.Hour, 100, 112)
			return r
		},
		"cold food going in": func() *rig {
			r := cooking("stir_fry", 0.4, pan)
			r.hold(time.Second, 230)
			r.ramp(5*time.Second, 230, 120)
			r.ramp(40*time.Second, 120, 110)
			r.ramp(5*time.Minute, 110, 210)
			return r
		},
		"a slow 20 l stockpot, read to half a degree": func() *rig {
			r := cooking("simmer", 20, water)
			for tempC := 12.0; tempC < 90; tempC += 0.5 {
				r.exactly(time.Duration(24+tempC/3)*time.Second, tempC)
			}
			return r
		},
		"a pan that keeps rising after cut-off": func() *rig {
			r := cooking("sear", 0, pan)
			r.ramp(40*time.Second, 20, 190)
			r.in.Heat.Power = 0
			r.ramp(6*time.Second, 190, 212)
			r.ramp(14*time.Second, 212, 222)
			r.ramp(20*time.Second, 222, 223)
			r.ramp(5*time.Minute, 223, 150)
			return r
		},
		"a cold pan under hot food": func() *rig {
			r := cooking("hold", 1, core, pan)
			r.in.Heat.Power = 0
			for panC := 20.0; panC < 70; panC++ {
				r.hold(4*time.Second, 80, panC)
			}
			return r
		},
		"a very steady hold": func() *rig {
			r := cooking("hold", 1, core, pan)
			r.in.Heat.Power = 0.05
			r.exactly(6*time.Hour, 72.5, 73)
			return r
		},
		"ice melting": func() *rig {
			r := cooking("simmer", 1, water)
			r.hold(3*time.Minute, 0)
			return r
		},
	} {
		t.Run(name, func(t *testing.T) { cook().want(t) })
	}
}

func TestPressureReckonsWithHeatOnItsWay(t *testing.T) {
	for _, c := range []struct {
		name               string
		litres, power, kPa float64
		withheld           bool
	}{
		{"a full cooker", 5, 1, 85, false},
		{"a small one, ticking over", 0.5, 0.05, 80, false},
		{"a small one at full power", 0.5, 1, 80, true},
		{"a small one, with no room for a relay to weld", 0.5, 0.05, 98, true},
	} {
		r := cooking("pressure_cook", c.litres, pressure)
		r.in.Heat.Power = c.power
		r.hold(time.Second, c.kPa)
		withheld := false
		for range 60 {
			r.tick(c.kPa)
			withheld = withheld || !r.heating()
		}
		if r.want(t); withheld != c.withheld {
			t.Errorf("%s: heat withheld is %v", c.name, withheld)
		}
	}
}
