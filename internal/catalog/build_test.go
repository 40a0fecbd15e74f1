package catalog_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

// A workshop is a folder of three recipes, and a site to build.
type workshop struct {
	*testing.T
	*catalog.Publisher
	dir, site string
}

func newWorkshop(t *testing.T, trusted ...trust.KeyRecord) *workshop {
	w := &workshop{t, publisher(t, trusted...), t.TempDir(), filepath.Join(t.TempDir(), "site")}
	catalogtest.WriteRecipes(t, w.dir, 3)
	return w
}

func (w *workshop) put(name string, doc *document.Document) { catalogtest.Write(w.T, w.dir, name, doc) }

func (w *workshop) remove(name string) { must(w.T, os.Remove(filepath.Join(w.dir, name))) }

func (w *workshop) try() error {
	_, err := catalog.Build(w.Context(), w.Publisher, w.dir, w.site, false)
	return err
}

func (w *workshop) build() *layout.Manifest {
	w.Helper()
	must(w.T, w.try())
	return new(decode[layout.Manifest](w.T, w.get(layout.ManifestPath)))
}

func (w *workshop) get(path string) []byte {
	w.Helper()
	data, err := os.ReadFile(filepath.Join(w.site, path))
	must(w.T, err)
	return data
}

func (w *workshop) has(path string) bool {
	_, err := os.Stat(filepath.Join(w.site, path))
	return err == nil
}

// files gives each one's hash and, if asked, the time at which it was written.
func (w *workshop) files(withTimes bool) map[string]string {
	files := map[string]string{}
	must(w.T, fs.WalkDir(os.DirFS(w.site), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if files[path] = layout.HashBytes(w.get(path)); withTimes && err == nil {
			files[path] += info.ModTime().String()
		}
		return err
	}))
	return files
}

func gunzip(t *testing.T, data []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(data))
	must(t, err)
	data, err = io.ReadAll(r)
	must(t, err)
	return data
}

