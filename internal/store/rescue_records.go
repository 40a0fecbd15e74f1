package store

import (
	"cmp"
	"context"
	"iter"
	"math"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

const recordColumns = `kind, id, offer, org, day, state, code, closes_at, due_at, fingerprint, changed_at, void, body`

func recordFields(r *rescue.Record) []any {
	return []any{&r.Kind, &r.ID, &r.Offer, &r.Org, &r.Day, &r.State, &r.Code, asTime{&r.ClosesAt}, asTime{&r.DueAt}, &r.Fingerprint, asTime{&r.ChangedAt}, &r.Void, &r.Body}
}

// Record implements rescue.Store.
func (s *Rescue) Record(ctx context.Context, kind, id string) (*rescue.Record, error) {
	return one(ctx, s.in(ctx), recordFields, `SELECT `+recordColumns+` FROM records WHERE kind = ? AND id = ?`, kind, id)
}

// RecordByCode implements rescue.Store.
func (s *Rescue) RecordByCode(ctx context.Context, code string) (*rescue.Record, error) {
	return one(ctx, s.in(ctx), recordFields, `SELECT `+recordColumns+` FROM records WHERE code = ? AND code != ''`, code)
}

// Due implements rescue.Store.
func (s *Rescue) Due(ctx context.Context, now time.Time, limit int) ([]rescue.Record, error) {
	return all(ctx, s.in(ctx), recordFields, `SELECT `+recordColumns+` FROM records WHERE due_at <= ? ORDER BY due_at LIMIT ?`, millis(now), limit)
}

// PutRecord implements rescue.Store.
func (s *Rescue) PutRecord(ctx context.Context, r *rescue.Record) error {
	return s.exec(ctx, `INSERT INTO records (`+recordColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (kind, id) DO UPDATE SET (org, day, state, closes_at, due_at, changed_at, void, body) = (?4, ?5, ?6, ?8, ?9, ?11, ?12, ?13)`,
		r.Kind, r.ID, r.Offer, r.Org, r.Day, string(r.State), r.Code, millis(r.ClosesAt), millis(r.DueAt), r.Fingerprint, millis(r.ChangedAt), r.Void, r.Body)
}

// Records implements rescue.Store. An offer's own few records are read at once,
// and anything else as the caller goes.
func (s *Rescue) Records(ctx context.Context, q rescue.Query) iter.Seq2[*rescue.Record, error] {
	query, args := selectRecords(q)
	return func(yield func(*rescue.Record, error) bool) {
		if q.Offer != "" {
			records, err := all(ctx, s.in(ctx), recordFields, query, args...)
			for i := range records {
				if !yield(&records[i], nil) {
					return
				}
			}
			if err != nil {
				yield(nil, err)
			}
			return
		}
		var err error
		switch t := s.current(ctx); {
		case t == nil:
			err = stream(ctx, s.in(ctx), yield, query, args)
		case s.postgres:
			err = s.pages(ctx, q, yield)
		default: // a prepared statement could be asked for again while its rows are open
			err = stream(ctx, t.tx, yield, query, args)
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// recordsAPage is how many records are fetched from PostgreSQL at once.
const recordsAPage = 256

// pages leaves the transaction free for the caller, which PostgreSQL's is not while rows are open.
func (s *Rescue) pages(ctx context.Context, q rescue.Query, yield func(*rescue.Record, error) bool) error {
	for left := cmp.Or(q.Limit, unlimited); left > 0; left -= recordsAPage {
		q.Limit = min(left, recordsAPage)
		query, args := selectRecords(q)
		page, err := all(ctx, s.in(ctx), recordFields, query, args...)
		for i := range page {
			if q.After, q.Skip = page[i].ID, 0; !yield(&page[i], nil) {
				return nil
			}
		}
		if len(page) < recordsAPage {
			return err
		}
	}
	return nil
}

// unlimited is the limit of a query that has none, which each database spells in its own way.
const unlimited = math.MaxInt32

func stream(ctx context.Context, db querier, yield func(*rescue.Record, error) bool, query string, args []any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		r := new(rescue.Record)
		if err := rows.Scan(recordFields(r)...); err != nil || !yield(r, nil) {
			return err
		}
	}
	return rows.Err()
}

// selectRecords names the index to use, since SQLite's planner has no statistics.
func selectRecords(q rescue.Query) (query string, args []any) {
	from, conditions := "records", []string{}
	where := func(applies bool, condition string, values ...any) {
		if applies {
			conditions, args = append(conditions, condition), append(args, values...)
		}
	}
	where(true, "kind = ?", q.Kind)
	where(q.Org != "", "org = ?", q.Org)
	where(q.From != "", "day >= ?", q.From)
	where(q.To != "", "day <= ?", q.To)
	where(!q.WithVoid, "void = 0")
	order := [...]string{rescue.OldestFirst: "day, n", rescue.NewestFirst: "day DESC, n DESC", rescue.SoonestFirst: "closes_at, n"}[q.Order]
	switch {
	case q.Offer != "" && q.Kind == humanitarian.KindOffer:
		where(true, "id = ?", q.Offer)
	case q.Offer != "":
		from += " INDEXED BY records_of_offer"
		where(true, "offer = ? AND offer != '' AND kind != 'Offer'", q.Offer)
		order = order[strings.Index(order, ", ")+2:] // custody goes by the order of recording
	case len(q.States) > 0:
		from += " INDEXED BY offers_by_state"
	}
	if q.After != "" {
		columns, beyond := strings.ReplaceAll(order, " DESC", ""), ">"
		if q.Order == rescue.NewestFirst {
			beyond = "<"
		}
		where(true, "("+columns+") "+beyond+" (SELECT "+columns+" FROM records WHERE kind = ? AND id = ?)", q.Kind, q.After)
	}
	if len(q.States) > 0 {
		where(true, "state != '' AND state IN (?"+strings.Repeat(", ?", len(q.States)-1)+")")
		for _, state := range q.States {
			args = append(args, string(state))
		}
	}
	return `SELECT ` + recordColumns + ` FROM ` + from + ` WHERE ` + strings.Join(conditions, " AND ") + ` ORDER BY ` + order + ` LIMIT ? OFFSET ?`, append(args, cmp.Or(q.Limit, unlimited), q.Skip)
}

func eventFields(e *rescue.Event) []any { return []any{&e.N, &e.Seq, asJSON{e}} }

// AddEvent implements rescue.Store.
func (s *Rescue) AddEvent(ctx context.Context, e *rescue.Event) error {
	err := s.exec(ctx, `INSERT INTO events (offer, seq, event) VALUES (?1, (SELECT coalesce(max(seq), 0) + 1 FROM events WHERE offer = ?1), ?2)`, e.Offer, asJSON{e})
	for i := 0; e.Type == rescue.OfferRecalled && i < len(e.Orgs) && err == nil; i++ {
		err = s.exec(ctx, `INSERT INTO alerts (recall, org, offer, event) VALUES (?, ?, ?, (SELECT max(n) FROM events))
			ON CONFLICT (recall, org, offer) DO UPDATE SET event = excluded.event`, e.Record, e.Orgs[i], e.Offer)
	}
	return err
}

// Events implements rescue.Store.
func (s *Rescue) Events(ctx context.Context, after int64, limit int) ([]rescue.Event, error) {
	return all(ctx, s.in(ctx), eventFields, `SELECT n, seq, event FROM events WHERE n > ? ORDER BY n LIMIT ?`, after, limit)
}

// OfferEvents implements rescue.Store.
func (s *Rescue) OfferEvents(ctx context.Context, offer string) ([]rescue.Event, error) {
	return all(ctx, s.in(ctx), eventFields, `SELECT n, seq, event FROM events WHERE offer = ? ORDER BY seq`, offer)
}

// Alerts implements rescue.Store.
func (s *Rescue) Alerts(ctx context.Context, recall, org string, limit int) ([]string, error) {
	return all(ctx, s.in(ctx), itself[string], `SELECT offer FROM alerts WHERE recall = ? AND org = ? ORDER BY event DESC LIMIT ?`, recall, org, limit)
}

// Cursor implements rescue.Store.
func (s *Rescue) Cursor(ctx context.Context, reader string) (int64, error) {
	return orZero(one(ctx, s.in(ctx), itself[int64], `SELECT n FROM cursors WHERE reader = ?`, reader))
}

// PutCursor implements rescue.Store.
func (s *Rescue) PutCursor(ctx context.Context, reader string, n int64) error {
	return s.exec(ctx, `INSERT INTO cursors (reader, n) VALUES (?, ?) ON CONFLICT (reader) DO UPDATE SET n = ?2`, reader, n)
}

// AddAudit implements rescue.Store. A gap would read as a lost entry, and
// PostgreSQL's own numbering leaves one for each change that is undone.
func (s *Rescue) AddAudit(ctx context.Context, at time.Time, hash string) error {
	return s.exec(ctx, `INSERT INTO audit (n, at, hash) VALUES ((SELECT coalesce(max(n), 0) + 1 FROM audit), ?, ?)`, millis(at), hash)
}

// Audit implements rescue.Store.
func (s *Rescue) Audit(ctx context.Context, after int64, limit int) ([]rescue.AuditEntry, error) {
	return all(ctx, s.in(ctx), func(e *rescue.AuditEntry) []any { return []any{&e.N, asTime{&e.At}, &e.Hash} },
		`SELECT n, at, hash FROM audit WHERE n > ? ORDER BY n LIMIT ?`, after, limit)
}

// Receipt implements rescue.Store.
func (s *Rescue) Receipt(ctx context.Context, key string) (*rescue.Receipt, error) {
	return one(ctx, s.in(ctx), func(r *rescue.Receipt) []any { return []any{&r.Fingerprint, &r.Reply, &r.Refusal} },
		`SELECT fingerprint, reply, refusal FROM receipts WHERE key = ?`, key)
}

// AddReceipt implements rescue.Store.
func (s *Rescue) AddReceipt(ctx context.Context, key string, r *rescue.Receipt, at time.Time) error {
	return s.exec(ctx, `INSERT INTO receipts (key, at, fingerprint, reply, refusal) VALUES (?, ?, ?, ?, ?)`, key, millis(at), r.Fingerprint, blob(r.Reply), blob(r.Refusal))
}

func orZero[T any](found *T, err error) (value T, _ error) {
	if found != nil {
		value = *found
	}
	return value, err
}
