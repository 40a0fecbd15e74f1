package mqtt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware"
)

// A session is a [hardware.Session], on the hub's clock. Its appliance's lock guards it.
type session struct {
	*Appliance
	release func()

	task   int
	wanted []device.Probe
	duty   duty
	cut    bool
	// debts are in the order of the relays.
	debts []debt
	// lastOn is the time of the last command to be on.
	lastOn time.Time
	// heated is when the heater was last meant to be on.
	heated time.Time
	meter  meter
}

// A debt is since when a relay has owed any report, one that it is on, and one that it is off.
type debt struct{ report, on, off time.Time }

// overdue keeps the time since which something is owed, and reports whether that is too long.
func overdue(since *time.Time, owed bool, now time.Time) bool {
	if !owed {
		*since = time.Time{}
		return false
	}
	*since = cmp.Or(*since, now)
	return now.Sub(*since) > outOfTouch
}

func (a *Appliance) newSession() *session {
	a.mu.Lock()
	defer a.mu.Unlock()
	// What is over belongs to no run.
	a.signals()
	a.lapse = nil
	return &session{
		Appliance: a, release: sync.OnceFunc(a.taken.Unlock), meter: meter{powerW: a.wiring.Cooker.PowerW, read: math.NaN()},
		duty: duty{cycle: seconds(a.wiring.Cooker.CycleSeconds)}, debts: make([]debt, len(a.relays)),
	}
}

// silence is how long the slowest relay has owed an answer.
func (s *session) silence(now time.Time) (longest time.Duration) {
	for i, r := range s.relays {
		if owed := &s.debts[i]; !owed.report.IsZero() && s.words[r.is.State.Source].at.Before(owed.report) {
			longest = max(longest, now.Sub(owed.report))
		} else {
			owed.report = time.Time{}
		}
	}
	return longest
}

func (s *session) touch(now time.Time) error {
	if err := cmp.Or(s.lapse, s.reach()); err != nil || s.silence(now) <= outOfTouch {
		return err
	}
	return fmt.Errorf("a relay has answered no command for %v", outOfTouch)
}

// Read implements device.Driver.
func (s *session) Read(_ context.Context, frame *device.Frame) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	// A fire may well take a device with it, and is the thing to tell.
	fire, stop := s.signals()
	// While a person works, the device is read and sent nothing.
	if err := cmp.Or(s.welded(now), s.touch(now)); err != nil && !fire && !stop {
		return err
	}
	sure, _ := s.drawing(now)
	*frame = device.Frame{
		At: now, Samples: frame.Samples[:0], Task: s.task, TaskDone: s.task > 0,
		Fire: fire, StopButton: stop, EnergyKWh: s.energy(), Settling: !sure,
	}
	probe := s.probes[0].is
	w := s.words[probe.Source]
	sample := device.Sample{Value: probe.celsius(w), At: w.at}
	if math.IsNaN(sample.Value) {
		sample.Text = fmt.Sprintf("%.40s", cmp.Or(w.text, "no value"))
	}
	for _, sample.Probe = range s.wanted {
		if w.said() && sample.Station == hardware.Station && slices.Contains(probe.Sensors, sample.Sensor) {
			frame.Samples = append(frame.Samples, sample)
		}
	}
	return nil
}

func (s *session) energy() float64 {
	if s.meters == nil {
		return 0
	}
	m := s.meters[0].is
	return s.meter.next(m.of(s.words[m.Source]), &s.duty)
}

// Heat implements device.Driver. A cut-off is always under its off timer, so its
// watchdog needs no arming.
func (s *session) Heat(_ context.Context, heat device.Heat) error {
	if err := hardware.CheckHeat(heat); err != nil {
		return err
	}
	s.mu.Lock()
	now := time.Now()
	commands, expires, refusal := s.decide(heat, now)
	s.mu.Unlock()
	return cmp.Or(refusal, s.send(expires, commands...))
}

