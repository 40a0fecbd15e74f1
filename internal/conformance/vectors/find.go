package vectors

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ErrUnknownSuite is the error for a name that no suite in the folder has.
var ErrUnknownSuite = errors.New("unknown suite")

type suiteFile struct{ name, path string }

// answersTo lets "sms" and "sms.json" stand for "profiles/sms".
func (f suiteFile) answersTo(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == f.name || name == path.Base(f.name)
}

func find(dir string, names []string) ([]suiteFile, error) {
	all, err := list(dir)
	if err != nil || len(names) == 0 {
		return all, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(f suiteFile) bool { return f.answersTo(name) }) {
			var known []string
			for _, f := range all {
				known = append(known, f.name)
			}
			return nil, fmt.Errorf("%w %.80q (the suites are %s)", ErrUnknownSuite, name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(f suiteFile) bool { return !slices.ContainsFunc(names, f.answersTo) }), nil
}

// list returns Core's suites and then the profiles'. Other folders hold none.
func list(dir string) ([]suiteFile, error) {
	const remedy = "give a checkout of the standard, or its conformance folder"
	if !isFolder(dir) {
		return nil, fmt.Errorf("%s: no such folder (%s)", dir, remedy)
	}
	if inner := filepath.Join(dir, "conformance"); isFolder(inner) {
		dir = inner
	}
	var files []suiteFile
	for _, sub := range []string{"", "profiles"} {
		entries, err := os.ReadDir(filepath.Join(dir, sub))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			if stem, ok := strings.CutSuffix(entry.Name(), ".json"); ok && !strings.HasPrefix(entry.Name(), ".") {
				files = append(files, suiteFile{path.Join(sub, stem), filepath.Join(dir, sub, entry.Name())})
			}
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%s: there are no vectors here (%s)", dir, remedy)
	}
	return files, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
