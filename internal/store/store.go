// Package store keeps the domains' data in SQLite or, for a server with replicas,
// PostgreSQL. Each domain declares what it
// needs, and one file here provides it. A write has reached the disk when its
// method returns.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	_ "modernc.org/sqlite" // registers the driver

	"github.com/cookwala/cookwala/internal/denial"
)

// A Store is a hub's database. Several processes may have one on the same file.
type Store struct {
	database
	// execution reads every status that the hub has not kept in memory.
	execution querier
}

type database struct {
	// SQLite takes one writer at a time. A pool of one queues ours fairly, and
	// leaves readers, who wait for nobody, a pool of their own.
	writer, reader *sql.DB
	// patience is how long a write waits for another process's.
	patience time.Duration
	// tuning has pragmas for the writer.
	tuning []string
	// On postgres, the writers of all replicas take turns by a lock named for the format.
	postgres bool
	format   format
	// leaders has a connection for each job that a replica leads.
	leaders *sql.DB
}

const (
	readers  = 4
	patience = 5 * time.Second
)

// Open opens the database at path, creating it or bringing it up to date.
func Open(ctx context.Context, path string) (*Store, error) {
	s := &Store{database: database{patience: patience}}
	if err := s.open(ctx, path, hubFormat); err != nil {
		return nil, err
	}
	stmt, err := s.reader.PrepareContext(ctx, executionByID)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), s.Close())
	}
	s.execution = prepared{stmt}
	return s, nil
}

func (s *database) open(ctx context.Context, path string, f format) (err error) {
	if s.format = f; IsPostgres(path) {
		return s.openPostgres(ctx, path)
	}
	if err := createPrivately(path); err != nil {
		return err
	}
	s.writer, err = connect(path, 1, url.Values{
		"_journal_mode": {"WAL"}, "_synchronous": {"FULL"}, "_txlock": {"immediate"}, "_pragma": append([]string{"secure_delete(1)"}, s.tuning...), "_busy_timeout": {ms(s.patience)},
	})
	if err != nil {
		return err
	}
	if err = s.migrate(ctx, path, f); err == nil {
		s.reader, err = connect(path, readers, url.Values{"_query_only": {"1"}})
	}
	if err != nil {
		return errors.Join(fmt.Errorf("%s: %w", path, err), s.writer.Close())
	}
	return nil
}

func ms(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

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
	options.Set("_busy_timeout", cmp.Or(options.Get("_busy_timeout"), ms(patience)))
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
func (s *database) Close() error {
	err := errors.Join(s.reader.Close(), s.writer.Close())
	if s.postgres {
		err = errors.Join(err, s.leaders.Close())
	}
	return err
}

// write runs do in a transaction that holds the write lock from its start.
func (s *database) write(ctx context.Context, do func(*sql.Tx) error) error {
	if s.postgres {
		return s.writePostgres(ctx, do)
	}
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

// scrub empties the write-ahead log, which still has what was in the pages that
// a deletion has zeroed. It does not keep other writers waiting for a long reader.
func (s *database) scrub(ctx context.Context) error {
	if s.postgres {
		return nil // what its files and archives keep is in its operator's hands
	}
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx = context.WithoutCancel(ctx) // the timeout has to be put back
	var busy, frames, moved int
	_, hurried := conn.ExecContext(ctx, `PRAGMA busy_timeout = 200`)
	err = conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &moved)
	_, restored := conn.ExecContext(ctx, `PRAGMA busy_timeout = `+ms(s.patience))
	if err = errors.Join(hurried, err, restored); err == nil && busy != 0 {
		return denial.Errorf(denial.Unavailable, "a backup or another reader still has the old contents open; ask again when it has finished")
	}
	return err
}

// A querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// prepared is a querier for one short read that is asked for so often that parsing
// it each time would cost as much as running it. It closes with its pool.
type prepared struct{ *sql.Stmt }

// QueryContext cannot be cancelled, since watching the context takes two goroutines a call.
func (p prepared) QueryContext(ctx context.Context, _ string, args ...any) (*sql.Rows, error) {
	return p.Stmt.QueryContext(context.WithoutCancel(ctx), args...)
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