func TestSiteHoldsFromKeyToRecipe(t *testing.T) {
	w, author := newWorkshop(t), catalogtest.Key(t)
	w.URL = "https://a.example/food"
	own, err := author.Sign(catalogtest.Recipe(t, 3, 1), noon)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(w.dir, "own.json"), own.Bytes(), 0o600))
	m := w.build()

	keys := trust.Keyring(decode[layout.Discovery](t, w.get(layout.DiscoveryPath)).Keys)
	if reason := keys.Verify(parse(t, w.get(layout.ManifestPath)), ""); reason != trust.OK || m.Counts.Recipes != 4 || m.Recalls != layout.HashBytes(w.get(layout.RecallsPath)) {
		t.Errorf("the manifest is %s: %+v", reason, m)
	}
	dump := gunzip(t, w.get(layout.DumpPath(m.Version)))
	for id, entry := range download(t, m, w.get)["ar"] {
		doc := parse(t, w.get(layout.RecipePath(id)))
		if doc.Hash() != decode[layout.IndexEntry](t, entry).Hash || !bytes.Contains(dump, fmt.Appendf(nil, "%s\n", doc.Canonical())) {
			t.Errorf("%s is not as listed, or not in the dump", id)
		}
		if isOwn := id == catalogtest.ID(3); isOwn && !bytes.Equal(doc.Bytes(), own.Bytes()) || !isOwn && keys.Verify(doc, "") != trust.OK {
			t.Errorf("%s has the signature %s", id, doc.At("/signature"))
		}
	}
	for path, name := range map[string]string{
		layout.DiscoveryPath: "Discovery", layout.ManifestPath: "Manifest", layout.ChangesPath(m.Version): "Changes",
		layout.VocabularyPath("ops"): "Vocabulary", layout.VocabularyPath("incidents"): "Vocabulary",
	} {
		if err := standardtest.Schema(t, "catalog.schema.json#/$defs/"+name)(w.get(path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestBuildIsReproducible(t *testing.T) {
	w := newWorkshop(t)
	var err error
	w.Signer, err = trust.GenerateKey(document.ES256, "", "", noon) // whose signatures could differ by chance
	must(t, err)
	w.put("recall.json", block(t, w.Signer, 0, ""))
	first := w.build()
	again := *w
	again.site = t.TempDir()
	if again.build(); !maps.Equal(w.files(false), again.files(false)) {
		t.Error("two builds differ")
	}

	before := w.files(true)
	w.Now = func() time.Time { return noon.Add(time.Hour) }
	if w.build(); !maps.Equal(before, w.files(true)) {
		t.Error("a build of the same inputs has touched a file")
	}
	again.site = t.TempDir()
	if fresh := again.build(); fresh.Sequence <= first.Sequence {
		t.Errorf("a later build from nothing has the sequence %d, after %d", fresh.Sequence, first.Sequence)
	}
}

func TestChangesLeadFromEveryEarlierBuild(t *testing.T) {
	w := newWorkshop(t)
	last := w.build()
	copies := map[string]copyOf{last.Version: download(t, last, w.get)}
	w.Now = func() time.Time { return noon.Add(-time.Hour) }
	for _, change := range []func(){
		func() { w.put("second.json", catalogtest.Recipe(t, 0, 2)) },
		func() { w.remove(catalogtest.ID(0) + ".cookwala.json"); w.remove(catalogtest.ID(1) + ".cookwala.json") },
		func() { w.put("recall.json", block(t, w.Signer, 2, "")) },
		func() { w.remove("recall.json"); w.put("new.json", catalogtest.Recipe(t, 3, 1)) },
	} {
		change()
		m := w.build()
		if m.Sequence <= last.Sequence || m.GeneratedAt != last.GeneratedAt {
			t.Errorf("with a clock that went back, %+v follows %+v", m, last)
		}
		copies[m.Version], last = download(t, m, w.get), m
		for version, held := range copies {
			wantChangesToLead(t, held, new(decode[layout.Changes](t, w.get(layout.ChangesPath(version)))), m)
		}
	}
	all := decode[layout.Changes](t, w.get(layout.ChangesPath(fmt.Sprint(noon.UnixMilli()))))
	reasons := map[string]layout.Removal{}
	for _, item := range all.Removed {
		reasons[item.ID] = item.Reason
	}
	if len(all.Recalls) != 1 || !maps.Equal(reasons, map[string]layout.Removal{catalogtest.ID(1): layout.Withdrawn, catalogtest.ID(2): layout.SafetyRecall}) {
		t.Errorf("removed %v, recalls %v", reasons, all.Recalls)
	}
	for path, want := range map[string]bool{
		layout.RevisionPath(catalogtest.ID(0), 1): true, layout.RecipePath(catalogtest.ID(1)): false, layout.RecipePath(catalogtest.ID(2)): false,
	} {
		if w.has(path) != want {
			t.Errorf("%s: there is %v", path, !want)
		}
	}
	if got := parse(t, w.get(layout.RevisionPath(catalogtest.ID(0), 1))).Hash(); got != catalogtest.Recipe(t, 0, 1).Hash() {
		t.Error("the new revision has changed the old one")
	}

	must(t, os.WriteFile(filepath.Join(w.site, layout.RecallsPath), []byte("[]"), 0o600))
	wantError(t, w.try(), "recalls: this is not what the last build left")
}

func TestBuildNamesEveryProblemAndWritesNothing(t *testing.T) {
	authority, stranger := catalogtest.Key(t), catalogtest.Key(t)
	w := newWorkshop(t, authority.Record().TrustedFor(trust.ForCertifications))
	w.put("later.json", catalogtest.Recipe(t, 1, 2))
	w.put("cert.json", certify(t, authority, "c1", trust.StatusRevoked, noon))
	w.build()
	before := w.files(true)

	signed, err := stranger.Sign(catalogtest.Recipe(t, 7, 1), noon)
	must(t, err)
	w.remove("later.json")
	var want []string
	for name, tc := range map[string]struct {
		doc  *document.Document
		want string
	}{
		catalogtest.ID(0) + ".cookwala.json": {edit(t, catalogtest.Recipe(t, 0, 1), "/license", `"MIT"`), "a revision never changes"},
		"a.json":                             {edit(t, catalogtest.Recipe(t, 4, 1), "/yield/servings", "0"), "/yield/servings"},
		"b.json":                             {edit(t, catalogtest.Recipe(t, 5, 1), "/meta", `{"visibility":"private"}`), "not for the public"},
		"c.json":                             {catalogtest.Recipe(t, 6, 1), "is also revision 1"},
		"d.json":                             {edit(t, catalogtest.Recipe(t, 6, 1), "/license", `"MIT"`), "with other content"},
		"e.json":                             {edit(t, signed, "/license", `"MIT"`), "bad_signature"},
		"f.json":                             {block(t, authority, 0, ""), "trusts for recalls"},
		"g.json":                             {certify(t, stranger, "c2", trust.StatusValid, noon), "trusts for certifications"},
		"h.json":                             {certify(t, authority, "../../x", trust.StatusValid, noon), "a file's name"},
		"i.json":                             {parse(t, []byte(`{"name": "x"}`)), "not a recipe, a recall or a certification"},
		"cert.json":                          {certify(t, authority, "c1", trust.StatusValid, noon.Add(-time.Hour)), "signed no earlier"},
	} {
		w.put(name, tc.doc)
		want = append(want, name, tc.want)
	}
	wantError(t, w.try(), append(want, "readers do not go back to 1")...)
	if !maps.Equal(before, w.files(true)) {
		t.Error("the site has changed")
	}
}

func TestBuildLeavesOthersFoldersAlone(t *testing.T) {
	w := newWorkshop(t)
	w.site = w.dir
	wantError(t, w.try(), "something other than a catalog's site")

	w.site = filepath.Join(w.dir, "site") // which must not be taken for input the second time
	first, oldKey := w.build(), w.Signer.Record()
	w.Signer = catalogtest.Key(t)
	wantError(t, w.try(), "--new-key")
	built, err := catalog.Build(t.Context(), w.Publisher, w.dir, w.site, true)
	must(t, err)
	keys := decode[layout.Discovery](t, w.get(layout.DiscoveryPath)).Keys
	if built.Version == first.Version || len(keys) != 2 || !keys[1].SameKey(oldKey) {
		t.Errorf("%+v with the keys %v", built, keys)
	}
}
