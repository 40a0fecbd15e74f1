// Package grocer is the role of a shop in other people's Missions. Its offers are
// the market's quotes, and its commitments the shop's own orders.
package grocer

import (
	"context"
	"errors"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A Grocer is a [provider.Supplier].
type Grocer struct {
	Shop *shop.Shop
	// Store and Now are the shop's.
	Store shop.Store
	Now   func() time.Time
	// Simulate confirms every order, and has it delivered when it is due.
	Simulate bool
}

var _ provider.Supplier = (*Grocer)(nil)

// Trade implements [provider.Role].
func (*Grocer) Trade() (string, wire.Task, []string) { return wire.Grocer, wire.Quote, nil }

// Serve implements [provider.Role].
func (g *Grocer) Serve(ctx context.Context, r *provider.Request) (mission.Payload, error) {
	var v wire.QuoteView
	if err := r.View(&v); err != nil {
		return mission.Payload{}, err
	}
	quote := g.Shop.Quote
	if v.Collect {
		quote = g.Shop.QuoteToCollect
	}
	doc, err := document.Parse("the request", v.Request)
	if err == nil {
		doc, err = quote(ctx, doc)
	}
	if err != nil {
		return mission.Payload{}, err
	}
	return mission.Payload{Contribution: &mission.Contribution{Kind: "quote", Binding: mission.BindingOffer, Body: doc.Canonical()}}, nil
}

// Commit implements [provider.Supplier]. The shop checks that the quote is its own.
func (g *Grocer) Commit(ctx context.Context, _ *provider.Request, id string, v *wire.CommitView) (*provider.Work, error) {
	// A repeat is known by its key alone, since the home's constraints may have changed between tries.
	if w, err := g.Look(ctx, id); err != nil || w != nil {
		return w, err
	}
	order, err := orderOf(id, v)
	if err != nil {
		return nil, mission.Failuref("invalid_input", "%v", err)
	}
	receipt, err := g.Shop.Place(ctx, order)
	if denial.Is(err, denial.Unacceptable) {
		return nil, mission.Failuref("invalid_input", "%v", err)
	} else if err == nil && g.Simulate && receipt.State == market.Placed {
		err = shop.Confirm(ctx, g.Store, receipt.Reference)
	}
	if err != nil {
		return nil, err
	}
	return g.Look(ctx, id)
}

func orderOf(id string, v *wire.CommitView) (*document.Document, error) {
	var quote market.Quote
	doc, err := document.Parse("the offer", v.Offer)
	if err == nil {
		err = doc.Decode(&quote)
	}
	if err != nil {
		return nil, err
	}
	terms, _ := quote.Terms()
	var items []market.Item
	for _, choice := range v.Take {
		offer := terms.Offer(choice.OfferID)
		if offer == nil {
			return nil, errors.New("something is taken that the quote does not offer")
		}
		items = append(items, market.Item{Choice: choice, Listing: market.Listing{Offer: offer}})
	}
	purchase := market.Purchase{Quote: v.Offer, Total: v.Total, Point: provider.AccessPoint(v.Constraints)}
	if v.DeliverTo != nil {
		purchase.DeliverTo = *v.DeliverTo
	}
	return document.Of("the order", market.NewOrder(id, items, purchase, market.Approval{Mode: "approved"}))
}

// Look implements [provider.Supplier].
func (g *Grocer) Look(ctx context.Context, id string) (*provider.Work, error) {
	if _, err := g.Shop.Look(ctx, id); denial.Is(err, denial.NotFound) { // which also ends a hold that is over
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	o, err := g.Store.ShopOrder(ctx, id, "")
	if err != nil || o == nil {
		return nil, err
	} else if o.Hash == "" {
		return &provider.Work{State: provider.Barred}, nil
	} else if err := g.arrive(ctx, o); err != nil {
		return nil, err
	}
	return &provider.Work{
		State: states[o.State], Promise: wire.Promise{Reference: o.Reference, Simulated: g.Simulate}, Due: o.Delivery.To, Fee: o.Fee,
		Compensation: "It can be cancelled for nothing until " + string(document.TimestampOf(o.Delivery.From)) + ".",
	}, nil
}

var states = map[market.State]provider.State{market.Placed: provider.Booked, market.Delivered: provider.Delivered, market.Canceled: provider.Cancelled}

// Cancel implements [provider.Supplier].
func (g *Grocer) Cancel(ctx context.Context, id string) (*provider.Work, error) {
	if _, err := g.Shop.Cancel(ctx, id); err != nil {
		return nil, err
	}
	return g.Look(ctx, id)
}

func (g *Grocer) arrive(ctx context.Context, o *shop.Order) error {
	if !g.Simulate || o.State != market.Placed || g.Now().Before(o.Delivery.To) {
		return nil
	}
	o.State = market.Delivered
	return shop.Close(ctx, g.Store, o.Reference, market.Delivered)
}

// Sweep delivers the simulated orders that are due, though nobody has asked after them.
func (g *Grocer) Sweep(ctx context.Context) error {
	if !g.Simulate {
		return nil
	}
	orders, err := g.Store.ShopOrders(ctx, g.Now().AddDate(0, 0, -shop.AddressDays))
	for i := 0; err == nil && i < len(orders); i++ {
		err = g.arrive(ctx, &orders[i])
	}
	return err
}
