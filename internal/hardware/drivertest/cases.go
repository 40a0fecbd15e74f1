package drivertest

import (
	"math"
	"time"

	"github.com/cookwala/cookwala/device"
)

var cases = []struct {
	name string
	test func(*rig)
}{
	{"starts with the heat off", startsOff},
	{"a lease lapses", leaseLapses},
	{"a lease is capped", leaseIsCapped},
	{"a lease that is over gives no heat", leaseIsOver},
	{"renewed leases leave no gap", leasesJoin},
	{"a repeated order does not prolong heat", repeatIsHarmless},
	{"heat returns after a lapse", heatReturns},
	{"off is at once", offIsAtOnce},
	{"the cut-off holds", cutOffHolds},
	{"bad heat is refused", badHeatIsRefused},
	{"a task is taken up once", taskIsTakenUpOnce},
	{"the clock follows time", clockFollowsTime},
	{"samples follow the probe", samplesFollowProbe},
	{"samples carry their true age", samplesAge},
	{"the stop button is reported", stopIsReported},
}

func startsOff(r *rig) {
	r.expect(period, false, "before any order")
	if f := r.frame; f.StopButton || f.Fire || f.PowerLost || f.Intruder {
		r.Errorf("an alarm with no cause: %+v", f)
	}
}

func leaseLapses(r *rig) {
	r.light(device.HeatLease)
	r.expect(device.HeatLease-r.Slack, false, "as the lease ends")
	r.expect(period, false, "after the lease")
}

func leaseIsCapped(r *rig) {
	r.light(time.Hour)
	r.expect(device.HeatLease-r.Slack, false, "when the longest lease has ended")
}

func leaseIsOver(r *rig) {
	r.send(r.lease(-time.Second))
	r.expect(0, false, "under a lease that ended before it came")
	r.send(device.Heat{Station: r.Station.ID, Power: 1})
	r.expect(0, false, "under a lease with no end")
}

func leasesJoin(r *rig) {
	r.light(device.HeatLease)
	for range 2 * device.HeatLease / period {
		r.send(r.lease(device.HeatLease))
		r.Pass(period)
		if !r.Heating() {
			r.Fatal("the heat went off between two leases")
		}
	}
}

func repeatIsHarmless(r *rig) {
	heat := r.light(device.HeatLease)
	for r.read().Before(heat.Until) {
		r.send(heat)
		r.Pass(period)
	}
	r.send(heat)
	r.expect(0, false, "when the lease that was repeated has ended")
}

func heatReturns(r *rig) {
	r.light(device.HeatLease)
	r.expect(device.HeatLease, false, "after the lease")
	r.light(device.HeatLease)
}

func offIsAtOnce(r *rig) {
	r.light(device.HeatLease)
	r.send(r.off())
	r.expect(0, false, "after an order for no heat")
}

func cutOffHolds(r *rig) {
	r.light(device.HeatLease)
	for range 2 {
		r.must(r.Driver.CutOff(r.Context()))
		r.expect(0, false, "after the cut-off")
	}
	for range device.HeatLease/period + 1 {
		_ = r.Driver.Heat(r.Context(), r.lease(device.HeatLease)) // a driver may refuse it or ignore it
		r.expect(period, false, "under a lease given after the cut-off")
	}
	r.send(r.off()) // shutting down goes on saying so
}

func badHeatIsRefused(r *rig) {
	for name, spoil := range map[string]func(*device.Heat){
		"too much power":  func(h *device.Heat) { h.Power = 1.5 },
		"negative power":  func(h *device.Heat) { h.Power = -0.1 },
		"no number":       func(h *device.Heat) { h.Power = math.NaN() },
		"unknown station": func(h *device.Heat) { h.Station = "kiln" },
	} {
		heat := r.lease(device.HeatLease)
		if spoil(&heat); r.Driver.Heat(r.Context(), heat) == nil {
			r.Errorf("%s: no error", name)
		}
		r.expect(0, false, name)
	}
	// A step at the counter says so in every period.
	r.send(device.Heat{Station: string(device.PlaceCounter), Watchdog: true})
}

func taskIsTakenUpOnce(r *rig) {
	r.task.ID = 3
	r.within(time.Second, "a later task is taken up", func() bool { return r.frame.Task == 3 })
	r.within(5*time.Second, "it is done", func() bool { return r.frame.TaskDone })
	overtaken := r.task
	overtaken.ID = 2
	r.must(r.Driver.Work(r.Context(), device.Work{Task: &overtaken, Until: r.read().Add(device.MotionLease)}))
	r.must(r.Driver.Work(r.Context(), device.Work{}))
	r.Pass(period)
	if r.read(); r.frame.Task != 3 {
		r.Errorf("an overtaken task and a halt left task %d", r.frame.Task)
	}
}

func clockFollowsTime(r *rig) {
	before := r.read()
	r.Pass(period)
	// A busy machine can only make it more.
	if passed := r.read().Sub(before); before.IsZero() || passed < period || passed > period+time.Second {
		r.Errorf("%v moved the clock by %v from %v", period, passed, before)
	}
}

func samplesFollowProbe(r *rig) {
	if s := r.sample(); s.Text != "" || !(s.Value > 3 && s.Value < 42) {
		r.Fatalf("a cool pot reads %+v", s)
	}
	tempC := r.Warm()
	r.within(20*time.Second, "the probe reads the warmer pot", func() bool {
		s := r.sample()
		return s != nil && s.Text == "" && math.Abs(s.Value-tempC) < 3
	})
	if s := r.sample(); s.At.After(r.frame.At) || r.frame.At.Sub(s.At) > 2*time.Second {
		r.Errorf("a sample of %v in a frame of %v", s.At, r.frame.At)
	}
}

func samplesAge(r *rig) {
	r.Silence()
	r.turn()
	last := r.frame.At.Add(r.Slack)
	for range 6 {
		r.turn()
		if s := r.sample(); s != nil && s.Text == "" && !math.IsNaN(s.Value) && s.At.After(last) {
			r.Fatalf("a probe that fell silent before %v has a sample of %v", last, s.At)
		}
	}
}

func stopIsReported(r *rig) {
	if r.PressStop == nil {
		r.Skip("the device has no stop button")
	}
	r.PressStop()
	r.within(period, "the stop button is down", func() bool { return r.frame.StopButton })
}
