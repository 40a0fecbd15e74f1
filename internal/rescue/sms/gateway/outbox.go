package gateway

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Sender hands messages to a provider. Its errors are logged, so they must
// hold no number. From is the program's own, or empty if it has not said.
type Sender interface {
	Send(ctx context.Context, from, to, text string) error
}

// ErrUndeliverable is in a Sender's error if trying again would not help.
var ErrUndeliverable = errors.New("the provider will not take this message")

const (
	// reader is the gateway's name among those who follow the events.
	reader = "sms"
	// sendTime is how long one try may take. It is less than the first pause, so
	// no other process takes up a notice that is still on its way.
	sendTime   = 20 * time.Second
	firstPause = 30 * time.Second
	longPause  = 16 * time.Minute
)

// Run sends notices until ctx ends.
func (g *Gateway) Run(ctx context.Context, sender Sender, log *slog.Logger) {
	for tick := time.Tick(time.Second); ; {
		if err := g.Flush(ctx, sender); err != nil && ctx.Err() == nil {
			log.Error("a text message did not go out", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// Flush sends the notices that are due, and stops at the first that fails. Each
// goes out at least once: after a crash in the middle of a try it goes again.
func (g *Gateway) Flush(ctx context.Context, sender Sender) error {
	for {
		// Following before each notice lets a recall overtake a long queue.
		if err := g.follow(ctx); err != nil {
			return err
		}
		if due, err := g.store.DueNotice(ctx, g.program.Now()); due == nil {
			return err
		}
		if err := g.sendNext(ctx, sender); err != nil {
			return err
		}
	}
}

// follow queues the notices for the events since the last call. It takes the
// write lock only if there are any.
func (g *Gateway) follow(ctx context.Context) error {
	for {
		var events []rescue.Event
		err := g.program.View(ctx, func(v *rescue.View) (err error) {
			events, err = v.Unread(reader, 1)
			return err
		})
		if len(events) == 0 {
			return err
		}
		err = g.program.Change(ctx, rescue.Operator, func(d *rescue.Desk) error {
			events, err := d.Take(reader, 1000)
			if err != nil {
				return err
			}
			c, err := newCrier(d, g.store)
			for i := 0; i < len(events) && err == nil; i++ {
				err = c.cry(events[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

func (g *Gateway) sendNext(ctx context.Context, sender Sender) error {
	var (
		n    *Notice
		from string
	)
	// The next try is booked before this one is made.
	err := g.program.Change(ctx, rescue.Operator, func(d *rescue.Desk) (err error) {
		if n, err = g.store.DueNotice(d.Context(), d.Now); n == nil {
			return err
		}
		if n.Status, err = statusAt(&d.View, n); err != nil {
			return err
		}
		from, n.DueAt, n.Tries = d.Settings.SMS, d.Now.Add(min(firstPause<<min(n.Tries, 8), longPause)), n.Tries+1
		return g.store.UpdateNotice(d.Context(), n)
	})
	if err != nil || n == nil || n.Status != Waiting {
		return err
	}
	try, cancel := context.WithTimeout(ctx, sendTime)
	defer cancel()
	switch err = sender.Send(try, from, n.Phone, n.Text); {
	case err == nil:
		n.Status = Sent
	case errors.Is(err, ErrUndeliverable):
		n.Status = Failed
	default:
		return err
	}
	return errors.Join(err, g.store.UpdateNotice(context.WithoutCancel(ctx), n))
}

// statusAt says whether a notice is still worth sending.
func statusAt(v *rescue.View, n *Notice) (Status, error) {
	switch late := !n.ExpiresAt.After(v.Now); {
	case late && n.Topic != Announcement, late && n.Tries > 0:
		return Failed, nil
	case late:
		return Dropped, nil
	case n.Topic != Announcement || n.Offer == "":
		return Waiting, nil
	}
	o, err := v.Offer(n.Offer)
	if rescue.Is(err, rescue.NotFound) || err == nil && o.State != humanitarian.Offered {
		return Dropped, nil
	}
	return Waiting, err
}
