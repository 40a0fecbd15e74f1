package structure

import (
	"context"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// A Store keeps the draft of each recipe that is under review.
type Store interface {
	// Draft returns nil if there is none.
	Draft(ctx context.Context, recipeID string) ([]byte, error)
	PutDraft(ctx context.Context, recipeID string, draft []byte) error
	DeleteDraft(ctx context.Context, recipeID string) error
}

// A Desk holds a household's reviews. It is safe for concurrent use.
type Desk struct {
	Store   Store
	Recipes *cookbook.Library
	Limits  []*device.Limits
	DryRun  DryRun

	mu sync.Mutex
}

// Open returns a recipe's review as it was left, or else a fresh one. It stores nothing.
func (d *Desk) Open(ctx context.Context, entry *cookbook.Entry) (*Review, error) {
	stored, err := d.Store.Draft(ctx, entry.Recipe().ID)
	if err != nil {
		return nil, err
	}
	draft := new(Draft)
	if stored != nil {
		if err := json.Unmarshal(stored, draft); err != nil {
			return nil, err
		}
	}
	if draft.Hash != entry.Doc.Hash() { // what was confirmed of another revision counts for nothing
		if draft, err = propose(entry.Doc); err != nil {
			return nil, err
		}
	}
	review := resume(draft, entry.Doc, d.Limits)
	review.dryRun = d.DryRun
	return review, nil
}

// Change stores what a function does to a review, even if it then returns an
// error: an edit is kept although its step cannot be confirmed yet.
func (d *Desk) Change(ctx context.Context, entry *cookbook.Entry, change func(*Review) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	review, err := d.Open(ctx, entry)
	if err != nil {
		return err
	}
	refusal := change(review)
	data, err := json.Marshal(review.Draft)
	if err != nil {
		return err
	}
	if err := d.Store.PutDraft(ctx, entry.Recipe().ID, data); err != nil {
		return err
	}
	return refusal
}

// Restart forgets a recipe's review.
func (d *Desk) Restart(ctx context.Context, entry *cookbook.Entry) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.Store.DeleteDraft(ctx, entry.Recipe().ID)
}

// Finish saves a fully confirmed review at V1, and returns the recipe's id. That
// is the next revision of the household's own recipe, and a copy of any other.
func (d *Desk) Finish(ctx context.Context, entry *cookbook.Entry) (id string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	review, err := d.Open(ctx, entry)
	if err != nil {
		return "", err
	}
	v1, err := review.finish()
	if err != nil {
		return "", err
	}
	if !entry.Own {
		if v1.ID, err = d.Recipes.FreeID(ctx, v1.ID); err != nil {
			return "", err
		}
		v1.Revision = 1
	}
	doc, err := document.Of(v1.ID, v1)
	if err != nil {
		return "", err
	}
	if err := d.Recipes.Save(ctx, doc); err != nil {
		return "", err
	}
	return v1.ID, d.Store.DeleteDraft(ctx, entry.Recipe().ID)
}
