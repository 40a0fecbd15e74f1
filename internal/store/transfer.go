package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// A Transferred table is in PostgreSQL as it is in SQLite.
type Transferred struct {
	Schema string `json:"schema"`
	Table  string `json:"table"`
	Rows   int64  `json:"rows"`
	// Hash is of the rows' contents, in whatever order.
	Hash string `json:"hash"`
}

// Transfer copies a rescue program's database, a node's, or both into the
// PostgreSQL database at url. It goes by the tables that it finds, reads each back,
// and keeps all of them or none. The sources are only read.
func Transfer(ctx context.Context, url string, views ...*View) (tables []Transferred, err error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	sources := make([]*source, len(views))
	for i, v := range views {
		if sources[i], err = v.asSource(ctx); err != nil {
			return nil, err
		}
		defer sources[i].Close()
		target := &database{patience: patience}
		if err := target.open(ctx, url, v.kind); err != nil { // which makes the tables
			return nil, err
		}
		if err := target.Close(); err != nil {
			return nil, err
		}
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx) // which undoes what has not been committed
	tx, err := conn.Begin(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		copied, err := s.copyTo(ctx, tx)
		if err != nil {
			return nil, err
		}
		tables = append(tables, copied...)
	}
	for _, s := range sources {
		if err := s.unchanged(ctx); err != nil {
			return nil, err
		}
	}
	if err := verdict(tx.Commit(ctx)); err != nil {
		return nil, err
	}
	return tables, nil
}

func (s *source) copyTo(ctx context.Context, tx pgx.Tx) (copied []Transferred, _ error) {
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, s.format.lock("write")); err != nil {
		return nil, err
	}
	if err := s.clear(ctx, tx); err != nil {
		return nil, err
	}
	for _, t := range s.tables {
		sent, err := s.copyTable(ctx, tx, t)
		if err == nil {
			err = errors.Join(t.verify(ctx, tx, sent), s.carryNumbering(ctx, tx, t))
		}
		if err == nil { // so that the first requests are planned for tables of this size
			_, err = tx.Exec(ctx, `ANALYZE `+t.target.Sanitize())
		}
		if err != nil {
			return nil, fmt.Errorf("the table %s: %w", t.name, err)
		}
		copied = append(copied, Transferred{s.format.schema(), t.name, sent.rows, sent.String()})
	}
	return copied, nil
}

// clear deletes the rows that a new database starts with, and refuses one that has any others.
func (s *source) clear(ctx context.Context, tx pgx.Tx) error {
	seeds, err := s.format.seeds(ctx)
	if err != nil {
		return err
	}
	for _, t := range s.tables {
		var rows int64
		if err := tx.QueryRow(ctx, `SELECT count(*) FROM `+t.target.Sanitize()).Scan(&rows); err != nil {
			return fmt.Errorf("the table %s: %w", t.name, err)
		}
		if rows > seeds[t.name] {
			return fmt.Errorf("the database is not empty: %s.%s has rows; name a new database, and start no server on it until this has finished", s.format.schema(), t.name)
		}
	}
	for i := len(s.tables) - 1; i >= 0; i-- {
		if _, err := tx.Exec(ctx, `DELETE FROM `+s.tables[i].target.Sanitize()); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) copyTable(ctx context.Context, tx pgx.Tx, t table) (*digest, error) {
	rows, err := s.QueryContext(ctx, t.selectFrom(pgx.Identifier{t.name}))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	sent, row, fields := new(digest), make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range row {
		fields[i] = &row[i]
	}
	_, err = tx.CopyFrom(ctx, t.target, t.columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		if err := rows.Scan(fields...); err != nil {
			return nil, err
		}
		for i, value := range row {
			if data, isBlob := value.([]byte); isBlob && data == nil { // which would go as NULL
				row[i] = []byte{}
			}
		}
		sent.add(row)
		return row, nil
	}))
	return sent, err
}

func (t table) verify(ctx context.Context, tx pgx.Tx, sent *digest) error {
	rows, err := tx.Query(ctx, t.selectFrom(t.target))
	if err != nil {
		return err
	}
	defer rows.Close()
	held := new(digest)
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return err
		}
		held.add(row)
	}
	if err := rows.Err(); err != nil || *held == *sent {
		return err
	}
	return fmt.Errorf("%d rows with the hash %s were sent, and %d with %s came back; look for a trigger or a rule on it", sent.rows, sent, held.rows, held)
}

// carryNumbering has a table go on after the highest number that it has ever given.
func (s *source) carryNumbering(ctx context.Context, tx pgx.Tx, t table) error {
	var column string
	err := tx.QueryRow(ctx, `SELECT attname FROM pg_attribute WHERE attrelid = $1::text::regclass AND attidentity != ''`, t.target.Sanitize()).Scan(&column)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	column = pgx.Identifier{column}.Sanitize()
	var highest int64
	if err := tx.QueryRow(ctx, `SELECT coalesce(max(`+column+`), 0) FROM `+t.target.Sanitize()).Scan(&highest); err != nil {
		return err
	}
	// Unlike setval, this is undone with the transaction.
	_, err = tx.Exec(ctx, fmt.Sprintf(`ALTER TABLE %s ALTER %s RESTART WITH %d`, t.target.Sanitize(), column, max(highest, t.highest)+1))
	return err
}
