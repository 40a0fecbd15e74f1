package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/rescue"
)

// Rescue is a food rescue program's database. It is a file of its own, so that a
// long import never keeps a hub from saving a run.
//
// A transaction travels in the context. Every method joins the one that it is
// called in, which lets several domains change their tables as one.
type Rescue struct{ database }

var _ rescue.Store = (*Rescue)(nil)

// OpenRescue opens the database at path, creating it or bringing it up to date.
func OpenRescue(ctx context.Context, path string) (*Rescue, error) {
	s := &Rescue{database{patience: time.Minute}} // another process may be importing
	s.tuning = []string{"cache_size(-16000)"}     // KiB, taken only as needed: an import visits every page of its indexes
	if err := s.open(ctx, path, rescueFormat); err != nil {
		return nil, err
	}
	return s, nil
}

// A transaction prepares each statement once.
type transaction struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

func (t *transaction) prepare(ctx context.Context, query string) (stmt *sql.Stmt, err error) {
	if stmt = t.prepared[query]; stmt == nil {
		stmt, err = t.tx.PrepareContext(ctx, query) //nolint:sqlclosecheck // it closes with the transaction
		t.prepared[query] = stmt
	}
	return stmt, err
}

// QueryContext leaves cancelling to the transaction: the driver would watch the
// context with a goroutine for each statement.
func (t *transaction) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := t.prepare(ctx, query) //nolint:sqlclosecheck // it closes with the transaction
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(context.WithoutCancel(ctx), args...)
}

// current returns the transaction that ctx is in, or nil. The store is the key.
func (s *Rescue) current(ctx context.Context) *transaction {
	t, _ := ctx.Value(s).(*transaction)
	return t
}

func (s *Rescue) within(ctx context.Context, tx *sql.Tx) context.Context {
	return context.WithValue(ctx, s, &transaction{tx, map[string]*sql.Stmt{}})
}

// in returns where to send a query.
func (s *Rescue) in(ctx context.Context) querier {
	if t := s.current(ctx); t != nil {
		return t
	}
	return s.reader
}

// changes runs a statement, and returns how many rows it changed.
func (s *Rescue) changes(ctx context.Context, statement string, args ...any) (int64, error) {
	var (
		result sql.Result
		stmt   *sql.Stmt
		err    error
	)
	if t := s.current(ctx); t == nil {
		result, err = s.writer.ExecContext(ctx, statement, args...)
	} else if stmt, err = t.prepare(ctx, statement); err == nil { //nolint:sqlclosecheck // it closes with the transaction
		result, err = stmt.ExecContext(context.WithoutCancel(ctx), args...)
	}
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (s *Rescue) exec(ctx context.Context, statement string, args ...any) error {
	_, err := s.changes(ctx, statement, args...)
	return err
}

// Write implements rescue.Store.
func (s *Rescue) Write(ctx context.Context, do func(context.Context) error) error {
	if s.current(ctx) == nil {
		return s.write(ctx, func(tx *sql.Tx) error { return do(s.within(ctx, tx)) })
	}
	if err := s.exec(ctx, `SAVEPOINT part`); err != nil {
		return err
	}
	failure := do(ctx)
	if failure == nil {
		return s.exec(ctx, `RELEASE part`)
	}
	if err := errors.Join(s.exec(ctx, `ROLLBACK TO part`), s.exec(ctx, `RELEASE part`)); err != nil {
		return errors.Join(err, s.current(ctx).tx.Rollback()) // no caller may take this for a refusal, and commit
	}
	return failure
}

// Read implements rescue.Store.
func (s *Rescue) Read(ctx context.Context, do func(context.Context) error) error {
	if s.current(ctx) != nil {
		return do(ctx)
	}
	tx, err := s.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return do(s.within(ctx, tx))
}

// expiredOffers selects the offers that have been kept long enough.
const expiredOffers = `SELECT id FROM records WHERE kind = 'Offer' AND changed_at < ?1 AND due_at IS NULL`

// purges delete what is from before ?1. Each table that grows has one.
var purges = []string{
	`DELETE FROM webhook_outbox WHERE at < ?1`,
	`DELETE FROM events WHERE offer IN (` + expiredOffers + `)`,
	`DELETE FROM records WHERE offer IN (` + expiredOffers + `)`,
	`DELETE FROM records WHERE offer = '' AND changed_at < ?1 AND (kind != 'Recall' OR void)`,
	`DELETE FROM sms_outbox WHERE queued_at < ?1 AND (status != 'waiting' OR expires_at < ?1)`,
	`DELETE FROM sms_recent WHERE at < ?1`,
	`DELETE FROM sms_servings WHERE at < ?1 AND NOT EXISTS (SELECT 1 FROM records WHERE kind = 'Distribution' AND id = distribution)`,
	`DELETE FROM sms_numbers WHERE used_at < ?1 AND org IN (SELECT id FROM organizations WHERE CAST(organization AS TEXT) ->> 'disabled')`,
	`DELETE FROM runs WHERE changed_at < ?1 AND serves_at < ?1`,
	`DELETE FROM leases WHERE iif(run = '', ends_at < ?1, run NOT IN (SELECT id FROM runs))`,
}

// Purge implements rescue.Store.
func (s *Rescue) Purge(ctx context.Context, records, receipts time.Time) error {
	err := s.Write(ctx, func(ctx context.Context) error {
		err := s.exec(ctx, `DELETE FROM receipts WHERE at < ?`, millis(receipts))
		for i := 0; i < len(purges) && err == nil; i++ {
			err = s.exec(ctx, purges[i], millis(records))
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.scrub(ctx) // even if nothing was deleted: a reader may have held up the last one
}

// asJSON is a column that holds a value as JSON, to write or to scan into.
type asJSON struct{ value any }

func (j asJSON) Scan(column any) error {
	data, _ := column.([]byte)
	return json.Unmarshal(data, j.value)
}

func (j asJSON) Value() (driver.Value, error) { return json.Marshal(j.value, json.Deterministic(true)) }

// asTime scans a column of Unix milliseconds. NULL is the zero time.
type asTime struct{ t *time.Time }

func (a asTime) Scan(column any) error {
	var ms sql.NullInt64
	err := ms.Scan(column)
	*a.t = instant(ms)
	return err
}
