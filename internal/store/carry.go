package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hub"
)

// Carried counts what [Store.CarryOver] added.
type Carried struct{ Tokens, Mandates, Recalls int }

// CarryOver copies in what old forbids: its revoked tokens, its revoked
// mandates, its recalls, and its refusals to send reports to catalogs. As old may be damaged, it takes all that can be
// read, and the error names the rest.
func (s *Store) CarryOver(ctx context.Context, old *View) (c Carried, err error) {
	for _, part := range []struct {
		table string
		count *int
		read  func(context.Context) ([][]any, error)
		write string
	}{
		{"tokens", &c.Tokens, old.revokedTokens, `INSERT INTO tokens (id, hash, name, role, member, actor, created_at, expires_at, revoked_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET revoked_at = excluded.revoked_at WHERE revoked_at IS NULL`},
		{"mandate_revocations", &c.Mandates, old.revokedMandates, `INSERT OR IGNORE INTO mandate_revocations (mandate, revoked_at) VALUES (?, ?)`},
		{"recalls", &c.Recalls, old.soundRecalls, `INSERT OR IGNORE INTO recalls (hash, recall) VALUES (?, ?)`},
		{"catalogs", new(int), old.withoutConsent, `UPDATE catalogs SET consent = 0 WHERE url = ?`},
	} {
		var rows [][]any
		has, failed := old.has(ctx, part.table) // an earlier format may not
		if has {
			rows, failed = part.read(ctx)
		}
		for _, row := range rows {
			added, err := s.affects(ctx, part.write, row...)
			if failed = cmp.Or(failed, err); added {
				*part.count++
			}
		}
		if failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", part.table, failed))
		}
	}
	return c, err
}

func (v *View) revokedTokens(ctx context.Context) (rows [][]any, err error) {
	tokens, err := v.Tokens(ctx)
	for _, t := range tokens {
		if !t.RevokedAt.IsZero() {
			rows = append(rows, []any{t.ID, t.Hash[:], t.Name, string(t.Role), string(t.Member), t.Actor, millis(t.CreatedAt), millis(t.ExpiresAt), millis(t.RevokedAt)})
		}
	}
	return rows, err
}

func (v *View) revokedMandates(ctx context.Context) ([][]any, error) {
	return all(ctx, v.s.reader, func(row *[]any) []any {
		*row = make([]any, 2)
		return []any{&(*row)[0], &(*row)[1]}
	}, `SELECT mandate, revoked_at FROM mandate_revocations`)
}

func (v *View) withoutConsent(ctx context.Context) ([][]any, error) {
	return all(ctx, v.s.reader, func(row *[]any) []any {
		*row = make([]any, 1)
		return []any{&(*row)[0]}
	}, `SELECT url FROM catalogs WHERE NOT consent`)
}

// soundRecalls leaves out any that is damaged, since a hub would not start on it.
func (v *View) soundRecalls(ctx context.Context) (rows [][]any, err error) {
	filed, err := all(ctx, v.s.reader, func(f *hub.Filed) []any { return []any{&f.Hash, &f.JSON} }, `SELECT hash, recall FROM recalls ORDER BY rowid`)
	for _, f := range filed {
		if doc, unreadable := document.Parse("", f.JSON); unreadable != nil || doc.Hash() != f.Hash {
			err = fmt.Errorf("the recall %.80q is damaged", f.Hash)
			continue
		}
		rows = append(rows, []any{f.Hash, f.JSON})
	}
	return rows, err
}

// Settle empties a database's write-ahead log into it, so that its one file
// holds everything. It does not migrate.
func Settle(ctx context.Context, path string) error {
	db, err := connect(path, 1, url.Values{"mode": {"rw"}})
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return errors.Join(err, db.Close())
}
