package store

import (
	"context"
	"database/sql"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/alert"
)

var _ alert.Store = (*Store)(nil)

// Alerts implements alert.Store.
func (s *Store) Alerts(ctx context.Context) ([]alert.Record, error) {
	rows, err := all(ctx, s.reader, itself[[]byte], `SELECT alert FROM alerts`)
	if err != nil {
		return nil, err
	}
	records := make([]alert.Record, len(rows))
	for i, row := range rows {
		if err := json.Unmarshal(row, &records[i]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// ReplaceAlerts implements alert.Store.
func (s *Store) ReplaceAlerts(ctx context.Context, records []alert.Record) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM alerts`); err != nil {
			return err
		}
		for _, r := range records {
			data, err := json.Marshal(r)
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO alerts (key, alert) VALUES (?, ?)`, r.Key, data); err != nil {
				return err
			}
		}
		return nil
	})
}
