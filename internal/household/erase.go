package household

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// KindAutonomy is the record that EraseRest pares down to a cap, since an erasure must not raise a level.
const KindAutonomy = "autonomy"

// mostErasures is how long their log may get, before the oldest go.
const mostErasures = 1000

// Erase destroys the keys of what is in a scope before it returns, whatever
// window the home allows. The target of the scope facet is a fact's id or, if no
// fact has that id, a type's.
func (h *Home) Erase(ctx context.Context, scope facet.Scope, target string) error {
	if wrong := checkScope(scope, target); wrong != nil {
		return wrong
	}
	return h.erase(ctx, scope, target, facet.Lookup(target))
}

// EraseFact erases one fact and never a whole type, even if its id is a type's.
func (h *Home) EraseFact(ctx context.Context, id string) error {
	return h.erase(ctx, facet.ScopeFacet, id, nil)
}

func (h *Home) erase(ctx context.Context, scope facet.Scope, target string, named *facet.Type) error {
	asked := h.Now()
	if scope == facet.ScopeAll {
		if err := h.EraseRest(ctx); err != nil {
			return err
		}
	}
	defer h.once.forgetReplies()
	return h.change(ctx, func(d *draft) error {
		switch {
		case scope == facet.ScopeAll:
			d.dropAll(func(kind string) bool { return kind != kindErasure && kind != kindReceipt && kind != KindAutonomy })
		case scope == facet.ScopeIncidents:
			d.dropAll(func(kind string) bool { return kind == kindIncident })
			d.forgetTypes(func(t *facet.Type) bool { return t.ID == facet.TypeIncidents })
		case scope != facet.ScopeFacet:
			d.forgetTypes(func(t *facet.Type) bool { return scope == facet.ScopeFacets || string(t.Family) == target })
		case d.Fact(target) != nil:
			d.forget(func(f *facet.Fact) bool { return f.ID == target })
		case named != nil:
			d.forgetTypes(func(t *facet.Type) bool { return t == named })
		default:
			return errNoFact
		}
		d.blankReceipts()
		d.logErasure(facet.Erasure{RequestedAt: document.TimestampOf(asked), Scope: scope, Target: target, CompletedAt: document.TimestampOf(d.now)})
		return nil
	})
}

// InScope lists the facts that an erasure would take.
func (k *Knowledge) InScope(scope facet.Scope, target string) (facts []*facet.Fact, _ error) {
	if wrong := checkScope(scope, target); wrong != nil {
		return nil, wrong
	}
	if scope == facet.ScopeFacet && k.Fact(target) == nil && facet.Lookup(target) == nil {
		return nil, errNoFact
	}
	for _, f := range k.Facts {
		if scope == facet.ScopeAll || scope == facet.ScopeFacets ||
			scope == facet.ScopeIncidents && f.Type == facet.TypeIncidents ||
			scope == facet.ScopeFamily && string(f.Of.Family) == target ||
			scope == facet.ScopeFacet && (f.ID == target || f.Type == target && k.Fact(target) == nil) {
			facts = append(facts, f)
		}
	}
	return facts, nil
}

// Erasures is their log, oldest first.
func (h *Home) Erasures() ([]facet.Erasure, error) { return all[facet.Erasure](h.Vault, kindErasure) }

func checkScope(scope facet.Scope, target string) *facet.Flaw {
	switch narrow := scope == facet.ScopeFacet || scope == facet.ScopeFamily; {
	case !slices.Contains(scope.Values(), scope):
		return &facet.Flaw{Pointer: "/scope", Message: "this is not a scope", Advice: "give all, facets, incidents, family or facet"}
	case narrow && target == "":
		return &facet.Flaw{Pointer: "/target", Message: "this scope needs a target"}
	case !narrow && target != "":
		return &facet.Flaw{Pointer: "/target", Message: "this scope takes no target, and would erase more than that", Advice: "use the scope family or facet"}
	case scope == facet.ScopeFamily && !slices.Contains(facet.Families(), facet.Family(target)):
		return &facet.Flaw{Pointer: "/target", Message: "there is no such family", Advice: "give one such as household.health"}
	}
	return nil
}

