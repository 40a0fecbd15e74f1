// Package webhook tells other systems what happens to offers. Each event is
// copied to an outbox for every receiver that may hear of it, and stays there
// until the receiver has taken it. Messages are signed as Standard Webhooks.
//
// Only the operator adds a receiver: no member can make the server call an address.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
)

// A Hook is a receiver of events.
type Hook struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// Org limits it to what that member may know. Without one it hears everything.
	Org string `json:"org,omitzero"`
	// Events are the types that it wants, or none for all.
	Events []string `json:"events,omitzero"`
	Secret string   `json:"-"`

	// Delivered and Dropped count the messages that it took, and those given up on.
	Delivered int `json:"delivered"`
	Dropped   int `json:"dropped"`
	// Failure says what went wrong with the latest attempt, if anything did.
	Failure string `json:"failure,omitzero"`
}

// A Delivery is a message in the outbox.
type Delivery struct {
	N           int64
	Hook, Event string
	At          time.Time
	Attempts    int
	Body        []byte
}

// A Store keeps hooks and the outbox, and joins the program's transactions.
type Store interface {
	Write(ctx context.Context, do func(context.Context) error) error
	Webhooks(ctx context.Context) ([]Hook, error)
	PutWebhook(ctx context.Context, h *Hook) error
	// RemoveWebhook removes its deliveries too, and reports whether it was there.
	RemoveWebhook(ctx context.Context, id string) (bool, error)

	// AddDelivery adds one that is due at once.
	AddDelivery(ctx context.Context, d *Delivery) error
	// DueDelivery returns the one that has been due longest, or nil.
	DueDelivery(ctx context.Context, hook string, now time.Time) (*Delivery, error)
	// PostponeDelivery counts an attempt.
	PostponeDelivery(ctx context.Context, n int64, until time.Time) error
	RemoveDelivery(ctx context.Context, n int64) error
	CountDeliveries(ctx context.Context, hook string) (int, error)
}

// An Outbox is a program's webhooks.
type Outbox struct {
	Program *rescue.Program
	Store   Store
	Log     *slog.Logger
}

// Types are the events that a hook can ask for.
var Types = []string{
	rescue.OfferCreated, rescue.OfferClaimed, rescue.OfferExpired, rescue.HandoverRecorded,
	rescue.OfferReopened, rescue.OfferWithdrawn, rescue.OfferCollected, rescue.OfferDelivered,
	rescue.OfferDistributed, rescue.OfferRejected, rescue.OfferRecalled, rescue.OfferCorrected,
}

const (
	secretPrefix = "whsec_"
	mostHooks    = 200
)

// Add gives a hook its id and its secret. It hears of what happens from now on.
func (o *Outbox) Add(ctx context.Context, h *Hook) error {
	if u, err := url.Parse(h.URL); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || len(h.URL) > 2000 {
		return rescue.Errorf(rescue.Invalid, "a webhook needs an http or https URL, such as https://stock.example/hooks/rescue")
	}
	for _, name := range h.Events {
		if !slices.Contains(Types, name) {
			return rescue.Errorf(rescue.Invalid, "%.40q is not an event; the events are %s", name, strings.Join(Types, ", "))
		}
	}
	key := make([]byte, 32)
	rand.Read(key)
	h.ID, h.Secret = "wh-"+strings.ToLower(rand.Text()[:8]), secretPrefix+base64.StdEncoding.EncodeToString(key)
	return o.Program.Change(ctx, rescue.Operator, func(d *rescue.Desk) error {
		if _, err := d.Organization(h.Org); h.Org != "" && err != nil {
			return err
		}
		switch hooks, err := o.Store.Webhooks(d.Context()); {
		case err != nil:
			return err
		case len(hooks) >= mostHooks:
			return rescue.Errorf(rescue.TooMuch, "a program can have %d webhooks; remove one first", mostHooks)
		}
		for more := true; more; { // what came before is for the others only
			var err error
			if more, err = o.post(d); err != nil {
				return err
			}
		}
		return o.Store.PutWebhook(d.Context(), h)
	})
}

// Remove ends a hook, and drops what it had not yet been sent.
func (o *Outbox) Remove(ctx context.Context, id string) error {
	return o.Store.Write(ctx, func(ctx context.Context) error {
		found, err := o.Store.RemoveWebhook(ctx, id)
		if !found && err == nil {
			return rescue.Errorf(rescue.NotFound, "there is no webhook %.60q; see cookwala rescue webhook list", id)
		}
		return err
	})
}

// A Standing is a hook, and the number of messages in its outbox.
type Standing struct {
	Hook
	Waiting int `json:"waiting"`
}

// List returns the hooks, the oldest first.
func (o *Outbox) List(ctx context.Context) ([]Standing, error) {
	hooks, err := o.Store.Webhooks(ctx)
	list := make([]Standing, len(hooks))
	for i := 0; i < len(hooks) && err == nil; i++ {
		list[i].Hook = hooks[i]
		list[i].Waiting, err = o.Store.CountDeliveries(ctx, hooks[i].ID)
	}
	return list, err
}
