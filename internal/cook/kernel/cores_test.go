package kernel

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
)

func roasting(limit device.Limit, gauges ...Gauge) *rig {
	return newRig().begin(Step{
		Task: &device.Task{Op: "cw.op.roast", Station: hob}, Gauges: gauges, Cores: []Core{{Limit: limit, Probe: core.Probe}},
	})
}

func coreLimits() (limits []device.Limit) {
	for _, limit := range device.DefaultLimits().Limits {
		if limit.Kind == device.LimitMinCoreTemp {
			limits = append(limits, limit)
		}
	}
	return limits
}

func TestCoreTemperatureIsOwedUntilShown(t *testing.T) {
	for _, limit := range coreLimits() {
		t.Run(limit.ID, func(t *testing.T) {
			r := roasting(limit, core)
			r.hold(time.Minute, *limit.Min+core.Accuracy/2)
			if r.verdict.Owed == nil {
				t.Fatal("met by a reading that could be the thermometer's error")
			}
			r.in.Finish = true
			r.tick(*limit.Min)
			r.want(t, limit.ID+" ask_human")
			r.wantState(t, true, true, false)

			r.hold(3*time.Second, *limit.Min+2)
			if r.verdict.Owed == nil {
				t.Fatal("met by a passing reading")
			}
			r.hold(5*time.Second, *limit.Min+2)
			if r.verdict.Owed != nil {
				t.Fatal("still owed")
			}
			r.start("serve").wantState(t, false, true, false)
		})
	}
}

func TestMovingOnWithACoreOwedEndsTheRun(t *testing.T) {
	r := roasting(coreLimits()[0], core)
	r.hold(time.Minute, 61)
	r.start("serve").wantState(t, false, false, true)
	r.want(t, "core.poultry ask_human")
}

func TestCoreHoldTime(t *testing.T) {
	limit := coreLimits()[0]
	limit.HoldFor = "PT30S"
	r := roasting(limit, core)
	r.hold(20*time.Second, 76)
	r.hold(5*time.Second, 73)
	r.hold(20*time.Second, 76)
	if r.verdict.Owed == nil {
		t.Fatal("met across a break")
	}
	if r.hold(15*time.Second, 76); r.verdict.Owed != nil {
		t.Fatal("still owed")
	}
}

func TestAPersonCanAttestACore(t *testing.T) {
	for _, c := range []struct {
		name         string
		tempC        float64
		present, met bool
	}{
		{"clearly above", 76.5, true, true},
		{"within a kitchen thermometer's error", 75, true, false},
		{"by nobody", 80, false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := roasting(coreLimits()[0])
			r.in.Present, r.in.Attested = c.present, []device.Sample{{Probe: core.Probe, Value: c.tempC}}
			if r.tick(); (r.verdict.Owed == nil) != c.met {
				t.Errorf("owed: %v", r.verdict.Owed)
			}
		})
	}
}
