package constraint

import (
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// Loose facets are those of a file or a request, which no home has taken in.
type Loose struct {
	Facets   []facet.Facet `json:"facets"`
	Consents []facet.Grant `json:"consents,omitzero"`
	TimeZone string        `json:"x-hub-time-zone,omitzero"`
}

// NamesOnly reports whether the facets only name types, with no source and
// nothing to read. They can be decided on, and there are no values to derive.
func (l *Loose) NamesOnly() bool {
	return !slices.ContainsFunc(l.Facets, func(f facet.Facet) bool { return f.Source.Kind != "" || f.Value.Kind() == '{' })
}

// Derive reads the facets as a home would, but withholds an unknown type where
// a home would refuse it. A *facet.Flaw points from l.
func (l *Loose) Derive(req Request) (*View, error) {
	var wrong *facet.Flaw
	if req.Zone, wrong = facet.ParseTimeZone(l.TimeZone); wrong != nil {
		return nil, wrong
	}
	facts := make([]*facet.Fact, len(l.Facets))
	for i, f := range l.Facets {
		if facet.Lookup(f.Type) == nil {
			facts[i] = &facet.Fact{Facet: f}
		} else if facts[i], wrong = facet.Read(f); wrong != nil {
			return nil, wrong.Under("facets", i)
		}
	}
	return Derive(facts, l.Consents, req)
}

// ReadLoose takes a household's context, any object with its facets and
// consents, or a bare list of facets.
func ReadLoose(doc *document.Document) (l Loose, err error) {
	if _, isList := doc.Value().([]any); isList {
		err = doc.Decode(&l.Facets)
		return l, err
	}
	if err := doc.Decode(&l); err != nil || l.Facets != nil {
		return l, err
	}
	return l, new(doc.Problem("/facets", "there is no list of facets here"))
}
