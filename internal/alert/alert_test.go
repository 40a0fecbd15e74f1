package alert_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/alert"
)

// A rig is a service in a bubble of time, on a disk that can fill up.
type rig struct {
	*testing.T
	*alert.Service
	start time.Time

	mu     sync.Mutex
	stored []alert.Record
	full   bool
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, start: time.Now()}
		r.open()
		test(r)
		r.must(r.Close(t.Context()))
	})
}

func (r *rig) Alerts(context.Context) ([]alert.Record, error) { return slices.Clone(r.stored), nil }

func (r *rig) ReplaceAlerts(_ context.Context, all []alert.Record) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.full {
		return errors.New("no space left on device")
	}
	r.stored = all
	return nil
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) open() {
	var err error
	r.Service, err = alert.Open(r.Context(), r, time.Now, slog.New(slog.DiscardHandler))
	r.must(err)
}

func (r *rig) set(key string, kind alert.Kind, in time.Duration) {
	r.Helper()
	r.must(r.Set(r.Context(), alert.Alert{Key: key, Kind: kind, Due: time.Now().Add(in)}))
}

func (r *rig) pass(d time.Duration) { time.Sleep(d); synctest.Wait() }

func (r *rig) due(want ...string) {
	r.Helper()
	var got []string
	for _, a := range r.Due() {
		got = append(got, a.Key)
	}
	if !slices.Equal(got, want) {
		r.Errorf("after %v these are due: %q, want %q", time.Since(r.start), got, want)
	}
}

// A phone notes each attempt, and then answers as it is told.
type phone struct {
	*rig
	answer func(context.Context, alert.Record) error
	tried  []string
}

func (r *rig) phone(answer func(context.Context, alert.Record) error) *phone {
	p := &phone{rig: r, answer: answer}
	r.SendThrough(p)
	return p
}

func takes(context.Context, alert.Record) error       { return nil }
func hangs(ctx context.Context, _ alert.Record) error { <-ctx.Done(); return ctx.Err() }

func (*phone) Name() string { return "phone" }

func (p *phone) Notify(ctx context.Context, a alert.Record, nth int) error {
	p.mu.Lock()
	p.tried = append(p.tried, fmt.Sprintf("%s #%d at %v", a.Key, nth, time.Since(p.start)))
	p.mu.Unlock()
	return p.answer(ctx, a)
}

// got checks the attempts since it was last called.
func (p *phone) got(want ...string) {
	p.Helper()
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Equal(p.tried, want) {
		p.Errorf("got %q, want %q", p.tried, want)
	}
	p.tried = nil
}

func TestAnAlertIsDueFromItsTimeUntilItIsCleared(t *testing.T) {
	inRig(t, func(r *rig) {
		r.set("a/rice", alert.Timer, time.Minute)
		r.set("a/eggs", alert.Timer, time.Hour)
		r.set("b/oil", alert.Safety, 30*time.Second)
		r.pass(time.Minute - 1)
		r.due("b/oil")
		r.pass(1)
		r.due("b/oil", "a/rice")

		replaced := r.Due()[1].ID
		r.set("a/rice", alert.Timer, 0)
		r.must(r.Acknowledge(r.Context(), replaced))
		r.due("b/oil", "a/rice")

		r.must(r.Clear(r.Context(), "a/"))
		r.pass(time.Hour)
		r.due("b/oil")
		r.pass(alert.Lapse)
		r.due()
	})
}

func TestMessagesRepeatUntilAcknowledgedOrTheLimit(t *testing.T) {
	inRig(t, func(r *rig) {
		p := r.phone(takes)
		r.set("rice", alert.Timer, time.Minute)
		r.pass(4 * time.Minute)
		p.got("rice #1 at 1m0s", "rice #2 at 3m0s")
		r.must(r.Acknowledge(r.Context(), r.Due()[0].ID))

		r.set("eggs", alert.Timer, 0)
		r.pass(time.Hour)
		var want []string
		for i := range alert.MostMessages {
			want = append(want, fmt.Sprintf("eggs #%d at %v", i+1, 4*time.Minute+time.Duration(i)*alert.Repeat))
		}
		p.got(want...)
		r.due("eggs")
	})
}

func TestARestartKeepsAlertsAndTheirCounts(t *testing.T) {
	inRig(t, func(r *rig) {
		p := r.phone(takes)
		r.set("rice", alert.Timer, 0)
		r.set("eggs", alert.Timer, 30*time.Second)
		p.got("rice #1 at 0s")
		r.must(r.Close(r.Context()))

		r.pass(time.Minute)
		r.open()
		p = r.phone(takes)
		r.pass(time.Minute)
		p.got("eggs #1 at 1m0s", "rice #2 at 2m0s")
	})
}

func TestAFailureIsRetriedAndHoldsUpNoOtherAlert(t *testing.T) {
	inRig(t, func(r *rig) {
		p := r.phone(func(_ context.Context, a alert.Record) error {
			if a.Key == "oil" && time.Since(r.start) < 30*time.Second {
				return errors.New("turned down")
			}
			return nil
		})
		r.set("oil", alert.Safety, 0)
		r.set("rice", alert.Timer, time.Second)
		r.pass(20 * time.Second)
		if health := r.Notifiers()[0]; health.Failure != "turned down" {
			r.Errorf("its health is %+v", health)
		}
		r.pass(time.Minute)
		p.got("oil #1 at 0s", "rice #1 at 1s", "oil #1 at 5s", "oil #1 at 15s", "oil #1 at 35s")
		if health := r.Notifiers()[0]; health.Failure != "" {
			r.Errorf("its health is %+v", health)
		}
	})
}

func TestANotifierThatHangsDelaysNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		dead, live := r.phone(hangs), r.phone(takes)
		r.set("rice", alert.Timer, 0)
		dead.got("rice #1 at 0s")
		live.got("rice #1 at 0s")
		r.set("oil", alert.Safety, 0)
		live.got("oil #1 at 0s")
		r.pass(11 * time.Second)
		dead.got("oil #1 at 10s")
		if r.must(r.Close(r.Context())); time.Since(r.start) != 11*time.Second {
			r.Errorf("it closed at %v", time.Since(r.start))
		}
	})
}

func TestAFullDiskSilencesNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		r.full = true
		if err := r.Set(r.Context(), alert.Alert{Key: "oil", Kind: alert.Safety}); err == nil {
			r.Error("the disk's refusal was not reported")
		}
		r.due("oil")
		r.full = false
		r.must(r.Close(r.Context()))
		r.open()
		r.due("oil")
	})
}

func TestOnlyTimersAreTurnedDown(t *testing.T) {
	inRig(t, func(r *rig) {
		for i := range 200 {
			r.set(fmt.Sprint(i), alert.Timer, time.Hour)
		}
		if err := r.Set(r.Context(), alert.Alert{Key: "more", Kind: alert.Timer}); !errors.Is(err, alert.ErrTooMany) {
			r.Errorf("got %v", err)
		}
		r.set("7", alert.Timer, 0)
		r.set("oil", alert.Safety, 0)
		r.due("oil", "7")
	})
}
