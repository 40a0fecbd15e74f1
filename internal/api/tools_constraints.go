package api

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
)

type constraintsCall struct {
	constraint.Loose
	Role      string             `json:"role"`
	Recipient string             `json:"recipient,omitzero"`
	Purpose   string             `json:"purpose,omitzero"`
	Now       document.Timestamp `json:"now,omitzero"`
}

// constraintsTool gives a constraint.View or, for facets that only name types, a constraint.Decision.
func (s *Server) constraintsTool(_ context.Context, in *constraintsCall) (document.Raw, error) {
	if in.Facets == nil {
		return nil, missing("facets")
	}
	req := constraint.Request{Recipient: in.Recipient, Purpose: in.Purpose, Now: s.Hub.Now()}
	var err error
	if req.Role, err = facet.ParseRole(in.Role); err != nil {
		return nil, denial.Errorf(denial.Invalid, "/role: %v", err)
	}
	if in.Now != "" {
		if req.Now, err = in.Now.Value(); err != nil {
			return nil, denial.Errorf(denial.Invalid, "/now: %v", err)
		}
	}
	if in.NamesOnly() {
		return document.Marshal(constraint.Decide(in.Facets, in.Consents, req))
	}
	view, err := in.Derive(req)
	if err != nil {
		return nil, householdError(err, denial.Unacceptable)
	}
	return document.Marshal(view)
}
