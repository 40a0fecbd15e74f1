package follow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// A Listing is a recipe in the index of a followed catalog.
type Listing struct {
	Entry
	// Ref names it among all catalogs.
	Ref      string `json:"ref"`
	Catalog  string `json:"catalog"`
	Verified bool   `json:"verified"`
}

// Search lists, by rank, the recipes with all of some words in their id or a title. It needs no network.
func (s *Service) Search(ctx context.Context, words ...string) ([]Listing, error) {
	return s.listings(ctx, func(_ *Catalog, e Entry) bool {
		text := strings.ToLower(e.ID + " " + e.Title)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, strings.ToLower(word)) })
	})
}

func (s *Service) listings(ctx context.Context, matches func(*Catalog, Entry) bool) (found []Listing, err error) {
	if err := s.Recheck(ctx); err != nil {
		return nil, err
	}
	all, err := s.Followed(ctx)
	if err != nil {
		return nil, err
	}
	for i := range all {
		c, listed := &all[i], map[string]bool{}
		e, _ := ReadEdition(c.Manifest)
		if e == nil || c.Distrusted || c.Listed == 0 {
			continue
		}
		_, err := s.reader(c, nil).Walk(ctx, e, "", func(_ string, entry Entry, _ document.Raw) error {
			if !listed[entry.ID] && matches(c, entry) {
				ref := layout.Reference{Authority: c.Name, ID: entry.ID}
				listed[entry.ID], found = true, append(found, Listing{entry, ref.String(), c.Name, c.Verified()})
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return found, nil
}

// Get has a recipe kept, and kept up to date. A bare id is that of the first
// catalog by rank to list it. Sources are as for [Service.Sync], and are asked
// only if the recipe is not at hand.
func (s *Service) Get(ctx context.Context, reference string, sources ...Source) (*Listing, error) {
	l, c, err := s.resolve(ctx, reference)
	if err != nil {
		return nil, err
	}
	if len(c.Wanted) >= MostWanted && !slices.Contains(c.Wanted, l.ID) {
		return nil, fmt.Errorf("%d recipes of %s are kept, which is the limit; let one go with cookwala catalog get --forget", MostWanted, c.Name)
	}
	if err := s.Store.WantRecipe(ctx, c.URL, l.ID, true); err != nil {
		return nil, err
	}
	keeper := s.Store.CatalogKeeper(c.URL)
	if has, err := keeper.Has(ctx, l.Hash); err != nil || has && c.Listed <= MostKept {
		return l, err
	}
	failure := s.Sync(ctx, c.URL, sources...)
	if l, _, err = s.resolve(ctx, l.Ref); err != nil { // it may have a new revision by now
		return nil, err
	}
	if has, err := keeper.Has(ctx, l.Hash); err != nil || has && (failure == nil || slices.Contains(c.Wanted, l.ID)) {
		return l, err
	}
	if failure == nil {
		return nil, fmt.Errorf("%s has been left out; cookwala catalog list says why", l.Ref)
	}
	return nil, errors.Join(fmt.Errorf("%s could not be fetched; the next sync will try again", l.Ref), failure)
}

// Forget undoes [Service.Get], from the next sync on.
func (s *Service) Forget(ctx context.Context, reference string) error {
	ref, err := layout.ParseReference(reference)
	if err != nil {
		return err
	}
	all, err := s.Followed(ctx)
	if err != nil {
		return err
	}
	for i := range all {
		if c := &all[i]; c.isIn(ref) && slices.Contains(c.Wanted, ref.ID) {
			return s.Store.WantRecipe(ctx, c.URL, ref.ID, false)
		}
	}
	return fmt.Errorf("%s has not been asked for", ref)
}

func (s *Service) resolve(ctx context.Context, reference string) (*Listing, *Catalog, error) {
	ref, err := layout.ParseReference(reference)
	if err != nil {
		return nil, nil, err
	}
	found, err := s.listings(ctx, func(c *Catalog, e Entry) bool { return e.ID == ref.ID && c.isIn(ref) })
	if err != nil {
		return nil, nil, err
	} else if found == nil {
		return nil, nil, fmt.Errorf("no followed catalog lists %s; cookwala catalog find searches their indexes, and catalog sync renews them", ref)
	}
	c, err := s.Find(ctx, found[0].Catalog)
	return &found[0], c, err
}

func (c *Catalog) isIn(ref layout.Reference) bool {
	if ref.Base != "" {
		address, _ := tidy(ref.Base) // one that is no address matches none
		return address == c.URL
	}
	return ref.Authority == "" || ref.Authority == c.Name
}
