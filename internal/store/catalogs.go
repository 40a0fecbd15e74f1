package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/cookbook"
)

var _ follow.Store = (*Store)(nil)

// byRank puts every verified catalog before any that is not.
const byRank = `verified DESC, priority DESC, c.rowid`

// Catalogs implements follow.Store.
func (s *Store) Catalogs(ctx context.Context) ([]follow.Catalog, error) {
	catalogs, err := all(ctx, s.reader, func(c *follow.Catalog) []any {
		return []any{
			&c.URL, &c.Name, asJSON{&c.Mirrors}, &c.Priority, asJSON{&c.Owners}, &c.Followed, &c.Distrusted, &c.SendsReports,
			asJSON{&c.Progress}, &c.Manifest, asJSON{&c.Wanted}, &c.Held, &c.Waiting,
		}
	}, `SELECT url, name, mirrors, priority, owners, followed, distrusted, consent, progress, manifest,
		(SELECT CAST(json_group_array(id) AS BLOB) FROM catalog_wants WHERE catalog = url),
		(SELECT count(*) FROM catalog_recipes WHERE catalog = url), (SELECT count(*) FROM outgoing_reports WHERE catalog = url)
		FROM catalogs c ORDER BY `+byRank)
	for i := range catalogs {
		slices.Sort(catalogs[i].Wanted)
	}
	return catalogs, err
}

// FollowedURLs implements follow.Store.
func (s *Store) FollowedURLs(ctx context.Context) ([]string, error) {
	return all(ctx, s.reader, itself[string], `SELECT url FROM catalogs WHERE followed`)
}

// each runs statements that take the same arguments.
func each(ctx context.Context, tx *sql.Tx, statements []string, args ...any) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

var dropCopy = []string{
	`DELETE FROM catalog_recipes WHERE catalog = ?`,
	`DELETE FROM catalog_items WHERE catalog = ?`,
	`DELETE FROM patch_verdicts WHERE catalog = ?`,
	`UPDATE catalogs SET progress = x'7b7d', manifest = iif(verified, manifest, NULL), stamp = stamp + 1 WHERE url = ?`,
}

