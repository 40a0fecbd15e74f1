package kernel

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

func TestDefaultCeilings(t *testing.T) {
	sealed := gauge("liquid_temp", recipe.MediumPressure)
	for _, c := range []struct {
		name, op    string
		gauges      []Gauge
		safe, above float64
		limit       string
	}{
		{"oil in a fryer", "deep_fry", []Gauge{oil}, 190, 201, "oil.max_temp"},
		{"oil in a pan", "fry", []Gauge{oil}, 190, 201, "oil.max_temp"},
		{"oil being heated up", "heat", []Gauge{oil}, 190, 201, "oil.max_temp"},
		{"a pan", "sear", []Gauge{pan}, 260, 281, "pan.max_surface"},
		{"a pressure gauge", "pressure_cook", []Gauge{pressure}, 100, 111, "pressure.max"},
		{"a cooker with only a thermometer", "pressure_cook", []Gauge{sealed}, 118, 123, "pressure.max"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig().start(c.op, c.gauges...)
			r.hold(10*time.Second, c.safe)
			r.wantState(t, true, true, false)
			r.want(t)

			r.ramp(time.Minute, c.safe, c.above)
			r.wantState(t, false, true, false)
			r.want(t, c.limit+" cut_heat")

			r.ramp(time.Minute, c.above, c.safe)
			r.wantState(t, false, true, false)
			r.in.Clear = true
			r.tick(c.safe)
			r.wantState(t, true, true, false)
		})
	}
}

func TestThePanIsWatchedUnderAnyMedium(t *testing.T) {
	r := newRig().begin(Step{Task: &device.Task{Op: "cw.op.simmer", Station: hob}, Medium: recipe.MediumWater, Gauges: []Gauge{pan}})
	r.hold(2*time.Second, 285)
	r.want(t, "pan.max_surface cut_heat")
}

func TestHeatIsWithheldBeforeCoastingBreaksALimit(t *testing.T) {
	r := newRig().start("deep_fry", oil)
	r.ramp(30*time.Second, 120, 150)
	r.wantState(t, true, true, false)
	r.ramp(30*time.Second, 150, 180)
	r.wantState(t, false, true, false)
	r.hold(20*time.Second, 180)
	r.wantState(t, true, true, false)
	r.want(t)
}

func TestEachLimitHasItsOwnAction(t *testing.T) {
	for action, want := range map[device.LimitAction][3]bool{
		device.Alert:       {true, true, false},
		device.CutHeat:     {false, true, false},
		device.StopMotion:  {false, false, false},
		device.AskHuman:    {false, false, false},
		device.RefuseStart: {false, false, false},
		device.StopAll:     {false, false, true},
	} {
		t.Run(string(action), func(t *testing.T) {
			r := newRig(pack(device.Limit{ID: "site", Kind: device.LimitMaxTemp, Max: new(170.0), Action: action})).start("deep_fry", oil)
			r.hold(2*time.Second, 175)
			r.wantState(t, want[0], want[1], want[2])
			r.want(t, "site "+string(action))
		})
	}
}

func TestNothingLoosensALimit(t *testing.T) {
	loose := device.Limit{ID: "oil.max_temp", Kind: device.LimitMaxTemp, Max: new(260.0), Action: device.Alert}
	r := newRig(pack(loose)).begin(Step{
		Task: &device.Task{Op: "cw.op.deep_fry", Station: hob}, Medium: oil.Medium, Gauges: []Gauge{oil}, Limits: []device.Limit{loose},
	})
	r.hold(2*time.Second, 205)
	r.wantState(t, false, true, false)
	r.want(t, "oil.max_temp cut_heat")
}

func TestAnOvensThermostatIsCapped(t *testing.T) {
	limit := device.Limit{ID: "site", Kind: device.LimitMaxTemp, Max: new(190.0), AppliesTo: device.AppliesTo{Medium: recipe.MediumAir}, Action: device.CutHeat}
	r := newRig(pack(limit)).begin(Step{Task: &device.Task{Op: "cw.op.bake", Station: oven}, Medium: recipe.MediumAir})
	r.in.Heat.SetpointC = 250
	r.tick()
	if got := r.verdict.Heat.SetpointC; got != 190 {
		t.Errorf("the thermostat is set to %v", got)
	}
}
