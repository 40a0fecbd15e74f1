package webhook

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Message is the body of a request. It names documents, which the receiver
// reads through the API, where its rights are checked.
type Message struct {
	// ID is the same on every attempt, and for every receiver.
	ID   string    `json:"id"`
	Type string    `json:"type"`
	At   time.Time `json:"timestamp"`
	Data Data      `json:"data"`
}

// Data is what happened to an offer.
type Data struct {
	Offer string `json:"offer"`
	// Sequence counts the offer's events from 1, whether or not this receiver gets them all.
	Sequence int                `json:"sequence"`
	State    humanitarian.State `json:"state"`
	Version  int                `json:"version"`
	// Record, Orgs and Note are told to the parties only.
	Record string   `json:"record,omitzero"`
	Orgs   []string `json:"orgs,omitzero"`
	Note   string   `json:"note,omitzero"`
}

// boardEvents change what every member sees on the board.
var boardEvents = []string{rescue.OfferCreated, rescue.OfferClaimed, rescue.OfferReopened, rescue.OfferExpired, rescue.OfferWithdrawn}

// messageFor returns nil if the hook is not to hear of e. Its member is nil if it has none.
func messageFor(h *Hook, member *rescue.Organization, e *rescue.Event) *Message {
	party := member == nil || member.Coordinator || slices.Contains(e.Orgs, member.ID)
	switch {
	case member != nil && member.Disabled, len(h.Events) > 0 && !slices.Contains(h.Events, e.Type), !party && !slices.Contains(boardEvents, e.Type):
		return nil
	}
	// The store's own numbers come round again after a restore, and a receiver
	// would take the new events for repeats.
	id := sha256.Sum256(fmt.Appendf(nil, "%s %d %s %d", e.Offer, e.Seq, e.Type, e.At.UnixMilli()))
	m := &Message{ID: fmt.Sprintf("evt_%x", id[:16]), Type: e.Type, At: e.At, Data: Data{Offer: e.Offer, Sequence: e.Seq, State: e.State, Version: e.Version}}
	if party {
		m.Data.Record, m.Data.Orgs, m.Data.Note = e.Record, e.Orgs, e.Note
	}
	return m
}

// reader is this package's name among those who follow the events.
const reader = "webhooks"

// post moves some events into the outbox, and reports whether there may be more.
func (o *Outbox) post(d *rescue.Desk) (more bool, _ error) {
	const batch = 200
	events, err := d.Take(reader, batch)
	if err != nil {
		return false, err
	}
	hooks, err := o.Store.Webhooks(d.Context())
	for i := 0; i < len(hooks) && err == nil; i++ {
		err = o.postTo(d, &hooks[i], events)
	}
	return len(events) == batch, err
}

func (o *Outbox) postTo(d *rescue.Desk, h *Hook, events []rescue.Event) (err error) {
	var member *rescue.Organization
	if h.Org != "" {
		if member, err = d.Organization(h.Org); err != nil {
			return err
		}
	}
	for _, e := range events {
		m := messageFor(h, member, &e)
		if m == nil {
			continue
		}
		body, err := json.Marshal(m)
		if err != nil {
			return err
		}
		if err := o.Store.AddDelivery(d.Context(), &Delivery{Hook: h.ID, Event: m.ID, At: d.Now, Body: body}); err != nil {
			return err
		}
	}
	return nil
}