// FollowCatalog implements follow.Store.
func (s *Store) FollowCatalog(ctx context.Context, c *follow.Catalog) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		was, err := one(ctx, tx, itself[bool], `SELECT verified FROM catalogs WHERE url = ?`, c.URL)
		if err == nil && was != nil && *was != c.Verified() {
			if *was {
				return follow.ErrOvertaken
			}
			err = each(ctx, tx, dropCopy, c.URL)
		}
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO catalogs (url, name, mirrors, priority, owners, verified, followed) VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1)
			ON CONFLICT DO UPDATE SET name = ?2, mirrors = ?3, priority = ?4, owners = ?5, verified = ?6, followed = 1, stamp = stamp + 1`,
			c.URL, c.Name, asJSON{c.Mirrors}, c.Priority, asJSON{c.Owners}, c.Verified())
		return err
	})
}

// UnfollowCatalog implements follow.Store.
func (s *Store) UnfollowCatalog(ctx context.Context, url string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		return each(ctx, tx, append([]string{
			`DELETE FROM catalog_wants WHERE catalog = ?`,
			`UPDATE catalogs SET followed = 0, consent = 0, priority = 0, mirrors = x'5b5d' WHERE url = ?`,
		}, dropCopy...), url)
	})
}

// DistrustCatalog implements follow.Store.
func (s *Store) DistrustCatalog(ctx context.Context, c *follow.Catalog, distrusted bool) error {
	_, err := s.affects(ctx, `UPDATE catalogs SET distrusted = ?, stamp = stamp + 1 WHERE url = ? AND manifest = ?`, distrusted, c.URL, c.Manifest)
	return err
}

// WantRecipe implements follow.Store.
func (s *Store) WantRecipe(ctx context.Context, url, id string, want bool) error {
	statement := `DELETE FROM catalog_wants WHERE catalog = ? AND id = ?`
	if want {
		statement = `INSERT OR IGNORE INTO catalog_wants VALUES (?, ?)`
	}
	_, err := s.affects(ctx, statement, url, id)
	return err
}

// HeldRecipes implements follow.Store.
func (s *Store) HeldRecipes(ctx context.Context, url string) ([]string, error) {
	return all(ctx, s.reader, itself[string], `SELECT id FROM catalog_recipes WHERE catalog = ? ORDER BY id`, url)
}

// SaveProgress implements follow.Store.
func (s *Store) SaveProgress(ctx context.Context, url string, p follow.Progress) error {
	_, err := s.affects(ctx, `UPDATE catalogs SET progress = ? WHERE url = ? AND followed`, asJSON{p}, url)
	return err
}

// unchanged gives follow.ErrOvertaken unless a catalog is still as it was read.
func unchanged(ctx context.Context, tx *sql.Tx, c *follow.Catalog) error {
	same, err := one(ctx, tx, itself[int], `SELECT 1 FROM catalogs WHERE url = ? AND followed AND verified = ? AND coalesce(length(manifest), 0) = ?3 AND (?3 = 0 OR manifest = ?4)`,
		c.URL, c.Verified(), len(c.Manifest), c.Manifest)
	if err == nil && same == nil {
		return follow.ErrOvertaken
	}
	return err
}

// rememberIDs reads only the recipes that are new to the shelf.
const rememberIDs = `INSERT OR IGNORE INTO listed_ids SELECT hash, id
	FROM (SELECT value ->> 'hash' AS hash, value ->> 'id' AS id FROM json_each(CAST(?2 AS TEXT)) EXCEPT SELECT hash, id FROM catalog_recipes WHERE catalog = ?1)
	JOIN catalog_items USING (hash) WHERE catalog = ?1 AND id IS NOT CAST(item AS TEXT) ->> 'id'`

// SwitchCatalog implements follow.Store.
func (s *Store) SwitchCatalog(ctx context.Context, change follow.Switch) error {
	url := change.Was.URL
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := unchanged(ctx, tx, change.Was); err != nil {
			return err
		}
		if err := errors.Join(
			each(ctx, tx, []string{rememberIDs}, url, asJSON{change.Recipes}),
			each(ctx, tx, []string{`DELETE FROM catalog_recipes WHERE catalog = ?`}, url),
			each(ctx, tx, []string{`INSERT INTO catalog_recipes SELECT ?1, value ->> 'id', value ->> 'hash' FROM json_each(CAST(?2 AS TEXT))`}, url, asJSON{change.Recipes}),
			each(ctx, tx, []string{`INSERT OR IGNORE INTO catalog_wants SELECT ?1, value FROM json_each(CAST(?2 AS TEXT))`}, url, asJSON{change.Wanted}),
			each(ctx, tx, []string{`UPDATE catalogs SET manifest = ?, distrusted = 0, stamp = stamp + 1 WHERE url = ?`}, change.To, url),
			prune(ctx, tx, url, change.Pages),
		); err != nil {
			return err
		}
		var missing, size int
		err := tx.QueryRowContext(ctx, `SELECT
			(SELECT count(*) FROM (SELECT value FROM json_each(CAST(?2 AS TEXT)) UNION SELECT hash FROM catalog_recipes WHERE catalog = ?1 EXCEPT SELECT hash FROM catalog_items WHERE catalog = ?1)),
			(SELECT coalesce(sum(length(item)), 0) FROM catalog_recipes JOIN catalog_items USING (catalog, hash) WHERE catalog = ?1)`, url, asJSON{change.Pages}).Scan(&missing, &size)
		switch {
		case missing > 0: // another sync has pruned them
			return follow.ErrOvertaken
		case size > follow.LargestKept:
			return fmt.Errorf("the recipes of %s are over the limit of %d MiB", change.Was.Name, follow.LargestKept>>20)
		}
		return err
	})
}

// PruneCatalog implements follow.Store.
func (s *Store) PruneCatalog(ctx context.Context, c *follow.Catalog, keep []string) error {
	err := s.write(ctx, func(tx *sql.Tx) error {
		if err := unchanged(ctx, tx, c); err != nil {
			return err
		}
		return prune(ctx, tx, c.URL, keep)
	})
	if errors.Is(err, follow.ErrOvertaken) { // by a change that has pruned for itself
		return nil
	}
	return err
}

func prune(ctx context.Context, tx *sql.Tx, url string, keep []string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM catalog_items WHERE catalog = ?1 AND hash NOT IN
		(SELECT value FROM json_each(CAST(?2 AS TEXT)) UNION SELECT hash FROM catalog_recipes WHERE catalog = ?1)`, url, asJSON{keep})
	return err
}

