package guided

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
)

// The limits on a cook's timers.
const (
	MostTimers   = 12
	LongestTimer = 14 * 24 * time.Hour
)

// The reasons that a timer is not started.
var (
	ErrTooManyTimers = fmt.Errorf("a cook has at most %d timers", MostTimers)
	ErrTimerLength   = fmt.Errorf("a timer runs for between a second and %v", LongestTimer)
)

// A Timer is known by its step and the time that it was set to, so that asking
// for one twice cannot start two.
type Timer struct {
	Step    int       `json:"step"`
	Seconds int       `json:"seconds"`
	Due     time.Time `json:"due"`
	Call    Call      `json:"call"`
}

// A Call is what a timer's alert says, in the language of whoever started it, and where it leads.
type Call struct {
	Lang  string `json:"lang"`
	Title string `json:"title"`
	Text  string `json:"text"`
	Path  string `json:"path"`
}

// ID is unique within the cook.
func (t Timer) ID() string { return fmt.Sprintf("%d-%d", t.Step, t.Seconds) }

func alertsOf(cook string) string { return "guided/" + cook + "/" }

// key ends with a slash, as alerts are cleared by prefix.
func (t Timer) key(cook string) string { return alertsOf(cook) + t.ID() + "/" }

func (c *Cook) timer(id string) int {
	return slices.IndexFunc(c.Timers, func(t Timer) bool { return t.ID() == id })
}

// Times lists those that a step's timer might be set to, the shortest first:
// the step's own, or else those in the text that the person is reading.
func (c *Cook) Times(step int, text string) (times []time.Duration) {
	if until := c.Node(step).Until; until != nil && (until.MinTime != "" || until.NominalTime != "") {
		times = append(times, length(until.MinTime), length(until.NominalTime))
	} else {
		for _, span := range wording.Durations(text) {
			times = append(times, span.Min, span.Max)
		}
	}
	for _, check := range c.Checks {
		if check.Step == step {
			times = append(times, length(check.Within), length(check.After))
		}
	}
	for i, d := range times {
		if times[i] = d.Round(time.Second); d >= 10*time.Minute {
			times[i] = d.Round(time.Minute) // scaling leaves odd seconds
		}
	}
	slices.Sort(times)
	times = slices.DeleteFunc(slices.Compact(times), func(d time.Duration) bool { return d < time.Second || d > LongestTimer })
	return times[:min(len(times), MostTimers)]
}

// StartTimer leaves a timer that is running alone, and starts one again that has gone off.
func (s *Service) StartTimer(ctx context.Context, id string, step int, d time.Duration, call Call) error {
	return s.change(ctx, id, func(c *Cook) error {
		t := Timer{Step: step, Seconds: int(d / time.Second), Due: s.now().Add(d), Call: call}
		switch i := c.timer(t.ID()); {
		case step < 0 || step >= len(c.Steps):
			return ErrInvalid
		case d < time.Second || d > LongestTimer:
			return ErrTimerLength
		case i >= 0 && c.Timers[i].Due.After(s.now()):
			return nil
		case i >= 0:
			c.Timers[i] = t
		case len(c.Timers) >= MostTimers:
			return ErrTooManyTimers
		default:
			c.Timers = append(c.Timers, t)
		}
		return s.arm(ctx, id, t)
	})
}

// ExtendTimer adds a minute, from now if the timer has gone off. It does nothing
// unless the timer is still due when the caller thinks.
func (s *Service) ExtendTimer(ctx context.Context, id, timer string, due time.Time) error {
	return s.change(ctx, id, func(c *Cook) error {
		i := c.timer(timer)
		if i < 0 || !c.Timers[i].Due.Equal(due) {
			return nil
		}
		t := &c.Timers[i]
		t.Due = later(t.Due, s.now()).Add(time.Minute)
		return s.arm(ctx, id, *t)
	})
}

// CancelTimer also silences one that has gone off. Like ExtendTimer, it leaves
// alone a timer that has been changed since the caller saw it.
func (s *Service) CancelTimer(ctx context.Context, id, timer string, due time.Time) error {
	return s.change(ctx, id, func(c *Cook) error {
		if i := c.timer(timer); i >= 0 && c.Timers[i].Due.Equal(due) {
			c.Timers = slices.Delete(c.Timers, i, i+1)
		}
		return nil
	})
}

// arm comes before a timer is saved, and disarm after it is gone: a crash in
// between leaves an alarm too many, and never a timer that stays silent.
func (s *Service) arm(ctx context.Context, id string, t Timer) error {
	return s.Alerts.Set(ctx, alert.Alert{
		Key: t.key(id), Kind: alert.Timer, Due: t.Due, Lang: t.Call.Lang, Title: t.Call.Title, Text: t.Call.Text, Path: t.Call.Path,
	})
}

func (s *Service) disarm(ctx context.Context, was, now *Cook) (err error) {
	if now.Ended() {
		return s.Alerts.Clear(ctx, alertsOf(now.ID))
	}
	for _, t := range was.Timers {
		if now.timer(t.ID()) < 0 {
			err = errors.Join(err, s.Alerts.Clear(ctx, t.key(now.ID)))
		}
	}
	return err
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
