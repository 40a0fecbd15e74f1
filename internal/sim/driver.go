package sim

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
)

var _ device.Driver = (*Kitchen)(nil)

// Read implements device.Driver.
func (k *Kitchen) Read(_ context.Context, frame *device.Frame) error {
	now := k.Now()
	*frame = device.Frame{
		At:         now,
		Samples:    frame.Samples[:0],
		LidLocked:  k.lidLocked(),
		StopButton: k.stopButton,
		Fire:       k.alarming() || k.smokeUnread,
		Intruder:   k.elapsed < k.childUntil,
		PowerLost:  k.dark(),
		EnergyKWh:  k.joules / 3.6e6,
	}
	k.smokeUnread = false
	if k.task != nil {
		frame.Task, frame.TaskDone = k.task.ID, k.handling <= 0
	}
	for i := range k.sensors {
		s := &k.sensors[i]
		frame.Samples = append(frame.Samples, device.Sample{Probe: s.probe, Value: s.read(k.rand), At: now})
		if last := len(frame.Samples) - 1; !k.distort(&frame.Samples[last]) {
			frame.Samples = frame.Samples[:last]
		}
	}
	return nil
}

// Heat implements device.Driver. Power for a heater that no task has used yet
// is an error, unless that task may be lost on the way.
func (k *Kitchen) Heat(_ context.Context, heat device.Heat) error {
	switch s := k.findStation(heat.Station); {
	case !(heat.Power >= 0 && heat.Power <= 1):
		return fmt.Errorf("station %q: power %v is not between 0 and 1", heat.Station, heat.Power)
	case math.IsNaN(heat.SetpointC) || math.IsInf(heat.SetpointC, 0):
		return fmt.Errorf("station %q: setpoint %v is not a temperature", heat.Station, heat.SetpointC)
	case !k.wire.sound(k.elapsed):
		sent := heat
		k.wire.carry(k.elapsed, func() { k.heat(sent) })
	case heat.Power > 0 && (s == nil || !s.Place.Heated()):
		return fmt.Errorf("station %q has no heater in use", heat.Station)
	default:
		k.heat(heat)
	}
	return nil
}

func (k *Kitchen) heat(heat device.Heat) {
	if heat.Watchdog || k.watchdogUntil != never {
		k.watchdogUntil = k.elapsed + device.HeatLease
	}
	if s := k.findStation(heat.Station); s != nil && s.Place.Heated() {
		s.power, s.setpointC = heat.Power, heat.SetpointC
		s.leaseUntil = k.lease(heat.Until, device.HeatLease)
	}
}

// Work implements device.Driver.
func (k *Kitchen) Work(_ context.Context, work device.Work) error {
	switch t := work.Task; {
	case t != nil && !(t.Cookware.DiameterMm > 0):
		k.motionUntil = 0
		return fmt.Errorf("task %d: cookware %q has no diameter", t.ID, t.Cookware.ID)
	case k.wire.sound(k.elapsed):
		k.work(work)
	default:
		sent := work
		k.wire.carry(k.elapsed, func() { k.work(sent) })
	}
	return nil
}

func (k *Kitchen) work(work device.Work) {
	k.motionUntil = k.lease(work.Until, device.MotionLease)
	if !k.moving() {
		return
	}
	switch t := work.Task; {
	case t == nil:
	case t.ID > k.TaskID() && !k.lidLocked():
		k.begin(t)
	case t.ID != k.TaskID() || k.task == nil:
		return
	case !slices.EqualFunc(k.sensors, t.Probes, func(s sensor, p device.Probe) bool { return s.probe == p }):
		k.placeSensors(t.Probes)
	}
	if p := k.active; p != nil {
		p.venting = work.Vent
		if work.Lid != "" && !k.lidLocked() {
			p.lid = work.Lid
		}
	}
}

// CutOff implements device.Driver.
func (k *Kitchen) CutOff(context.Context) error {
	k.wire.carry(k.elapsed, func() { k.cutOff = true })
	return nil
}

// lease turns a requested end into kitchen time, no further off than longest.
func (k *Kitchen) lease(until time.Time, longest time.Duration) time.Duration {
	if until.IsZero() {
		return 0
	}
	return k.elapsed + min(max(until.Sub(k.Now()), 0), longest)
}

func (k *Kitchen) lidLocked() bool {
	return k.lidStuck || k.active != nil && k.active.gaugeKPa(k.climate) > lockKPa
}
