package vectors

import (
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
)

func disclosurePolicy(in struct {
	Facets   []facet.Facet `json:"facets"`
	Consents []facet.Grant `json:"consents"`
	Role     string        `json:"recipientRole"`
}) (any, error) {
	role, err := facet.ParseRole(in.Role)
	return constraint.Decide(in.Facets, in.Consents, constraint.Request{Role: role}), err
}
