package sim

import (
	"context"
	"fmt"
	"math"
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
		Fire:       k.fire,
		EnergyKWh:  k.joules / 3.6e6,
	}
	if k.task != nil {
		frame.Task, frame.TaskDone = k.task.ID, k.handling <= 0
	}
	for i := range k.sensors {
		s := &k.sensors[i]
		frame.Samples = append(frame.Samples, device.Sample{Probe: s.probe, Value: s.read(k.rand), At: now})
	}
	return nil
}

// Heat implements device.Driver.
func (k *Kitchen) Heat(_ context.Context, heat device.Heat) error {
	s := k.findStation(heat.Station)
	switch {
	case !(heat.Power >= 0 && heat.Power <= 1):
		return fmt.Errorf("station %q: power %v is not between 0 and 1", heat.Station, heat.Power)
	case math.IsNaN(heat.SetpointC) || math.IsInf(heat.SetpointC, 0):
		return fmt.Errorf("station %q: setpoint %v is not a temperature", heat.Station, heat.SetpointC)
	case s != nil && s.Place.Heated():
		s.power, s.setpointC = heat.Power, heat.SetpointC
		s.leaseUntil = k.lease(heat.Until, device.HeatLease)
	case heat.Power > 0:
		return fmt.Errorf("station %q has no heater in use", heat.Station)
	}
	return nil
}

// Work implements device.Driver.
func (k *Kitchen) Work(_ context.Context, work device.Work) error {
	if t := work.Task; t != nil && !(t.Cookware.DiameterMm > 0) {
		k.motionUntil = 0
		return fmt.Errorf("task %d: cookware %q has no diameter", t.ID, t.Cookware.ID)
	}
	k.motionUntil = k.lease(work.Until, device.MotionLease)
	if !k.moving() {
		return nil
	}
	if t := work.Task; t != nil && (k.task == nil || t.ID > k.task.ID) && !k.lidLocked() {
		k.begin(t)
	}
	if p := k.active; p != nil && (work.Task == nil || work.Task.ID == k.task.ID) {
		p.venting = work.Vent
		if work.Lid != "" && !k.lidLocked() {
			p.lid = work.Lid
		}
	}
	return nil
}

// CutOff implements device.Driver.
func (k *Kitchen) CutOff(context.Context) error {
	k.cutOff = true
	return nil
}

// lease turns a requested end into kitchen time, no further off than longest.
func (k *Kitchen) lease(until time.Time, longest time.Duration) time.Duration {
	if until.IsZero() {
		return 0
	}
	return min(until.Sub(k.start), k.elapsed+longest)
}

func (k *Kitchen) lidLocked() bool {
	return k.active != nil && k.active.gaugeKPa(k.climate) > lockKPa
}
