package cookbook_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/store"
)

type object = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// soup is the bundled one under another id, with any changes.
func soup(id string, changes ...func(object)) *document.Document {
	doc, _ := cookbook.Recipe("tomato-soup")
	r := doc.Value().(object)
	r["id"] = id
	for _, change := range changes {
		change(r)
	}
	return must(document.Of(id, r))
}

func set(name string, value any) func(object) { return func(r object) { r[name] = value } }

func openLibrary(t *testing.T, dir string) *cookbook.Library {
	db := must(store.Open(t.Context(), filepath.Join(dir, "hub.db")))
	t.Cleanup(func() { db.Close() })
	return cookbook.NewLibrary(cookbook.Recipes(), db)
}

func TestSavingNeverReplacesARecipe(t *testing.T) {
	library := openLibrary(t, t.TempDir())
	for _, c := range []struct {
		what string
		doc  *document.Document
		want error
	}{
		{"a new one", soup("ours"), nil},
		{"the same again", soup("ours"), nil},
		{"another of that revision", soup("ours", set("license", "CC0-1.0")), cookbook.ErrTaken},
		{"a later revision", soup("ours", set("revision", 3)), nil},
		{"an earlier revision", soup("ours", set("revision", 2)), cookbook.ErrTaken},
		{"a bundled id", soup("flatbread", set("revision", 9)), cookbook.ErrTaken},
		{"a huge one", soup("huge", set("x-padding", strings.Repeat("x", cookbook.LargestOwnSize))), cookbook.ErrTooLarge},
	} {
		if err := library.Save(t.Context(), c.doc); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.what, err, c.want)
		}
	}
	if library.Save(t.Context(), soup("broken", set("yield", object{}))) == nil {
		t.Error("an invalid recipe was saved")
	}
	shelf := must(library.Shelf(t.Context()))
	if e, ok := shelf.Find("ours"); !ok || !e.Own || e.Recipe().Revision != 3 || len(shelf.Names()) != len(cookbook.RecipeNames())+1 {
		t.Errorf("the shelf has %v", shelf.Names())
	}
	for id, want := range map[string]string{"ours": "ours-2", "flatbread": "flatbread-2", "new": "new"} {
		if got := must(library.FreeID(t.Context(), id)); got != want {
			t.Errorf("the free id for %s is %s", id, got)
		}
	}
}

func TestALibrarySeesWhatAnotherChanges(t *testing.T) {
	dir := t.TempDir()
	hub, command := openLibrary(t, dir), openLibrary(t, dir)
	has := func(name string) bool {
		_, ok := must(hub.Shelf(t.Context())).Find(name)
		return ok
	}
	if err := command.Save(t.Context(), soup("first")); err != nil || !has("first") {
		t.Fatalf("a saved recipe is missing: %v", err)
	}
	// The count of recipes is the same before and after.
	if err := errors.Join(command.Delete(t.Context(), "first"), command.Save(t.Context(), soup("second"))); err != nil || has("first") || !has("second") {
		t.Errorf("the shelf is out of date: %v", err)
	}
	if err := hub.Delete(t.Context(), "flatbread"); !errors.Is(err, cookbook.ErrNotOwn) || !has("flatbread") {
		t.Errorf("deleting a bundled recipe gave %v", err)
	}
}

func folderOf(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestReadShelf(t *testing.T) {
	hob, _ := cookbook.Device("plain-hob")
	later := soup("soup", set("revision", 2))
	shelf, leftOut, err := cookbook.ReadShelf(folderOf(t, map[string][]byte{
		"a.cookwala.json": soup("soup").Bytes(), "deep/b.JSON": later.Bytes(), "deep/a.json": soup("namesake").Bytes(),
		".hidden/c.json": soup("hidden").Bytes(), "hob.json": hob.Bytes(), "torn.json": []byte("{"), "notes.txt": []byte("{"),
	}), conformance.KindRecipe)
	if err != nil || !slices.Equal(shelf.Names(), []string{"a", "b"}) || len(leftOut) != 2 {
		t.Fatalf("read %v, left out %v, and got %v", shelf.Names(), leftOut, err)
	}
	if e, _ := shelf.Lookup("soup", later.Hash()); e.Name != "b" {
		t.Errorf("the hash led to %s", e.Name)
	}
	for name, want := range map[string]bool{"b": true, "soup": true, "deep/b": false, "": false} {
		if _, found := shelf.Find(name); found != want {
			t.Errorf("finding %q gave %v", name, found)
		}
	}
	for _, dir := range []string{t.TempDir(), "nowhere"} {
		if _, _, err := cookbook.ReadShelf(dir, conformance.KindRecipe); err == nil {
			t.Errorf("%s made a shelf", dir)
		}
	}
}
