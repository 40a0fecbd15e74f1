package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

const (
	// reservedFor is how long the resources stay with a controller that has died.
	reservedFor = 5 * time.Second
	// outOfTouch is how long calls may go unanswered before that is an error.
	// Until then the next order makes a lost one good, or its lease ends the heat.
	outOfTouch = 1500 * time.Millisecond
)

// A session is a [hardware.Session].
type session struct {
	wiring *Wiring
	client link.Client
	holder string
	*survey

	mu sync.Mutex
	// boxAt is the box's clock in its last answer, which came at heard by ours.
	boxAt, heard time.Time
	// sensed is when the inputs were last read, by our clock.
	sensed      time.Time
	renewed     time.Time
	probe, stop input
	// blindSince is set while an input that heat depends on is out of date.
	blindSince time.Time

	task     int
	probes   []device.Probe
	stirring bool
	// cut is set once the cut-off has been ordered, and confirmed once the box has answered.
	cut, confirmed bool
}

// now never runs ahead of the box's clock.
func (s *session) now() time.Time { return s.boxAt.Add(time.Since(s.heard)) }

func (s *session) invoke(ctx context.Context, patience time.Duration, ops ...hwlab.Operation) ([]hwlab.Reading, error) {
	var outcome hwlab.Outcome
	err := s.client.Call(ctx, patience, s.wiring.Gateway+"/invoke", hwlab.Invocation{Holder: s.holder, Operations: ops}, &outcome)
	if err == nil && (len(outcome.Results) != len(ops) || outcome.Now.IsZero()) {
		err = errors.New("the box's answer lacks its results or its time")
	}
	if err != nil {
		return nil, err
	}
	s.boxAt, s.heard = outcome.Now, time.Now()
	return outcome.Results, nil
}

// bear passes over a call that went unanswered, if one was answered lately.
func bear(err error, answered time.Time) error {
	if r, is := errors.AsType[*hwlab.Refusal](err); is && r.Cause == hwlab.Unreachable && time.Since(answered) < outOfTouch {
		return nil
	}
	return err
}

func (s *session) order(ctx context.Context, ops ...hwlab.Operation) error {
	_, err := s.invoke(ctx, hardware.Patience, ops...)
	return bear(err, s.heard)
}

// reservations is one operation on each resource of the wiring.
func (s *session) reservations(capability string, value any) []hwlab.Operation {
	var ops []hwlab.Operation
	for _, u := range s.wiring.uses() {
		if !slices.ContainsFunc(ops, func(op hwlab.Operation) bool { return op.ResourceID == u.ResourceID }) {
			ops = append(ops, hwlab.Operation{Binding: hwlab.Binding{ResourceID: u.ResourceID, CapabilityID: capability}, Value: value})
		}
	}
	return ops
}

// Read implements device.Driver.
func (s *session) Read(ctx context.Context, frame *device.Frame) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := bear(s.sense(ctx, hardware.Patience), s.sensed); err != nil {
		return err
	}
	*frame = device.Frame{At: s.now(), Samples: frame.Samples[:0], Task: s.task, TaskDone: s.task > 0, StopButton: s.stop.value == true}
	for _, probe := range s.probes {
		if sample := s.sample(); probe.Station == station && probe.Sensor == s.cooker.Cooker.Sensor {
			sample.Probe = probe
			frame.Samples = append(frame.Samples, sample)
		}
	}
	return nil
}

// Heat implements device.Driver. The master switch is always under a lease, so
// its watchdog needs no arming.
func (s *session) Heat(ctx context.Context, heat device.Heat) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := hardware.CheckHeat(heat); err != nil {
		return err
	}
	if s.cut {
		return s.order(ctx, s.allOff()...)
	}
	ops := []hwlab.Operation{{Binding: s.wiring.CutOff, Value: true, Lease: hwlab.Lease{Until: s.now().Add(device.HeatLease)}}}
	if heat.Station != station {
		return s.order(ctx, ops...)
	}
	var refusal error
	heater := hwlab.Operation{Binding: s.wiring.Heater, Value: 0.0}
	if heat.Power > 0 && !heat.Until.IsZero() {
		var until time.Time
		if until, refusal = s.heatUntil(heat.Until); refusal == nil {
			heater.Value, heater.Until = heat.Power*s.fullPower, until
		}
	}
	return errors.Join(refusal, s.order(ctx, append(ops, heater)...))
}

// Work implements device.Driver. The only motion is the stirrer's.
func (s *session) Work(ctx context.Context, work device.Work) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, stirrer := work.Task, s.wiring.Stirrer
	if t != nil && t.ID >= s.task {
		s.task, s.probes = t.ID, append(s.probes[:0], t.Probes...)
	}
	if stirrer == nil {
		return nil
	}
	stir := !s.cut && !work.Until.IsZero() && t != nil && t.ID == s.task && t.Station.ID == station && slices.Contains(stirrer.Ops, t.Op)
	op := hwlab.Operation{Binding: stirrer.Binding, Value: 0.0}
	if stir {
		op.Value, op.Lease = stirrer.Hz, hwlab.Lease{Until: work.Until, LeaseMs: new(hwlab.MillisOf(device.MotionLease))}
	} else if !s.stirring {
		return nil
	}
	s.stirring = stir
	return s.order(ctx, op)
}

func (s *session) allOff() []hwlab.Operation {
	return []hwlab.Operation{{Binding: s.wiring.CutOff, Value: false}, {Binding: s.wiring.Heater, Value: 0.0}}
}

// CutOff implements device.Driver.
func (s *session) CutOff(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cut = true
	if s.confirmed {
		return nil
	}
	_, err := s.invoke(ctx, hardware.Patience, s.allOff()...)
	s.confirmed = err == nil
	return err
}

// Wait implements hardware.Session. On a bench with a speed, it skips what it does not sleep.
func (s *session) Wait(d time.Duration) {
	began, sleep := time.Now(), d
	if s.speed == 0 || s.speed > 1 {
		if sleep = 0; s.speed > 1 {
			sleep = time.Duration(float64(d) / s.speed)
		}
		skip := hwlab.Operation{Binding: *s.wiring.Clock, Value: hwlab.MillisOf(d - sleep)}
		if s.client.Call(context.Background(), hardware.Patience, s.wiring.Gateway+"/invoke", skip, nil) != nil {
			sleep = d
		}
	}
	time.Sleep(sleep - time.Since(began))
}

// Close implements hardware.Session.
func (s *session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cut = true
	_, err := s.invoke(context.Background(), hardware.Patience, append(s.allOff(), s.reservations(hwlab.Release, nil)...)...)
	return err
}
