package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/cookwala/cookwala/internal/mandate"
)

var _ mandate.Store = (*Store)(nil)

// MandateAccount implements mandate.Store.
func (s *Store) MandateAccount(ctx context.Context, hash string) (mandate.Account, error) {
	return mandateAccount(ctx, s.reader, hash)
}

// mandateAccount is one statement, so that outside a transaction too it sees one moment.
func mandateAccount(ctx context.Context, db querier, hash string) (mandate.Account, error) {
	type fact struct{ kind, name, total string }
	facts, err := all(ctx, db, func(f *fact) []any { return []any{&f.kind, &f.name, &f.total} }, `
		SELECT 'spent', currency, total FROM mandate_totals WHERE mandate = ?1
		UNION ALL SELECT DISTINCT 'paid', provider, '' FROM mandate_charges WHERE mandate = ?1
		UNION ALL SELECT 'revoked', '', '' FROM mandate_revocations WHERE mandate = ?1`, hash)

	var account mandate.Account
	account.Spent = map[string]string{}
	for _, f := range facts {
		switch f.kind {
		case "spent":
			account.Spent[f.name] = f.total
		case "paid":
			account.Providers = append(account.Providers, f.name)
		case "revoked":
			account.Revoked = true
		}
	}
	return account, err
}

// ChargeMandate implements mandate.Store.
func (s *Store) ChargeMandate(ctx context.Context, hash, agent, key string, decide func(mandate.Account, *mandate.Charge) (*mandate.Charge, error)) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		account, err := mandateAccount(ctx, tx, hash)
		if err != nil {
			return err
		}
		earlier, err := mandateCharge(ctx, tx, agent, key)
		if err != nil {
			return err
		}
		c, err := decide(account, earlier)
		if c == nil || err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO mandate_charges (`+chargeColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			c.Agent, c.Key, c.Mandate, c.Action, c.Amount, c.Currency, c.Provider, c.ConfirmedBy, c.Total, c.At.UnixMilli()); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO mandate_totals (mandate, currency, total) VALUES (?, ?, ?)
			ON CONFLICT (mandate, currency) DO UPDATE SET total = excluded.total`, c.Mandate, c.Currency, c.Total)
		return err
	})
}

// RefundMandate implements mandate.Store.
func (s *Store) RefundMandate(ctx context.Context, agent, key string, rest func(mandate.Account, *mandate.Charge) (string, error)) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		c, err := mandateCharge(ctx, tx, agent, key)
		if c == nil || err != nil {
			return err
		}
		account, err := mandateAccount(ctx, tx, c.Mandate)
		if err != nil {
			return err
		}
		total, err := rest(account, c)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM mandate_charges WHERE agent = ? AND key = ?`, agent, key); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE mandate_totals SET total = ? WHERE mandate = ? AND currency = ?`, total, c.Mandate, c.Currency)
		return err
	})
}

const chargeColumns = `agent, key, mandate, action, amount, currency, provider, confirmed_by, total, charged_at`

func mandateCharge(ctx context.Context, db querier, agent, key string) (*mandate.Charge, error) {
	var at sql.NullInt64
	charge, err := one(ctx, db, func(c *mandate.Charge) []any {
		return []any{&c.Agent, &c.Key, &c.Mandate, &c.Action, &c.Amount, &c.Currency, &c.Provider, &c.ConfirmedBy, &c.Total, &at}
	}, `SELECT `+chargeColumns+` FROM mandate_charges WHERE agent = ? AND key = ?`, agent, key)
	if charge != nil {
		charge.At = instant(at)
	}
	return charge, err
}

// RevokeMandate implements mandate.Store.
func (s *Store) RevokeMandate(ctx context.Context, hash string, at time.Time) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO mandate_revocations (mandate, revoked_at) VALUES (?, ?) ON CONFLICT DO NOTHING`, hash, at.UnixMilli())
	return err
}
