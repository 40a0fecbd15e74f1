package mcp

import (
	"cmp"
	"context"
	"net/http"

	"github.com/cookwala/cookwala/internal/household/facet"
)

var getConstraints = define("get_constraints", "Read the household's constraints", effect{changes: true},
	"Read what a meal planner may know of the household, such as allergens to avoid. Pass it to nobody. The household's own facts are never given, and it keeps a record of this call.",
	(*session).getConstraints)

type (
	constraintsCall struct {
		Purpose string `json:"purpose,omitzero" maxLength:"200" doc:"What you need them for, for the household's record."`
	}
	constraints struct {
		Constraints []facet.Constraint `json:"constraints"`
		Quoted
	}
)

func (s *session) getConstraints(ctx context.Context, in *constraintsCall) (*constraints, error) {
	out, err := call[constraints](ctx, s.Hub, http.MethodPost, household+"/constraints", "", struct {
		mandated
		Role    facet.Role `json:"recipientRole"`
		Purpose string     `json:"purpose"`
	}{s.mandated(), facet.Planner, cmp.Or(in.Purpose, "planning meals")})
	out.Quoted = quoting(out)
	return &out, err
}
