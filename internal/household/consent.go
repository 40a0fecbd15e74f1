package household

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// MostGrants counts those that have ended too.
const MostGrants = 500

// Grant records a consent. The owner may record one that another has given.
func (h *Home) Grant(ctx context.Context, by access.Caller, g facet.Grant) error {
	return h.change(ctx, func(d *draft) error {
		switch {
		case g.GrantedBy == string(access.Child):
			return refuse(ErrForbidden, "a child cannot give consent")
		case g.GrantedBy != string(by.Member) && by.Member != access.Owner:
			return refuse(ErrForbidden, "grantedBy has to be the token's own household role, %s", by.Member)
		case d.grant(g.ID) != nil:
			return refuse(ErrConflict, "there is already a grant with this id, and one is never changed; give the new one another")
		case len(d.Grants) >= MostGrants:
			return errManyGrants
		}
		if wrong := vetGrant(g); wrong != nil {
			return wrong
		}
		d.put(kindGrant, g.ID, g)
		return nil
	})
}

var errManyGrants = refuse(ErrConflict, "a home keeps up to %d grants", MostGrants)

func vetGrant(g facet.Grant) *facet.Flaw {
	if wrong := fits(g); wrong != nil {
		return wrong
	}
	return g.Check()
}

// Withdraw ends a consent. Nothing leaves under it once this has returned.
func (h *Home) Withdraw(ctx context.Context, id string) error {
	return h.change(ctx, func(d *draft) error {
		was := d.grant(id)
		if was == nil {
			return refuse(ErrNotFound, "there is no grant with this id")
		}
		if g := *was; g.WithdrawnAt == "" {
			g.WithdrawnAt = document.TimestampOf(d.now)
			d.put(kindGrant, id, g)
		}
		return nil
	})
}
