package kernel

import (
	"testing"
	"time"
)

func TestInterruptionsLatchUntilAPersonClearsThem(t *testing.T) {
	for name, c := range map[string]struct {
		detector string
		happen   func(*rig, bool)
	}{
		"a power cut":            {DetectorPowerLost, func(r *rig, on bool) { r.frame.PowerLost = on }},
		"a child":                {DetectorIntruder, func(r *rig, on bool) { r.frame.Intruder = on }},
		"a hang":                 {DetectorControlGap, shift(3 * time.Second)},
		"a clock that goes back": {DetectorControlGap, shift(-time.Hour)},
	} {
		t.Run(name, func(t *testing.T) {
			r := settled()
			c.happen(r, true)
			r.tick(175)
			r.wantState(t, false, false, false)

			c.happen(r, false)
			r.hold(time.Minute, 175)
			r.wantState(t, false, false, false)
			r.in.Clear = true
			r.tick(175)
			r.wantState(t, true, true, false)
			r.want(t, c.detector+" ask_human")
		})
	}
}

func shift(d time.Duration) func(*rig, bool) {
	return func(r *rig, on bool) {
		if on {
			r.frame.At = r.frame.At.Add(d)
		}
	}
}

func TestClearingWhatIsStillThereLatchesAgain(t *testing.T) {
	r := settled()
	r.frame.Intruder = true
	r.tick(175)
	r.in.Clear = true
	r.tick(175)
	r.wantState(t, false, false, false)
}

func TestEveryCommandArmsTheWatchdog(t *testing.T) {
	for _, r := range []*rig{settled(), newRig().start("cut")} {
		if !r.verdict.Heat.Watchdog {
			t.Errorf("%+v does not", r.verdict.Heat)
		}
	}
}
