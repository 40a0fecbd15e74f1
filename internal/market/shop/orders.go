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

func (o *Order) move(ctx context.Context, store Store, to market.State) error {
	if o.State = to; to == market.Canceled {
		o.Details = nil
		if err := store.ReturnToShop(ctx, o.ID); err != nil {
			return err
		}
	}
	return store.SaveShopOrder(ctx, o)
}

// Close is the grocer's word that the order with a reference is delivered or canceled.
func Close(ctx context.Context, store Store, reference string, as market.State) error {
	return store.Write(ctx, func(ctx context.Context) error {
		orders, err := store.ShopOrders(ctx, time.Time{})
		if err != nil {
			return err
		}
		for _, o := range slices.Backward(orders) {
			switch {
			case !strings.EqualFold(o.Reference, reference):
			case o.State == market.Placed || o.State == as:
				return o.move(ctx, store, as)
			default:
				return fmt.Errorf("order %s is %s already", o.Reference, o.State)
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
				o.Reference, string(o.State), o.Delivery.From.In(zone).Format(minute), o.Delivery.To.In(zone).Format(minute), o.Details.String(),
				l.Code, l.Name, l.Size, strconv.Itoa(l.Packs), l.Price.Amount, total, o.Total.Currency,
			}), ""
		}
	}
	return table.Write(w, format, ordersLayout, slices.Values(rows))
}
