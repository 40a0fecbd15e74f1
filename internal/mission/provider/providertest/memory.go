// Package providertest runs providers within a test, with no database and no network.
package providertest

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission/provider"
)

// Memory is a store for a party and for a shop. The zero value is empty.
type Memory struct {
	mu sync.Mutex
	state
}

var (
	_ provider.Store = (*Memory)(nil)
	_ shop.Store     = (*Memory)(nil)
)

type state struct {
	records []provider.Record
	sheet   *shop.Saved
	orders  []shop.Order
	takings []taking
}

type taking struct {
	order string
	shelf shop.Shelf
	packs int
}

type inWrite struct{ of *Memory }

// lock is not needed within a Write.
func (m *Memory) lock(ctx context.Context) (unlock func()) {
	if ctx.Value(inWrite{m}) != nil {
		return func() {}
	}
	m.mu.Lock()
	return m.mu.Unlock
}

// Write undoes all that do has done, if it fails.
func (m *Memory) Write(ctx context.Context, do func(context.Context) error) error {
	defer m.lock(ctx)()
	before := state{slices.Clone(m.records), m.sheet, slices.Clone(m.orders), slices.Clone(m.takings)}
	err := do(context.WithValue(ctx, inWrite{m}, true))
	if err != nil {
		m.state = before
	}
	return err
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}

func first[T any](all []T) *T {
	if len(all) == 0 {
		return nil
	}
	return &all[0]
}

// ProviderRecord implements provider.Store.
func (m *Memory) ProviderRecord(ctx context.Context, kind, id string) (*provider.Record, error) {
	defer m.lock(ctx)()
	return first(where(m.records, func(r provider.Record) bool { return r.Kind == kind && r.ID == id })), nil
}

// ProviderRecords implements provider.Store.
func (m *Memory) ProviderRecords(ctx context.Context, kind string) ([]provider.Record, error) {
	defer m.lock(ctx)()
	found := where(m.records, func(r provider.Record) bool { return r.Kind == kind })
	slices.SortFunc(found, func(a, b provider.Record) int { return cmp.Compare(a.ID, b.ID) })
	return found, nil
}

// CountProviderRecords implements provider.Store.
func (m *Memory) CountProviderRecords(ctx context.Context, kind, group string) (int, error) {
	defer m.lock(ctx)()
	return len(where(m.records, func(r provider.Record) bool { return r.Kind == kind && (group == "" || r.Group == group) })), nil
}

// SaveProviderRecord implements provider.Store.
func (m *Memory) SaveProviderRecord(ctx context.Context, r provider.Record) error {
	defer m.lock(ctx)()
	m.records = append(where(m.records, func(o provider.Record) bool { return o.Kind != r.Kind || o.ID != r.ID }), r)
	return nil
}

// SweepProviderRecords implements provider.Store.
func (m *Memory) SweepProviderRecords(ctx context.Context, by time.Time) error {
	defer m.lock(ctx)()
	m.records = where(m.records, func(r provider.Record) bool { return r.Expires.IsZero() || r.Expires.After(by) })
	return nil
}
