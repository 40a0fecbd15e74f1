package upkeep

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
)

// Backup copies a data folder, on which a hub may be cooking, into a new file
// that only its owner can read. The file appears whole or not at all.
func Backup(ctx context.Context, dir, path string, now time.Time) (*Manifest, error) {
	found := databasesIn(dir)
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("%s is not a hub's data folder or a rescue program's or a node's: it has no %s; give the right one with --data, or for PostgreSQL use pg_dump", dir, strings.Join(databases, " and no "))
	case exists(path):
		return nil, errTaken(path)
	case within(dir, filepath.Dir(path)):
		return nil, fmt.Errorf("%s is inside the data folder, and would be lost with it; name a file elsewhere", path)
	}
	work, err := os.MkdirTemp(filepath.Dir(path), ".backup-")
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), cause(err))
	}
	defer os.RemoveAll(work)

	m := &Manifest{Kind: backupKind, Format: backupFormat, CreatedAt: now.UTC().Truncate(time.Second)}
	packed := filepath.Join(work, "backup.zip")
	copied := &copies{work: work}
	for i := 0; i < len(found) && err == nil; i++ {
		err = m.copyDatabase(ctx, dir, copied, found[i])
	}
	if err == nil {
		err = createFile(packed, func(w io.Writer) error { return m.pack(ctx, w, dir, copied) })
	}
	if err != nil {
		return nil, fmt.Errorf("no backup of %s was made: %w", dir, err)
	}
	return m, publish(packed, path)
}

// copies stand in for the files that a hub changes in place.
type copies struct {
	// work is the folder with the databases.
	work string
	// slots are the household's keys, which are written nowhere but into the backup.
	slots []byte
}

func (m *Manifest) copyDatabase(ctx context.Context, dir string, c *copies, name string) error {
	view, err := inspectKnown(ctx, dir, name)
	if err != nil {
		return err
	}
	defer view.Close()
	if err := view.CopyTo(ctx, filepath.Join(c.work, name)); err != nil {
		return err
	}
	format := &m.DatabaseFormat
	switch name {
	case datadir.Rescue:
		format = &m.RescueFormat
	case datadir.Node:
		format = &m.NodeFormat
	default:
		if c.slots, err = copyHousehold(ctx, dir, c.work, view); err != nil {
			return err
		}
	}
	*format, err = checkCopy(ctx, c.work, name)
	return err
}

// cause drops the name of a file that the user never chose.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

func errTaken(path string) error {
	return fmt.Errorf("%s exists, and a backup never overwrites; name a new file", path)
}

// within reports whether inner is dir or lies below it, by whatever links.
func within(dir, inner string) bool {
	resolve := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path) // a folder that is not there is within nothing
		return path
	}
	rel, err := filepath.Rel(resolve(dir), resolve(inner))
	return err == nil && filepath.IsLocal(rel)
}

// pack writes the files of dir, or their copies, and lists them in m.
func (m *Manifest) pack(ctx context.Context, w io.Writer, dir string, c *copies) error {
	z := zip.NewWriter(w)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name != "." && !isData(name) && entry.IsDir():
			return fs.SkipDir
		case err != nil || entry.IsDir() || !isData(name):
			return err
		case isDatabase(name):
			return m.add(ctx, z, name, filepath.Join(c.work, name))
		case name == datadir.HouseholdSlots && c.slots == nil:
			return nil // it was made after the database was copied
		case name == datadir.HouseholdSlots:
			return m.addFrom(ctx, z, name, bytes.NewReader(c.slots))
		}
		return m.add(ctx, z, name, filepath.Join(dir, filepath.FromSlash(name)))
	})
	if err != nil {
		return err
	}
	if err := m.check(); err != nil {
		return err
	}
	data, err := document.Marshal(m)
	if err != nil {
		return err
	}
	if len(data) > mostManifest {
		return fmt.Errorf("the list of its %d files is longer than %s", len(m.Files), Size(mostManifest))
	}
	if w, err = m.entry(z, manifestName); err != nil {
		return err
	}
	_, err = w.Write(data)
	return errors.Join(err, z.Close())
}

func (m *Manifest) add(ctx context.Context, z *zip.Writer, name, path string) error {
	// Leaving it out in silence would be found only on the day of a restore.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is neither a file nor a link to one; move it out of the data folder", name)
	}
	r, err := os.Open(path)
	if err != nil {
		return err
	}
	defer r.Close()
	return m.addFrom(ctx, z, name, r)
}

func (m *Manifest) addFrom(ctx context.Context, z *zip.Writer, name string, r io.Reader) error {
	w, err := m.entry(z, dataPrefix+name)
	if err != nil {
		return err
	}
	f, err := copyFile(ctx, name, w, r)
	m.Files = append(m.Files, f)
	return err
}

func (m *Manifest) entry(z *zip.Writer, name string) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: m.CreatedAt}
	header.SetMode(0o600)
	return z.CreateHeader(header)
}

// publish gives a finished file its name. A link, unlike a rename, fails if the
// name is taken; but a memory stick's file system may have no links.
func publish(finished, path string) error {
	if os.Link(finished, path) != nil {
		if exists(path) {
			return errTaken(path)
		}
		if err := os.Rename(finished, path); err != nil {
			return err
		}
	}
	return datadir.Sync(filepath.Dir(path))
}
