package store

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/catalog/registry"
)

// ChallengeKey is part of [registry.Store].
func (s *Node) ChallengeKey(ctx context.Context, fresh []byte) ([]byte, error) {
	const query = `SELECT key FROM registry_seal`
	if key, err := s.blob(ctx, query); key != nil || err != nil {
		return key, err
	}
	if err := s.exec(ctx, `INSERT INTO registry_seal (one, key) VALUES (1, ?) ON CONFLICT DO NOTHING`, fresh); err != nil {
		return nil, err
	}
	return s.blob(ctx, query)
}

// blob returns the one value of a query, or nil.
func (s *Node) blob(ctx context.Context, query string, args ...any) ([]byte, error) {
	data, err := one(ctx, s.in(ctx), itself[[]byte], query, args...)
	if data == nil {
		return nil, err
	}
	return *data, nil
}

// tally runs a query that counts.
func (s *Node) tally(ctx context.Context, query string, args ...any) (int, error) {
	n, err := one(ctx, s.in(ctx), itself[int], query, args...)
	if err != nil {
		return 0, err
	}
	return *n, nil
}

// ChallengeSpent is part of [registry.Store].
func (s *Node) ChallengeSpent(ctx context.Context, token string) (bool, error) {
	n, err := s.tally(ctx, `SELECT count(*) FROM registry_spent WHERE token = ?`, token)
	return n > 0, err
}

// SpendChallenge is part of [registry.Store].
func (s *Node) SpendChallenge(ctx context.Context, token string, expires, now time.Time) (bool, error) {
	// A day late, since another replica's clock may be behind.
	if err := s.exec(ctx, `DELETE FROM registry_spent WHERE expires < ?`, millis(now.Add(-24*time.Hour))); err != nil {
		return false, err
	}
	n, err := s.changes(ctx, `INSERT INTO registry_spent (token, expires) VALUES (?, ?) ON CONFLICT DO NOTHING`, token, millis(expires))
	return n > 0, err
}

// AddGrant is part of [registry.Store].
func (s *Node) AddGrant(ctx context.Context, tokenHash string, g registry.Grant) error {
	if err := s.exec(ctx, `DELETE FROM registry_tokens WHERE expires < ?`, millis(g.ProvedAt)); err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO registry_tokens (hash, namespace, method, proved_at, expires) VALUES (?, ?, ?, ?, ?)`,
		tokenHash, g.Namespace, string(g.Method), millis(g.ProvedAt), millis(g.Expires))
}

// Grant is part of [registry.Store].
func (s *Node) Grant(ctx context.Context, tokenHash string, now time.Time) (*registry.Grant, error) {
	var provedAt, expires int64
	g, err := one(ctx, s.in(ctx), func(g *registry.Grant) []any { return []any{&g.Namespace, &g.Method, &provedAt, &expires} },
		`SELECT namespace, method, proved_at, expires FROM registry_tokens WHERE hash = ? AND expires > ?`, tokenHash, millis(now))
	if g != nil {
		g.ProvedAt, g.Expires = time.UnixMilli(provedAt), time.UnixMilli(expires)
	}
	return g, err
}

// IsProved is part of [registry.Store].
func (s *Node) IsProved(ctx context.Context, namespace string, now time.Time) (bool, error) {
	n, err := s.tally(ctx, `SELECT (SELECT count(*) FROM registry_tokens WHERE namespace = ?1 AND expires > ?2)
		+ (SELECT count(*) FROM registry_keys WHERE namespace = ?1 AND expires > ?2)`, namespace, millis(now))
	return n > 0, err
}

// DropGrant is part of [registry.Store].
func (s *Node) DropGrant(ctx context.Context, tokenHash string) error {
	return s.exec(ctx, `DELETE FROM registry_tokens WHERE hash = ?`, tokenHash)
}

// DropProofs is part of [registry.Store]. Keys stay, expired, to show who is no independent certifier.
func (s *Node) DropProofs(ctx context.Context, namespace string) error {
	if err := s.exec(ctx, `DELETE FROM registry_tokens WHERE namespace = ?`, namespace); err != nil {
		return err
	}
	return s.exec(ctx, `UPDATE registry_keys SET expires = 1 WHERE namespace = ?`, namespace)
}

// BindKey is part of [registry.Store].
func (s *Node) BindKey(ctx context.Context, namespace string, key registry.BoundKey) error {
	record, err := json.Marshal(key.Record)
	if err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO registry_keys (namespace, kid, record, expires) VALUES (?, ?, ?, ?)
		ON CONFLICT (namespace, kid) DO UPDATE SET record = excluded.record, expires = excluded.expires`, namespace, key.Record.Kid, record, millis(key.Expires))
}

// BoundKeys is part of [registry.Store].
func (s *Node) BoundKeys(ctx context.Context, namespace string, now time.Time) ([]registry.BoundKey, error) {
	type row struct {
		record  []byte
		expires int64
	}
	rows, err := all(ctx, s.in(ctx), func(r *row) []any { return []any{&r.record, &r.expires} },
		`SELECT record, expires FROM registry_keys WHERE namespace = ? AND expires > ? ORDER BY kid`, namespace, millis(now))
	keys := make([]registry.BoundKey, len(rows))
	for i, r := range rows {
		keys[i].Expires = time.UnixMilli(r.expires)
		if err := json.Unmarshal(r.record, &keys[i].Record); err != nil {
			return nil, err
		}
	}
	return keys, err
}
