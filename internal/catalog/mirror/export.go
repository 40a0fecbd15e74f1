package mirror

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// Export writes the version being served for a static host at an address, which
// may be empty. The folder is made beside dir and then takes its place.
func (m *Mirror) Export(ctx context.Context, dir, address string) (err error) {
	v := m.shown.Load()
	if v == nil {
		return errEmpty
	}
	if linked, err := filepath.EvalSymlinks(dir); err == nil {
		dir = linked
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if err := errors.Join(replaceable(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), ".mirror-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	fresh, old := filepath.Join(work, "new"), filepath.Join(work, "old")
	discovery, err := document.Marshal(m.Discovery(address))
	if err != nil {
		return err
	}
	if err := writeBelow(fresh, layout.DiscoveryPath, bytes.NewReader(discovery)); err != nil {
		return err
	}
	for path, hash := range v.Files {
		f, err := os.Open(m.objects.path(hash))
		if err == nil {
			err = errors.Join(writeBelow(fresh, path, f), f.Close())
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	if err := os.Rename(dir, old); err != nil {
		return err
	}
	if err := os.Rename(fresh, dir); err != nil {
		return errors.Join(err, os.Rename(old, dir))
	}
	return nil
}

// replaceable keeps a slip of the hand from deleting someone's files.
func replaceable(dir string) error {
	files, err := os.ReadDir(dir)
	if len(files) == 0 {
		return unlessAbsent(err)
	}
	data, _ := os.ReadFile(filepath.Join(dir, layout.DiscoveryPath)) // a folder with none is no mirror's
	if doc, err := document.Parse("", data); err != nil || doc.At("/federation/x-origin") == nil || len(files) != 2 {
		return fmt.Errorf("%s has files that no mirror wrote, and would be replaced whole; name an empty folder", dir)
	}
	return nil
}

func writeBelow(dir, path string, from io.Reader) error {
	path = filepath.Join(dir, filepath.FromSlash(path))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644) //nolint:gosec // a web server has to read it
	if err != nil {
		return err
	}
	_, err = io.Copy(f, from)
	return errors.Join(err, f.Close())
}