// decide says "on" only if the relay's own timer would end within the lease. So
// the lease holds whatever becomes of the hub.
func (s *session) decide(heat device.Heat, now time.Time) (commands []Command, expires time.Time, refusal error) {
	unfit := s.fit(now)
	if refusal = s.touch(now); heat.Power > 0 && !s.cut && unfit != nil {
		refusal = fmt.Errorf("%w, so heat stays off", unfit)
	}
	refusal = cmp.Or(s.welded(now), refusal)
	// MQTT 3.1.1 cannot expire commands that pile up on a stalled connection, so
	// few may be on their way, and "off" comes after them.
	allowed := !s.cut && unfit == nil && s.probeAge(now) <= freshFor && s.silence(now) < longestTimer
	if !allowed || !heat.Until.After(now) {
		heat.Power = 0
	}
	expires = now.Add(device.HeatLease)
	for i, r := range s.relays {
		timer, _ := s.offTimer(r) // without one, nothing is allowed
		on, until := allowed, now.Add(device.HeatLease)
		if r.member == "heater" {
			if on = s.duty.next(now, heat.Power); heat.Until.Before(until) {
				until = heat.Until
			}
			if on {
				s.heated = now
			}
		}
		owed, saysOn := &s.debts[i], s.words[r.is.State.Source].text == r.is.State.On
		if overdue(&owed.off, !on && saysOn, now) {
			s.cut, refusal = true, cmp.Or(refusal, fmt.Errorf("%v has been told off for %v, and says that it is on; unplug it", r, outOfTouch))
		}
		if overdue(&owed.on, on && !saysOn, now) {
			on, refusal = false, fmt.Errorf("%v has been told on for %v, and does not say that it is", r, outOfTouch)
		}
		switch latest := until.Add(-timer); {
		case !on:
			commands = append(commands, Command{r.is.Topic, r.is.Off})
		case latest.After(now):
			commands, s.lastOn = append(commands, Command{r.is.Topic, s.onPayload(r.is, now.Add(timer))}), now
			expires = slices.MinFunc([]time.Time{expires, latest}, time.Time.Compare)
		default:
			continue // the timer that is running sees this lease out
		}
		owed.report = cmp.Or(owed.report, now)
	}
	return commands, expires, refusal
}

// onPayload errs early, since the device's clock was read before it was heard.
func (s *session) onPayload(r *Relay, until time.Time) string {
	if r.Clock == nil {
		return r.On
	}
	w := s.words[*r.Clock]
	if !w.said() || math.IsNaN(w.number) {
		return r.Off
	}
	ms := uint32(int64(w.number) + until.Sub(w.at).Milliseconds())
	return strings.ReplaceAll(r.On, untilWord, strconv.FormatUint(uint64(ms), 10))
}

// Work implements device.Driver. Nothing moves.
func (s *session) Work(_ context.Context, work device.Work) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := work.Task; t != nil && t.ID >= s.task {
		s.task, s.wanted = t.ID, append(s.wanted[:0], t.Probes...)
	}
	return nil
}

// CutOff implements device.Driver. Where no cut-off is wired it can only keep the
// heater's own relay off.
func (s *session) CutOff(ctx context.Context) error {
	s.mu.Lock()
	s.cut = true
	s.mu.Unlock()
	now := time.Now()
	if err := s.send(now.Add(device.HeatLease), s.allOff()...); err != nil {
		return err
	}
	return s.await(context.WithoutCancel(ctx), now.Add(hardware.Patience), func() (err error) {
		for _, r := range s.relays {
			err = cmp.Or(err, s.off(r, s.lastOn))
		}
		return cmp.Or(s.welded(now), err)
	})
}

// Wait implements hardware.Session.
func (*session) Wait(d time.Duration) { time.Sleep(d) }

// Close implements hardware.Session.
func (s *session) Close() error {
	defer s.release()
	return s.CutOff(context.Background())
}
