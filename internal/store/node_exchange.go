package store

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/trust"
)

// Exchange is a node's database as an [exchange.Store].
type Exchange struct{ *Node }

func (s Exchange) changed(ctx context.Context, statement string, args ...any) (bool, error) {
	n, err := s.changes(ctx, statement, args...)
	return n > 0, err
}

// AddSource reports false if the name is taken.
func (s Exchange) AddSource(ctx context.Context, source exchange.Source, credentialHash string) (bool, error) {
	return s.changed(ctx, `INSERT INTO signal_sources (name, credential, region_key, region) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		source.Name, credentialHash, source.Region.Key(), asJSON{source.Region})
}

func signalSourceFields(s *exchange.Source) []any { return []any{&s.Name, asJSON{&s.Region}} }

// SourceWith finds the source that has a credential.
func (s Exchange) SourceWith(ctx context.Context, credentialHash string) (*exchange.Source, error) {
	return one(ctx, s.in(ctx), signalSourceFields, `SELECT name, region FROM signal_sources WHERE credential = ?`, credentialHash)
}

// SourceIn finds any source of a region.
func (s Exchange) SourceIn(ctx context.Context, regionKey string) (*exchange.Source, error) {
	return one(ctx, s.in(ctx), signalSourceFields, `SELECT name, region FROM signal_sources WHERE region_key = ? LIMIT 1`, regionKey)
}

// Sources come by name.
func (s Exchange) Sources(ctx context.Context, regionKey string, skip, limit int) ([]exchange.Source, error) {
	return all(ctx, s.in(ctx), signalSourceFields, `SELECT name, region FROM signal_sources WHERE region_key = ?1 OR ?1 = '' ORDER BY name LIMIT ?2 OFFSET ?3`, regionKey, limit, skip)
}

// DropSource takes its contributions too.
func (s Exchange) DropSource(ctx context.Context, name string) (bool, error) {
	if err := s.DropContributions(ctx, name, ""); err != nil {
		return false, err
	}
	return s.changed(ctx, `DELETE FROM signal_sources WHERE name = ?`, name)
}

// PutSupplier adds one, or replaces its keys.
func (s Exchange) PutSupplier(ctx context.Context, id string, keys trust.Keyring) error {
	return s.exec(ctx, `INSERT INTO signal_suppliers (id, keys) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET keys = excluded.keys`, id, asJSON{keys})
}

// SupplierKeys returns those of every supplier.
func (s Exchange) SupplierKeys(ctx context.Context) (trust.Keyring, error) {
	rings, err := all(ctx, s.in(ctx), func(k *trust.Keyring) []any { return []any{asJSON{k}} }, `SELECT keys FROM signal_suppliers ORDER BY id`)
	return slices.Concat(rings...), err
}

// DropSupplier takes its signals too.
func (s Exchange) DropSupplier(ctx context.Context, id string) (bool, error) {
	if err := s.exec(ctx, `DELETE FROM signals WHERE publisher = ? AND kind = ?`, id, signal.KindSupply); err != nil {
		return false, err
	}
	return s.changed(ctx, `DELETE FROM signal_suppliers WHERE id = ?`, id)
}

// PutContribution adds or replaces one.
func (s Exchange) PutContribution(ctx context.Context, source string, week signal.Day, grams signal.Grams) error {
	return s.exec(ctx, `INSERT INTO signal_contributions (source, week, grams) VALUES (?, ?, ?) ON CONFLICT (source, week) DO UPDATE SET grams = excluded.grams`,
		source, string(week), asJSON{grams})
}

// DropContributions deletes a source's for one week, or with "" for all.
func (s Exchange) DropContributions(ctx context.Context, source string, week signal.Day) error {
	return s.exec(ctx, `DELETE FROM signal_contributions WHERE source = ?1 AND (week = ?2 OR ?2 = '')`, source, string(week))
}

// FirstOpenWeek is the earliest that has contributions.
func (s Exchange) FirstOpenWeek(ctx context.Context) (*signal.Day, error) {
	return one(ctx, s.in(ctx), itself[signal.Day], `SELECT week FROM signal_contributions ORDER BY week LIMIT 1`)
}

// Contributions returns a week's, without their sources' names.
func (s Exchange) Contributions(ctx context.Context, week signal.Day) ([]exchange.Share, error) {
	return all(ctx, s.in(ctx), func(c *exchange.Share) []any { return []any{asJSON{&c.Region}, asJSON{&c.Grams}} },
		`SELECT region, grams FROM signal_contributions JOIN signal_sources ON name = source WHERE week = ?`, string(week))
}

// CloseWeek fails for a week that is closed already, and so undoes a second release.
func (s Exchange) CloseWeek(ctx context.Context, week signal.Day) error {
	if err := s.exec(ctx, `INSERT INTO signal_closed_weeks (week) VALUES (?)`, string(week)); err != nil {
		return err
	}
	return s.exec(ctx, `DELETE FROM signal_contributions WHERE week = ?`, string(week))
}

// WeekClosed reports whether one is.
func (s Exchange) WeekClosed(ctx context.Context, week signal.Day) (bool, error) {
	found, err := one(ctx, s.in(ctx), itself[string], `SELECT week FROM signal_closed_weeks WHERE week = ?`, string(week))
	return found != nil, err
}

// PutSignal reports false if another in its place was published no earlier.
func (s Exchange) PutSignal(ctx context.Context, f exchange.Filed) (bool, error) {
	return s.changed(ctx, `INSERT INTO signals (kind, region_key, week, class, publisher, last_day, published, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (kind, region_key, week, class, publisher) DO UPDATE SET last_day = excluded.last_day, published = excluded.published, body = excluded.body
		WHERE signals.published < excluded.published OR signals.body = excluded.body`,
		f.Kind, f.RegionKey, string(f.Week), string(f.Class), f.Publisher, string(f.Last), millis(f.Published), f.Body)
}

// Signals come latest week first.
func (s Exchange) Signals(ctx context.Context, q exchange.Query) ([][]byte, error) {
	where, args := `kind = ? AND last_day >= ?`, []any{q.Kind, string(q.From)}
	if q.RegionKey != "" {
		where, args = where+` AND region_key = ?`, append(args, q.RegionKey)
	}
	if q.Class != "" {
		where, args = where+` AND class = ?`, append(args, string(q.Class))
	}
	return all(ctx, s.in(ctx), itself[[]byte], `SELECT body FROM signals WHERE `+where+` ORDER BY week DESC, region_key, class, publisher LIMIT ? OFFSET ?`, append(args, q.Limit, q.Skip)...)
}

// CountSupply counts a publisher's signals that last until a day or later.
func (s Exchange) CountSupply(ctx context.Context, publisher string, from signal.Day) (int, error) {
	n, err := one(ctx, s.in(ctx), itself[int], `SELECT count(*) FROM signals WHERE publisher = ? AND kind = ? AND last_day >= ?`, publisher, signal.KindSupply, string(from))
	if err != nil {
		return 0, err
	}
	return *n, nil
}

// DropSupply deletes the supply signals whose last day is before one.
func (s Exchange) DropSupply(ctx context.Context, before signal.Day) (bool, error) {
	return s.changed(ctx, `DELETE FROM signals WHERE kind = ? AND last_day < ?`, signal.KindSupply, string(before))
}
