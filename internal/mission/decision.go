package mission

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Basis is the authority that a decision was made on.
type Basis string

// The bases.
const (
	OwnRight     Basis = "decision_right"
	QuorumMet    Basis = "quorum"
	FallbackRule Basis = "fallback_rule"
	TimedOut     Basis = "default_on_timeout"
	KernelVeto   Basis = "safety_kernel"
	Human        Basis = "human"
)

// Values lists the bases.
func (Basis) Values() []Basis {
	return []Basis{OwnRight, QuorumMet, FallbackRule, TimedOut, KernelVeto, Human}
}

// A Decision is a choice that was made, by whom and why.
type Decision struct {
	ID         string              `json:"id"`
	Class      Class               `json:"class" open:"true"`
	About      []string            `json:"about,omitzero"`
	By         string              `json:"by"`
	Basis      Basis               `json:"basis,omitzero"`
	Options    []string            `json:"options,omitzero"`
	Choice     string              `json:"choice"`
	Rationale  string              `json:"rationale,omitzero"`
	Confidence *float64            `json:"confidence,omitzero"`
	Votes      []Vote              `json:"votes,omitzero"`
	VerifiedBy string              `json:"verifiedBy,omitzero"`
	At         document.Timestamp  `json:"at"`
	Signature  *document.Signature `json:"signature,omitzero"`
	// Impact is held against the limits of the right.
	Impact *Impact `json:"x-impact,omitzero" loose:"true"`
	// Question is the one that it answers.
	Question string `json:"x-question,omitzero" loose:"true"`
	// Why is the rationale by language.
	Why        document.LangMap    `json:"x-why,omitzero" loose:"true"`
	Extensions document.Extensions `json:",embed"`
}

// A Vote is one party's choice.
type Vote struct {
	By         string              `json:"by,omitzero"`
	Choice     string              `json:"choice,omitzero"`
	Confidence *float64            `json:"confidence,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Event is the type of the event that records d.
func (d *Decision) Event() EventType {
	if d.Basis == Human {
		return EventApproved
	}
	return EventDecision
}

// Decision returns the one with an id, or nil.
func (p *Projection) Decision(id string) *Decision { return lookUp(p, "decision", id, p.Decisions) }

func (p *Projection) decide(e *Event, d Decision) error {
	switch {
	case d.By != e.Actor:
		return errors.New("a decision is recorded in the name of whoever made it")
	case d.Event() != e.Type:
		return fmt.Errorf("a decision on the basis %s is a %s event", d.Basis, d.Event())
	case d.VerifiedBy != "" && e.ProposedBy != nil && !p.holds(e.Actor):
		return errors.New("only the holder says that its kernel has verified a decision")
	}
	if err := p.mayDecide(e, &d); err != nil {
		return fmt.Errorf("decision %.40s (%.40s): %w", d.ID, d.Class, err)
	}
	if d.Question != "" {
		if err := p.answer(&d); err != nil {
			return err
		}
	}
	d.At, d.Signature = e.At, e.ProposedBy
	return add(p, "decision", d.ID, &p.Decisions, d)
}

func (p *Projection) mayDecide(e *Event, d *Decision) error {
	right := p.RightFor(d.Class)
	decider := right.DeciderOf(d.Impact)
	switch {
	case d.Basis == KernelVeto && p.holds(e.Actor):
		return nil
	case decider == ByKernel:
		return errors.New("only the safety kernel decides this")
	case d.Basis == Human && IsPerson(e.Actor):
		return p.hasSay(e.Actor, &right)
	case d.Basis == TimedOut && p.holds(e.Actor):
		if q := p.Question(d.Question); q == nil || e.Time.Before(q.Until) || d.Choice != q.Default {
			return errors.New("only a question's own default is taken, and only when its time is up")
		}
		return nil
	case d.Question != "":
		return errors.New("a question is for a person to answer")
	case d.Basis == QuorumMet && p.holds(e.Actor) && decider == ByQuorum:
		return p.quorate(d, right.Quorum)
	case (d.Basis == OwnRight || d.Basis == FallbackRule) && p.is(e.Actor, decider, &right):
		return nil
	}
	return fmt.Errorf("it is for the %s to decide, not for %.80s on the basis %q", decider, e.Actor, d.Basis)
}

// is reports whether an actor is a right's decider, of those that decide alone.
func (p *Projection) is(actor string, decider Decider, r *Right) bool {
	named := slices.Contains(r.Who, actor)
	switch decider {
	case ByHolder:
		return p.holds(actor)
	case ByArbiter, ByOrchestrator:
		return p.has(actor, Role(decider), string(r.Class)) && (named || r.Who == nil)
	}
	return decider == ByProvider && named
}

func (p *Projection) hasSay(person string, r *Right) error {
	if r.Decider == ByNamedHuman && !slices.Contains(r.Who, person) {
		return errors.New("the right names someone else")
	}
	if !p.hasAuthority(person, r.Class) {
		return errors.New("it is outside this person's authority")
	}
	return nil
}

// hasAuthority is true of anyone whom the mandate does not limit.
func (p *Projection) hasAuthority(person string, class Class) bool {
	return !slices.ContainsFunc(p.Mandate.Authority, func(a Authority) bool {
		return a.Who == person && (a.Level == 0 || len(a.Scopes) > 0 && !slices.Contains(a.Scopes, string(class)))
	})
}

// quorate counts a voter once, and only if the log has something signed by them.
func (p *Projection) quorate(d *Decision, q *Quorum) error {
	voters, agreeing := map[string]bool{}, 0
	for _, v := range d.Votes {
		if voters[v.By] || !p.proposers[v.By] {
			return fmt.Errorf("the vote of %.80s is repeated, or has nothing signed behind it", v.By)
		}
		voters[v.By] = true
		if v.Choice == d.Choice {
			agreeing++
		}
	}
	if agreeing < q.Need || len(voters) > q.Of {
		return fmt.Errorf("it has %d of %d votes, and needs %d of at most %d", agreeing, len(voters), q.Need, q.Of)
	}
	return nil
}
