package alert

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"
)

// A Notifier carries alerts out of the house.
type Notifier interface {
	// Name says what sort it is. Like its errors, it is logged and shown, and so holds no secret.
	Name() string
	// Notify sends the nth message about an alert, from 1. It returns when ctx ends.
	Notify(ctx context.Context, r Record, nth int) error
}

const (
	sendTimeout = 10 * time.Second
	// firstRetry doubles with each failure, up to Repeat.
	firstRetry = 5 * time.Second
)

// Health is how a notifier's last message went.
type Health struct {
	Name string
	// Tried is zero if it has had none since the hub started.
	Tried time.Time
	// Failure is empty if the message was taken.
	Failure string
}

// A courier serves one notifier, so that one which is slow holds up no other.
type courier struct {
	*Service
	notifier Notifier
	name     string
	// place is its key in a record, and number its place in its own list, from 1.
	place, number int
	contact       bool
	woken         chan struct{}
	health        atomic.Pointer[Health]
	// retries are by alert: one that is always turned down holds up no other.
	retries map[string]retry
}

type retry struct {
	at    time.Time
	delay time.Duration
}

// SendThrough adds a notifier, which is used until the service is closed.
func (s *Service) SendThrough(n Notifier) { s.hire(n, false) }

// SendEmergenciesThrough adds one of the emergency contact's, which gets no other kind of alert.
func (s *Service) SendEmergenciesThrough(n Notifier) { s.hire(n, true) }

// hire numbers the two lists apart, so that a change to one cannot pass for a message sent to the other.
func (s *Service) hire(n Notifier, contact bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &courier{Service: s, notifier: n, name: n.Name(), contact: contact, woken: make(chan struct{}, 1), retries: map[string]retry{}}
	for _, other := range s.couriers {
		if other.contact == contact {
			c.place++
		}
	}
	if c.number = c.place + 1; contact {
		c.place, c.name = -c.number, c.name+" (emergency)"
	}
	c.health.Store(&Health{Name: c.name})
	s.couriers = append(s.couriers, c)
	s.sending.Go(func() { c.run(s.life) })
}

// Notifiers says how each is doing.
func (s *Service) Notifiers() (all []Health) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.couriers {
		all = append(all, *c.health.Load())
	}
	return all
}

func (c *courier) wake() {
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

// run looks at the clock each second rather than sleep until the next alert,
// since the clock may be set in between.
func (c *courier) run(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if r, ok := c.next(); ok {
			c.send(ctx, r)
			continue
		}
		select {
		case <-ticker.C:
		case <-c.woken:
		case <-ctx.Done():
		}
	}
}

// next returns the most urgent alert that this notifier is owed a message about.
func (c *courier) next() (Record, bool) {
	due, now := c.Due(), c.now()
	maps.DeleteFunc(c.retries, func(id string, _ retry) bool { return indexOf(due, id) < 0 })
	for _, r := range due {
		sent := r.Sent[c.place]
		if (!c.contact || r.Kind == Emergency) && sent.Count < MostMessages && now.Sub(sent.Last) >= Repeat && !now.Before(c.retries[r.ID].at) {
			return r, true
		}
	}
	return Record{}, false
}

func indexOf(records []Record, id string) int {
	return slices.IndexFunc(records, func(r Record) bool { return r.ID == id })
}

func (c *courier) send(ctx context.Context, r Record) {
	nth := r.Sent[c.place].Count + 1
	attempt, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	err := c.notifier.Notify(attempt, r, nth)
	switch now := c.now(); {
	case err == nil:
		c.report(now, "")
		delete(c.retries, r.ID)
		c.count(ctx, r.ID, Sent{Count: nth, Last: now})
	case ctx.Err() == nil:
		c.report(now, err.Error())
		delay := min(max(2*c.retries[r.ID].delay, firstRetry), Repeat)
		c.retries[r.ID] = retry{now.Add(delay), delay}
	}
}

// report logs only a change, so that a day without the internet is two lines.
func (c *courier) report(now time.Time, failure string) {
	name := c.name
	switch was := c.health.Swap(&Health{Name: name, Tried: now, Failure: failure}); failure {
	case was.Failure:
	case "":
		c.log.Info("a notifier works again", "notifier", name, "place", c.number)
	default:
		c.log.Warn("a notifier failed, and will be tried again", "notifier", name, "place", c.number, "error", failure)
	}
}

func (c *courier) count(ctx context.Context, id string, sent Sent) {
	c.change(func(records []Record) ([]Record, bool) {
		i := indexOf(records, id)
		if i >= 0 {
			all := map[int]Sent{}
			maps.Copy(all, records[i].Sent)
			all[c.place], records[i].Sent = sent, all
		}
		return records, i >= 0
	})
	if err := c.save(ctx); err != nil {
		c.log.Warn("a message may be sent again after a restart", "error", err)
	}
}
