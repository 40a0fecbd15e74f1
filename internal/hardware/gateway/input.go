package gateway

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// An input is the last word from one of the box's ports, timed by the box's clock.
type input struct {
	name string
	// value is nil if the wire is cut.
	value     any
	at, until time.Time
}

func newInput(name string, r hwlab.Reading, now time.Time) input {
	in := input{name: name, at: now.Add(-r.AgeMs.Duration())}
	if r.Driven {
		in.value, in.until = r.Value, in.at.Add(device.HeatLease)
	}
	return in
}

func (in *input) lost() error {
	if in.value == nil {
		return fmt.Errorf("there is no signal from the %s, so heat stays off", in.name)
	}
	return fmt.Errorf("the signal from the %s is out of date, so heat stays off", in.name)
}

// sense reads the inputs, and now and then renews the reservations.
func (s *session) sense(ctx context.Context, patience time.Duration) error {
	ops := []hwlab.Operation{{Binding: s.wiring.Probe.Binding}}
	if s.wiring.StopButton != nil {
		ops = append(ops, hwlab.Operation{Binding: *s.wiring.StopButton})
	}
	renew := s.now().Sub(s.renewed) > reservedFor/4
	if renew {
		ops = append(ops, s.reservations(hwlab.Reserve, hwlab.MillisOf(reservedFor))...)
	}
	results, err := s.invoke(ctx, patience, ops...)
	if err != nil {
		return err
	}
	if s.sensed = s.heard; renew {
		s.renewed = s.boxAt
	}
	s.probe = newInput("probe", results[0], s.boxAt)
	if s.wiring.StopButton != nil {
		s.stop = newInput("stop button", results[1], s.boxAt)
	}
	if _, blind := s.sight(); blind == nil {
		s.blindSince = time.Time{}
	} else if s.blindSince.IsZero() {
		s.blindSince = s.boxAt
	}
	return nil
}

// sample makes a cut wire unusable at once. Were it only missing, the kernel
// would go on trusting the sample before it.
func (s *session) sample() device.Sample {
	raw, is := s.probe.value.(float64)
	if !is {
		return device.Sample{Value: math.NaN(), Text: "no signal", At: s.probe.at}
	}
	return device.Sample{Value: raw*cmp.Or(s.wiring.Probe.Scale, 1) + s.wiring.Probe.Offset, At: s.probe.at}
}

// sight says until when the inputs can be believed, and which one cannot be now.
func (s *session) sight() (until time.Time, blind *input) {
	first := &s.probe
	if s.wiring.StopButton != nil && s.stop.until.Before(first.until) {
		first = &s.stop
	}
	if first.until.After(s.boxAt) {
		return first.until, nil
	}
	return first.until, first
}

// heatUntil ends heat one lease after the older input was measured, at the
// latest. A signal that is late only costs heat. One that is gone is an error,
// or the executor would go on by its estimate of a pot that is getting none.
func (s *session) heatUntil(asked time.Time) (time.Time, error) {
	until, blind := s.sight()
	switch {
	case blind != nil && (blind.value == nil || s.boxAt.Sub(s.blindSince) > device.HeatLease):
		return until, blind.lost()
	case asked.Before(until):
		return asked, nil
	}
	return until, nil
}
