package mission

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/trust"
)

// identify says in what capacity an actor writes, once that is proven.
func (p *Projection) identify(e *Event) (by string, err error) {
	if err := verifyActor(e.Event, p.Header.Holder, p.keys); err != nil {
		return "", err
	}
	if e.ProposedBy != nil {
		if !wellFormed(e.ProposedBy) {
			return "", errors.New("its proposedBy is not in the form of a signature")
		}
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
	if e.Chain, err = p.verified(e.Payload.Token); err != nil {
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

// wellFormed looks at what a signature does not cover of itself, since it is copied into the document.
func wellFormed(s *document.Signature) bool {
	tree := map[string]any{"alg": string(s.Alg), "kid": s.Kid, "sig": s.Sig, "signedAt": string(s.SignedAt)}
	for member := range s.Extensions {
		tree[member] = nil
	}
	return schema.For(reflect.TypeFor[document.Signature]()).Check(tree) == nil
}

// verified checks a token's signatures the first time that it is used. What it permits is asked at each use.
func (p *Projection) verified(t grant.Token) (grant.Chain, error) {
	hash := sha256.New()
	for _, link := range t {
		hash.Write(link) // each is a whole JSON object, so no two tokens run together alike
	}
	id := string(hash.Sum(nil))
	if first := lookUp(p, "token", id, p.History); first != nil {
		return (*first).Chain, nil
	}
	chain, err := t.Verify(p.keys)
	if err == nil {
		p.index[name{"token", id}] = len(p.History)
	}
	return chain, err
}

func (p *Projection) revokedOf(chain grant.Chain) (ids []string) {
	for _, link := range chain {
		if _, revoked := p.index[name{"revoked", link.ID}]; revoked {
			ids = append(ids, link.ID)
		}
	}
	return ids
}

// verifyActor checks that an event is by whom it names. The sequencer's own
// signature speaks for the holder and its people, and anyone else signs too.
func verifyActor(e *ledger.Event, holder string, keys grant.Keys) error {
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
