package mission

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Criticality says what happens when a requirement cannot be met.
type Criticality string

// The criticalities. Nothing weakens a critical requirement, a required one can
// be met by a fallback, and the rest can be dropped.
const (
	Critical  Criticality = "critical"
	Required  Criticality = "required"
	Preferred Criticality = "preferred"
	Optional  Criticality = "optional"
)

// Values lists the criticalities, the strictest first.
func (Criticality) Values() []Criticality {
	return []Criticality{Critical, Required, Preferred, Optional}
}

// A Standing is whether a requirement is met.
type Standing string

// The standings.
const (
	Unmet      Standing = "open"
	Satisfied  Standing = "satisfied"
	ByFallback Standing = "satisfied_by_fallback"
	Dropped    Standing = "dropped"
	Violated   Standing = "violated"
	Blocked    Standing = "blocked"
)

// Values lists the standings.
func (Standing) Values() []Standing {
	return []Standing{Unmet, Satisfied, ByFallback, Dropped, Violated, Blocked}
}

// A Requirement is something that has to be true.
type Requirement struct {
	ID          string              `json:"id"`
	What        string              `json:"what"`
	Criticality Criticality         `json:"criticality"`
	Source      string              `json:"source,omitzero"`
	Fallbacks   *Pace               `json:"fallbacks,omitzero"`
	DecidedBy   string              `json:"decidedBy,omitzero"`
	Status      Standing            `json:"status,omitzero"`
	SatisfiedBy string              `json:"satisfiedBy,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A Pace is what to try, in order.
type Pace struct {
	Primary     *Fallback           `json:"primary,omitzero"`
	Alternate   *Fallback           `json:"alternate,omitzero"`
	Contingency *Fallback           `json:"contingency,omitzero"`
	Emergency   *Fallback           `json:"emergency,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A Fallback is one rung of a [Pace].
type Fallback struct {
	Action        string              `json:"action,omitzero"`
	Trigger       string              `json:"trigger,omitzero"`
	Impact        *FallbackImpact     `json:"impact,omitzero"`
	NeedsApproval string              `json:"needsApproval,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// A FallbackImpact is what a rung is expected to cost.
type FallbackImpact struct {
	Quality    string              `json:"quality,omitzero"`
	ExtraCost  *document.Money     `json:"extraCost,omitzero"`
	ExtraTime  document.Duration   `json:"extraTime,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Readiness is what has to be met before cooking.
type Readiness struct {
	Requires      []string            `json:"requires,omitzero"`
	MinConfidence *float64            `json:"minConfidence,omitzero"`
	Deadline      document.Timestamp  `json:"deadline,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// A Verdict gives a requirement a new standing.
type Verdict struct {
	ID     string   `json:"id"`
	Status Standing `json:"status"`
	// By names the decision or the contribution behind it.
	By string `json:"by,omitzero"`
}

// IsMet reports whether r holds, directly or by a fallback.
func (r *Requirement) IsMet() bool { return r.Status == Satisfied || r.Status == ByFallback }

// Check says why a requirement cannot have the standing that it has.
func (r *Requirement) Check() error {
	switch {
	case r.Criticality == Critical && (r.Status == Dropped || r.Status == ByFallback):
		return fmt.Errorf("requirement %s is critical, and nothing may weaken it", r.ID)
	case r.Criticality == Required && r.Status == Dropped:
		return fmt.Errorf("requirement %s is required: it can be met by a fallback, but not dropped", r.ID)
	}
	return nil
}

// Requirement returns the one with an id, or nil.
func (p *Projection) Requirement(id string) *Requirement {
	return lookUp(p, "requirement", id, p.Requirements)
}

func (p *Projection) require(_ *Event, r Requirement) error {
	if err := r.Check(); err != nil {
		return err
	} else if r.Status == ByFallback {
		return errors.New("a new requirement has no fallback behind it yet")
	}
	return add(p, "requirement", r.ID, &p.Requirements, r)
}

func (p *Projection) judge(_ *Event, v Verdict) error {
	r := p.Requirement(v.ID)
	if r == nil {
		return fmt.Errorf("there is no requirement %.80q", v.ID)
	}
	r.Status, r.SatisfiedBy = v.Status, v.By
	if err := r.Check(); err != nil {
		return err
	}
	// A fallback or a loss is a decision, and the requirement says of what class.
	if d := p.Decision(v.By); v.Status == ByFallback || v.Status == Dropped && r.Criticality == Preferred {
		if d == nil || r.DecidedBy != "" && !r.governedBy(d.Class) {
			return fmt.Errorf("requirement %s can be %s only by a decision of its class %s", r.ID, v.Status, r.DecidedBy)
		}
	}
	return nil
}

// governedBy reports whether a class is the requirement's own, or that of one of its fallbacks.
func (r *Requirement) governedBy(class Class) bool {
	names := func(f *Fallback) bool { return f != nil && f.NeedsApproval == string(class) }
	f := r.Fallbacks
	return r.DecidedBy == string(class) || f != nil && slices.ContainsFunc([]*Fallback{f.Alternate, f.Contingency, f.Emergency}, names)
}

// Unready says what keeps a Mission from being ready, if anything does.
func (p *Projection) Unready() error {
	for _, r := range p.Requirements {
		if r.Criticality == Critical && r.Status != Satisfied {
			return fmt.Errorf("the critical requirement %s is not satisfied", r.ID)
		}
	}
	if p.Readiness != nil {
		for _, id := range p.Readiness.Requires {
			if r := p.Requirement(id); r == nil || !r.IsMet() {
				return fmt.Errorf("requirement %.80s is not met", id)
			}
		}
	}
	if p.Plan == nil || !p.holds(p.Plan.VerifiedBy) {
		return errors.New("the kernel has not passed a plan")
	}
	if q := p.OpenQuestion(); q != nil {
		return fmt.Errorf("question %s has no answer yet", q.ID)
	}
	return nil
}
