package store

import (
	"context"

	"github.com/cookwala/cookwala/internal/rescue/audit"
)

var _ audit.Store = (*Rescue)(nil)

const selectSeals = `SELECT log, seq, last, hash, event, checkpoint FROM audit_seals WHERE log = ? `

func sealFields(s *audit.Seal) []any {
	return []any{&s.Log, &s.Seq, &s.Last, &s.Hash, &s.Event, &s.Checkpoint}
}

// Seals implements audit.Store.
func (s *Rescue) Seals(ctx context.Context, log string) ([]audit.Seal, error) {
	return all(ctx, s.in(ctx), sealFields, selectSeals+`ORDER BY seq`, log)
}

// LastSeal implements audit.Store.
func (s *Rescue) LastSeal(ctx context.Context, log string) (*audit.Seal, error) {
	return one(ctx, s.in(ctx), sealFields, selectSeals+`ORDER BY seq DESC LIMIT 1`, log)
}

// PutSeal implements audit.Store.
func (s *Rescue) PutSeal(ctx context.Context, seal *audit.Seal) error {
	return s.exec(ctx, `INSERT INTO audit_seals (log, seq, last, hash, event, checkpoint) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (log, seq) DO UPDATE SET checkpoint = ?6`, seal.Log, seal.Seq, seal.Last, seal.Hash, seal.Event, seal.Checkpoint)
}
