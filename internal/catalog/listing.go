package catalog

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/recipe"
)

// largestEntry keeps a full page within what a reader will parse.
const largestEntry = 8 << 10

// A Listing is what the index holds of a recipe. It never changes.
type Listing struct {
	ID       string `json:"id"`
	Revision int    `json:"revision"`
	Hash     string `json:"hash"`
	// Level and Cuisine are for the manifest's counts.
	Level   recipe.Level `json:"level"`
	Cuisine []string     `json:"cuisine"`
	// The entries of all languages differ only in their titles, so the rest is held
	// once: the canonical text before the title, and that after it.
	Head   string   `json:"head"`
	Titles []string `json:"titles"`
	Tail   string   `json:"tail"`

	// TakenDown is why the operator has withdrawn it. A recall comes before that as
	// the Removal, but may cover only one revision, where this covers them all.
	TakenDown layout.Removal `json:"takenDown,omitzero"`

	// Removal is set if the recipe has left the index, and Sequence is that of its last change.
	Removal  layout.Removal `json:"-"`
	Sequence int64          `json:"-"`
}

func newListing(doc *document.Document, r *recipe.Recipe, languages []string) (*Listing, error) {
	e := layout.EntryOf(r, doc.Hash(), "")
	e.Title = ""
	text, err := e.Canonical()
	if err != nil {
		return nil, problem(doc, "", "its index entry cannot be written: %v", err)
	}
	const name = `"title":`
	at := bytes.LastIndex(text, []byte(name)) + len(name) // no free text comes later
	l := &Listing{ID: e.ID, Revision: e.Revision, Hash: e.Hash, Level: e.Level, Cuisine: e.Cuisine, Head: string(text[:at]), Tail: string(text[at+len(`""`):])}
	for _, lang := range languages {
		title, err := jsontext.AppendQuote(nil, layout.Title(r, lang))
		if err != nil {
			return nil, err
		} else if len(text)+len(title) > largestEntry {
			return nil, problem(doc, "/dish", "its index entry would be over the limit of %d KiB; shorten its names, tags or picture's address", largestEntry>>10)
		}
		l.Titles = append(l.Titles, string(title))
	}
	return l, nil
}

// appendEntry adds the canonical entry in the index's nth language.
func (l *Listing) appendEntry(out []byte, language int) []byte {
	return append(append(append(out, l.Head...), l.Titles[language]...), l.Tail...)
}

// removed returns the mark that the recipe leaves behind.
func (l *Listing) removed(why layout.Removal) *Listing {
	return &Listing{ID: l.ID, Revision: l.Revision, Hash: l.Hash, TakenDown: l.TakenDown, Removal: why}
}

func compareID(l *Listing, id string) int { return strings.Compare(l.ID, id) }

func byID(a, b *Listing) int { return strings.Compare(a.ID, b.ID) }

func problem(doc *document.Document, pointer, format string, args ...any) error {
	return new(doc.Problem(pointer, fmt.Sprintf(format, args...)))
}