// CatalogKeeper implements follow.Store.
func (s *Store) CatalogKeeper(url string) follow.Keeper { return catalogItems{s, url} }

type catalogItems struct {
	s   *Store
	url string
}

func (k catalogItems) Has(ctx context.Context, hash string) (bool, error) {
	found, err := one(ctx, k.s.reader, itself[int], `SELECT 1 FROM catalog_items WHERE catalog = ? AND hash = ?`, k.url, hash)
	return found != nil, err
}

func (k catalogItems) Get(ctx context.Context, hash string) ([]byte, error) {
	item, err := one(ctx, k.s.reader, itself[[]byte], `SELECT item FROM catalog_items WHERE catalog = ? AND hash = ?`, k.url, hash)
	if item == nil {
		return nil, err
	}
	return *item, nil
}

func (k catalogItems) Put(ctx context.Context, items ...follow.Item) error {
	return k.s.write(ctx, func(tx *sql.Tx) (err error) {
		for _, item := range items {
			_, failed := tx.ExecContext(ctx, `INSERT OR IGNORE INTO catalog_items SELECT url, ?, ? FROM catalogs WHERE url = ? AND followed`, item.Hash, item.Bytes, k.url)
			err = errors.Join(err, failed)
		}
		return err
	})
}

// FollowedRecipes implements cookbook.Store.
func (s *Store) FollowedRecipes(ctx context.Context) ([]cookbook.Followed, error) {
	return all(ctx, s.reader, func(f *cookbook.Followed) []any {
		return []any{&f.Catalog, &f.URL, &f.Verified, &f.ID, &f.Hash, &f.JSON}
	},
		`SELECT name, url, verified, id, hash, item FROM catalogs c JOIN catalog_recipes ON catalog = url JOIN catalog_items USING (catalog, hash)
		WHERE followed AND NOT distrusted ORDER BY `+byRank+`, id`)
}

// ListedIDs implements cookbook.Store.
func (s *Store) ListedIDs(ctx context.Context) (cookbook.ListedIDs, error) {
	rows, err := all(ctx, s.reader, func(r *[2]string) []any { return []any{&r[0], &r[1]} }, `SELECT hash, id FROM listed_ids`)
	listed := cookbook.ListedIDs{}
	for _, r := range rows {
		listed[r[0]] = append(listed[r[0]], r[1])
	}
	return listed, err
}

// listedIDsFormat is the first that has them.
const listedIDsFormat = 11

// ListedIDs is as [Store.ListedIDs]. An earlier format has none.
func (v *View) ListedIDs(ctx context.Context) (cookbook.ListedIDs, error) {
	if v.Format < listedIDsFormat {
		return cookbook.ListedIDs{}, nil
	}
	return v.s.ListedIDs(ctx)
}

// ConsentToReports implements follow.Store.
func (s *Store) ConsentToReports(ctx context.Context, url string, consent bool) error {
	_, err := s.affects(ctx, `UPDATE catalogs SET consent = ? WHERE url = ? AND followed`, consent, url)
	return err
}

// NextReport implements follow.Store.
func (s *Store) NextReport(ctx context.Context, url string) (*follow.Report, error) {
	return one(ctx, s.reader, func(r *follow.Report) []any { return []any{&r.Hash, &r.Key, &r.JSON} },
		`SELECT hash, key, report FROM outgoing_reports JOIN incidents USING (hash) WHERE catalog = ? ORDER BY hash LIMIT 1`, url)
}

// DropReport implements follow.Store.
func (s *Store) DropReport(ctx context.Context, url, hash string) error {
	_, err := s.affects(ctx, `DELETE FROM outgoing_reports WHERE catalog = ? AND hash = ?`, url, hash)
	return err
}

// KeepRecall files a recall that a command has verified. A hub reads it when it
// starts or, if it is running, when it next counts them.
func (s *Store) KeepRecall(ctx context.Context, hash string, recall []byte) error {
	_, err := s.affects(ctx, `INSERT OR IGNORE INTO recalls (hash, recall) VALUES (?, ?)`, hash, recall)
	return err
}

// CountRecalls is how many are filed. It never falls.
func (s *Store) CountRecalls(ctx context.Context) (n int, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(*) FROM recalls`).Scan(&n)
	return n, err
}
