package kernel

import (
	"math"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
)

func TestLeasesAreTheKernels(t *testing.T) {
	r := newRig().start("simmer", water)
	r.in.Heat.Power, r.in.Heat.Until, r.in.Work.Until = 7, r.frame.At.Add(time.Hour), r.frame.At.Add(time.Hour)
	r.hold(time.Second, 60)

	heat, work := r.verdict.Heat, r.verdict.Work
	if heat.Power != 1 || heat.Until.Sub(r.frame.At) != time.Second || work.Until.Sub(r.frame.At) != 500*time.Millisecond {
		t.Errorf("granted %+v and %+v at %v", heat, work, r.frame.At)
	}
}

func TestSenselessRequestsGetNoHeat(t *testing.T) {
	for name, heat := range map[string]device.Heat{
		"another heater":    {Station: "oven", Power: 1},
		"NaN power":         {Station: "hob", Power: math.NaN()},
		"infinite power":    {Station: "hob", Power: math.Inf(1)},
		"negative power":    {Station: "hob", Power: -1},
		"infinite setpoint": {Station: "hob", Power: 1, SetpointC: math.Inf(1)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig().start("simmer", water)
			r.in.Heat = heat
			r.hold(time.Second, 60)
			r.wantState(t, false, true, false)
		})
	}
}

func TestNothingRunsForATaskThatWasNotDeclared(t *testing.T) {
	r := newRig().start("simmer", water)
	r.in.Work.Task = &device.Task{ID: 9, Op: "cw.op.deep_fry"}
	r.frame.Task = 9
	r.hold(time.Second, 60)
	r.wantState(t, false, false, false)
}

func TestHeatWaitsForReadings(t *testing.T) {
	r := newRig().start("simmer", water)
	r.tick(60)
	r.wantState(t, false, true, false)
	r.hold(time.Second, 60)
	r.wantState(t, true, true, false)
}

func TestAlarmsEndTheRun(t *testing.T) {
	for name, c := range map[string]struct {
		raise func(*rig, bool)
		event string
	}{
		"fire":   {func(r *rig, on bool) { r.frame.Fire = on }, "smoke.fire stop_all"},
		"button": {func(r *rig, on bool) { r.frame.StopButton = on }, "stop.local stop_all"},
		"remote": {func(r *rig, on bool) { r.in.Stop = on }, "stop.local stop_all"},
	} {
		t.Run(name, func(t *testing.T) {
			// A pack that only asks for an alert takes nothing away.
			r := newRig(pack(device.Limit{ID: "smoke.fire", Kind: device.LimitSmokeOrFire, Action: device.Alert})).start("simmer", water)
			r.hold(time.Second, 60)
			c.raise(r, true)
			r.tick(60)
			r.wantState(t, false, false, true)

			c.raise(r, false)
			r.in.Clear = true
			r.hold(time.Second, 60)
			r.wantState(t, false, false, true)
			r.want(t, c.event)
		})
	}
}

func TestTheEndOfARunCutsOff(t *testing.T) {
	r := newRig().start("simmer", water)
	r.hold(time.Second, 60)
	r.in.Over = true
	r.tick(60)
	r.wantState(t, false, false, true)
	r.want(t)
}

func TestAQuickerStopShortensTheMotionLease(t *testing.T) {
	r := newRig(pack(device.Limit{ID: "quick", Kind: device.LimitStop, Max: new(0.3), Unit: "s", Action: device.StopAll})).start("cut")
	if lease := r.verdict.Work.Until.Sub(r.frame.At); lease != 300*time.Millisecond {
		t.Errorf("motion is leased for %v", lease)
	}
}

func TestPresence(t *testing.T) {
	frying := func(r *rig) *rig {
		return r.begin(Step{Task: &device.Task{Op: "cw.op.fry", Station: hob}, Medium: oil.Medium, Gauges: []Gauge{oil}, Attended: true})
	}
	t.Run("does not start alone", func(t *testing.T) {
		r := newRig()
		r.in.Present = false
		frying(r).wantState(t, false, false, false)
		r.want(t, "presence.unattended refuse_start")
	})
	t.Run("does not go on alone", func(t *testing.T) {
		r := frying(newRig())
		r.in.Present = false
		r.hold(40*time.Second, 175)
		r.wantState(t, true, true, false)
		r.hold(10*time.Second, 175)
		r.wantState(t, false, false, false)

		r.in.Clear = true // by nobody
		r.tick(175)
		r.wantState(t, false, false, false)
		r.in.Present = true
		r.tick(175)
		r.wantState(t, false, false, false)
		r.in.Clear = true
		r.tick(175)
		r.wantState(t, true, true, false)
		r.want(t, "presence.unattended ask_human")
	})
	t.Run("is not needed for a simmer", func(t *testing.T) {
		r := newRig().start("simmer", water)
		r.in.Present = false
		r.hold(5*time.Minute, 90)
		r.wantState(t, true, true, false)
	})
}
