package rescue

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// The types of event.
const (
	OfferCreated     = "offer.created"
	OfferClaimed     = "offer.claimed"
	OfferExpired     = "offer.expired"
	HandoverRecorded = "handover.recorded"

	// The standard has only the four above.
	OfferReopened    = "offer.reopened"
	OfferWithdrawn   = "offer.withdrawn"
	OfferCollected   = "offer.collected"
	OfferDelivered   = "offer.delivered"
	OfferDistributed = "offer.distributed"
	OfferRejected    = "offer.rejected"
	OfferRecalled    = "offer.recalled"
	OfferCorrected   = "offer.corrected"
)

// An Event is something that happened to an offer. It is stored in the same
// transaction as the change, and names documents without repeating them.
type Event struct {
	// N counts all events, and Seq those of one offer.
	N   int64 `json:"-"`
	Seq int   `json:"-"`

	Type  string    `json:"type"`
	At    time.Time `json:"at"`
	Offer string    `json:"offer"`
	// State and Version are the offer's afterwards.
	State   humanitarian.State `json:"state"`
	Version int                `json:"version"`
	// Record is the id of the claim, handover, recall or correction behind it.
	Record string `json:"record,omitzero"`
	// Orgs are the organizations that it concerns, the donor first.
	Orgs []string `json:"orgs"`
	Note string   `json:"note,omitzero"`
}

// announce stores e, filled in from the offer.
func (d *Desk) announce(o *humanitarian.Offer, e Event) error {
	e.At, e.Offer, e.State, e.Version = d.Now.Truncate(time.Millisecond), o.ID, o.State, o.Version
	e.Orgs = distinct(append([]string{o.Donor}, e.Orgs...))
	return d.store.AddEvent(d.ctx, &e)
}

// distinct drops repeats and empty strings, and keeps the order.
func distinct(values []string) (kept []string) {
	for _, value := range values {
		if value != "" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

// History returns an offer's events, the first first.
func (v *View) History(offer string) ([]Event, error) { return v.store.OfferEvents(v.ctx, offer) }

// Unread returns the first events that a reader has not yet taken.
func (v *View) Unread(reader string, limit int) ([]Event, error) {
	after, err := v.store.Cursor(v.ctx, reader)
	if err != nil {
		return nil, err
	}
	return v.store.Events(v.ctx, after, limit)
}

// Take is like Unread, and moves the reader past them. Whatever it stores at the
// same desk is therefore stored once for each event.
func (d *Desk) Take(reader string, limit int) ([]Event, error) {
	events, err := d.Unread(reader, limit)
	if len(events) == 0 {
		return nil, err
	}
	return events, d.store.PutCursor(d.ctx, reader, events[len(events)-1].N)
}
