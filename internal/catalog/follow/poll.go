package follow

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// A Schedule says when to ask a catalog again.
type Schedule struct {
	Every time.Duration
	// Chance is uniform from 0 to 1. It keeps kitchens from all calling at once.
	Chance func() float64
}

// firstRetry is the wait after one failure. It doubles up to the usual interval.
const firstRetry = 30 * time.Second

// Wait returns the time to the next sync, after so many failures in a row of
// which err is the last. Only a Retry-After makes that more than Every, and that
// is heeded up to an hour, so that no reply can keep recalls away for longer.
func (s Schedule) Wait(failures int, err error) time.Duration {
	wait := s.Every - time.Duration(s.Chance()*float64(s.Every)/10)
	if failures > 0 {
		wait = min(firstRetry<<min(failures-1, 16), s.Every)
		wait -= time.Duration(s.Chance() * float64(wait) / 2)
	}
	return max(wait, min(retryAfter(err), max(s.Every, time.Hour)))
}

// Repeat calls do at once and then by the schedule, until ctx ends.
func (s Schedule) Repeat(ctx context.Context, do func() error) {
	for failures := 0; ; {
		err := do()
		if failures++; err == nil {
			failures = 0
		}
		select {
		case <-time.After(s.Wait(failures, err)):
		case <-ctx.Done():
			return
		}
	}
}

// A Poller keeps every followed catalog up to date, each on its own so that a
// slow one holds up no other.
type Poller struct {
	*Service
	Schedule
	Log *slog.Logger

	polling map[string]context.CancelFunc
	workers sync.WaitGroup
}

// Review starts on each catalog that has come to be followed, and leaves off each
// that no longer is. It is for one goroutine.
func (p *Poller) Review(ctx context.Context) error {
	urls, err := p.Store.FollowedURLs(ctx)
	if err != nil {
		return err
	}
	was := p.polling
	p.polling = map[string]context.CancelFunc{}
	for _, url := range urls {
		if p.polling[url] = was[url]; was[url] == nil {
			ctx, cancel := context.WithCancel(ctx)
			p.polling[url] = cancel
			p.workers.Go(func() { p.Repeat(ctx, func() error { return p.poll(ctx, url) }) })
		}
		delete(was, url)
	}
	for _, cancel := range was {
		cancel()
	}
	return nil
}

func (p *Poller) poll(ctx context.Context, url string) error {
	err := p.Sync(ctx, url)
	c, dropped := p.Find(ctx, url)
	if dropped != nil {
		return dropped
	}
	if err != nil {
		p.Log.Warn("a catalog could not be synced; the copy at hand stays in use", "catalog", c.Name, "error", oneLine(err))
	} else if c.Faults != nil {
		p.Log.Warn("a catalog was synced from a mirror", "catalog", c.Name, "mirror", c.From, "passedOver", c.Faults)
	}
	if c.Waiting > 0 && c.Faults == nil {
		if err := p.SendReports(ctx, url); err != nil && ctx.Err() == nil {
			p.Log.Warn("incident reports could not be sent", "catalog", c.Name, "error", oneLine(err))
		}
	}
	return err
}

// Finish waits for the work to end, once the context given to Review has.
func (p *Poller) Finish() { p.workers.Wait() }
