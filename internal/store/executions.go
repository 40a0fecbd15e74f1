package store

import (
	"context"
	"database/sql"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hub"
)

var _ hub.Store = (*Store)(nil)

// keptEvents is how far back an event stream can resume.
const keptEvents = 50_000

// Commit implements hub.Store.
func (s *Store) Commit(ctx context.Context, changes ...*hub.Change) error {
	return s.write(ctx, func(tx *sql.Tx) (err error) {
		exec := func(statement string, args ...any) {
			if err == nil {
				_, err = tx.ExecContext(ctx, statement, args...)
			}
		}
		for _, c := range changes {
			if e := c.Execution; e != nil {
				exec(`INSERT INTO executions (id, state, seq, head, status, log) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
					ON CONFLICT (id) DO UPDATE SET state = ?2, seq = ?3, head = ?4, status = ?5, log = ?6`,
					e.ID, string(e.State), e.Seq, e.Head, e.Status, blob(e.Log))
				for _, r := range c.Records {
					exec(`INSERT OR REPLACE INTO ledger_events (log, seq, event, payload) VALUES (?, ?, ?, ?)`, e.ID, r.Seq, r.Event, blob(r.Payload))
				}
				if c.Trace != nil {
					exec(`INSERT OR REPLACE INTO traces (id, trace) VALUES (?, ?)`, e.ID, c.Trace)
				}
				if c.Checkpoint != nil {
					exec(`INSERT OR REPLACE INTO ledger_checkpoints (log, seq, checkpoint) VALUES (?, ?, ?)`, e.ID, e.Seq, c.Checkpoint)
				}
			}
			for _, e := range c.Events {
				exec(`INSERT OR IGNORE INTO events (id, subject, event) VALUES (?, ?, ?)`, e.ID, e.Subject, e.JSON)
			}
			if r := c.Receipt; r != nil {
				exec(`INSERT OR REPLACE INTO receipts (caller, key, fingerprint, reply) VALUES (?, ?, ?, ?)`, r.Caller, r.Key, r.Fingerprint, blob(r.Reply))
			}
			if m := c.Meal; m != nil {
				exec(`INSERT OR IGNORE INTO meals (id, dishes, schedule) VALUES (?, ?, ?)`, m.ID, m.Dishes, m.Schedule)
			}
			for device, rack := range c.Soil {
				exec(`INSERT OR REPLACE INTO soil (device, rack) VALUES (?, ?)`, device, rack)
			}
			if r := c.Recall; r != nil {
				exec(`INSERT OR IGNORE INTO recalls (hash, recall) VALUES (?, ?)`, r.Hash, r.JSON)
			}
			if r := c.Incident; r != nil {
				exec(`INSERT OR IGNORE INTO incidents (hash, date, report) VALUES (?, ?, ?)`, r.Hash, r.Date, r.JSON)
			}
		}
		exec(`DELETE FROM events WHERE n <= (SELECT max(n) FROM events) - ?`, keptEvents)
		return err
	})
}

// blob makes nil NULL rather than empty.
func blob(data []byte) sql.Null[[]byte] { return sql.Null[[]byte]{V: data, Valid: data != nil} }

func executionFields(e *hub.Execution) []any {
	return []any{&e.Place, &e.ID, &e.State, &e.Seq, &e.Head, &e.Status, &e.Log}
}

const executionByID = `SELECT n, id, state, seq, head, status, log FROM executions WHERE id = ?`

// Execution implements hub.Store.
func (s *Store) Execution(ctx context.Context, id string) (*hub.Execution, error) {
	return one(ctx, s.execution, executionFields, executionByID, id)
}

// Executions implements hub.Store.
func (s *Store) Executions(ctx context.Context, state execution.State, before int64, limit int) ([]hub.Execution, error) {
	const from = `SELECT n, id, state, seq, head, status, NULL FROM executions `
	if state == "" {
		return all(ctx, s.reader, executionFields, from+`WHERE n < ? ORDER BY n DESC LIMIT ?`, before, limit)
	}
	return all(ctx, s.reader, executionFields, from+`WHERE state = ? AND n < ? ORDER BY n DESC LIMIT ?`, string(state), before, limit)
}

// Trace implements hub.Store.
func (s *Store) Trace(ctx context.Context, id string) ([]byte, error) {
	trace, err := one(ctx, s.reader, itself[[]byte], `SELECT trace FROM traces WHERE id = ?`, id)
	if trace == nil {
		return nil, err
	}
	return *trace, nil
}

// Meal implements hub.Store.
func (s *Store) Meal(ctx context.Context, id string) (*hub.StoredMeal, error) {
	fields := func(m *hub.StoredMeal) []any { return []any{&m.ID, &m.Dishes, &m.Schedule} }
	return one(ctx, s.reader, fields, `SELECT id, dishes, schedule FROM meals WHERE id = ?`, id)
}

// Receipt implements hub.Store.
func (s *Store) Receipt(ctx context.Context, caller, key string) (*hub.Receipt, error) {
	return one(ctx, s.reader, func(r *hub.Receipt) []any { return []any{&r.Caller, &r.Key, &r.Fingerprint, &r.Reply} },
		`SELECT caller, key, fingerprint, reply FROM receipts WHERE caller = ? AND key = ?`, caller, key)
}

// Events implements hub.Store.
func (s *Store) Events(ctx context.Context, after int64, limit int) ([]hub.Event, error) {
	return all(ctx, s.reader, func(e *hub.Event) []any { return []any{&e.ID, &e.Subject, &e.JSON} },
		`SELECT id, subject, event FROM events WHERE id > ? ORDER BY id LIMIT ?`, after, limit)
}

// LastEventID implements hub.Store.
func (s *Store) LastEventID(ctx context.Context) (id int64, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT coalesce(max(id), 0) FROM events`).Scan(&id)
	return id, err
}
