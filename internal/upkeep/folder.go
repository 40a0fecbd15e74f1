// Package upkeep looks after a data folder: it backs one up, restores one and
// examines one. Backups take whatever files and tables they find, so nothing
// here has to learn of a new one, unless it is changed in place.
package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/store"
)

// sideFiles are SQLite's, and make sense only beside the very file they were written for.
var sideFiles = []string{
	datadir.Database + "-wal", datadir.Database + "-shm", datadir.Database + "-journal",
	datadir.Rescue + "-wal", datadir.Rescue + "-shm", datadir.Rescue + "-journal",
	datadir.Node + "-wal", datadir.Node + "-shm", datadir.Node + "-journal",
}

// databases are a hub's, a rescue program's and a node's. A folder has one or more.
var databases = []string{datadir.Database, datadir.Rescue, datadir.Node}

func isDatabase(name string) bool { return slices.Contains(databases, name) }

// databasesIn returns those that a folder has.
func databasesIn(dir string) []string {
	return slices.DeleteFunc(slices.Clone(databases), func(name string) bool { return !exists(filepath.Join(dir, name)) })
}

// isData reports whether a slash-separated path in a data folder belongs in a
// backup. Locks, unfinished files and what earlier restores set aside do not.
func isData(name string) bool {
	name = strings.ToLower(name) // as some file systems do
	top, _, _ := strings.Cut(name, "/")
	hidden := strings.Contains("/"+name, "/.")
	return !hidden && !strings.HasSuffix(name, ".lock") && !strings.HasSuffix(top, ".lock") &&
		!strings.HasPrefix(top, datadir.AsidePrefix) && top != "lost+found" && !slices.Contains(sideFiles, top)
}

// contents lists the data and SQLite's side files at the top of a folder.
func contents(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); isData(name) || slices.Contains(sideFiles, name) {
			names = append(names, name)
		}
	}
	return names, err
}

func databaseIn(dir string) string { return filepath.Join(dir, datadir.Database) }

func rescueIn(dir string) string { return filepath.Join(dir, datadir.Rescue) }

func nodeIn(dir string) string { return filepath.Join(dir, datadir.Node) }

// exists is true as well of a file that cannot be looked at, so that opening it says why.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Inspect opens the hub's database in a data folder for reading. It makes and migrates nothing.
func Inspect(ctx context.Context, dir string) (*store.View, error) {
	if !exists(databaseIn(dir)) {
		return nil, fmt.Errorf("%s is not a hub's data folder: it has no %s; give the right one with --data", dir, datadir.Database)
	}
	return inspectKnown(ctx, dir, datadir.Database)
}

func inspect(ctx context.Context, dir, database string) (*store.View, error) {
	switch database {
	case datadir.Rescue:
		return store.InspectRescue(ctx, rescueIn(dir))
	case datadir.Node:
		return store.InspectNode(ctx, nodeIn(dir))
	}
	return store.Inspect(ctx, databaseIn(dir))
}

func inspectKnown(ctx context.Context, dir, database string) (*store.View, error) {
	view, err := inspect(ctx, dir, database)
	if err != nil {
		return nil, err
	}
	if err := view.Known(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", filepath.Join(dir, database), err), view.Close())
	}
	return view, nil
}

// checkCopy returns the format of a database in dir, which nobody else has
// open, if it is sound and this program can read it.
func checkCopy(ctx context.Context, dir, database string) (format int, err error) {
	view, err := inspect(ctx, dir, database)
	if err != nil {
		return 0, fmt.Errorf("its database cannot be read: %w", cmp.Or(errors.Unwrap(err), err))
	}
	defer view.Close()
	if err := view.Known(); err != nil {
		return 0, err
	}
	if err := view.Integrity(ctx); err != nil {
		return 0, cmp.Or(ctx.Err(), fmt.Errorf("its database is damaged: %w", err))
	}
	return view.Format, nil
}

// Size puts a number of bytes into words.
func Size(bytes int64) string {
	switch n := float64(bytes); {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", n/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", n/1e6)
	default:
		return fmt.Sprintf("%.0f kB", n/1e3)
	}
}
