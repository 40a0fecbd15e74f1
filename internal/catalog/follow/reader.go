package follow

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/trust"
)

// A Reader verifies one catalog, whichever source it comes from.
type Reader struct {
	// Keys are that catalog's own, and no others.
	Keys trust.Keyring
	// Unverified lets a manifest go unsigned, and a recipe be left out if it is missing or does not match.
	Unverified bool
	// Relaying keeps a recipe that the catalog vouches for even if it is not valid here: that is for each kitchen to judge.
	Relaying bool
	Keeper   Keeper
}

// A Keeper holds pages and recipes by their hashes. It is given only what has
// been verified, and showing any of it is a later step.
type Keeper interface {
	Has(ctx context.Context, hash string) (bool, error)
	// Get returns nil for what it does not have.
	Get(ctx context.Context, hash string) ([]byte, error)
	Put(ctx context.Context, items ...Item) error
}

// An Item is a page or a recipe, as it was served.
type Item struct {
	Hash  string
	Bytes []byte
}

// PageKey is what a keeper has a page under. Were it the bare hash, an index
// could name a page as a recipe, which would then pass for one that was checked.
func PageKey(hash string) string { return hash + ".page" }

// An Entry is the part of an index entry that a reader needs. Its ID is the
// index's, which may differ from the document's.
type Entry struct {
	ID    string `json:"id"`
	Hash  string `json:"hash"`
	Title string `json:"title"`
}

var hashForm = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// Index gives the keeper every page of an edition. It makes what it can from the
// pages of the edition held, which may be nil, and fetches the rest.
func (r *Reader) Index(ctx context.Context, from Source, held, next *Edition) error {
	missing, err := r.missingPages(ctx, next)
	if err != nil {
		return err
	}
	if held != nil && len(missing) > 0 {
		if err := r.applyChanges(ctx, from, held, next, missing); err != nil {
			return err
		}
	}
	size := 0
	for _, shard := range next.Shards {
		if missing[shard.Hash] == "" {
			continue
		}
		reply, err := fetch(ctx, from, peer.Request{Path: shard.Path, Limit: largestFile})
		switch size += len(reply.Body); {
		case err != nil:
			return err
		case layout.HashBytes(reply.Body) != shard.Hash:
			return fmt.Errorf("%s: the page %s does not match the manifest", from, shard.Path)
		case size > largestIndex:
			return fmt.Errorf("%s: the index is over the limit of %d MiB", from, largestIndex>>20)
		}
		if err := r.Keeper.Put(ctx, Item{PageKey(shard.Hash), reply.Body}); err != nil {
			return err
		}
		delete(missing, shard.Hash)
	}
	return nil
}

// missingPages returns their languages by their hashes.
func (r *Reader) missingPages(ctx context.Context, e *Edition) (map[string]string, error) {
	missing := map[string]string{}
	for _, shard := range e.Shards {
		switch has, err := r.Keeper.Has(ctx, PageKey(shard.Hash)); {
		case err != nil:
			return nil, err
		case !has:
			missing[shard.Hash], _, _ = layout.ParsePagePath(shard.Path)
		}
	}
	return missing, nil
}

var errUnreadablePage = errors.New("a page of the index is missing or has no list of items")

// Walk visits the entries of an edition whose index the keeper has, in one
// language or, for "", in each. It counts those that it cannot read.
func (r *Reader) Walk(ctx context.Context, e *Edition, only string, visit func(lang string, entry Entry, raw document.Raw) error) (unreadable int, err error) {
	for _, shard := range e.Shards {
		lang, _, _ := layout.ParsePagePath(shard.Path)
		if only != "" && lang != only {
			continue
		}
		data, err := r.Keeper.Get(ctx, PageKey(shard.Hash))
		if err != nil {
			return 0, err
		}
		var page struct {
			Items []document.Raw `json:"items"`
		}
		if json.Unmarshal(data, &page) != nil || page.Items == nil {
			return 0, fmt.Errorf("%s: %w", shard.Path, errUnreadablePage)
		}
		for _, raw := range page.Items {
			var entry Entry
			if json.Unmarshal(raw, &entry) != nil || !layout.IsRecipeID(entry.ID) || !hashForm.MatchString(entry.Hash) {
				unreadable++
			} else if err := visit(lang, entry, raw); err != nil {
				return 0, err
			}
		}
	}
	return unreadable, nil
}

