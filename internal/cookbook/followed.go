package cookbook

import (
	"context"

	"github.com/cookwala/cookwala/document"
)

// An Origin is the catalog that a recipe has come from.
type Origin struct {
	// Catalog is its name, as in cw:NAME:soup.
	Catalog  string `json:"catalog"`
	URL      string `json:"url"`
	Verified bool   `json:"verified"`
	// ID is the recipe's in that catalog's index, which may differ from its document's.
	ID string `json:"id"`
}

// Ref names the recipe whatever else is on the shelf.
func (o *Origin) Ref() string { return "cw:" + o.Catalog + ":" + o.ID }

// A Followed is a valid recipe that is kept from a catalog.
type Followed struct {
	Origin
	Hash string
	JSON []byte
}

// Unverified reports whether the recipe is from a catalog that nobody has signed.
func (e *Entry) Unverified() bool { return e.From != nil && !e.From.Verified }

// shelveFollowed adds the catalogs' recipes after all others, so that none can
// take a name or an id that is in use. One whose id is goes by its reference.
func (l *Library) shelveFollowed(ctx context.Context, shelf *Shelf) error {
	followed, err := l.store.FollowedRecipes(ctx)
	if err != nil {
		return err
	}
	listed, err := l.store.ListedIDs(ctx)
	if err != nil {
		return err
	}
	l.listed.Store(&listed)
	// Most are as they were, and need not be read again.
	parsed := map[string]*Entry{}
	for _, f := range followed {
		read := l.parsed[f.Hash]
		if read == nil {
			doc, err := document.Parse(f.Ref(), f.JSON)
			if err != nil {
				return err
			}
			read = newEntry("", doc)
		}
		parsed[f.Hash] = read
		shelf.addFollowed(*read, new(f.Origin))
	}
	l.parsed = parsed
	return nil
}

func (s *Shelf) addFollowed(e Entry, from *Origin) {
	shown, held := s.Lookup(e.id, e.Doc.Hash())
	if !held || shown.Doc.Hash() != e.Doc.Hash() { // or else it is the very recipe that is there already
		if _, taken := s.Find(e.id); taken {
			e.Name = from.Ref()
		} else {
			e.Name = e.id
		}
		e.From, shown = from, &e
		s.add(shown)
	}
	if from.ID != e.id {
		s.byID[from.ID] = append(s.byID[from.ID], shown)
	}
	for _, ref := range []string{from.Ref(), from.URL + "#" + from.ID, from.URL + "/#" + from.ID} {
		s.byRef[ref] = shown
	}
}

// Referred returns the recipe that a reference names, if that is to one kept from a catalog.
func (s *Shelf) Referred(reference string) (*Entry, bool) {
	e := s.byRef[reference]
	return e, e != nil
}

// ListedIDs has, by a revision's hash, the ids other than its own that any catalog has ever listed it under.
type ListedIDs map[string][]string

// IDs returns a recipe's own id, and those others. A recall may name any of them.
func (l ListedIDs) IDs(id, hash string) []string { return append([]string{id}, l[hash]...) }

// IDs is [ListedIDs.IDs], as of the last call of [Library.Shelf].
func (l *Library) IDs(id, hash string) []string {
	if listed := l.listed.Load(); listed != nil {
		return listed.IDs(id, hash)
	}
	return []string{id}
}
