package courier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// A Booking is one delivery.
type Booking struct {
	ID string `json:"id"`
	provider.Work
	// From is the grocer's id, and Pickup its reference for the order.
	From   string `json:"from,omitzero"`
	Pickup string `json:"pickup,omitzero"`
	Packs  int    `json:"packs,omitzero"`
	// The address and the point to hand over at go when the booking ends.
	DeliverTo *market.Address `json:"deliverTo,omitzero"`
	Point     string          `json:"point,omitzero"`
}

// Bookings are grouped by their slot while they take a place in it. The party's accounts bound them.
var bookings = provider.Book[Booking]{Kind: "booking"}

func (b *Booking) save(ctx context.Context, s provider.Store) error {
	r := provider.Record{ID: b.ID, Expires: b.Due.Add(provider.AccountLife)}
	if b.State != provider.Cancelled {
		r.Group = slotID(b.Due)
	}
	return bookings.Put(ctx, s, r, b)
}

func (b *Booking) end(ctx context.Context, s provider.Store, as provider.State, at time.Time) error {
	b.State, b.Ended, b.DeliverTo, b.Point = as, at.UTC(), nil, ""
	return b.save(ctx, s)
}

// with gives change the booking as it is now, or nil, and returns its work as change leaves it.
func (c *Courier) with(ctx context.Context, id string, change func(context.Context, *Booking) (*Booking, error)) (w *provider.Work, err error) {
	err = c.Store.Write(ctx, func(ctx context.Context) error {
		b, err := bookings.Get(ctx, c.Store, id)
		if err == nil && b != nil && c.arrives(b) {
			err = b.end(ctx, c.Store, provider.Delivered, b.Due)
		}
		if err == nil {
			b, err = change(ctx, b)
		}
		if b != nil {
			w = &b.Work
		}
		return err
	})
	return w, err
}

func (c *Courier) arrives(b *Booking) bool {
	return b.Promise.Simulated && b.State == provider.Booked && !c.Now().Before(b.Due)
}

// Commit implements [provider.Supplier].
func (c *Courier) Commit(ctx context.Context, r *provider.Request, id string, v *wire.CommitView) (*provider.Work, error) {
	return c.with(ctx, id, func(ctx context.Context, b *Booking) (*Booking, error) {
		if b != nil {
			return b, nil
		}
		o, slot, failure := c.honour(r, v)
		if failure != nil {
			return nil, failure
		}
		if free, err := c.isFree(ctx, slot.Arrives); err != nil || !free {
			return nil, cmp.Or[error](err, mission.Failuref("conflict", "the slot has filled since the offer; ask for another"))
		}
		// Only the holder and the courier know the id, so nobody else can work out the code.
		code, _ := strconv.ParseUint(provider.Digest("door", id)[:12], 16, 64)
		b = &Booking{ID: id, From: o.For.From, Pickup: v.Pickup, Packs: o.For.Packs, DeliverTo: v.DeliverTo, Point: provider.AccessPoint(v.Constraints), Work: provider.Work{
			State: provider.Booked, Due: slot.Arrives, Fee: &slot.Price, Compensation: "It can be cancelled for nothing until it is delivered.",
			Promise: wire.Promise{Reference: strings.ToUpper(provider.Digest("reference", id)[:8]), Code: fmt.Sprintf("%06d", code%1e6), Simulated: c.Simulate},
		}}
		return b, b.save(ctx, c.Store)
	})
}

func (c *Courier) honour(r *provider.Request, v *wire.CommitView) (*offer, *wire.Slot, *mission.Failure) {
	o, own := new(offer), c.Signer.Record()
	errRead := json.Unmarshal(v.Offer, o)
	hash, errHash := o.hash()
	i := slices.IndexFunc(o.Slots, func(s wire.Slot) bool { return s.ID == v.Slot })
	var wrong string
	switch to := v.DeliverTo; {
	case errRead != nil || errHash != nil || (trust.Keyring{own}).VerifyHash(o.Signature, kindOffer, hash, own.Owner()) != trust.OK || o.For.Mission != r.Name():
		wrong = "the offer is not one that it made for this Mission, or has been changed"
	case r.Now.After(o.ValidUntil):
		wrong = "the offer has lapsed"
	case i < 0 || v.Total.Amount != o.Slots[i].Price.Amount || v.Total.Currency != o.Slots[i].Price.Currency:
		wrong = "the offer has no such slot at that price"
	case to == nil:
		wrong = "a booking needs an address"
	case !c.Area.Meets(market.AreaOf(to.Country, to.PostalCode)) || c.Area != nil && len(c.Area.PostalCodes) > 0 && to.PostalCode == "":
		return nil, nil, mission.Failuref("capability_mismatch", "it does not deliver to that country or postal code")
	default:
		return o, &o.Slots[i], nil
	}
	return nil, nil, mission.Failuref("invalid_input", "%s", wrong)
}

// Look implements [provider.Supplier].
func (c *Courier) Look(ctx context.Context, id string) (*provider.Work, error) {
	return c.with(ctx, id, func(_ context.Context, b *Booking) (*Booking, error) { return b, nil })
}

// Cancel implements [provider.Supplier].
func (c *Courier) Cancel(ctx context.Context, id string) (*provider.Work, error) {
	return c.with(ctx, id, func(ctx context.Context, b *Booking) (*Booking, error) {
		if b == nil {
			b = &Booking{ID: id, Work: provider.Work{State: provider.Barred}}
			return b, bookings.Put(ctx, c.Store, provider.Record{ID: id, Expires: c.Now().Add(provider.BarLife)}, b)
		} else if b.State == provider.Booked {
			return b, b.end(ctx, c.Store, provider.Cancelled, c.Now())
		}
		return b, nil
	})
}

// Sweep delivers the simulated bookings that are due, though nobody has asked after them.
func (c *Courier) Sweep(ctx context.Context) error {
	if !c.Simulate {
		return nil
	}
	all, err := Bookings(ctx, c.Store)
	for i := 0; err == nil && i < len(all); i++ {
		if c.arrives(&all[i]) {
			_, err = c.Look(ctx, all[i].ID)
		}
	}
	return err
}

// Bookings lists them, the earliest first.
func Bookings(ctx context.Context, s provider.Store) ([]Booking, error) {
	all, err := bookings.All(ctx, s)
	all = slices.DeleteFunc(all, func(b Booking) bool { return b.State == provider.Barred })
	slices.SortStableFunc(all, func(a, b Booking) int { return a.Due.Compare(b.Due) })
	return all, err
}

// Mark is the courier's word that the booking with a reference was delivered or has failed.
func Mark(ctx context.Context, s provider.Store, reference string, as provider.State, at time.Time) error {
	return s.Write(ctx, func(ctx context.Context) error {
		all, err := Bookings(ctx, s)
		if err != nil {
			return err
		}
		for _, b := range slices.Backward(all) {
			switch {
			case !strings.EqualFold(b.Promise.Reference, reference):
			case b.State == as:
				return nil
			case b.State != provider.Booked:
				return fmt.Errorf("booking %s is %s already", b.Promise.Reference, b.State)
			default:
				return b.end(ctx, s, as, at)
			}
		}
		return fmt.Errorf("no booking has the reference %.40q; cookwala provider deliveries lists them", reference)
	})
}
