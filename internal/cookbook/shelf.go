package cookbook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/recipe"
)

// A Shelf holds valid documents of one kind, each under its file's stem. It
// does not change, and is safe for concurrent use.
type Shelf struct {
	byName map[string]*Entry
	// byID has every revision that is held of a recipe.
	byID map[string][]*Entry
	// byRef has the recipes of catalogs under their references.
	byRef map[string]*Entry
	// patched has, by their originals, the recipes that a catalog has patched.
	patched map[*Entry]*Entry
	index   func() *Index
}

// An Entry is one document on a shelf.
type Entry struct {
	Name string
	Doc  *document.Document
	// Own marks a recipe that the household has saved, and may change or delete.
	Own bool
	// From is set for one that is kept from a catalog.
	From *Origin

	id      string
	decoded func() *recipe.Recipe
}

// Recipe decodes the document once. Its result must not be changed.
func (e *Entry) Recipe() *recipe.Recipe { return e.decoded() }

func newEntry(name string, doc *document.Document) *Entry {
	var head struct {
		ID string `json:"id"`
	}
	_ = doc.Decode(&head) // a manifest has none
	return &Entry{Name: name, Doc: doc, id: head.ID, decoded: sync.OnceValue(func() *recipe.Recipe {
		r, _ := recipe.Decode(doc) // it has been validated
		return r
	})}
}

// Recipes returns the bundled recipes.
func Recipes() *Shelf { return recipeShelf() }

// Devices returns the bundled manifests.
func Devices() *Shelf { return deviceShelf() }

var recipeShelf, deviceShelf = sync.OnceValue(recipes.all), sync.OnceValue(devices.all)

func newShelf() *Shelf {
	s := &Shelf{byName: map[string]*Entry{}, byID: map[string][]*Entry{}, byRef: map[string]*Entry{}}
	s.index = sync.OnceValue(func() *Index { return newIndex(s) })
	return s
}

func (b bundle) all() *Shelf {
	s := newShelf()
	for _, name := range b.names() {
		doc, _ := b.open(name)
		s.add(newEntry(name, doc))
	}
	return s
}

func (s *Shelf) add(e *Entry) {
	s.byName[e.Name], s.byID[e.id] = e, append(s.byID[e.id], e)
}

// ReadShelf reads the documents of one kind in a folder and below it. Those of
// other kinds are passed over; one that is broken is left out and reported.
func ReadShelf(dir string, kind conformance.Kind) (s *Shelf, leftOut []error, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, nil, fmt.Errorf("%s: no such folder", dir)
	}
	s = newShelf()
	// The separator makes a link to a folder count as the folder.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			leftOut = append(leftOut, err)
		case strings.HasPrefix(entry.Name(), ".") && filepath.Clean(path) != filepath.Clean(dir):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".json"):
			if err := s.read(path, kind); err != nil {
				leftOut = append(leftOut, err)
			}
		}
		return nil
	})
	if err == nil && len(s.byName) == 0 {
		err = fmt.Errorf("%s: the folder holds no valid %s document", dir, kind)
	}
	return s, leftOut, err
}

func (s *Shelf) read(path string, kind conformance.Kind) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return cmp.Or(err, fmt.Errorf("%s: not a regular file", path))
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	doc, err := document.Read(path, f)
	if err != nil {
		return err
	}
	report := conformance.Validate(doc)
	if report.Kind != kind {
		return nil
	}
	if err := report.Err(); err != nil {
		return err
	}
	name := filepath.Base(path)
	name = strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".cookwala")
	if first, taken := s.byName[name]; taken {
		return errors.New(path + ": its name is taken by " + first.Doc.Name())
	}
	s.add(newEntry(name, doc))
	return nil
}

// Names lists the stems in alphabetical order.
func (s *Shelf) Names() []string { return slices.Sorted(maps.Keys(s.byName)) }

// Entries lists everything by name.
func (s *Shelf) Entries() []*Entry {
	return slices.SortedFunc(maps.Values(s.byName), func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Named returns the document with this stem. The name is never used as a path.
func (s *Shelf) Named(name string) (*document.Document, bool) {
	if e := s.byName[name]; e != nil {
		return e.Doc, true
	}
	return nil, false
}

// Find returns the entry with this stem or reference or, failing that, this id.
func (s *Shelf) Find(name string) (*Entry, bool) {
	if e := cmp.Or(s.byName[name], s.byRef[name]); e != nil {
		return e, true
	}
	return s.Lookup(name, "")
}

// Lookup returns the entry with this id and hash or, failing that, another
// revision of it.
func (s *Shelf) Lookup(id, hash string) (*Entry, bool) {
	revisions := s.byID[id]
	if len(revisions) == 0 || id == "" {
		return nil, false
	}
	return revisions[max(slices.IndexFunc(revisions, func(e *Entry) bool { return e.Doc.Hash() == hash }), 0)], true
}
