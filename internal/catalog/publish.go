package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/search"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// MostAtOnce is the limit on the recipes of one publication.
const MostAtOnce = 500

// Published is what has become of one revision.
type Published struct {
	ID       string `json:"id"`
	Revision int    `json:"revision"`
	Hash     string `json:"hash"`
	// New is false if the catalog had it already.
	New bool `json:"new"`
	// Standing is current, superseded, or why the recipe is not in the index.
	Standing string `json:"standing"`
}

// A candidate is a recipe that has passed, with its signature.
type candidate struct {
	doc *document.Document
	card
}

func cardOf(doc *document.Document, r *recipe.Recipe, languages []string) (card, error) {
	l, err := newListing(doc, r, languages)
	return card{l, search.TermsOf(r)}, err
}

// Publish adds revisions, all or none, as one version. To publish one again changes nothing.
func (s *Service) Publish(ctx context.Context, docs ...*document.Document) ([]Published, error) {
	if len(docs) == 0 || len(docs) > MostAtOnce {
		return nil, denial.Errorf(denial.Invalid, "send from 1 to %d recipes at a time", MostAtOnce)
	}
	v, err := s.vetter()
	if err != nil {
		return nil, err
	}
	return s.publish(ctx, docs, v.recipe)
}

// publish does the slow work before it takes its turn to write.
func (s *Service) publish(ctx context.Context, docs []*document.Document, read func(*document.Document) (*recipe.Recipe, error)) ([]Published, error) {
	before, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	candidates, problems, now := make([]candidate, len(docs)), make([]error, len(docs)), s.Now()
	inParallel(len(docs), func(i int) {
		r, err := read(docs[i])
		if err == nil {
			candidates[i].card, err = cardOf(docs[i], r, before.index.languages)
		}
		if err == nil {
			candidates[i].doc, err = s.signed(docs[i], now)
		}
		problems[i] = err
	})
	if err := errors.Join(problems...); err != nil {
		return nil, refusal(denial.Invalid, err)
	}

	results := make([]Published, len(docs))
	err = s.change(ctx, func(ctx context.Context, d *draft) (err error) {
		if !slices.Equal(d.languages, before.index.languages) {
			return denial.Errorf(denial.Unavailable, "the catalog's languages have just changed; try again")
		}
		for i, c := range candidates {
			results[i] = Published{ID: c.Listing.ID, Revision: c.Listing.Revision, Hash: c.Listing.Hash}
			if results[i].New, err = s.add(ctx, d, c); err != nil {
				return err
			}
		}
		for i, r := range results {
			l := d.find(r.ID)
			if results[i].Standing = cmp.Or(string(l.Removal), "current"); l.Revision > r.Revision {
				results[i].Standing = "superseded"
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (s *Service) add(ctx context.Context, d *draft, c candidate) (isNew bool, err error) {
	l := c.Listing
	switch hash, err := s.store.RevisionHash(ctx, l.ID, l.Revision); {
	case err != nil || hash == l.Hash:
		return false, err
	case hash != "":
		return false, refusal(denial.Conflict, errChanged(c.doc, l.ID, l.Revision))
	}
	switch last := d.find(l.ID); {
	case last != nil && last.Revision > l.Revision:
	case d.feed.blocker(l.ID, l.Hash) != nil:
		d.remove(l, layout.SafetyRecall)
	default:
		d.cards[l.ID] = c.card
	}
	return true, s.store.AddRevision(ctx, l.ID, l.Revision, l.Hash, c.doc.Bytes())
}

// Withdraw takes a recipe out of the index and stops serving its revisions, until a new one is published.
// Readers go on being told of a recall as the reason, if there is one.
func (s *Service) Withdraw(ctx context.Context, id string, why layout.Removal) error {
	if why == layout.SafetyRecall || !slices.Contains(why.Values(), why) {
		return denial.Errorf(denial.Invalid, "the reason has to be withdrawn, rights or duplicate; an unsafe recipe needs a signed recall, which stops kitchens that have it")
	}
	return s.change(ctx, func(_ context.Context, d *draft) error {
		l := d.find(id)
		if l == nil {
			return errNoRecipe
		} else if l.TakenDown == why {
			return nil
		}
		mark := l.removed(why)
		if mark.TakenDown = why; l.Removal == layout.SafetyRecall {
			mark.Removal = l.Removal
		}
		d.cards[id] = card{Listing: mark}
		return nil
	})
}

// AddRecall puts one in the feed for good, and what it blocks out of the index.
func (s *Service) AddRecall(ctx context.Context, doc *document.Document) error {
	v, err := s.vetter()
	if err != nil {
		return err
	}
	r, err := v.recall(doc)
	if err != nil {
		return refusal(denial.Invalid, err)
	}
	return s.addRecalls(ctx, r)
}

func (s *Service) addRecalls(ctx context.Context, recalls ...*recall) error {
	return s.change(ctx, func(_ context.Context, d *draft) error { return refusal(denial.Conflict, d.recall(recalls)) })
}

func (d *draft) recall(recalls []*recall) (err error) {
	if d.feed, d.added, err = d.feed.with(recalls); err != nil || d.added == nil {
		return err
	}
	// A target may name a hash under any reference, so every recipe is looked at.
	for _, l := range slices.Concat(d.base.index.listed, d.base.index.removed) {
		if l.Removal != layout.SafetyRecall && d.feed.blocker(l.ID, l.Hash) != nil {
			d.remove(l, layout.SafetyRecall)
		}
	}
	return nil
}

// relist makes every card again, for other languages.
func (s *Service) relist(ctx context.Context, d *draft) error {
	for _, l := range d.base.index.listed {
		doc, err := s.stored(ctx, l)
		if err != nil {
			return err
		}
		r, err := recipe.Decode(doc)
		if err != nil {
			return err
		}
		if d.cards[l.ID], err = cardOf(doc, r, d.languages); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) stored(ctx context.Context, l *Listing) (*document.Document, error) {
	data, err := s.store.Revision(ctx, l.ID, l.Revision)
	if err != nil {
		return nil, err
	}
	return document.Parse(l.ID, data)
}

// Seed publishes what a folder has and the catalog lacks, once every file has
// passed. It withdraws nothing, and brings back no recipe that has been withdrawn.
func (s *Service) Seed(ctx context.Context, dir string) error {
	v, err := s.current(ctx)
	if err != nil {
		return err
	}
	reader := &folderReader{languages: v.index.languages, published: func(id string, revision int) (string, error) {
		return s.store.RevisionHash(ctx, id, revision)
	}}
	if reader.vetter, err = s.vetter(); err != nil {
		return err
	}
	f, err := reader.read(ctx, dir, nil)
	if err != nil {
		return err
	}
	if err := s.addRecalls(ctx, f.recalls...); err != nil { // first, so that what they block is never listed
		return err
	}
	for _, c := range f.certifications {
		// The folder's copy may have been replaced since the last start.
		if err := s.addCertification(ctx, c); err != nil && !errors.As(err, new(outdated)) {
			return err
		}
	}
	for batch := range slices.Chunk(slices.DeleteFunc(f.recipes, func(s source) bool { return s.published }), MostAtOnce) {
		docs, failures := make([]*document.Document, len(batch)), make([]error, len(batch))
		inParallel(len(batch), func(i int) { docs[i], failures[i] = batch[i].reread() })
		if err := errors.Join(failures...); err != nil {
			return err
		}
		if _, err := s.publish(ctx, docs, recipe.Decode); err != nil {
			return err
		}
	}
	if v, err = s.current(ctx); err != nil {
		return err
	}
	for _, p := range v.index.stillListed(f.patches) {
		if err := s.PublishPatch(ctx, p.doc); err != nil {
			return err
		}
	}
	return nil
}

// blockedBy is the answer to a request for a recalled revision.
func blockedBy(r *execution.Recall) error {
	return denial.Errorf(denial.Gone, "this is blocked by recall %s (%s), and must not be cooked", r.ID, r.Reason)
}
