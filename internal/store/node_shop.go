package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/market/shop"
)

var _ shop.Store = (*Node)(nil)

// ShopSheet implements shop.Store.
func (s *Node) ShopSheet(ctx context.Context, have string) (*shop.Saved, error) {
	var at sql.NullInt64
	saved, err := one(ctx, s.in(ctx), func(v *shop.Saved) []any { return []any{&v.Hash, &at, &v.Data} },
		`SELECT hash, at, CASE WHEN hash <> ? THEN products END FROM shop_sheet`, have)
	if saved != nil {
		saved.At = instant(at)
	}
	return saved, err
}

// SaveShopSheet implements shop.Store.
func (s *Node) SaveShopSheet(ctx context.Context, v shop.Saved) error {
	return s.exec(ctx, `INSERT INTO shop_sheet (one, hash, at, products) VALUES (1, ?, ?, ?)
		ON CONFLICT (one) DO UPDATE SET hash = excluded.hash, at = excluded.at, products = excluded.products`, v.Hash, v.At.UnixMilli(), v.Data)
}

// ShopTaken implements shop.Store.
func (s *Node) ShopTaken(ctx context.Context) (map[shop.Shelf]int, error) {
	return s.shopTakings(ctx, ``)
}

// ShopHeld implements shop.Store.
func (s *Node) ShopHeld(ctx context.Context) (map[shop.Shelf]int, error) {
	return s.shopTakings(ctx, `WHERE order_id IN (SELECT id FROM shop_orders WHERE held_until IS NOT NULL)`)
}

func (s *Node) shopTakings(ctx context.Context, where string) (map[shop.Shelf]int, error) {
	type sum struct {
		shop.Shelf
		packs int
	}
	sums, err := all(ctx, s.in(ctx), func(v *sum) []any { return []any{&v.Offer, &v.Count, &v.packs} },
		`SELECT offer, counted, CAST(SUM(packs) AS BIGINT) FROM shop_takings `+where+` GROUP BY offer, counted`)
	taken := map[shop.Shelf]int{}
	for _, v := range sums {
		taken[v.Shelf] = v.packs
	}
	return taken, err
}

// TakeFromShop implements shop.Store.
func (s *Node) TakeFromShop(ctx context.Context, order string, shelf shop.Shelf, packs int) error {
	return s.exec(ctx, `INSERT INTO shop_takings (order_id, offer, counted, packs) VALUES (?, ?, ?, ?)
		ON CONFLICT (order_id, offer) DO UPDATE SET packs = shop_takings.packs + excluded.packs`, order, shelf.Offer, shelf.Count, packs)
}

// ReturnToShop implements shop.Store.
func (s *Node) ReturnToShop(ctx context.Context, order string) error {
	return s.exec(ctx, `DELETE FROM shop_takings WHERE order_id = ?`, order)
}

// ForgetShopCount implements shop.Store.
func (s *Node) ForgetShopCount(ctx context.Context, shelf shop.Shelf) error {
	return s.exec(ctx, `DELETE FROM shop_takings WHERE offer = ? AND counted = ?`, shelf.Offer, shelf.Count)
}

func (s *Node) shopOrders(ctx context.Context, where string, args ...any) ([]shop.Order, error) {
	type row struct{ record, details []byte }
	rows, err := all(ctx, s.in(ctx), func(r *row) []any { return []any{&r.record, &r.details} }, `SELECT record, details FROM shop_orders WHERE `+where, args...)
	orders := make([]shop.Order, len(rows))
	for i, r := range rows {
		if err == nil {
			err = json.Unmarshal(r.record, &orders[i])
		}
		if err == nil && r.details != nil {
			err = json.Unmarshal(r.details, &orders[i].Details)
		}
	}
	return orders, err
}

// ShopOrder implements shop.Store.
func (s *Node) ShopOrder(ctx context.Context, id, quote string) (*shop.Order, error) {
	orders, err := s.shopOrders(ctx, `id = ? OR quote = ?`, id, quote)
	if err != nil || len(orders) == 0 {
		return nil, err
	}
	return &orders[0], nil
}

// ShopOrders implements shop.Store.
func (s *Node) ShopOrders(ctx context.Context, since time.Time) ([]shop.Order, error) {
	return s.shopOrders(ctx, `quote IS NOT NULL AND at >= ? ORDER BY at, id`, since.UnixMilli())
}

// ShopHoldsOver implements shop.Store.
func (s *Node) ShopHoldsOver(ctx context.Context, by time.Time) ([]shop.Order, error) {
	return s.shopOrders(ctx, `held_until <= ?`, by.UnixMilli())
}

// SaveShopOrder implements shop.Store.
func (s *Node) SaveShopOrder(ctx context.Context, o *shop.Order) error {
	bare := *o
	bare.Details = nil
	record, err := json.Marshal(bare)
	var details any
	if err == nil && o.Details != nil {
		details, err = json.Marshal(o.Details)
	}
	if err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO shop_orders (id, quote, at, record, details, held_until) VALUES (?, NULLIF(?, ''), ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET record = excluded.record, details = excluded.details, held_until = excluded.held_until`,
		o.ID, o.Quote, o.At.UnixMilli(), record, details, millis(o.HeldUntil))
}

// SweepShop implements shop.Store.
func (s *Node) SweepShop(ctx context.Context, bars, addresses time.Time) error {
	if err := s.exec(ctx, `DELETE FROM shop_orders WHERE quote IS NULL AND at < ?`, bars.UnixMilli()); err != nil {
		return err
	}
	return s.exec(ctx, `UPDATE shop_orders SET details = NULL WHERE details IS NOT NULL AND at < ?`, addresses.UnixMilli())
}