func (d *draft) dropAll(of func(kind string) bool) {
	for _, r := range d.home.Vault.All() {
		if of(r.Kind) {
			d.drop(r.Kind, r.ID)
		}
	}
}

// forgetTypes also reaches the traces of a fact that one of another type has replaced.
func (d *draft) forgetTypes(chosen func(*facet.Type) bool) {
	types := slices.DeleteFunc(facet.Types(), func(t *facet.Type) bool { return !chosen(t) })
	d.forget(func(f *facet.Fact) bool { return chosen(f.Of) }, types...)
}

// forget drops some facts, and the traces in other records of their types and of any more.
func (d *draft) forget(chosen func(*facet.Fact) bool, more ...*facet.Type) {
	touched, left := map[string]bool{}, map[string]bool{}
	for _, t := range more {
		touched[t.ID] = true
	}
	for _, f := range d.Facts {
		if chosen(f) {
			touched[f.Type] = true
			d.drop(kindFacet, f.ID)
		} else {
			left[f.Type] = true
		}
	}
	if len(touched) == 0 {
		return
	}
	d.scrubDepartures(touched)
	s := d.Settings
	s.Accepted = slices.DeleteFunc(slices.Clone(s.Accepted), func(a Acceptance) bool { return touched[a.Type] && !left[a.Type] })
	if len(s.Accepted) < len(d.Settings.Accepted) {
		d.put(kindSettings, "", s)
	}
}

// logErasure blanks the earlier targets if everything has gone, since an id can be telling.
func (d *draft) logErasure(e facet.Erasure) {
	log := d.home.Vault.Records(kindErasure)
	for i, r := range log {
		var earlier facet.Erasure
		if i <= len(log)-mostErasures {
			d.drop(kindErasure, r.ID)
		} else if e.Scope == facet.ScopeAll && json.Unmarshal(r.Data, &earlier) == nil && earlier.Target != "" {
			earlier.Target = ""
			d.put(kindErasure, r.ID, earlier)
		}
	}
	d.put(kindErasure, newID("e"), e)
}

// Forget erases the memory of one mishap.
func (h *Home) Forget(ctx context.Context, incidentID string) error {
	defer h.once.forgetReplies()
	return h.change(ctx, func(d *draft) error {
		if !slices.ContainsFunc(h.Vault.Records(kindIncident), func(r vault.Record) bool { return r.ID == incidentID }) {
			return refuse(ErrNotFound, "there is no incident with this id")
		}
		now := document.TimestampOf(d.now)
		d.drop(kindIncident, incidentID)
		d.blankReceipts()
		d.logErasure(facet.Erasure{RequestedAt: now, Scope: facet.ScopeIncidents, Target: incidentID, CompletedAt: now})
		return nil
	})
}

// Sweep erases what has been kept for as long as the home allows.
func (h *Home) Sweep(ctx context.Context) error {
	return h.change(ctx, func(d *draft) error {
		keep, ago := d.Settings.Retention, func(days int) time.Time { return d.Local(d.now).AddDate(0, 0, -days) }
		d.dropOldDepartures(ago(DepartureDays))
		d.dropOldReceipts(ago(receiptDays))
		d.forget(func(f *facet.Fact) bool {
			return keep.FacetsDays > 0 && f.Source.Kind == facet.Observed && f.Observed.Before(ago(keep.FacetsDays))
		})
		incidents, err := h.Incidents()
		for _, incident := range incidents {
			if keep.IncidentsDays > 0 && incident.Date < ago(keep.IncidentsDays).Format(time.DateOnly) {
				d.drop(kindIncident, incident.ID)
			}
		}
		return err
	})
}
