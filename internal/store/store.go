// Package store keeps the domains' data in SQLite. Each domain declares what it
// needs, and one file here provides it. A write has reached the disk when its
// method returns.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

// A Store is an open database. Several processes may have one on the same file.
type Store struct {
	// SQLite takes one writer at a time. A pool of one queues ours fairly, and
	// leaves readers, who wait for nobody, a pool of their own.
	writer, reader *sql.DB
}

const (
	readers = 4
	// busyTimeoutMs is how long a write waits for another process's.
	busyTimeoutMs = "5000"
)

// Open opens the database at path, creating it or bringing it up to date.
func Open(ctx context.Context, path string) (*Store, error) {
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	writer, err := connect(path, 1, url.Values{"_journal_mode": {"WAL"}, "_synchronous": {"FULL"}, "_txlock": {"immediate"}, "_pragma": {"secure_delete(1)"}})
	if err != nil {
		return nil, err
	}
	s := &Store{writer: writer}
	if err = s.migrate(ctx, path); err == nil {
		s.reader, err = connect(path, readers, url.Values{"_query_only": {"1"}})
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), writer.Close())
	}
	return s, nil
}

// createPrivately leaves an existing file untouched: closing it would drop the
// locks that SQLite holds on it elsewhere in this process.
func createPrivately(path string) error {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	switch {
	case errors.Is(err, os.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return f.Close()
}

func connect(path string, connections int, options url.Values) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	options.Set("_busy_timeout", busyTimeoutMs)
	options.Set("_foreign_keys", "1")
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// write runs do in a transaction that holds the write lock from its start.
func (s *Store) write(ctx context.Context, do func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit, and otherwise there is a better error
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// A querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// all returns a value for each row of a query. The columns go where fields says.
func all[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var v T
		if err := rows.Scan(fields(&v)...); err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, rows.Err()
}

// one is like all for a query that gives one row or none. None is nil.
func one[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) (*T, error) {
	values, err := all(ctx, db, fields, query, args...)
	if err != nil || len(values) == 0 {
		return nil, err
	}
	return &values[0], nil
}

// itself is the fields of a query with one column.
func itself[T any](v *T) []any { return []any{v} }
