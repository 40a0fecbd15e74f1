package site

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
)

// recordFile is how a later build knows which files are its own.
const recordFile = ".cookwala-site.json"

type record struct {
	// Hashes has the SHA-256 of each file as it was written.
	Hashes map[string]string `json:"cookwalaSite"`
}

// Write puts the site in a folder, which may hold other things. It replaces or
// removes only files that are just as an earlier build wrote them, and writes
// nothing if any other is in the way.
func (s Site) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	inTheWay := func(name string) error {
		return fmt.Errorf("%s: site build did not write this, or it has been changed since, so nothing was written (move it away, or choose another folder)",
			filepath.Join(dir, filepath.FromSlash(name)))
	}

	var before record
	if info, err := root.Lstat(recordFile); err == nil {
		if !info.Mode().IsRegular() || info.Size() > 1<<20 {
			return inTheWay(recordFile)
		}
		if data, err := root.ReadFile(recordFile); err != nil || json.Unmarshal(data, &before) != nil || before.Hashes == nil {
			return inTheWay(recordFile)
		}
	}
	after := record{map[string]string{}}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if info, err := root.Lstat(path.Dir(name)); err == nil && !info.IsDir() {
			return inTheWay(path.Dir(name))
		}
		after.Hashes[name] = fmt.Sprintf("%x", sha256.Sum256(s[name]))
		switch found, err := hashOf(root, name); {
		case errors.Is(err, fs.ErrNotExist):
			changed = append(changed, name)
		case errors.Is(err, errNoFile):
			return inTheWay(name)
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case found == after.Hashes[name]:
		case found == before.Hashes[name]:
			changed = append(changed, name)
		default:
			return inTheWay(name)
		}
	}

	for _, name := range changed {
		if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		if err := datadir.WriteFile(filepath.Join(dir, filepath.FromSlash(name)), s[name], 0o644); err != nil {
			return err
		}
	}
	for name, was := range before.Hashes {
		if found, err := hashOf(root, name); s[name] == nil && err == nil && found == was {
			if err := root.Remove(name); err != nil {
				return fmt.Errorf("%s: %w", dir, err)
			}
		}
	}
	data, err := document.Marshal(after)
	if err != nil {
		return err
	}
	return datadir.WriteFile(filepath.Join(dir, recordFile), data, 0o644)
}

var errNoFile = errors.New("not a regular file")

func hashOf(root *os.Root, name string) (string, error) {
	if info, err := root.Lstat(name); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", errNoFile
	}
	f, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return fmt.Sprintf("%x", h.Sum(nil)), err
}
