package providertest

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/market/shop"
)

// ShopSheet implements shop.Store.
func (m *Memory) ShopSheet(ctx context.Context, _ string) (*shop.Saved, error) {
	defer m.lock(ctx)()
	return m.sheet, nil
}

// SaveShopSheet implements shop.Store.
func (m *Memory) SaveShopSheet(ctx context.Context, s shop.Saved) error {
	defer m.lock(ctx)()
	m.sheet = &s
	return nil
}

// ShopTaken implements shop.Store.
func (m *Memory) ShopTaken(ctx context.Context) (map[shop.Shelf]int, error) {
	defer m.lock(ctx)()
	return sum(m.takings), nil
}

// ShopHeld implements shop.Store.
func (m *Memory) ShopHeld(ctx context.Context) (map[shop.Shelf]int, error) {
	defer m.lock(ctx)()
	return sum(where(m.takings, func(t taking) bool {
		return slices.ContainsFunc(m.orders, func(o shop.Order) bool { return o.ID == t.order && !o.HeldUntil.IsZero() })
	})), nil
}

func sum(takings []taking) map[shop.Shelf]int {
	packs := map[shop.Shelf]int{}
	for _, t := range takings {
		packs[t.shelf] += t.packs
	}
	return packs
}

// ShopHoldsOver implements shop.Store.
func (m *Memory) ShopHoldsOver(ctx context.Context, by time.Time) ([]shop.Order, error) {
	defer m.lock(ctx)()
	return where(m.orders, func(o shop.Order) bool { return !o.HeldUntil.IsZero() && !o.HeldUntil.After(by) }), nil
}

// TakeFromShop implements shop.Store.
func (m *Memory) TakeFromShop(ctx context.Context, order string, shelf shop.Shelf, packs int) error {
	defer m.lock(ctx)()
	m.takings = append(m.takings, taking{order, shelf, packs})
	return nil
}

// ReturnToShop implements shop.Store.
func (m *Memory) ReturnToShop(ctx context.Context, order string) error {
	defer m.lock(ctx)()
	m.takings = where(m.takings, func(t taking) bool { return t.order != order })
	return nil
}

// ForgetShopCount implements shop.Store.
func (m *Memory) ForgetShopCount(ctx context.Context, shelf shop.Shelf) error {
	defer m.lock(ctx)()
	m.takings = where(m.takings, func(t taking) bool { return t.shelf != shelf })
	return nil
}

// ShopOrder implements shop.Store.
func (m *Memory) ShopOrder(ctx context.Context, id, quote string) (*shop.Order, error) {
	defer m.lock(ctx)()
	return first(where(m.orders, func(o shop.Order) bool { return o.ID == id || quote != "" && o.Quote == quote })), nil
}

// SaveShopOrder implements shop.Store.
func (m *Memory) SaveShopOrder(ctx context.Context, o *shop.Order) error {
	defer m.lock(ctx)()
	if i := slices.IndexFunc(m.orders, func(old shop.Order) bool { return old.ID == o.ID }); i >= 0 {
		m.orders[i] = *o
	} else {
		m.orders = append(m.orders, *o)
	}
	return nil
}

// ShopOrders implements shop.Store.
func (m *Memory) ShopOrders(ctx context.Context, since time.Time) ([]shop.Order, error) {
	defer m.lock(ctx)()
	return where(m.orders, func(o shop.Order) bool { return o.Quote != "" && !o.At.Before(since) }), nil
}

// SweepShop implements shop.Store.
func (m *Memory) SweepShop(ctx context.Context, bars, addresses time.Time) error {
	defer m.lock(ctx)()
	m.orders = where(m.orders, func(o shop.Order) bool { return o.Quote != "" || !o.At.Before(bars) })
	for i := range m.orders {
		if m.orders[i].At.Before(addresses) {
			m.orders[i].Details = nil
		}
	}
	return nil
}
