package store

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
)

// Ledger implements hub.Store.
func (s *Store) Ledger(ctx context.Context, id string) (*ledger.Bundle, error) {
	// One transaction, or a checkpoint could be read that is ahead of the events.
	tx, err := s.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written

	records, err := all(ctx, tx, func(r *ledger.Record) []any { return []any{&r.Seq, &r.Event, &r.Payload} },
		`SELECT seq, event, payload FROM ledger_events WHERE log = ? ORDER BY seq`, id)
	if err != nil || records == nil {
		return nil, err
	}
	bundle := new(ledger.Bundle)
	for _, r := range records {
		bundle.Events = append(bundle.Events, r.Event)
		if r.Payload == nil {
			continue
		}
		if bundle.Payloads == nil {
			bundle.Payloads = map[string]document.Raw{}
		}
		bundle.Payloads[strconv.Itoa(r.Seq)] = r.Payload
	}
	if bundle.Checkpoints, err = all(ctx, tx, raw, `SELECT checkpoint FROM ledger_checkpoints WHERE log = ? ORDER BY seq`, id); err != nil {
		return nil, err
	}
	e, err := one(ctx, tx, executionFields, `SELECT n, id, state, seq, head, NULL, log FROM executions WHERE id = ?`, id)
	if e != nil && e.State.Final() {
		bundle.Log = e.Log
	}
	return bundle, err
}

func raw(v *document.Raw) []any { return []any{(*[]byte)(v)} }

// ErasePayloads implements hub.Store.
func (s *Store) ErasePayloads(ctx context.Context, id string) error {
	if _, err := s.writer.ExecContext(ctx, `UPDATE ledger_events SET payload = NULL WHERE log = ?`, id); err != nil {
		return err
	}
	return s.scrub(ctx)
}

// Unwitnessed implements hub.Store.
func (s *Store) Unwitnessed(ctx context.Context, limit int) ([]string, error) {
	return all(ctx, s.reader, itself[string], `SELECT log FROM ledger_checkpoints WHERE witness = 'wanted' LIMIT ?`, limit)
}

// Witnessed implements hub.Store.
func (s *Store) Witnessed(ctx context.Context, id string, checkpoint []byte) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE ledger_checkpoints
		SET checkpoint = coalesce(?2, checkpoint), witness = iif(?2 IS NULL, 'refused', 'given')
		WHERE log = ?1 AND witness = 'wanted'`, id, blob(checkpoint))
	return err
}
