package shop

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/trust"
)

// An id is also the right to read and cancel its order, so it must be hard to guess.
var orderID = regexp.MustCompile(`^[A-Za-z0-9_-]{22,64}$`)

var (
	errBadID   = denial.Errorf(denial.Invalid, "an order's id is 22 to 64 random letters, digits, _ and -")
	errNoOrder = denial.Errorf(denial.NotFound, "there is no such order")
)

// Place takes an order for a quote that the shop has signed. The same order again
// gets its receipt as that is now, even when the quote has expired.
func (s *Shop) Place(ctx context.Context, doc *document.Document) (*market.Receipt, error) {
	id, purchase, err := readOrder(doc)
	if err != nil {
		return nil, err
	}
	products, _, err := s.current(ctx)
	if err == nil {
		err = s.lapse(ctx)
	}
	if err != nil {
		return nil, err
	}
	store := s.config.Store
	var order *Order
	err = store.Write(ctx, func(ctx context.Context) (err error) {
		switch order, err = store.ShopOrder(ctx, id, ""); {
		case err != nil:
			return err
		case order != nil && order.Hash != "" && order.Hash != doc.Hash():
			return denial.Errorf(denial.KeyReused, "this id is that of another order")
		case order != nil:
			return nil
		}
		quote, err := s.honour(purchase)
		if err != nil {
			return denial.Errorf(denial.Unacceptable, "%v", err)
		}
		if first, err := store.ShopOrder(ctx, "", quote.Doc.Hash()); err != nil {
			return err
		} else if first != nil {
			return denial.Errorf(denial.Conflict, "this quote has been taken up; ask for another")
		}
		order = &Order{
			Receipt: market.Receipt{ID: id, State: market.Placed, Reference: fmt.Sprintf("%.4X", sha256.Sum256([]byte(id))), Total: &purchase.Total, Delivery: &quote.Terms.Delivery},
			Hash:    doc.Hash(), Quote: quote.Doc.Hash(), At: s.config.Now(),
			Fee: quote.Terms.Fee, Collect: quote.Terms.Collect,
		}
		if !order.Collect {
			order.Details = &Details{purchase.DeliverTo, purchase.Point, purchase.ReceivedBy, purchase.Packaging}
		}
		order.HeldUntil = order.At.Add(cmp.Or(s.config.Hold, UsualHold))
		if err := s.take(ctx, order, quote, purchase.Take, products); err != nil {
			return err
		}
		return store.SaveShopOrder(ctx, order)
	})
	if err != nil {
		return nil, err
	}
	return &order.Receipt, nil
}

