package store

import (
	"context"

	"github.com/cookwala/cookwala/internal/guided"
)

var _ guided.Store = (*Store)(nil)

func guidedFields(r *guided.Record) []any { return []any{&r.N, &r.ID, &r.State, &r.Log, &r.Recipe} }

// PutGuided implements guided.Store.
func (s *Store) PutGuided(ctx context.Context, r guided.Record) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO guided_cooks (id, state, log, recipe) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET state = excluded.state, log = excluded.log`, r.ID, r.State, r.Log, r.Recipe)
	return err
}

// Guided implements guided.Store.
func (s *Store) Guided(ctx context.Context, id string) (*guided.Record, error) {
	return one(ctx, s.reader, guidedFields, `SELECT n, id, state, log, recipe FROM guided_cooks WHERE id = ?`, id)
}

// GuidedUnderWay implements guided.Store.
func (s *Store) GuidedUnderWay(ctx context.Context) ([]guided.Record, error) {
	return all(ctx, s.reader, guidedFields, `SELECT n, id, state, log, recipe FROM guided_cooks WHERE log IS NULL`)
}

// GuidedEnded implements guided.Store.
func (s *Store) GuidedEnded(ctx context.Context, before int64, limit int) ([]guided.Record, error) {
	return all(ctx, s.reader, guidedFields, `SELECT n, id, state, NULL, NULL FROM guided_cooks
		WHERE log IS NOT NULL AND (?1 <= 0 OR n < ?1) ORDER BY n DESC LIMIT ?2`, before, limit)
}
