package shop

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/internal/market"
)

// Anyone can order, and no payment passes through the shop. So until the grocer
// confirms an order it only holds its stock: for a time, and up to a share of it.

// The usual limits on unconfirmed orders.
const (
	UsualHold        = 24 * time.Hour
	UsualHoldPercent = 50
)

// A tally has the packs that orders have taken off each count, and those of them that are only held.
type tally struct{ taken, held map[Shelf]int }

func (s *Shop) tally(ctx context.Context) (t tally, err error) {
	if t.taken, err = s.config.Store.ShopTaken(ctx); err == nil {
		t.held, err = s.config.Store.ShopHeld(ctx)
	}
	return t, err
}

// left is of a product whose stock is counted.
func (t tally) left(p *Product) int { return max(0, *p.Stock-t.taken[p.shelf()]) }

// room is what one more order may hold. The share is rounded up, so that the last pack can be sold.
func (s *Shop) room(t tally, p *Product) int {
	held := t.held[p.shelf()]
	share := ((t.left(p)+held)*cmp.Or(s.config.HoldPercent, UsualHoldPercent) + 99) / 100
	return max(0, share-held)
}

func (p *Product) shelf() Shelf { return Shelf{p.Offer.ID, p.Count} }

// lapse ends the holds whose time is over. It comes before anything is told of stock
// or of an order, so no answer depends on when the shop last swept.
func (s *Shop) lapse(ctx context.Context) error {
	store, now := s.config.Store, s.config.Now()
	// Looking first spares the writers' lock.
	if over, err := store.ShopHoldsOver(ctx, now); err != nil || len(over) == 0 {
		return err
	}
	return store.Write(ctx, func(ctx context.Context) error {
		over, err := store.ShopHoldsOver(ctx, now)
		for i := 0; err == nil && i < len(over); i++ {
			err = over[i].lapse(ctx, store)
		}
		return err
	})
}

// lapse cancels no order whose delivery had begun: the food may have been handed
// over, and a buyer takes a cancellation to mean that it owes nothing.
func (o *Order) lapse(ctx context.Context, store Store) error {
	if o.Lapsed = true; !o.HeldUntil.After(o.Delivery.From) {
		return o.move(ctx, store, market.Canceled)
	}
	o.HeldUntil = time.Time{}
	if err := store.ReturnToShop(ctx, o.ID); err != nil {
		return err
	}
	return store.SaveShopOrder(ctx, o)
}

// keep takes an order's stock for good, and again if its hold had lapsed.
func (o *Order) keep(ctx context.Context, store Store) error {
	for _, l := range o.Lines {
		if o.Lapsed && l.Count != "" {
			if err := store.TakeFromShop(ctx, o.ID, Shelf{l.Code, l.Count}, l.Packs); err != nil {
				return err
			}
		}
	}
	o.HeldUntil, o.Lapsed = time.Time{}, false
	return store.SaveShopOrder(ctx, o)
}

// Confirm is the grocer's word that the order with a reference is paid for, or will be.
func Confirm(ctx context.Context, store Store, reference string) error {
	return withOrder(ctx, store, reference, func(ctx context.Context, o *Order) error {
		if o.State != market.Placed {
			return o.errClosed()
		}
		return o.keep(ctx, store)
	})
}

func (o *Order) errClosed() error {
	if o.Lapsed {
		return fmt.Errorf("order %s was cancelled when its hold ran out; the customer has to order again", o.Reference)
	}
	return fmt.Errorf("order %s is %s already", o.Reference, o.State)
}
