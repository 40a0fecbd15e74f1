package upkeep

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/cookwala/cookwala/internal/datadir"
)

// placeholder stands in for each database while a restore moves the other files.
// It is not one, so nothing can open the folder; with no file there, a hub
// would start afresh and ask for no token.
const placeholder = "A restore of this folder did not finish. Repeat it with --force.\n"

// swap returns the steps that replace the contents of dir with those of stage,
// and leave the old ones in aside, but for those that stay. If the power fails
// after any of them, each database is as it was, or is restored, or does not open.
func swap(dir, stage, aside string, stay []string) ([]func() error, error) {
	old, err := contents(dir)
	if err != nil {
		return nil, err
	}
	old = slices.DeleteFunc(old, func(name string) bool { return slices.Contains(stay, name) })
	staged, err := contents(stage)
	if err != nil {
		return nil, err
	}
	if aside == "" && len(old) > 0 {
		return nil, errors.New(dir + " was written to during the restore, which has changed nothing; repeat it")
	}

	var steps []func() error
	move := func(name, from, to string) {
		steps = append(steps, func() error {
			if err := os.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
				return err
			}
			return errors.Join(datadir.Sync(to), datadir.Sync(from))
		})
	}
	had, gets := databasesIn(dir), databasesIn(stage)
	for _, name := range databases {
		if slices.Contains(had, name) {
			steps = append(steps, func() error { return duplicate(filepath.Join(dir, name), filepath.Join(aside, name)) })
		}
		if slices.Contains(had, name) || slices.Contains(gets, name) {
			steps = append(steps, func() error { return datadir.WriteFile(filepath.Join(dir, name), []byte(placeholder), 0o600) })
		}
	}
	for _, name := range slices.DeleteFunc(old, isDatabase) {
		move(name, dir, aside)
	}
	for _, name := range slices.DeleteFunc(staged, isDatabase) {
		move(name, stage, dir)
	}
	for _, name := range databases {
		if slices.Contains(gets, name) {
			move(name, stage, dir)
		} else if slices.Contains(had, name) {
			steps = append(steps, func() error { return errors.Join(os.Remove(filepath.Join(dir, name)), datadir.Sync(dir)) })
		}
	}
	return steps, nil
}

// duplicate gives a file a second name or, where there are no links, a copy.
func duplicate(from, to string) error {
	if os.Link(from, to) != nil {
		r, err := os.Open(from)
		if err != nil {
			return err
		}
		defer r.Close()
		if err := createFile(to, func(w io.Writer) error { _, err := io.Copy(w, r); return err }); err != nil {
			return err
		}
	}
	return datadir.Sync(filepath.Dir(to))
}

// halfRestored reports whether dir has the placeholder for a database.
func halfRestored(dir string) bool {
	return slices.ContainsFunc(databases, func(name string) bool {
		// Opening and closing a real one would drop this process's locks on it.
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Size() != int64(len(placeholder)) {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(dir, name))
		return string(text) == placeholder
	})
}
