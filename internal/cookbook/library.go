package cookbook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
)

// The limits on a household's own recipes.
const (
	MostOwn        = 2000
	LargestOwnSize = 512 << 10
)

// The reasons that a recipe cannot be saved or deleted.
var (
	ErrTaken    = errors.New("another recipe has this id, or a revision as late")
	ErrFull     = errors.New("the cookbook has its limit of 2,000 recipes of your own")
	ErrTooLarge = errors.New("the recipe is over the limit of 512 KiB")
	ErrNotOwn   = errors.New("there is no such recipe of your own")
)

// A Store keeps a household's own recipes, with every revision of each.
type Store interface {
	// RecipesStamp changes whenever the recipes do.
	RecipesStamp(ctx context.Context) (string, error)
	// OwnRecipes returns the latest revision of each.
	OwnRecipes(ctx context.Context) ([][]byte, error)
	// AddRecipe reports false if it has that revision or a later one.
	AddRecipe(ctx context.Context, id string, revision int, doc []byte) (bool, error)
	DeleteRecipe(ctx context.Context, id string) (found bool, err error)
	// FollowedRecipes returns those kept from catalogs, the first in rank first.
	FollowedRecipes(ctx context.Context) ([]Followed, error)
	ListedIDs(ctx context.Context) (ListedIDs, error)
}

// A Library is a shelf of recipes together with a household's own and those of its
// catalogs, which another process may be adding to. It is safe for concurrent use.
type Library struct {
	base  *Shelf
	store Store

	mu    sync.Mutex
	stamp string
	shelf *Shelf
	// parsed has the catalogs' recipes by their hashes.
	parsed map[string]*Entry
	listed atomic.Pointer[ListedIDs]
	// patches has patched recipes by the hashes of their originals, and originals those hashes by theirs.
	patches   map[string]*document.Document
	originals sync.Map
}

// NewLibrary returns a library that starts from base.
func NewLibrary(base *Shelf, store Store) *Library { return &Library{base: base, store: store} }

// Shelf returns all the recipes as they are now. One of the household's own
// hides any other with its name or id.
func (l *Library) Shelf(ctx context.Context) (*Shelf, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stamp, err := l.store.RecipesStamp(ctx)
	if err != nil || l.shelf != nil && stamp == l.stamp {
		return l.shelf, err
	}
	stored, err := l.store.OwnRecipes(ctx)
	if err != nil {
		return nil, err
	}
	shelf := newShelf()
	for _, data := range stored {
		doc, err := document.Parse("a saved recipe", data)
		if err != nil {
			return nil, err
		}
		e := newEntry("", doc)
		e.Name, e.Own = e.id, true
		shelf.add(e)
	}
	for _, e := range l.base.Entries() {
		if other, taken := shelf.Find(e.Name); !taken || !other.Own {
			if other, taken = shelf.Lookup(e.id, ""); !taken || !other.Own {
				shelf.add(e)
			}
		}
	}
	if err := l.shelveFollowed(ctx, shelf); err != nil {
		return nil, err
	}
	if len(l.patches) > 0 {
		shelf.addPatched(l.patches)
	}
	l.shelf, l.stamp = shelf, stamp
	return shelf, nil
}

// FreeID returns id or, if a recipe has that, one like it that none has.
func (l *Library) FreeID(ctx context.Context, id string) (string, error) {
	shelf, err := l.Shelf(ctx)
	if err != nil {
		return "", err
	}
	for n, free := 2, id; ; n++ {
		if _, taken := shelf.Find(free); !taken {
			return free, nil
		}
		free = fmt.Sprintf("%s-%d", strings.TrimRight(id[:min(len(id), 58)], "-"), n)
	}
}

// Save adds a valid recipe, or a later revision of one of the household's own,
// which then goes by its id. Saving the same one again changes nothing.
func (l *Library) Save(ctx context.Context, doc *document.Document) error {
	if len(doc.Bytes()) > LargestOwnSize {
		return ErrTooLarge
	}
	if err := conformance.ValidateAs(conformance.KindRecipe, doc).Err(); err != nil {
		return err
	}
	shelf, err := l.Shelf(ctx)
	if err != nil {
		return err
	}
	r := newEntry("", doc).Recipe()
	held, taken := shelf.Find(r.ID)
	switch taken = taken && held.From == nil; { // a catalog's recipe gives way
	case taken && held.Doc.Hash() == doc.Hash():
		return nil
	case taken && !held.Own:
		return ErrTaken
	case !taken && shelf.countOwn() >= MostOwn:
		return ErrFull
	}
	added, err := l.store.AddRecipe(ctx, r.ID, r.Revision, doc.Bytes())
	if err == nil && !added {
		return ErrTaken
	}
	return err
}

func (s *Shelf) countOwn() (n int) {
	for _, e := range s.byName {
		if e.Own {
			n++
		}
	}
	return n
}

// Delete removes every revision of one of the household's own recipes.
func (l *Library) Delete(ctx context.Context, id string) error {
	found, err := l.store.DeleteRecipe(ctx, id)
	if err == nil && !found {
		return ErrNotOwn
	}
	return err
}