// Entries lists each recipe of an edition once.
func (r *Reader) Entries(ctx context.Context, e *Edition) (entries []Entry, unreadable int, err error) {
	listed := map[string]bool{}
	unreadable, err = r.Walk(ctx, e, "", func(_ string, entry Entry, _ document.Raw) error {
		if !listed[entry.ID] {
			listed[entry.ID], entries = true, append(entries, entry)
		}
		return nil
	})
	return entries, unreadable, err
}

// A LeftOut is a recipe in the index that cannot be had, and why.
type LeftOut struct {
	ID  string
	Why error
}

// A lapse is the catalog's own, which no other source would make good.
type lapse struct{ error }

// atOnce is how many recipes are asked for together.
const atOnce = 8

// Recipes gives the keeper those of some entries that it lacks, and returns the entries that it then has.
func (r *Reader) Recipes(ctx context.Context, from Source, entries []Entry) (kept []Entry, leftOut []LeftOut, err error) {
	var lacking []Entry
	for _, entry := range entries {
		switch has, err := r.Keeper.Has(ctx, entry.Hash); {
		case err != nil:
			return nil, nil, err
		case has:
			kept = append(kept, entry)
		default:
			lacking = append(lacking, entry)
		}
	}
	for batch := range slices.Chunk(lacking, atOnce) {
		bodies, failures := make([][]byte, len(batch)), make([]error, len(batch))
		var fetchers sync.WaitGroup
		for i, entry := range batch {
			fetchers.Go(func() { bodies[i], failures[i] = r.recipe(ctx, from, entry) })
		}
		fetchers.Wait()
		var items []Item
		for i, entry := range batch {
			switch failure := failures[i]; {
			case failure == nil:
				kept, items = append(kept, entry), append(items, Item{entry.Hash, bodies[i]})
			case errors.As(failure, new(lapse)):
				leftOut = append(leftOut, LeftOut{entry.ID, failure})
			case err == nil:
				err = failure
			}
		}
		if err = errors.Join(err, r.Keeper.Put(ctx, items...)); err != nil {
			return nil, nil, err
		}
	}
	return kept, leftOut, nil
}

func (r *Reader) recipe(ctx context.Context, from Source, entry Entry) ([]byte, error) {
	reply, err := fetch(ctx, from, peer.Request{Path: layout.RecipePath(entry.ID), Limit: largestFile})
	if r.Unverified && (hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusGone)) {
		return nil, lapse{err}
	} else if err != nil {
		return nil, err
	}
	doc, err := document.Parse(entry.ID, reply.Body)
	if err != nil || doc.Hash() != entry.Hash || r.badlySealed(doc) {
		if err = fmt.Errorf("%s: the recipe %s does not match the index", from, entry.ID); r.Unverified {
			err = lapse{err}
		}
		return nil, err
	}
	if len(reply.Body) > cookbook.LargestOwnSize {
		err = cookbook.ErrTooLarge
	} else if err = conformance.ValidateAs(conformance.KindRecipe, doc).Err(); err == nil {
		return reply.Body, nil
	}
	// The hash covers neither white space nor these two members. A source that
	// has spoilt them must not pass that off as the catalog's doing.
	if bare, unreadable := document.Parse(entry.ID, doc.Content()); !r.Unverified && unreadable == nil &&
		len(bare.Bytes()) <= cookbook.LargestOwnSize/2 && conformance.ValidateAs(conformance.KindRecipe, bare).OK() {
		return nil, fmt.Errorf("%s: the recipe %s has been tampered with: %w", from, entry.ID, err)
	}
	if r.Relaying {
		return reply.Body, nil
	}
	return nil, lapse{err}
}

// badlySealed is false for a signature by another key, which may be the author's:
// it is the index that vouches for a recipe.
func (r *Reader) badlySealed(doc *document.Document) bool {
	reason := r.Keys.Verify(doc, "")
	return reason == trust.BadSignature || reason == trust.HashMismatch
}
