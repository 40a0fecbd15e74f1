package store

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

var _ production.Store = (*Rescue)(nil)

func wholeJSON[T any](v *T) []any { return []any{asJSON{v}} }

// Kitchen implements production.Store.
func (s *Rescue) Kitchen(ctx context.Context, id string) (*fleet.Kitchen, error) {
	return one(ctx, s.in(ctx), wholeJSON[fleet.Kitchen], `SELECT kitchen FROM kitchens WHERE id = ?`, id)
}

// Kitchens implements production.Store.
func (s *Rescue) Kitchens(ctx context.Context) ([]fleet.Kitchen, error) {
	return all(ctx, s.in(ctx), wholeJSON[fleet.Kitchen], `SELECT kitchen FROM kitchens ORDER BY id`)
}

// PutKitchen implements production.Store.
func (s *Rescue) PutKitchen(ctx context.Context, k *fleet.Kitchen) error {
	return s.exec(ctx, `INSERT INTO kitchens (id, kitchen) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET kitchen = ?2`, k.ID, asJSON{k})
}

// KitchenDocuments implements production.Store.
func (s *Rescue) KitchenDocuments(ctx context.Context, kind string) ([][]byte, error) {
	return all(ctx, s.in(ctx), itself[[]byte], `SELECT document FROM kitchen_documents
		WHERE n IN (SELECT max(n) FROM kitchen_documents WHERE kind = ? GROUP BY id) ORDER BY id`, kind)
}

// KitchenDocument implements production.Store.
func (s *Rescue) KitchenDocument(ctx context.Context, hash string) ([]byte, error) {
	return orZero(one(ctx, s.in(ctx), itself[[]byte], `SELECT document FROM kitchen_documents WHERE hash = ?`, hash))
}

// AddKitchenDocument implements production.Store. One with no kind leaves a copy
// that has one alone.
func (s *Rescue) AddKitchenDocument(ctx context.Context, kind, id, hash string, doc []byte) error {
	return s.Write(ctx, func(ctx context.Context) error {
		if kind != "" { // so that it is the latest again
			if err := s.exec(ctx, `DELETE FROM kitchen_documents WHERE hash = ?`, hash); err != nil {
				return err
			}
		}
		return s.exec(ctx, `INSERT INTO kitchen_documents (hash, kind, id, document) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`, hash, kind, id, doc)
	})
}

// Run implements production.Store.
func (s *Rescue) Run(ctx context.Context, id string) (*fleet.ProductionRun, error) {
	return one(ctx, s.in(ctx), wholeJSON[fleet.ProductionRun], `SELECT run FROM runs WHERE id = ?`, id)
}

// Runs implements production.Store.
func (s *Rescue) Runs(ctx context.Context, kitchen string, from, to time.Time, limit int) ([]fleet.ProductionRun, error) {
	return all(ctx, s.in(ctx), wholeJSON[fleet.ProductionRun], `SELECT run FROM runs
		WHERE kitchen = ? AND serves_at BETWEEN ? AND ? ORDER BY serves_at DESC, id LIMIT ?`, kitchen, from.UnixMilli(), to.UnixMilli(), limit)
}

// PutRun implements production.Store.
func (s *Rescue) PutRun(ctx context.Context, run *fleet.ProductionRun, at time.Time) error {
	serves, err := run.ServeWindow.From.Value()
	if err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO runs (id, kitchen, serves_at, changed_at, run) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET (kitchen, serves_at, changed_at, run) = (?2, ?3, ?4, ?5)`,
		run.ID, run.Kitchen, serves.UnixMilli(), at.UnixMilli(), asJSON{run})
}

// Lease implements production.Store.
func (s *Rescue) Lease(ctx context.Context, id string) (*fleet.StationLease, error) {
	return one(ctx, s.in(ctx), wholeJSON[fleet.StationLease], `SELECT lease FROM leases WHERE id = ?`, id)
}

// Leases implements production.Store.
func (s *Rescue) Leases(ctx context.Context, kitchen string, from, to time.Time) ([]fleet.StationLease, error) {
	return all(ctx, s.in(ctx), wholeJSON[fleet.StationLease], `SELECT lease FROM leases
		WHERE kitchen = ? AND ends_at > ? AND starts_at < ? AND ends_at > starts_at ORDER BY starts_at, station`, kitchen, from.UnixMilli(), to.UnixMilli())
}

// RunLeases implements production.Store.
func (s *Rescue) RunLeases(ctx context.Context, run string) ([]fleet.StationLease, error) {
	return all(ctx, s.in(ctx), wholeJSON[fleet.StationLease], `SELECT lease FROM leases WHERE run = ? ORDER BY starts_at, station`, run)
}

// PutLease implements production.Store.
func (s *Rescue) PutLease(ctx context.Context, l *fleet.StationLease) error {
	from, to := l.Span()
	return s.exec(ctx, `INSERT INTO leases (id, kitchen, station, run, starts_at, ends_at, lease) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET (kitchen, station, run, starts_at, ends_at, lease) = (?2, ?3, ?4, ?5, ?6, ?7)`,
		l.ID, l.Kitchen, l.Station, l.Run, from.UnixMilli(), to.UnixMilli(), asJSON{l})
}
