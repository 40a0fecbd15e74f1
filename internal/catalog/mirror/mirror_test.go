package mirror_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/mirror"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMirror(t *testing.T) {
	ctx, dir, soup, stew := t.Context(), t.TempDir(), catalogtest.ID(1), catalogtest.ID(2)
	c := followtest.New(t, "https://a.example").Add(soup, catalogtest.Recipe(t, 1, 1)).Add(stew, catalogtest.Recipe(t, 2, 1)).Publish()
	m, err := mirror.Open(ctx, dir, c, c.Keys())
	must(t, err)
	if _, err := m.File(ctx, layout.ManifestPath); !denial.Is(err, denial.Unavailable) {
		t.Errorf("before a sync: %v", err)
	}
	relays := func(site *followtest.Site) {
		t.Helper()
		for _, path := range []string{layout.ManifestPath, layout.RecallsPath, layout.PagePath("en", 0), layout.RecipePath(soup)} {
			if got, err := m.File(ctx, path); err != nil || !bytes.Equal(got, site.File(path)) {
				t.Errorf("%s: %v, %.80s", path, err, got)
			}
		}
	}
	must(t, m.Sync(ctx))
	first := c.Copy("")
	relays(first)

	c.Add(soup, catalogtest.Recipe(t, 1, 2)).Remove(stew).Recall(c.Key, stew, followtest.Epoch).Publish()
	for path, words := range map[string]string{layout.RecipePath(soup): "does not match the index", layout.RecallsPath: "hidden"} {
		right := c.File(path)
		c.Put(path, first.File(path))
		if err := m.Sync(ctx); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("with an old %s: %v", path, err)
		}
		relays(first)
		c.Put(path, right)
	}
	must(t, m.Sync(ctx))
	must(t, func() error { c.Publish(); return m.Sync(ctx) }())

	// It comes back as it was, and still knows an older version for one.
	m, err = mirror.Open(ctx, dir, first, c.Keys())
	must(t, err)
	if err := m.Sync(ctx); err == nil || !strings.Contains(err.Error(), "rolled back") {
		t.Errorf("got %v", err)
	}
	relays(c.Site)
	if _, err := m.File(ctx, layout.RecipePath(stew)); !denial.Is(err, denial.Gone) {
		t.Errorf("a withdrawn recipe: %v", err)
	}
	data, err := m.File(ctx, layout.ChangesPath("v1"))
	must(t, err)
	var changes layout.Changes
	doc, err := document.Parse("", data)
	if must(t, err); doc.Decode(&changes) != nil || changes.To != "v3" || len(changes.Upserted) != 1 || changes.Upserted[0].Entries["en"] == nil || changes.Removed[0].ID != stew {
		t.Errorf("got %s", data)
	}
	doc, err = document.Of("", m.Discovery(""))
	must(t, err)
	must(t, conformance.ValidateAs(conformance.KindDiscovery, doc).Err())

	site := filepath.Join(t.TempDir(), "site")
	must(t, m.Export(ctx, site, ""))
	must(t, m.Export(ctx, site, "https://mirror.example"))
	second, err := mirror.Open(ctx, t.TempDir(), follow.Files(site, os.DirFS(site)), c.Keys())
	must(t, err)
	must(t, second.Sync(ctx))
	if err := m.Export(ctx, dir, ""); err == nil {
		t.Error("it replaced a folder that is not a mirror's site")
	}

	if m, err = mirror.Open(ctx, dir, c, followtest.New(t, "").Keys()); err != nil || m.Edition() != nil {
		t.Errorf("it serves what its keys do not vouch for (%v)", err)
	}
}
