package api

import (
	"net/http"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

func (s *Server) householdRoutes() []route {
	if s.Household == nil {
		return nil
	}
	return slices.Concat(
		s.factRoutes(),
		s.outwardRoutes(),
		s.weekRoutes(),
		s.signalRoutes(),
		s.marketRoutes(),
		s.missionRoutes(), s.missionPartyRoutes(), s.missionRequestRoutes(), s.taskRoutes(), s.portionRoutes(),
		s.autonomyRoutes(),
	)
}

// contextBody has room for all the facts that a home may keep, at their usual size.
const contextBody = 8 << 20

var devices = []access.Role{access.Device}

// factRoutes are for what stays at home.
func (s *Server) factRoutes() []route {
	home := s.Household.Home
	return []route{{
		method: "GET", path: homePath + "/context", name: "getHouseholdContext", summary: "Read all that the home knows.",
		home: adults, gives: facet.Context{},
		serve: readAtHome(func(c *call) (*facet.Context, error) { return home.Context(c.Context()) }),
	}, {
		method: "PUT", path: homePath + "/context", name: "importHouseholdContext", summary: "Take in the facets, consents, incidents and retention of a context.",
		home: []access.Member{access.Owner}, keyed: true, takes: facet.Context{}, status: http.StatusNoContent,
		serve: onceAtHome(s, http.StatusNoContent, contextBody, func(c *call, in *facet.Context) (any, error) {
			return nil, home.Import(c.Context(), c.Caller, in)
		}),
	}, {
		method: "PUT", path: homePath + "/facets", name: "putFacets", summary: "Add facets, or replace them by id. A device may give only what it has observed, reported or inferred.",
		home: adults, who: devices, keyed: true, takes: []facet.Facet{}, status: http.StatusNoContent,
		serve: onceAtHome(s, http.StatusNoContent, largeBody, func(c *call, in *[]facet.Facet) (any, error) {
			return nil, home.Put(c.Context(), c.Caller, *in...)
		}),
	}, {
		method: "DELETE", path: homePath + "/facets/{id}", name: "deleteFacet", summary: "Erase a facet at once.",
		home: adults, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, id string) error { return home.EraseFact(c.Context(), id) }),
	}, {
		method: "GET", path: homePath + "/doubts", name: "listDoubts", summary: "List the facts to observe again, and those that cannot be read. A device gets only its own.",
		home: adults, who: devices, gives: []household.Doubt{}, serve: readAtHome(s.doubts),
	}, {
		method: "GET", path: homePath + "/facet-types", name: "listFacetTypes", summary: "List the registry, with the schema of each value that the hub reads.",
		home: everyoneAtHome, who: devices, gives: []facetType{}, serve: readAtHome(facetTypes),
	}, {
		method: "POST", path: homePath + "/incidents", name: "rememberIncident", summary: "Remember a mishap, or replace one by id.",
		home: adults, keyed: true, takes: facet.Incident{}, status: http.StatusNoContent,
		serve: onceAtHome(s, http.StatusNoContent, smallBody, func(c *call, in *facet.Incident) (any, error) {
			return nil, home.Remember(c.Context(), *in)
		}),
	}, {
		method: "DELETE", path: homePath + "/incidents/{id}", name: "forgetIncident", summary: "Erase the memory of a mishap.",
		home: adults, status: http.StatusNoContent,
		serve: deleteAtHome(func(c *call, id string) error { return home.Forget(c.Context(), id) }),
	}, {
		method: "GET", path: homePath + "/settings", name: "getHouseholdSettings", summary: "Read the retention, the time zone, the question budget and the accepted secret types.",
		home: adults, gives: household.Settings{},
		serve: readAtHome(func(*call) (household.Settings, error) { return home.Known().Settings, nil }),
	}, {
		method: "PUT", path: homePath + "/settings", name: "putHouseholdSettings", summary: "Replace those settings.",
		home: adults, keyed: true, takes: household.Settings{}, status: http.StatusNoContent,
		serve: onceAtHome(s, http.StatusNoContent, smallBody, func(c *call, in *household.Settings) (any, error) {
			return nil, home.Adjust(c.Context(), func(s *household.Settings) error { *s = *in; return nil })
		}),
	}, {
		method: "GET", path: homePath + "/export", name: "exportHousehold", summary: "Take a copy of everything but the memory of mishaps.",
		home: adults, gives: app.Export{},
		serve: readAtHome(func(c *call) (app.Export, error) { return s.Household.ExportHousehold(c.Context()) }),
	}, {
		method: "POST", path: homePath + "/erase", name: "eraseHousehold", summary: "Erase a scope. It is done by the time of the reply.",
		home: adults, keyed: true, takes: erasure{}, status: http.StatusAccepted,
		serve: onceAtHome(s, http.StatusAccepted, smallBody, func(c *call, in *erasure) (any, error) {
			return nil, householdError(home.Erase(c.Context(), in.Scope, in.Target), denial.Invalid)
		}),
	}}
}

type erasure struct {
	Scope facet.Scope `json:"scope"`
	// Target is a family, a facet's id or a type's.
	Target string `json:"target,omitzero"`
}

func (s *Server) doubts(c *call) ([]household.Doubt, error) {
	known := s.Household.Home.Known()
	if c.Role == access.Device {
		known = &household.Knowledge{Facts: known.From(c.Caller)}
	}
	return known.Doubts(s.Hub.Now()), nil
}

type facetType struct {
	ID        string                 `json:"id"`
	Label     string                 `json:"label"`
	Family    facet.Family           `json:"family"`
	Privacy   facet.Privacy          `json:"privacy"`
	Travel    facet.Travel           `json:"travel"`
	Sources   []facet.SourceKind     `json:"sources"`
	DerivesTo []facet.ConstraintType `json:"derivesTo,omitzero"`
	Value     document.Raw           `json:"value,omitzero" type:"object"`
}

func facetTypes(*call) (types []facetType, _ error) {
	for _, t := range facet.Types() {
		row := facetType{ID: t.ID, Label: t.Label, Family: t.Family, Privacy: t.Privacy, Travel: t.Travel, Sources: t.Sources, DerivesTo: t.DerivesTo}
		if shape := t.Shape(); shape != nil {
			row.Value = shape.JSON()
		}
		types = append(types, row)
	}
	return types, nil
}
