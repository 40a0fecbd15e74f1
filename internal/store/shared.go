package store

import (
	"context"
	"database/sql"
	"errors"
)

// A shared database is SQLite's for one server, or PostgreSQL's for several. Its
// statements are written once, in the SQL that both take, with ? or ?1 for values.
//
// A transaction travels in the context. Every method joins the one that it is
// called in, which lets several domains change their tables as one.
type shared struct{ database }

// A transaction prepares each statement once.
type transaction struct {
	tx       *sql.Tx
	postgres bool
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
	if t.postgres { // whose driver keeps statements itself
		return portable{t.tx}.QueryContext(ctx, query, args...)
	}
	stmt, err := t.prepare(ctx, query) //nolint:sqlclosecheck // it closes with the transaction
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(context.WithoutCancel(ctx), args...)
}

// current returns the transaction that ctx is in, or nil. The store is the key.
func (s *shared) current(ctx context.Context) *transaction {
	t, _ := ctx.Value(s).(*transaction)
	return t
}

func (s *shared) within(ctx context.Context, tx *sql.Tx) context.Context {
	return context.WithValue(ctx, s, &transaction{tx, s.postgres, map[string]*sql.Stmt{}})
}

// in returns where to send a query.
func (s *shared) in(ctx context.Context) querier {
	if t := s.current(ctx); t != nil {
		return t
	} else if s.postgres {
		return anyReader{s.reader}
	}
	return s.reader
}

// changes runs a statement, and returns how many rows it changed.
func (s *shared) changes(ctx context.Context, statement string, args ...any) (int64, error) {
	var (
		result sql.Result
		stmt   *sql.Stmt
		err    error
	)
	if t := s.current(ctx); t == nil && s.postgres { // it has to take its turn
		var n int64
		err = s.Write(ctx, func(ctx context.Context) (err error) { n, err = s.changes(ctx, statement, args...); return err })
		return n, err
	} else if t == nil {
		result, err = s.writer.ExecContext(ctx, statement, args...)
	} else if s.postgres {
		result, err = t.tx.ExecContext(ctx, rebind(statement), plain(args)...)
	} else if stmt, err = t.prepare(ctx, statement); err == nil { //nolint:sqlclosecheck // it closes with the transaction
		result, err = stmt.ExecContext(context.WithoutCancel(ctx), args...)
	}
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (s *shared) exec(ctx context.Context, statement string, args ...any) error {
	_, err := s.changes(ctx, statement, args...)
	return err
}

// Write runs do as one change. Writers take turns, across processes too. Within
// another Write, an error undoes only this part.
func (s *shared) Write(ctx context.Context, do func(context.Context) error) error {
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

// Read runs do on the data as they were at one moment.
func (s *shared) Read(ctx context.Context, do func(context.Context) error) error {
	if s.current(ctx) != nil {
		return do(ctx)
	}
	tx, err := s.snapshot(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return do(s.within(ctx, tx))
}

func (s *shared) snapshot(ctx context.Context) (*sql.Tx, error) {
	if s.postgres {
		return afresh(ctx, func() (*sql.Tx, error) {
			return s.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
		})
	}
	return s.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
}
