package household

import (
	"cmp"
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// Context returns the whole picture, which is for the home's adults alone.
func (h *Home) Context(ctx context.Context) (c *facet.Context, err error) {
	if err := h.Sweep(ctx); err != nil {
		return nil, err
	}
	k := h.Known()
	c = &facet.Context{
		Profile: facet.Profile, Kind: facet.KindContext, ID: "home", Holder: document.Clip(h.Holder, 120),
		Meta:   facet.Meta{Visibility: "local_only", Sensitive: true},
		Facets: make([]facet.Facet, len(k.Facts)), Consents: k.Grants, Retention: k.Settings.Retention, TimeZone: k.Settings.TimeZone,
	}
	for i, f := range k.Facts {
		c.Facets[i] = f.Facet
	}
	if c.Incidents, err = h.Incidents(); err != nil {
		return nil, err
	}
	c.Erasures, err = h.Erasures()
	return c, err
}

// Import takes in another context, all of it or none. It adds to what the home
// knows and replaces by id, but never brings back a grant that has been withdrawn.
func (h *Home) Import(ctx context.Context, by access.Caller, c *facet.Context) error {
	if by.Member != access.Owner {
		return refuse(ErrForbidden, "only the owner imports a context, since it brings consents with it")
	}
	err := h.change(ctx, func(d *draft) error {
		if wrong := importable(c); wrong != nil {
			return wrong
		}
		s := d.Settings
		s.Retention, s.TimeZone = c.Retention, cmp.Or(c.TimeZone, s.TimeZone)
		return cmp.Or(d.putFacets(by, c.Facets, "facets"), d.importGrants(c.Consents), d.putIncidents(c.Incidents...), d.putSettings(s))
	})
	if err != nil {
		return err
	}
	return h.Sweep(ctx)
}

// importable checks all of a context but its facets.
func importable(c *facet.Context) *facet.Flaw {
	if len(c.Consents) > MostGrants || len(c.Incidents) > MostIncidents {
		return &facet.Flaw{Message: "this has more consents or incidents than a home keeps"}
	}
	head := *c
	head.Facets, head.Consents, head.Incidents, head.Erasures = nil, nil, nil, nil
	_, unknownZone := facet.ParseTimeZone(c.TimeZone)
	if wrong := cmp.Or(fits(head), unknownZone); wrong != nil {
		return wrong
	}
	for i, g := range c.Consents {
		if wrong := vetGrant(g); wrong != nil {
			return wrong.Under("consents", i)
		}
	}
	for i, incident := range c.Incidents {
		if wrong := vetIncident(incident); wrong != nil {
			return wrong.Under("incidents", i)
		}
	}
	return nil
}

func (d *draft) importGrants(grants []facet.Grant) error {
	room := MostGrants - len(d.Grants)
	for _, g := range grants {
		switch was := d.grant(g.ID); {
		case was == nil:
			room--
		case was.WithdrawnAt != "":
			continue
		}
		d.put(kindGrant, g.ID, g)
	}
	if room < 0 {
		return errManyGrants
	}
	return nil
}
