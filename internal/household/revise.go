package household

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// A Revision puts some facets, and erases others by their ids.
type Revision struct {
	Put   []facet.Facet
	Erase []string
}

// Revise makes a revision, all of it or none. Nothing else changes between the
// deciding and the writing, so an edit cannot undo one that it has not seen.
func (h *Home) Revise(ctx context.Context, by access.Caller, decide func(*Knowledge) (Revision, error)) error {
	return h.change(ctx, func(d *draft) error {
		r, err := decide(d.Knowledge)
		if err != nil {
			return err
		}
		if len(r.Erase) > 0 {
			h.once.forgetReplies()
			d.forget(func(f *facet.Fact) bool { return slices.Contains(r.Erase, f.ID) })
			d.blankReceipts()
		}
		for _, id := range r.Erase {
			now := document.TimestampOf(d.now)
			d.logErasure(facet.Erasure{RequestedAt: now, Scope: facet.ScopeFacet, Target: id, CompletedAt: now})
		}
		return d.putFacets(by, r.Put)
	})
}
