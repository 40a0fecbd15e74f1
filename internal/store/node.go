package store

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
)

// Node is the database of a catalog, a registry, an exchange or a provider.
type Node struct{ shared }

// OpenNode opens a file or a postgres:// URL, creating its tables or bringing them up to date.
func OpenNode(ctx context.Context, location string) (*Node, error) {
	s := &Node{shared{database{patience: time.Minute}}}
	if err := s.open(ctx, location, nodeFormat); err != nil {
		return nil, err
	}
	return s, nil
}

// ReceiptLife is how long an idempotency key is remembered.
const ReceiptLife = 7 * 24 * time.Hour

// Once makes a change and its receipt as one, or returns the reply that the key
// has had before. A change that fails leaves no receipt.
func (s *Node) Once(ctx context.Context, key, fingerprint string, now time.Time, change func(context.Context) ([]byte, error)) (reply []byte, err error) {
	type receipt struct {
		fingerprint string
		reply       []byte
	}
	err = s.Write(ctx, func(ctx context.Context) error {
		if err := s.exec(ctx, `DELETE FROM receipts WHERE at < ?`, millis(now.Add(-ReceiptLife))); err != nil {
			return err
		}
		first, err := one(ctx, s.in(ctx), func(r *receipt) []any { return []any{&r.fingerprint, &r.reply} }, `SELECT fingerprint, reply FROM receipts WHERE key = ?`, key)
		switch {
		case err != nil:
			return err
		case first != nil && first.fingerprint != fingerprint:
			return denial.Errorf(denial.KeyReused, "this Idempotency-Key has been used for another request; send a new key")
		case first != nil:
			reply = first.reply
			return nil
		}
		if reply, err = change(ctx); err != nil {
			return err
		}
		return s.exec(ctx, `INSERT INTO receipts (key, at, fingerprint, reply) VALUES (?, ?, ?, ?)`, key, millis(now), fingerprint, append([]byte{}, reply...))
	})
	if err != nil {
		return nil, err
	}
	return reply, nil
}
