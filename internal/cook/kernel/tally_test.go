package kernel

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
)

func stewStep(op, from, to string, tally *Tally) Step {
	return Step{
		Task:   &device.Task{Op: "cw.op." + op, Inputs: []device.Portion{{Lot: from, Share: 1}}, Output: to},
		Medium: core.Medium, Gauges: []Gauge{core}, Tally: tally,
	}
}

func TestABudgetGoesOnInAnotherKernel(t *testing.T) {
	for stood, events := range map[time.Duration][]string{0: nil, 30 * time.Minute: {"cool.two_stage alert"}} {
		tally := NewTally()
		newRig().begin(stewStep("cool", "hot", "warm", tally)).ramp(time.Hour, 59, 40)

		next := stewStep("cool", "warm", "cold", tally)
		next.Stood = stood
		r := newRig().begin(next)
		r.ramp(40*time.Minute, 40, 22)
		r.want(t, events...)
	}
}

func TestUndercookedFoodIsNotTakenOnByAnotherKernel(t *testing.T) {
	for output, ends := range map[string]bool{"plated": true, "stew": false} {
		tally := NewTally()
		cut := stewStep("simmer", "chicken", "stew", tally)
		cut.Cores = []Core{{Limit: device.Limit{ID: "core.poultry", Min: new(74.0)}, Probe: core.Probe}}
		r := newRig().begin(cut)
		r.hold(time.Minute, 60)
		r.in.Over = true
		r.judge()

		if r = newRig().begin(stewStep("simmer", "stew", output, tally)); (r.verdict.Ended != nil) != ends {
			t.Errorf("making %s of it: ended is %+v", output, r.verdict.Ended)
		}
	}
}
