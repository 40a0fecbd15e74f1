package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A source is an SQLite database that is being transferred.
type source struct {
	*sql.Conn
	format format
	// tables are in the order of their making, which has each after those that it refers to.
	tables []table
	// version moves when another connection writes.
	version int64
}

type table struct {
	name    string
	target  pgx.Identifier
	columns []string
	// highest is the last number that AUTOINCREMENT gave, whose row may be gone.
	highest int64
}

func (t table) selectFrom(name pgx.Identifier) string {
	return `SELECT "` + strings.Join(t.columns, `", "`) + `" FROM ` + name.Sanitize()
}

func (v *View) asSource(ctx context.Context) (s *source, err error) {
	if v.Format != v.Latest() {
		return nil, fmt.Errorf("the data is in format %d, and this program moves only format %d; start its server once, which upgrades it", v.Format, v.Latest())
	}
	s = &source{format: v.kind}
	if s.Conn, err = v.s.reader.Conn(ctx); err != nil {
		return nil, err
	}
	if s.version, err = s.dataVersion(ctx); err == nil {
		s.tables, err = v.kind.tablesIn(ctx, s)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *source) dataVersion(ctx context.Context) (int64, error) {
	return orZero(one(ctx, s, itself[int64], `PRAGMA data_version`))
}

// unchanged catches a command, which takes no lock on the folder, and whose change would be left behind.
func (s *source) unchanged(ctx context.Context) error {
	if now, err := s.dataVersion(ctx); err != nil || now == s.version {
		return err
	}
	return errors.New("another command changed the data while they were being copied; let it finish, and repeat this")
}

func (f format) tablesIn(ctx context.Context, db querier) (tables []table, _ error) {
	names, err := all(ctx, db, itself[string], `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name != 'goose_db_version' ORDER BY rowid`)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		t := table{name: name, target: pgx.Identifier{f.schema(), name}}
		if t.columns, err = all(ctx, db, itself[string], `SELECT name FROM pragma_table_info(?)`, name); err != nil {
			return nil, err
		}
		if t.highest, err = orZero(one(ctx, db, itself[int64], `SELECT seq FROM sqlite_sequence WHERE name = ?`, name)); err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return tables, nil
}

// seeds counts the rows that the migrations themselves put into each table.
func (f format) seeds(ctx context.Context) (map[string]int64, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // another would have a database of its own
	provider, err := f.migrator(db)
	if err == nil {
		err = upgrade(ctx, provider)
	}
	if err != nil {
		return nil, err
	}
	tables, err := f.tablesIn(ctx, db)
	counts := map[string]int64{}
	for i := 0; i < len(tables) && err == nil; i++ {
		counts[tables[i].name], err = orZero(one(ctx, db, itself[int64], `SELECT count(*) FROM `+pgx.Identifier{tables[i].name}.Sanitize()))
	}
	return counts, err
}

// A digest adds up the hashes of rows, so that their order does not matter.
type digest struct {
	rows int64
	sum  [sha256.Size / 8]uint64
}

func (d *digest) add(row []any) {
	h := sha256.New()
	for _, value := range row {
		switch v := value.(type) {
		case []byte:
			fmt.Fprintf(h, "blob %d %s,", len(v), v)
		case string:
			fmt.Fprintf(h, "text %d %s,", len(v), v)
		default:
			fmt.Fprintf(h, "%T %v,", v, v)
		}
	}
	sum := h.Sum(nil)
	for i := range d.sum {
		d.sum[i] += binary.BigEndian.Uint64(sum[8*i:])
	}
	d.rows++
}

func (d *digest) String() string {
	return fmt.Sprintf("%016x%016x%016x%016x", d.sum[0], d.sum[1], d.sum[2], d.sum[3])
}
