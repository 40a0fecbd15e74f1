package conformance

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/household/facet"
)

func checkHousehold(c *checker, h *facet.Context) {
	_, wrong := facet.ParseTimeZone(h.TimeZone)
	c.flaw(at(), wrong)
	seen := map[string]bool{}
	for i, f := range h.Facets {
		here := at().item("facets", i)
		if seen[f.ID] && f.ID != "" {
			c.errorf(here.to("id"), "an earlier facet has this id")
		}
		seen[f.ID] = true
		fact, wrong := facet.Read(f)
		if c.flaw(here, wrong); wrong == nil && fact.Unread {
			c.warnf(here.to("value"), "this value has no member that we read").advise("those are " + strings.Join(fact.Of.Members(), ", "))
		}
	}
	for i := range h.Consents {
		c.flaw(at().item("consents", i), h.Consents[i].Check())
	}
	for i := range h.Incidents {
		c.flaw(at().item("incidents", i), h.Incidents[i].Check())
	}
}

func (c *checker) flaw(from path, f *facet.Flaw) {
	if f != nil {
		c.errorf(from.to(f.Path()...), "%s", f.Message).advise(f.Advice)
	}
}

func checkConstraint(c *checker, d *facet.Constraint) {
	if !slices.Contains(d.Role.Receives(), d.Type) {
		c.errorf(at("type"), "the role %.40s may not be told this", d.Role)
	}
	for i, id := range d.DerivedFrom {
		if t := facet.Lookup(id); t == nil || !slices.Contains(t.DerivesTo, d.Type) {
			c.errorf(at().item("derivedFrom", i), "%.80q is not a type that this constraint can come from", id)
		}
	}
}
