package shop

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// An Order is as the grocer sees it. One with no Hash only bars its id.
type Order struct {
	market.Receipt
	// Hash is that of the order as it came, and Quote that of its quote.
	Hash  string    `json:"hash,omitzero"`
	Quote string    `json:"quote,omitzero"`
	At    time.Time `json:"at"`
	Lines []Line    `json:"lines,omitzero"`
	// Fee is the part of the total that is for delivery. Collect says that a courier comes for it.
	Fee     *document.Money `json:"fee,omitzero"`
	Collect bool            `json:"collect,omitzero"`
	// HeldUntil is when its stock goes back, unless the grocer confirms it. Lapsed says that it has.
	HeldUntil time.Time `json:"heldUntil,omitzero"`
	Lapsed    bool      `json:"lapsed,omitzero"`
	// Details go when it is cancelled, or old.
	Details *Details `json:"details,omitzero"`
}

// A Line is something to pack.
type Line struct {
	Code  string         `json:"code"`
	Name  string         `json:"name"`
	Size  string         `json:"size"`
	Packs int            `json:"packs"`
	Price document.Money `json:"price"`
	// Count is that of the stock which it was taken off, if any.
	Count string `json:"count,omitzero"`
}

// Details say where and how to deliver.
type Details struct {
	Address    market.Address `json:"address"`
	Point      string         `json:"point,omitzero"`
	ReceivedBy string         `json:"receivedBy,omitzero"`
	Packaging  []string       `json:"packaging,omitzero"`
}

// String is one line, and empty for nil.
func (d *Details) String() string {
	if d == nil {
		return ""
	}
	a := d.Address
	parts := append([]string{a.Name, a.Street, a.PostalCode, a.Country, a.Phone, d.Point, d.ReceivedBy}, d.Packaging...)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// Destination is one line, and empty if the address is no longer kept.
func (o *Order) Destination() string {
	if o.Collect {
		return "(a courier collects it)"
	}
	return o.Details.String()
}

func (o *Order) move(ctx context.Context, store Store, to market.State) error {
	if o.State = to; to != market.Canceled {
		return o.keep(ctx, store)
	}
	o.Details, o.HeldUntil = nil, time.Time{}
	if err := store.ReturnToShop(ctx, o.ID); err != nil {
		return err
	}
	return store.SaveShopOrder(ctx, o)
}

// Close is the grocer's word that the order with a reference is delivered or canceled.
func Close(ctx context.Context, store Store, reference string, as market.State) error {
	return withOrder(ctx, store, reference, func(ctx context.Context, o *Order) error {
		if o.State == as {
			return nil
		} else if o.State != market.Placed {
			return o.errClosed()
		}
		o.Lapsed = o.Lapsed && as != market.Canceled // which is then the grocer's doing
		return o.move(ctx, store, as)
	})
}

func withOrder(ctx context.Context, store Store, reference string, change func(context.Context, *Order) error) error {
	return store.Write(ctx, func(ctx context.Context) error {
		orders, err := store.ShopOrders(ctx, time.Time{})
		if err != nil {
			return err
		}
		for _, o := range slices.Backward(orders) {
			if strings.EqualFold(o.Reference, reference) {
				return change(ctx, &o)
			}
		}
		return fmt.Errorf("no order has the reference %.40q; cookwala market orders lists them", reference)
	})
}

var ordersLayout = &table.Layout{Name: "orders", Columns: []table.Column{
	{Name: "order"}, {Name: "state"}, {Name: "deliver_from"}, {Name: "deliver_by"}, {Name: "deliver_to"}, {Name: "code"}, {Name: "name"}, {Name: "size"},
	{Name: "packs", Type: table.Number}, {Name: "price", Type: table.Number}, {Name: "order_total", Type: table.Number}, {Name: "currency"},
}}

// WriteOrders writes a row for each line. An order's total is in its first, so that the column can be summed.
func WriteOrders(w io.Writer, format table.Format, orders []Order, zone *time.Location) error {
	const minute = "2006-01-02 15:04"
	var rows [][]string
	for _, o := range orders {
		total := o.Total.Amount
		for _, l := range o.Lines {
			rows, total = append(rows, []string{
				o.Reference, string(o.State), o.Delivery.From.In(zone).Format(minute), o.Delivery.To.In(zone).Format(minute), o.Destination(),
				l.Code, l.Name, l.Size, strconv.Itoa(l.Packs), l.Price.Amount, total, o.Total.Currency,
			}), ""
		}
	}
	return table.Write(w, format, ordersLayout, slices.Values(rows))
}
