package mission

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
)

func (p *Projection) create(e *Event, m *Mission) error {
	p.Mission = Mission{
		Cookwala: m.Cookwala, ID: m.ID, State: Draft, Header: m.Header, Intent: m.Intent, Mandate: m.Mandate, Context: m.Context.clipped(),
		Credentials: m.Credentials, Roles: m.Roles, Routing: m.Routing, Readiness: m.Readiness, DecisionRights: m.DecisionRights,
		Escalation: m.Escalation, ReconcileRules: m.ReconcileRules, Meta: m.Meta, Extensions: maps.Clone(m.Extensions),
		Requirements: []Requirement{}, Ledger: []LedgerEntry{},
	}
	if m.ID != e.Log || m.Header.Holder != e.Actor || m.State != Draft {
		return errors.New("a Mission is created as a draft, by its holder, in the log that has its id")
	}
	errs := []error{m.Intent.Check()}
	for _, r := range m.DecisionRights {
		errs = append(errs, r.Check())
	}
	for _, r := range m.Requirements {
		errs = append(errs, p.require(e, r))
	}
	for _, b := range m.Budgets {
		errs = append(errs, p.openBudget(b))
	}
	return cmp.Or(errs...)
}

// take applies a payload's members in an order in which each can name those before it.
func (p *Projection) take(e *Event, in *Payload) error {
	if p.State.IsFinal() && (in.Contribution != nil || in.Question != nil || in.Decision != nil || in.Plan != nil || in.Assessment != nil) {
		return fmt.Errorf("a Mission that is %s only settles what it has begun", p.State)
	}
	t := taking{event: e}
	one(&t, in.Facet, p.addFacet)
	one(&t, in.Terms, p.acceptTerms)
	one(&t, in.View, p.grantView)
	one(&t, in.Contribution, p.offer)
	one(&t, in.Step, p.step)
	one(&t, in.Miss, p.miss)
	one(&t, in.Assessment, p.assess)
	one(&t, in.Reconciliation, p.reconcile)
	one(&t, in.Question, p.ask)
	one(&t, in.Decision, p.decide)
	one(&t, in.Amendment, p.amend)
	one(&t, in.Charge, p.charge)
	one(&t, in.Dispute, p.dispute)
	one(&t, in.Ruling, p.rule)
	one(&t, in.Receipt, p.receipt)
	one(&t, in.Degradation, p.degrade)
	one(&t, in.Adaptation, p.adapt)
	one(&t, &in.Sections, p.addSections)
	if in.Unplan {
		one(&t, &in.Unplan, p.unplan)
	}
	one(&t, in.Plan, p.plan)
	if in.Autonomy != "" {
		p.Mandate.AutonomyLevel = in.Autonomy
	}
	each(&t, in.Requirements, p.require)
	each(&t, in.Verdicts, p.judge)
	one(&t, &in.Meters, p.meter)
	each(&t, in.Revoke, p.revoke)
	one(&t, in.Note, p.note)
	one(&t, in.Progress, p.progress)
	if in.Living != nil {
		one(&t, &in.Living, p.live)
	}
	one(&t, in.Outcome, p.conclude)
	one(&t, in.Closure, p.close)
	return t.err
}

// A taking keeps the first error, after which nothing more is applied.
type taking struct {
	event *Event
	err   error
}

func one[T any](t *taking, member *T, apply func(*Event, T) error) {
	if t.err == nil && member != nil {
		t.err = apply(t.event, *member)
	}
}

func each[T any](t *taking, list []T, apply func(*Event, T) error) {
	for i := range list {
		one(t, &list[i], apply)
	}
}

func (p *Projection) move(e *Event) error {
	if (e.Type == EventState) != (e.Transition != nil) {
		return errTransition
	} else if e.Transition == nil {
		return nil
	}
	to := State(e.Transition.To)
	roles := map[Role]bool{
		Holder: p.holds(e.Actor), Initiator: e.Actor == p.Header.Owner || p.has(e.Actor, Owner, ""),
		Executor: p.has(e.Actor, Executor, ""), Arbiter: p.has(e.Actor, Arbiter, ""),
	}
	if State(e.Transition.From) != p.State {
		return fmt.Errorf("the Mission is %s, not %.40s", p.State, e.Transition.From)
	} else if !slices.ContainsFunc(anyRole, func(r Role) bool { return roles[r] && p.State.CanMoveTo(to, r) }) {
		return fmt.Errorf("%.80s cannot take a Mission from %s to %.40s", e.Actor, p.State, to)
	}
	var err error
	switch to {
	case Ready, Committed:
		err = p.Unready()
	case Closed:
		err = p.Unsettled()
	}
	if err != nil {
		return fmt.Errorf("it cannot be %s: %w", to, err)
	}
	p.State = to
	return nil
}

func (p *Projection) addFacet(_ *Event, f Facet) error {
	var c Context
	if p.Context != nil {
		c = *p.Context
	}
	c.Facets = append(c.Facets, f)
	p.Context = &c
	return nil
}

// clipped returns a copy to whose facets more can be added.
func (c *Context) clipped() *Context {
	if c == nil {
		return nil
	}
	own := *c
	own.Facets = slices.Clip(c.Facets)
	return &own
}

// ownSections are the x- members that only the rules write.
var ownSections = []string{"x-terms", "x-views", "x-misses", "x-revoked", "x-charges", "x-disputes", "x-questions", "x-amendments", "x-summaries"}

func (p *Projection) addSections(_ *Event, sections map[string]document.Raw) error {
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		if !strings.HasPrefix(section, "x-") || p.Extensions[section] != nil || slices.Contains(ownSections, section) {
			return fmt.Errorf("the section %.40q does not start with x-, or is taken", section)
		}
		if p.Extensions == nil {
			p.Extensions = document.Extensions{}
		}
		p.Extensions[section] = sections[section]
	}
	return nil
}

func (p *Projection) revoke(_ *Event, link string) error {
	if _, already := p.index[name{"revoked", link}]; already {
		return nil
	}
	return add(p, "revoked", link, &p.Revoked, link)
}
