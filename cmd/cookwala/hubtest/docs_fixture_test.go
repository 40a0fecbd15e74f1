//go:build unix

package hubtest

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const fixtures = "testdata/docs"

// A fixture is what a page takes for granted. testdata/docs/README.md has its form.
type fixture struct {
	entries []*entry
	files   []txtar.File
}

type entry struct {
	verb, subject, body string
	used                bool
}

// name is that of the page's subtest and fixture.
func (p page) name() string {
	return strings.TrimSuffix(strings.ReplaceAll(strings.Replace(p.path, "docs/README", "index", 1), "docs/", ""), ".md")
}

func readFixture(tb testing.TB, p page) fixture {
	tb.Helper()
	path := filepath.Join(fixtures, p.name()+".txtar")
	archive, err := txtar.ParseFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fixture{}
	}
	must(tb, err)
	f := fixture{files: archive.Files}
	for line := range strings.Lines(string(archive.Comment)) {
		if body, indented := strings.CutPrefix(line, "\t"); indented && f.entries != nil {
			f.entries[len(f.entries)-1].body += body
		} else if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			verb, subject, _ := strings.Cut(line, " ")
			f.entries = append(f.entries, &entry{verb: verb, subject: subject})
		}
	}
	for _, e := range f.entries {
		if !slices.Contains([]string{"before", "replace", "exit", "endless", "host", "skip"}, e.verb) || e.body == "" && e.verb != "endless" {
			tb.Fatalf("%s: %q is no entry, or has no indented line under it", path, e.verb+" "+e.subject)
		}
	}
	return f
}

// about lists the entries of one verb whose subject is part of a text.
func (f fixture) about(verb, text string) (found []*entry) {
	for _, e := range f.entries {
		if e.verb == verb && strings.Contains(text+" $", e.subject) {
			found = append(found, e)
		}
	}
	return found
}

func (f fixture) mentions(text string) bool {
	return slices.ContainsFunc(f.entries, func(e *entry) bool { return strings.Contains(e.body, text) })
}
