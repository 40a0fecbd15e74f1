package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/cookwala/cookwala/internal/access"
)

var _ access.Store = (*Store)(nil)

// Tokens implements access.Store, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]access.Token, error) { return s.tokens(ctx, "member") }

// membersFormat is the first in which tokens have a household role.
const membersFormat = 9

// Tokens is [Store.Tokens], as it will be once the database is in the latest format.
func (v *View) Tokens(ctx context.Context) ([]access.Token, error) {
	if v.Format < membersFormat {
		return v.s.tokens(ctx, "iif(role = 'operator', 'owner', '')")
	}
	return v.s.Tokens(ctx)
}

// tokens takes the SQL for a token's household role.
func (s *Store) tokens(ctx context.Context, member string) ([]access.Token, error) {
	type row struct {
		access.Token
		hash                      []byte
		created, expires, revoked sql.NullInt64
	}
	rows, err := all(ctx, s.reader, func(r *row) []any {
		return []any{&r.ID, &r.hash, &r.Name, &r.Role, &r.Member, &r.Actor, &r.created, &r.expires, &r.revoked}
	}, `SELECT id, hash, name, role, `+member+`, actor, created_at, expires_at, revoked_at FROM tokens ORDER BY rowid`)

	tokens := make([]access.Token, len(rows))
	for i, r := range rows {
		copy(r.Hash[:], r.hash)
		r.CreatedAt, r.ExpiresAt, r.RevokedAt = instant(r.created), instant(r.expires), instant(r.revoked)
		tokens[i] = r.Token
	}
	return tokens, err
}

// AddToken implements access.Store.
func (s *Store) AddToken(ctx context.Context, t access.Token) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO tokens (id, hash, name, role, member, actor, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		t.ID, t.Hash[:], t.Name, string(t.Role), string(t.Member), t.Actor, millis(t.CreatedAt), millis(t.ExpiresAt))
	return err
}

// RevokeToken implements access.Store.
func (s *Store) RevokeToken(ctx context.Context, id string, at time.Time) (bool, error) {
	return s.affects(ctx, `UPDATE tokens SET revoked_at = coalesce(revoked_at, ?) WHERE id = ?`, millis(at), id)
}

// affects runs a statement and reports whether it touched any row.
func (s *Store) affects(ctx context.Context, statement string, args ...any) (bool, error) {
	result, err := s.writer.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

func millis(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}
}

func instant(ms sql.NullInt64) time.Time {
	if !ms.Valid {
		return time.Time{}
	}
	return time.UnixMilli(ms.Int64).UTC()
}
