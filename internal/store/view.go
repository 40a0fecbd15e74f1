package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/ledger"
)

// A View is a database opened only to be read, in whatever format it is in.
type View struct {
	s    Store // has no writer
	kind format
	// Format is the last migration that the database has had, or 0.
	Format int
}

// LatestFormat is the one that [Open] brings a database to.
func LatestFormat() int { return hubFormat.latest() }

// Inspect opens an existing database, which others may be writing.
func Inspect(ctx context.Context, path string) (v *View, err error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	// A read-only connection leaves a write-ahead log as it is, but where there
	// is none it makes one and cannot remove it. One that may write tidies up.
	// If the disk will not take even that, nobody else is writing either.
	ways := []url.Values{{"mode": {"rw"}}, {"mode": {"ro"}, "immutable": {"1"}}}
	if HasWAL(path) {
		ways = []url.Values{{"mode": {"ro"}}}
	}
	for _, options := range ways {
		v = &View{kind: hubFormat}
		if v.s.reader, err = connect(path, readers, options); err != nil {
			return nil, err
		}
		if err = v.readFormat(ctx); err == nil {
			v.s.execution = v.s.reader
			return v, nil
		}
		v.Close()
		if !unwritable(err) {
			break
		}
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

func unwritable(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	primary := e.Code() & 0xff
	return slices.Contains([]int{sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL}, primary)
}

// HasWAL reports whether a database has a write-ahead log beside it, as it does
// while it is open and after a crash.
func HasWAL(path string) bool {
	_, err := os.Stat(path + "-wal")
	return err == nil
}

func (v *View) readFormat(ctx context.Context) error {
	if has, err := v.has(ctx, "goose_db_version"); !has {
		return err
	}
	return v.s.reader.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&v.Format)
}

func (v *View) has(ctx context.Context, table string) (bool, error) {
	found, err := one(ctx, v.s.reader, itself[int], `SELECT 1 FROM sqlite_schema WHERE name = ?`, table)
	return found != nil, err
}

// Recalls is as for a [Store].
func (v *View) Recalls(ctx context.Context) ([][]byte, error) { return v.s.Recalls(ctx) }

// Close closes the database.
func (v *View) Close() error { return v.s.reader.Close() }

// Latest is the format that opening the database brings it to.
func (v *View) Latest() int { return v.kind.latest() }

// Known returns an error unless this program can read the database's format.
func (v *View) Known() error {
	switch {
	case v.Format == 0 && v.kind == rescueFormat:
		return errors.New("the database has none of a rescue program's tables")
	case v.Format == 0 && v.kind == nodeFormat:
		return errors.New("the database has none of a node's tables")
	case v.Format == 0:
		return errors.New("the database has none of a hub's tables")
	case v.Format > v.Latest():
		return fmt.Errorf("the data is in format %d and this program knows up to %d; use the newer cookwala that wrote it", v.Format, v.Latest())
	}
	return nil
}

// Integrity reads every page and index, and returns the first damage as an error.
func (v *View) Integrity(ctx context.Context) error {
	var verdict string
	if err := v.s.reader.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return errors.New(strings.Join(strings.Fields(verdict), " "))
}

// CopyTo writes the database as of one moment to a new file, without its free
// pages. It holds up no writer.
func (v *View) CopyTo(ctx context.Context, path string) error {
	path, err := filepath.Abs(path) // or SQLite might take it for a URI
	if err != nil {
		return err
	}
	if err := createPrivately(path); err != nil {
		return err
	}
	_, err = v.s.reader.ExecContext(ctx, `VACUUM INTO ?`, path)
	return err
}

// ExecutionIDs lists the ids that sort after one. An id counts if it has a
// status or a ledger, so that one without the other is found.
func (v *View) ExecutionIDs(ctx context.Context, after string, limit int) ([]string, error) {
	return all(ctx, v.s.reader, itself[string], `SELECT id FROM executions WHERE id > ?1
		UNION SELECT log FROM ledger_events WHERE log > ?1 ORDER BY 1 LIMIT ?2`, after, limit)
}

// Record returns an execution and its ledger as of one moment. Either may be nil.
func (v *View) Record(ctx context.Context, id string) (*hub.Execution, *ledger.Bundle, error) {
	before, err := v.s.Execution(ctx, id)
	for err == nil {
		var bundle *ledger.Bundle
		if bundle, err = v.s.Ledger(ctx, id); err != nil || before == nil || before.State.Final() {
			return before, bundle, err
		}
		var after *hub.Execution // the run may have moved on between the two reads
		if after, err = v.s.Execution(ctx, id); after != nil && after.Seq == before.Seq {
			return after, bundle, nil
		}
		before = after
	}
	return nil, nil, err
}

// Witnessing counts closed ledgers by what a witness has said of them.
type Witnessing struct{ Wanted, Given, Refused int }

// Witnessing returns the counts.
func (v *View) Witnessing(ctx context.Context) (w Witnessing, err error) {
	err = v.s.reader.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE witness = 'wanted'), count(*) FILTER (WHERE witness = 'given'),
		count(*) FILTER (WHERE witness = 'refused') FROM ledger_checkpoints`).Scan(&w.Wanted, &w.Given, &w.Refused)
	return w, err
}
