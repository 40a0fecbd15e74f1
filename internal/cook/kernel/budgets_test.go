package kernel

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
)

// keeping starts an unheated step on the lot that the step before made.
func (r *rig) keeping(op string, gauges ...Gauge) *rig {
	return r.begin(Step{
		Task:   &device.Task{Op: "cw.op." + op, Inputs: []device.Portion{{Lot: "stew", Share: 1}}, Output: "stew"},
		Medium: core.Medium, Gauges: gauges,
	})
}

func TestHotHolding(t *testing.T) {
	r := newRig().keeping("hold", core)
	r.hold(3*time.Hour, 62)
	r.ramp(time.Minute, 62, 58)
	r.hold(110*time.Minute, 58)
	r.want(t)
	r.hold(10*time.Minute, 58)
	r.want(t, "hold.hot alert")
	r.wantState(t, false, false, true)
}

func TestTwoStageCooling(t *testing.T) {
	for _, c := range []struct {
		name          string
		first, second time.Duration
		events        []string
	}{
		{"in time", 115 * time.Minute, 230 * time.Minute, nil},
		{"slow to 21", 125 * time.Minute, time.Hour, []string{"cool.two_stage alert"}},
		{"slow to 5", time.Hour, 245 * time.Minute, []string{"cool.two_stage alert"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig().keeping("cool", core)
			r.ramp(3*time.Hour, 95, 60.5)
			r.ramp(c.first, 60, 21)
			r.ramp(c.second, 21, 5)
			r.hold(time.Hour, 4)
			r.want(t, c.events...)
		})
	}
}

func TestABudgetFollowsTheFood(t *testing.T) {
	r := newRig().keeping("cool", core)
	r.hold(90*time.Minute, 40)
	r.keeping("transfer").hold(time.Second)
	r.keeping("cool", core).hold(25*time.Minute, 35)
	r.want(t)
	r.hold(10*time.Minute, 35)
	r.want(t, "cool.two_stage alert")
}

func TestUnmeasuredTimeCountsAgainstABudget(t *testing.T) {
	r := newRig().keeping("hold")
	r.hold(2 * time.Hour)
	r.want(t, "hold.hot alert")
}

func TestAPacksOwnBudgets(t *testing.T) {
	for name, limit := range map[string]device.Limit{
		"below a temperature": {Min: new(65.0), HoldFor: "PT30M"},
		"above a temperature": {Max: new(50.0), Unit: "degC", HoldFor: "PT30M"},
		"between two":         {Min: new(5.0), Max: new(63.0), Unit: "degC", HoldFor: "PT30M"},
		"at any temperature":  {Max: new(30.0), Unit: "min"},
	} {
		t.Run(name, func(t *testing.T) {
			limit.ID, limit.Kind, limit.Action = "site", device.LimitTimeTemp, device.Alert
			r := newRig(pack(limit)).keeping("hold", core)
			r.hold(28*time.Minute, 62)
			r.want(t)
			r.hold(2*time.Minute, 62)
			r.want(t, "site alert")
		})
	}
}
