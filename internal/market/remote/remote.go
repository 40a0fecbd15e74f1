// Package remote calls a provider that an operator has named, at the paths that
// docs/market.md fixes. No address in a document is ever called.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/trust"
)

// The paths below a provider's address.
const (
	FeedPath   = "/v1/market/feed"
	QuotesPath = "/v1/market/quotes"
	OrdersPath = "/v1/market/orders"
)

// A Contact is a provider as an operator has named it.
type Contact struct {
	Name string `json:"name" minLength:"1" maxLength:"60"`
	URL  string `json:"url" maxLength:"300"`
	// Keys have one owner, which is the provider's id.
	Keys trust.Keyring `json:"keys" minItems:"1" maxItems:"10"`
}

// ID is what the provider signs as, and what a mandate lists it by.
func (c *Contact) ID() string { return c.Keys[0].Owner() }

// Check says why a contact is of no use, if it is not.
func (c *Contact) Check() error {
	if len(c.Keys) == 0 || c.ID() == "" {
		return errors.New("a provider needs a public key")
	}
	for _, key := range c.Keys {
		if err := key.Check(); err != nil {
			return err
		} else if key.Owner() != c.ID() {
			return errors.New("a provider's keys must all have one owner")
		}
	}
	_, err := peer.New(c.URL, nil)
	return err
}

// A Client is safe for concurrent use. The zero value uses the network.
type Client struct{ Transport http.RoundTripper }

func (c Client) call(ctx context.Context, address string, r peer.Request) (*document.Document, error) {
	p, err := peer.New(address, c.Transport)
	if err != nil {
		return nil, err
	}
	r.Limit = market.LargestDocument
	reply, err := p.Do(ctx, r)
	if err != nil {
		return nil, err
	}
	return document.Parse("the reply", reply.Body)
}

// Feed returns all the pages of a feed as one, each checked.
func (c Client) Feed(ctx context.Context, from *Contact) (*market.OfferFeed, error) {
	var all *market.OfferFeed
	for path, pages := FeedPath, 0; pages < market.MostOffers/50; pages++ {
		doc, err := c.call(ctx, from.URL, peer.Request{Path: path})
		if err != nil {
			return nil, err
		}
		page, err := market.CheckFeed(doc, from.ID(), from.Keys)
		if err = cmp.Or(err, conformance.ValidateAs(conformance.KindOfferFeed, doc).Err()); err != nil {
			return nil, fmt.Errorf("its feed is refused: %w", err)
		}
		if all == nil {
			all = page
		} else {
			all.Offers = append(all.Offers, page.Offers...)
		}
		if len(all.Offers) > market.MostOffers {
			break
		} else if page.Next == "" || len(page.Offers) == 0 {
			return all, nil
		}
		path = FeedPath + "?after=" + url.QueryEscape(page.Offers[len(page.Offers)-1].ID)
	}
	return nil, fmt.Errorf("its feed is over the limit of %d offers or %d pages", market.MostOffers, market.MostOffers/50)
}

// Quote returns a provider's answer to a request, checked.
func (c Client) Quote(ctx context.Context, from *Contact, request *document.Document, now func() time.Time) (*market.Checked, error) {
	doc, err := c.call(ctx, from.URL, peer.Request{Path: QuotesPath, Body: request.Canonical()})
	if err != nil {
		return nil, err
	}
	quote, err := market.CheckQuote(doc, request, from.ID(), from.Keys, now())
	if err = cmp.Or(err, conformance.ValidateAs(conformance.KindQuote, doc).Err()); err != nil {
		return nil, fmt.Errorf("its quote is refused: %w", err)
	}
	return quote, nil
}

// Place sends an order, which is safe to repeat. After any error it may or may
// not stand, and only a receipt from Place or Cancel settles that.
func (c Client) Place(ctx context.Context, address, id string, order []byte) (*market.Receipt, error) {
	return c.receipt(ctx, address, id, peer.Request{Path: OrdersPath, Body: order, Key: id})
}

// Cancel ends an order, or bars one that has not arrived.
func (c Client) Cancel(ctx context.Context, address, id string) (*market.Receipt, error) {
	return c.receipt(ctx, address, id, peer.Request{Method: http.MethodPost, Path: OrdersPath + "/" + url.PathEscape(id) + "/cancel"})
}

// Look reads where an order has got to.
func (c Client) Look(ctx context.Context, address, id string) (*market.Receipt, error) {
	return c.receipt(ctx, address, id, peer.Request{Path: OrdersPath + "/" + url.PathEscape(id)})
}

// Refusal returns a provider's reason, if an error is one that asking again would not change.
func Refusal(err error) (reason string, refused bool) {
	if r, ok := errors.AsType[*peer.Refusal](err); ok && peer.Final(err) {
		return r.Error(), true
	}
	return "", false
}

func (c Client) receipt(ctx context.Context, address, id string, r peer.Request) (*market.Receipt, error) {
	doc, err := c.call(ctx, address, r)
	if err != nil {
		return nil, err
	}
	receipt := new(market.Receipt)
	if err := doc.Decode(receipt); err != nil {
		return nil, err
	}
	if receipt.ID != id || !slices.Contains([]market.State{market.Placed, market.PartlyFulfilled, market.Delivered, market.Canceled, market.Failed}, receipt.State) {
		return nil, errors.New("the reply is not a receipt for this order")
	}
	receipt.Reference = document.Clip(receipt.Reference, 40)
	return receipt, nil
}