// readOrder allows nothing in a purchase but its own members, so no card number is ever kept.
func readOrder(doc *document.Document) (id string, _ *market.Purchase, _ error) {
	var order market.OrderIntent
	if err := cmp.Or(conformance.ValidateAs(conformance.KindOrder, doc).Err(), doc.Decode(&order)); err != nil {
		return "", nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	part, err := document.Parse(market.PurchaseMember, order.Extensions[market.PurchaseMember])
	switch {
	case !orderID.MatchString(order.ID):
		return "", nil, errBadID
	case order.State != market.Approved:
		return "", nil, denial.Errorf(denial.Invalid, "only an order in the state approved can be placed")
	case err != nil:
		return "", nil, denial.Errorf(denial.Invalid, "an order needs an %s, with the quote, the choices taken, their total and where to deliver", market.PurchaseMember)
	}
	purchase, err := pantry.Decode[market.Purchase](part)
	return order.ID, &purchase, err
}

func (s *Shop) honour(p *market.Purchase) (*market.Checked, error) {
	doc, err := document.Parse("the quote", p.Quote)
	if err != nil {
		return nil, err
	}
	quote, err := market.OpenQuote(doc, s.config.Provider.ID, trust.Keyring{s.config.Signer.Record()}, s.config.Now())
	switch area, to := s.config.Provider.Area, &p.DeliverTo; {
	case err != nil:
		return nil, err
	case quote.Terms.Collect:
	case to.Street == "":
		return nil, errors.New("an order that is to be delivered needs an address in deliverTo")
	case !area.Meets(market.AreaOf(to.Country, to.PostalCode)) || area != nil && len(area.PostalCodes) > 0 && to.PostalCode == "":
		return nil, errors.New("the shop does not deliver to that country or postal code")
	}
	return quote, quote.Allows(p)
}

// take holds the shop to the quote's prices, but sells nothing whose pack or label has changed since.
func (s *Shop) take(ctx context.Context, order *Order, quote *market.Checked, choices []market.Choice, products []Product) error {
	stock, err := s.tally(ctx)
	if err != nil {
		return err
	}
	for _, c := range choices {
		quoted, p := quote.Terms.Offer(c.OfferID), find(products, c.OfferID)
		if p == nil || !sameGoods(quoted, &p.Offer) {
			return denial.Errorf(denial.Conflict, "%q has changed or gone since the quote; ask for another", titleOf(quoted))
		}
		order.Lines = append(order.Lines, Line{c.OfferID, titleOf(quoted), fmt.Sprint(quoted.Pack.Value, " ", quoted.Pack.Unit), c.Packs, c.Price, p.Count})
		if p.Stock == nil {
			continue
		}
		if c.Packs > stock.left(p) {
			return denial.Errorf(denial.Conflict, "%q has sold out since the quote; ask for another", titleOf(quoted))
		} else if c.Packs > s.room(stock, p) {
			return denial.Errorf(denial.Conflict, "orders that the grocer has yet to confirm hold as much of %q as they may; ask for another quote, or call the shop", titleOf(quoted))
		}
		shelf := p.shelf()
		stock.taken[shelf] += c.Packs
		stock.held[shelf] += c.Packs
		if err := s.config.Store.TakeFromShop(ctx, order.ID, shelf, c.Packs); err != nil {
			return err
		}
	}
	return nil
}

func titleOf(o *market.Offer) string { return o.Title["und"] }

func sameGoods(a, b *market.Offer) bool {
	return a.IngredientID == b.IngredientID && a.Pack.Value == b.Pack.Value && a.Pack.Unit == b.Pack.Unit &&
		(a.Allergens == nil) == (b.Allergens == nil) && slices.Equal(a.Allergens, b.Allergens) && slices.Equal(a.Dietary, b.Dietary)
}

// Look returns an order's receipt, which has no address in it.
func (s *Shop) Look(ctx context.Context, id string) (*market.Receipt, error) {
	if !orderID.MatchString(id) {
		return nil, errNoOrder
	}
	if err := s.lapse(ctx); err != nil {
		return nil, err
	}
	order, err := s.config.Store.ShopOrder(ctx, id, "")
	if err != nil || order == nil {
		return nil, cmp.Or(err, errNoOrder)
	}
	return &order.Receipt, nil
}

// Cancel ends an order unless its delivery has begun, and returns its receipt either
// way. An order that has not come is barred, so a buyer who is in doubt can be sure.
func (s *Shop) Cancel(ctx context.Context, id string) (*market.Receipt, error) {
	if !orderID.MatchString(id) {
		return nil, errBadID
	}
	if err := s.lapse(ctx); err != nil {
		return nil, err
	}
	store, now := s.config.Store, s.config.Now()
	var order *Order
	err := store.Write(ctx, func(ctx context.Context) (err error) {
		switch order, err = store.ShopOrder(ctx, id, ""); {
		case err != nil:
			return err
		case order == nil:
			order = &Order{Receipt: market.Receipt{ID: id}, At: now}
		case order.State != market.Placed || !now.Before(order.Delivery.From):
			return nil
		}
		return order.move(ctx, store, market.Canceled)
	})
	if err != nil {
		return nil, err
	}
	return &order.Receipt, nil
}

// AddressDays is how long the shop keeps an address.
const AddressDays = 30

// Sweep ends holds that are over, and forgets old addresses and bars that have outlived any quote.
func (s *Shop) Sweep(ctx context.Context) error {
	now := s.config.Now()
	return errors.Join(s.lapse(ctx), s.config.Store.SweepShop(ctx, now.Add(-24*time.Hour), now.AddDate(0, 0, -AddressDays)))
}
