package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"

	"github.com/cookwala/cookwala/internal/household/vault"
)

var (
	_ vault.Store  = (*Store)(nil)
	_ vault.Source = (*View)(nil)
)

// HouseholdTable implements vault.Source.
func (s *Store) HouseholdTable(ctx context.Context) (t vault.Table, err error) {
	tx, err := s.reader.BeginTx(ctx, nil)
	if err != nil {
		return t, err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	if t.Tally, err = householdTally(ctx, tx); err != nil {
		return t, err
	}
	t.Rows, err = all(ctx, tx, func(r *vault.Row) []any { return []any{&r.Slot, &r.Sealed} }, `SELECT slot, sealed FROM household_records ORDER BY slot`)
	return t, err
}

// HouseholdTable implements vault.Source. An earlier format has an empty one.
func (v *View) HouseholdTable(ctx context.Context) (vault.Table, error) {
	if has, err := v.has(ctx, "household_records"); !has {
		return vault.Table{}, err
	}
	return v.s.HouseholdTable(ctx)
}

func householdTally(ctx context.Context, tx *sql.Tx) (vault.Tally, error) {
	t, err := one(ctx, tx, func(t *vault.Tally) []any { return []any{&t.Changes, &t.Records} }, `SELECT changes, records FROM household_tally WHERE id = 1`)
	if t == nil {
		return vault.Tally{}, err
	}
	return *t, nil
}

// ChangeHousehold implements vault.Store.
func (s *Store) ChangeHousehold(ctx context.Context, c vault.Change) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		switch was, err := householdTally(ctx, tx); {
		case err != nil:
			return err
		case was != c.From:
			return errors.New("the household's records in the database are not as this hub left them; restart it")
		}
		for _, slot := range c.Remove {
			if _, err := tx.ExecContext(ctx, `DELETE FROM household_records WHERE slot = ?`, slot); err != nil {
				return err
			}
		}
		return addToHousehold(ctx, tx, c.Add, c.To)
	})
}

// ReplaceHousehold implements vault.Store.
func (s *Store) ReplaceHousehold(ctx context.Context, t vault.Table) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM household_records`); err != nil {
			return err
		}
		return addToHousehold(ctx, tx, t.Rows, t.Tally)
	})
}

// SetHousehold is [Store.ReplaceHousehold] for a copy of a database, which it does not migrate.
func SetHousehold(ctx context.Context, path string, t vault.Table) (err error) {
	s := new(Store)
	if s.writer, err = connect(path, 1, url.Values{"mode": {"rw"}, "_pragma": {"secure_delete(1)"}}); err != nil {
		return err
	}
	return errors.Join(s.ReplaceHousehold(ctx, t), s.writer.Close())
}

func addToHousehold(ctx context.Context, tx *sql.Tx, rows []vault.Row, t vault.Tally) error {
	for _, r := range rows {
		if _, err := tx.ExecContext(ctx, `INSERT INTO household_records (slot, sealed) VALUES (?, ?)`, r.Slot, r.Sealed); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO household_tally (id, changes, records) VALUES (1, ?, ?)`, t.Changes, t.Records)
	return err
}
