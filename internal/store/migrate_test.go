package store

import (
	"bytes"
	"cmp"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func column(t *testing.T, db *sql.DB, query string, args ...any) []string {
	t.Helper()
	values, err := all(t.Context(), db, itself[string], query, args...)
	must(t, err)
	return values
}

// fill puts a row into every table, with a different value in each column. It
// returns, for each column, a query and what that gives.
func fill(t *testing.T, db *sql.DB) map[string][]string {
	_, err := db.Exec(`PRAGMA foreign_keys = OFF`) // these rows refer to nothing
	must(t, err)
	stored := map[string][]string{}
	for _, table := range column(t, db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'goose%' AND name NOT LIKE 'sqlite%'`) {
		values := column(t, db, `SELECT CASE type WHEN 'INTEGER' THEN cid + 1 WHEN 'REAL' THEN cid + 0.5
			WHEN 'BLOB' THEN quote(cast(name AS BLOB)) ELSE quote(name) END FROM pragma_table_info(?)`, table)
		_, err := db.Exec(`INSERT INTO ` + table + ` VALUES (` + strings.Join(values, ", ") + `)`)
		must(t, err)
		for _, name := range column(t, db, `SELECT name FROM pragma_table_info(?)`, table) {
			query := fmt.Sprintf("SELECT quote(`%s`) FROM %s", name, table)
			stored[query] = column(t, db, query)
		}
	}
	return stored
}

// eachKind runs a test on a hub's database and on a rescue program's.
func eachKind(t *testing.T, test func(t *testing.T, kind format, open func(path string) (*database, error))) {
	t.Run("hub", func(t *testing.T) {
		test(t, hubFormat, func(path string) (*database, error) {
			s, err := Open(t.Context(), path)
			return &cmp.Or(s, new(Store)).database, err
		})
	})
	t.Run("rescue", func(t *testing.T) {
		test(t, rescueFormat, func(path string) (*database, error) {
			s, err := OpenRescue(t.Context(), path)
			return &cmp.Or(s, new(Rescue)).database, err
		})
	})
}

func TestEveryFormatIsUpgradedWithItsData(t *testing.T) { eachKind(t, upgradeEveryFormat) }

func upgradeEveryFormat(t *testing.T, kind format, open func(string) (*database, error)) {
	const schema = `SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name`
	fresh, err := open(filepath.Join(t.TempDir(), "test.db"))
	must(t, err)
	defer fresh.Close()

	for format := range kind.latest() + 1 {
		t.Run(fmt.Sprint("from ", format), func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "test.db")
			db, err := connect(path, 1, url.Values{})
			must(t, err)
			provider, err := kind.migrator(db)
			must(t, err)
			for range format {
				_, err = provider.UpByOne(t.Context())
				must(t, err)
			}
			stored := fill(t, db)
			must(t, db.Close())
			if got := inspect(t, path).Format; got != format || format > 0 && len(stored) == 0 {
				t.Fatalf("it starts in format %d, with %d columns", got, len(stored))
			}

			s, err := open(path)
			must(t, err)
			defer s.Close()
			for query, want := range stored {
				if got := column(t, s.reader, query); !reflect.DeepEqual(got, want) {
					t.Errorf("%s gives %q, and gave %q", query, got, want)
				}
			}
			if !reflect.DeepEqual(column(t, s.reader, schema), column(t, fresh.reader, schema)) {
				t.Error("the tables differ from those of a new database")
			}
			v := inspect(t, path)
			if must(t, v.Integrity(t.Context())); v.Format != kind.latest() {
				t.Errorf("it ends in format %d, want %d", v.Format, kind.latest())
			}
		})
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) { eachKind(t, refuseANewerFormat) }

func refuseANewerFormat(t *testing.T, kind format, open func(string) (*database, error)) {
	path := filepath.Join(t.TempDir(), "test.db")
	s, err := open(path)
	must(t, err)
	_, err = s.writer.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (?, 1)`, kind.latest()+1)
	must(t, err)
	must(t, s.Close())

	before := read(t, path)
	if _, err := open(path); err == nil || !strings.Contains(err.Error(), "use the newer cookwala") {
		t.Errorf("got %v", err)
	}
	if !bytes.Equal(read(t, path), before) || HasWAL(path) {
		t.Error("the database has changed")
	}
}

func TestATransferNoticesAnotherWriter(t *testing.T) {
	path, ctx := filepath.Join(t.TempDir(), "node.db"), t.Context()
	s, err := OpenNode(ctx, path)
	must(t, err)
	defer s.Close()
	v, err := InspectNode(ctx, path)
	must(t, err)
	defer v.Close()
	source, err := v.asSource(ctx)
	must(t, err)
	defer source.Close()
	must(t, source.unchanged(ctx))
	if must(t, s.ReplaceSigner(ctx, "kid")); source.unchanged(ctx) == nil {
		t.Error("the change would have been left behind")
	}
}
