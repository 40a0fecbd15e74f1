package facettest

import (
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// Declared reads lines such as `household.health.diets {"diets": ["vegan"]}`.
// A facet's id is its type, so that a home keeps only the latest of each.
func Declared(lines ...string) (facets []facet.Facet) {
	for _, line := range lines {
		name, value, _ := strings.Cut(line, " ")
		facets = append(facets, facet.Facet{
			ID: "of-" + strings.NewReplacer(".", "-", "_", "-").Replace(name), Type: "cw.facet." + name, Subject: "household", Value: document.Raw(value),
			Source: facet.Source{Kind: facet.Declared}, ObservedAt: "1999-01-01T00:00:00Z", Privacy: facet.Secret,
		})
	}
	return facets
}
