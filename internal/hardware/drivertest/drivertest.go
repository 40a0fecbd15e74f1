// Package drivertest is the one test suite for every [device.Driver]. It gives
// orders as an executor does, and judges by what the heater really does.
package drivertest

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/device"
)

// A Bench is a driver and the truth behind it. It starts with the heat off and
// the probe in a pot of something between 5 and 40 °C.
type Bench struct {
	Driver device.Driver
	// Station is the device's heater, and Sensor the id of its thermometer.
	Station device.Station
	Sensor  string
	// Slack is how long an order or a reading may take on its way. It cannot
	// excuse heat that outlasts a lease by more than itself.
	Slack time.Duration

	// Pass lets time go by on the device's clock.
	Pass func(time.Duration)
	// Heating says whether the element is drawing power.
	Heating func() bool
	// Warm makes the pot at least 10 °C warmer, and returns its temperature.
	Warm func() (tempC float64)
	// Silence keeps the probe's readings from arriving.
	Silence func()
	// PressStop is nil if the device has no stop button.
	PressStop func()
}

// Lot is the food that the suite's task puts in the pot.
const Lot = "water"

// Run tests a driver. Each case gets a bench of its own from open, which may
// call t.Parallel.
func Run(t *testing.T, open func(*testing.T) Bench) {
	t.Helper()
	run(t, open, func(t *testing.T, test func(*testing.T)) { test(t) })
}

// RunInBubbles is [Run] with each case on its own clock of testing/synctest.
func RunInBubbles(t *testing.T, open func(*testing.T) Bench) {
	t.Helper()
	run(t, open, synctest.Test)
}

func run(t *testing.T, open func(*testing.T) Bench, within func(*testing.T, func(*testing.T))) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			within(t, func(t *testing.T) {
				r := &rig{T: t, Bench: open(t)}
				r.begin()
				c.test(r)
			})
		})
	}
}

// period is how often an executor renews its orders.
const period = 250 * time.Millisecond

// A rig is the least executor.
type rig struct {
	*testing.T
	Bench
	task  device.Task
	frame device.Frame
}

// begin puts the pot on the heater, and waits for the probe's first word.
func (r *rig) begin() {
	r.task = device.Task{
		ID: 1, Node: "n1", Op: "cw.op.heat", Station: r.Station, Output: Lot,
		Cookware: device.Cookware{ID: "pot", Class: "cw.eq.vessel.pot", CapacityMl: 3000, DiameterMm: 200},
		Inputs:   []device.Portion{{Lot: Lot, Share: 1}},
		Probes:   []device.Probe{{Station: r.Station.ID, Sensor: r.Sensor}},
	}
	r.within(5*time.Second, "the task is taken up and its probe reported", func() bool {
		return r.frame.Task == r.task.ID && r.sample() != nil
	})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) read() time.Time {
	r.Helper()
	r.must(r.Driver.Read(r.Context(), &r.frame))
	return r.frame.At
}

// sample is the probe's in the latest frame, or nil.
func (r *rig) sample() *device.Sample {
	for i := range r.frame.Samples {
		if r.frame.Samples[i].Probe == r.task.Probes[0] {
			return &r.frame.Samples[i]
		}
	}
	return nil
}

// lease is an order for full power from now on.
func (r *rig) lease(length time.Duration) device.Heat {
	r.Helper()
	return device.Heat{Station: r.Station.ID, Power: 1, Until: r.read().Add(length), Watchdog: true}
}

func (r *rig) send(heat device.Heat) {
	r.Helper()
	r.must(r.Driver.Heat(r.Context(), heat))
}

func (r *rig) off() device.Heat { return device.Heat{Station: r.Station.ID, Watchdog: true} }

// turn is one control period with the heat off.
func (r *rig) turn() {
	r.Helper()
	r.send(r.off())
	r.must(r.Driver.Work(r.Context(), device.Work{Task: &r.task, Until: r.read().Add(device.MotionLease)}))
	r.Pass(period)
	r.read()
}

func (r *rig) within(longest time.Duration, what string, done func() bool) {
	r.Helper()
	for waited := time.Duration(0); !done(); waited += period {
		if waited > longest+r.Slack {
			r.Fatalf("not so after %v: %s; the last frame is %+v", longest, what, r.frame)
		}
		r.turn()
	}
}

// expect looks at the heater once d, and then the slack, have passed.
func (r *rig) expect(d time.Duration, heating bool, when string) {
	r.Helper()
	r.Pass(d + r.Slack)
	if r.Heating() != heating {
		r.Fatalf("%s: heating is %v", when, !heating)
	}
}

// light leaves the heater on, under the lease that it returns.
func (r *rig) light(length time.Duration) device.Heat {
	r.Helper()
	heat := r.lease(length)
	r.send(heat)
	r.expect(0, true, "under a lease")
	return heat
}
