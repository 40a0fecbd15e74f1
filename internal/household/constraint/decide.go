// Package constraint works out what an outsider may be told of a home: which
// facts feed which constraints, and what each constraint then says.
//
// A value is built member by member from a fact's typed reading. Nothing here
// can send a facet's subject, summary or source, and only a disclosure has its value.
package constraint

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/household/facet"
)

// A Request says who is asking, why and when.
type Request struct {
	Role facet.Role
	// Recipient and Purpose may be left out of a question about the whole role.
	Recipient, Purpose string
	// Sending says that the answer will leave. Then a grant that names a
	// recipient or a purpose is not for a request that leaves it out.
	Sending bool
	// Now also gives the clock's time zone, for a home that has not set Zone.
	Now  time.Time
	Zone *time.Location
}

// A Decision names the constraints that a role gets, without their values.
type Decision struct {
	Constraints []Feed     `json:"constraints"`
	Disclosed   []string   `json:"disclosed"`
	Withheld    []Withheld `json:"withheld"`
}

// A Feed is a constraint and the types that it comes from.
type Feed struct {
	Type        facet.ConstraintType `json:"type"`
	DerivedFrom []string             `json:"derivedFrom"`

	facts []*facet.Fact
}

// Withheld says why a fact stays at home. That is for the household alone to
// read: a list of what is not told tells it.
type Withheld struct {
	Type   string `json:"facet"`
	Reason Reason `json:"reason"`
	// Detail gives a cause that the standard has no reason for.
	Detail Detail `json:"x-hub-detail,omitzero"`
}

// A Reason is one of the standard's.
type Reason string

// The reasons to withhold.
const (
	UnknownFacet Reason = "unknown_facet"
	NeverTravels Reason = "never_travels"
	NoConsent    Reason = "no_consent"
	NotForRole   Reason = "not_allowed_for_role"
)

// A Detail is one of ours.
type Detail string

// The details.
const (
	HeldBack  Detail = "held_back"
	Stale     Detail = "stale"
	NoInsurer Detail = "no_insurer_named"
	// NoValue is for a fact that could have fed a constraint, and gave it nothing to say.
	NoValue Detail = "no_value"
)

// Decide goes by the facets' types alone, so they need be neither whole nor valid.
func Decide(facets []facet.Facet, grants []facet.Grant, req Request) Decision {
	facts := make([]*facet.Fact, len(facets))
	for i, f := range facets {
		facts[i] = &facet.Fact{Facet: f, Of: facet.Lookup(f.Type)}
	}
	verdicts := judge(facts, grants, req)
	return sum(verdicts, feeds(verdicts))
}

// A verdict is on one fact. With no reason, the fact is disclosed or may feed.
type verdict struct {
	*facet.Fact
	to     []facet.ConstraintType
	reason Reason
	detail Detail
}

func (v *verdict) disclosed() bool { return v.reason == "" && v.Of.Travel == facet.Consented }

func judge(facts []*facet.Fact, grants []facet.Grant, req Request) []verdict {
	grants = slices.DeleteFunc(slices.Clone(grants), func(g facet.Grant) bool {
		return !g.InForce(req.Now) || !g.IsFor(req.Role, req.Recipient, req.Purpose) || !req.names(g.Recipient) ||
			req.Sending && req.Purpose == "" && g.Purpose != ""
	})
	receives, unnamed := req.Role.Receives(), req.Role == facet.Insurer && !insurerNamed(facts, grants, req)

	verdicts := make([]verdict, len(facts))
	for i, f := range facts {
		v := &verdicts[i]
		switch v.Fact = f; {
		case f.Of == nil:
			v.reason = UnknownFacet
		case f.Of.Travel == facet.Never:
			v.reason = NeverTravels
		case f.HeldBack:
			v.reason, v.detail = NeverTravels, HeldBack
		case f.Of.Travel == facet.Consented:
			if !req.Role.TakesDisclosures() || !slices.ContainsFunc(grants, func(g facet.Grant) bool { return g.Scope.Covers(f.Of) }) {
				v.reason = NoConsent
			} else if !f.Holds(req.Now) {
				v.reason, v.detail = NoConsent, Stale
			}
		default:
			to := slices.DeleteFunc(slices.Clone(f.Of.DerivesTo), func(c facet.ConstraintType) bool { return !slices.Contains(receives, c) })
			switch {
			case len(to) == 0:
				v.reason = NotForRole
			case unnamed:
				v.reason, v.detail = NotForRole, NoInsurer
			case !f.Holds(req.Now):
				v.reason, v.detail = NotForRole, Stale
			default:
				v.to = to
			}
		}
	}
	return verdicts
}

// names reports whether the request is from the recipient that a home has named, if it has.
func (r Request) names(recipient string) bool {
	return recipient == "" || recipient == r.Recipient || r.Recipient == "" && !r.Sending
}

// insurerNamed looks in the grants that fit the request, and in the facts.
func insurerNamed(facts []*facet.Fact, grants []facet.Grant, req Request) bool {
	for f, v := range facet.Saying[facet.Insurance](facts) {
		if v.Insurer != "" && req.names(v.Insurer) && f.Holds(req.Now) && !f.HeldBack {
			return true
		}
	}
	return slices.ContainsFunc(grants, func(g facet.Grant) bool { return g.Recipient != "" })
}

// feeds lists the constraints in the order in which they first come up.
func feeds(verdicts []verdict) []Feed {
	all := []Feed{}
	for _, v := range verdicts {
		for _, to := range v.to {
			i := slices.IndexFunc(all, func(f Feed) bool { return f.Type == to })
			if i < 0 {
				i, all = len(all), append(all, Feed{Type: to})
			}
			if all[i].facts = append(all[i].facts, v.Fact); !slices.Contains(all[i].DerivedFrom, v.Type) {
				all[i].DerivedFrom = append(all[i].DerivedFrom, v.Type)
			}
		}
	}
	return all
}

// sum accounts for every fact that is behind none of the constraints sent.
func sum(verdicts []verdict, sent []Feed) Decision {
	d := Decision{Constraints: sent, Disclosed: []string{}, Withheld: []Withheld{}}
	for _, v := range verdicts {
		switch {
		case v.disclosed():
			d.Disclosed = append(d.Disclosed, v.Type)
		case v.reason != "":
			d.Withheld = append(d.Withheld, Withheld{v.Type, v.reason, v.detail})
		case !slices.ContainsFunc(sent, func(f Feed) bool { return slices.Contains(v.to, f.Type) }):
			d.Withheld = append(d.Withheld, Withheld{v.Type, NotForRole, NoValue})
		}
	}
	return d
}

// Feeding returns the facts that a role's constraints of some types may come from.
func Feeding(facts []*facet.Fact, req Request, types ...facet.ConstraintType) (feeding []*facet.Fact) {
	for _, v := range judge(facts, nil, req) {
		if slices.ContainsFunc(v.to, func(c facet.ConstraintType) bool { return slices.Contains(types, c) }) {
			feeding = append(feeding, v.Fact)
		}
	}
	return feeding
}
