package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

// A released migration is never edited: a change is a new file.
//
//go:embed migrations/*.sql rescue-migrations/*.sql node-migrations/*.sql
var migrations embed.FS

// A format is the folder of a database's migrations, numbered from 1 without gaps.
type format string

const (
	hubFormat    format = "migrations"
	rescueFormat format = "rescue-migrations"
	nodeFormat   format = "node-migrations"
)

func (f format) latest() int {
	files, _ := fs.ReadDir(migrations, string(f)) // embedded
	return len(files)
}

func (f format) migrator(db *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, string(f))
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithDisableGlobalRegistry(true))
}

// migrate applies each missing migration in a transaction of its own.
func (s *database) migrate(ctx context.Context, path string, f format) error {
	// Two commands may meet a new or an old database at the same moment.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	provider, err := f.migrator(s.writer)
	if err != nil {
		return err
	}
	// These commits need not each wait for the disk. One that a power cut takes back
	// is made again at the next start, and the first write that follows syncs them all.
	if _, err := s.writer.ExecContext(ctx, `PRAGMA synchronous = NORMAL`); err != nil {
		return err
	}
	if err := upgrade(ctx, provider); err != nil {
		return err
	}
	_, err = s.writer.ExecContext(ctx, `PRAGMA synchronous = FULL`)
	return err
}

func upgrade(ctx context.Context, provider *goose.Provider) error {
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current > latest:
		return fmt.Errorf("the data is in format %d and this program knows up to %d; use the newer cookwala that wrote it", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}
