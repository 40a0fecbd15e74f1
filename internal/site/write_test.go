package site_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/site"
)

var (
	first  = site.Site{"index.html": []byte("one"), "ar/old.html": []byte("old"), "ar/kept.html": []byte("kept")}
	second = site.Site{"a.html": []byte("a"), "index.html": []byte("two"), "static/new.js": []byte("new")}
)

func TestWriteReplacesAndRemovesOnlyItsOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("CNAME", []byte("mine"), 0o644))
	must(t, first.Write("."))
	must(t, os.WriteFile("ar/kept.html", []byte("edited"), 0o644))
	must(t, second.Write("."))
	for name, want := range map[string]string{"CNAME": "mine", "index.html": "two", "static/new.js": "new", "ar/old.html": "", "ar/kept.html": "edited"} {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
}

func TestWriteDoesNothingIfAFileIsInTheWay(t *testing.T) {
	file := func(name string) error { return os.WriteFile(name, []byte("mine"), 0o644) }
	link := func(name string) error { return os.Symlink(t.TempDir(), name) }
	for _, c := range []struct {
		name string
		put  func(string) error
	}{
		{"index.html", file}, {"static/new.js", file}, {"static", file}, {".cookwala-site.json", file},
		{"index.html", link}, {"static", link}, {"index.html", func(name string) error { return os.Mkdir(name, 0o755) }},
	} {
		dir := t.TempDir()
		must(t, first.Write(dir))
		name := filepath.Join(dir, c.name)
		must(t, os.RemoveAll(name))
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, c.put(name))
		if err := second.Write(dir); err == nil || !strings.HasPrefix(err.Error(), name+": site build did not write this") {
			t.Errorf("%s: %v", c.name, err)
		}
		if _, err := os.Stat(filepath.Join(dir, "a.html")); err == nil {
			t.Errorf("%s: something was written", c.name)
		}
	}
}
