package mission

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/trust"
)

// identify says in what capacity an actor writes, once that is proven.
func (p *Projection) identify(e *Event) (by string, err error) {
	if err := VerifyActor(e.Event, p.Header.Holder, p.keys); err != nil {
		return "", err
	}
	if e.ProposedBy != nil {
		p.proposers[e.Actor] = true
	}
	switch {
	case p.holds(e.Actor):
		return "holder", nil
	case IsPerson(e.Actor):
		return "person", nil
	case e.Payload.Token == nil && slices.ContainsFunc(p.Roles, func(r Part) bool { return r.Who == e.Actor && r.Role != "provider" }):
		return "party", nil
	}
	if e.Chain, err = e.Payload.Token.Verify(p.keys); err != nil {
		return "", err
	}
	if len(e.Chain) > p.maxHops() || slices.ContainsFunc(e.Chain, func(l grant.Link) bool { return !slices.Contains(p.Mandate.MayAddParties, l.Audience) }) {
		return "", errors.New("its token has come by more hops, or other parties, than the Mission allows")
	}
	use := grant.Use{Mission: p.ID, Holder: p.Header.Holder, Actor: e.Actor, At: e.Time, Revoked: p.revokedOf(e.Chain)}
	if views := e.Chain.Last().Views; e.Payload.Contribution != nil {
		use.Role = e.Payload.Contribution.Role
	} else if e.Payload.Assessment != nil {
		use.Role = "estimator"
	} else if len(views) > 0 { // the rest is about its own work, in whatever role
		use.Role = views[0]
	}
	return "provider", e.Chain.Permits(use)
}

func (p *Projection) revokedOf(chain grant.Chain) (ids []string) {
	for _, link := range chain {
		if _, revoked := p.index[name{"revoked", link.ID}]; revoked {
			ids = append(ids, link.ID)
		}
	}
	return ids
}

// VerifyActor checks that an event is by whom it names. The sequencer's own
// signature speaks for the holder and its people, and anyone else signs too.
func VerifyActor(e *ledger.Event, holder string, keys grant.Keys) error {
	if e.ProposedBy == nil && (e.Actor == holder || IsPerson(e.Actor)) {
		return nil
	}
	if reason := e.VerifyProposer(keys(e.Actor)); reason != trust.OK {
		return fmt.Errorf("%w %.80s: %s", ErrForged, e.Actor, reason.Explain())
	}
	return nil
}

// ErrForged is wrapped by the error for an event with no proof of its actor.
var ErrForged = errors.New("nothing proves that it was proposed by")

// holds reports whether an actor is the holder, under any of its names, or its kernel.
func (m *Mission) holds(actor string) bool {
	return actor != "" && (actor == m.Header.Holder || m.has(actor, Holder, "") || m.has(actor, SafetyKernel, ""))
}

// has reports whether an actor has a role, and for a scope unless that is empty.
func (m *Mission) has(actor string, role Role, scope string) bool {
	return slices.ContainsFunc(m.Roles, func(r Part) bool {
		return r.Who == actor && r.Role == role && (scope == "" || r.Scope == nil || slices.Contains(r.Scope, scope))
	})
}
