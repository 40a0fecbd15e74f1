package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/cookwala/cookwala/internal/mission/provider"
)

var _ provider.Store = (*Node)(nil)

func (s *Node) providerRecords(ctx context.Context, where string, args ...any) ([]provider.Record, error) {
	type row struct {
		provider.Record
		expires sql.NullInt64
	}
	rows, err := all(ctx, s.in(ctx), func(r *row) []any { return []any{&r.Kind, &r.ID, &r.Group, &r.expires, &r.Data} },
		`SELECT kind, id, share, expires, data FROM provider_records WHERE `+where, args...)
	records := make([]provider.Record, len(rows))
	for i, r := range rows {
		r.Expires = instant(r.expires)
		records[i] = r.Record
	}
	return records, err
}

// ProviderRecord implements provider.Store.
func (s *Node) ProviderRecord(ctx context.Context, kind, id string) (*provider.Record, error) {
	records, err := s.providerRecords(ctx, `kind = ? AND id = ?`, kind, id)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return &records[0], nil
}

// ProviderRecords implements provider.Store.
func (s *Node) ProviderRecords(ctx context.Context, kind string) ([]provider.Record, error) {
	return s.providerRecords(ctx, `kind = ? ORDER BY id`, kind)
}

// CountProviderRecords implements provider.Store.
func (s *Node) CountProviderRecords(ctx context.Context, kind, group string) (int, error) {
	if group == "" {
		return s.tally(ctx, `SELECT count(*) FROM provider_records WHERE kind = ?`, kind)
	}
	return s.tally(ctx, `SELECT count(*) FROM provider_records WHERE kind = ? AND share = ?`, kind, group)
}

// SaveProviderRecord implements provider.Store.
func (s *Node) SaveProviderRecord(ctx context.Context, r provider.Record) error {
	return s.exec(ctx, `INSERT INTO provider_records (kind, id, share, expires, data) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (kind, id) DO UPDATE SET share = excluded.share, expires = excluded.expires, data = excluded.data`,
		r.Kind, r.ID, r.Group, millis(r.Expires), r.Data)
}

// SweepProviderRecords implements provider.Store.
func (s *Node) SweepProviderRecords(ctx context.Context, by time.Time) error {
	return s.exec(ctx, `DELETE FROM provider_records WHERE expires <= ?`, by.UnixMilli())
}
