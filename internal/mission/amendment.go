package mission

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
)

// An Amendment is a person's change to what they asked for.
type Amendment struct {
	Intent   Intent             `json:"intent"`
	Deadline document.Timestamp `json:"deadline,omitzero"`
	// Budgets gives some of them a new limit and plan.
	Budgets []Rebudget `json:"budgets,omitzero"`
	// Requirements are added, or take the place of ones that are not critical.
	Requirements []Requirement `json:"requirements,omitzero"`
	// Replan drops the plan. Without it the plan carries over, with all that was done for it.
	Replan bool      `json:"replan,omitzero"`
	By     string    `json:"by,omitzero"`
	At     time.Time `json:"at,omitzero"`
}

// A Rebudget is a budget's new figures.
type Rebudget struct {
	ID    string       `json:"id"`
	Limit document.Raw `json:"limit"`
	Plan  document.Raw `json:"plan,omitzero"`
}

func (p *Projection) amend(e *Event, a Amendment) error {
	if p.State != Open && p.State != Enriching {
		return fmt.Errorf("a Mission that is %s cannot be amended", p.State)
	} else if err := a.Intent.Check(); err != nil {
		return err
	} else if !p.hasAuthority(e.Actor, ChangeDish) || a.Budgets != nil && !p.hasAuthority(e.Actor, BudgetIncrease) {
		return fmt.Errorf("an amendment takes authority over %s, and over %s to change a budget", ChangeDish, BudgetIncrease)
	}
	for _, b := range a.Budgets {
		if err := p.setLimit(b.ID, b.Limit, b.Plan); err != nil {
			return err
		}
		budget, t := p.Budget(b.ID)
		if t.scale == money && t.Spent.Add(t.Committed).GreaterThan(t.Limit) {
			return fmt.Errorf("more than the new limit of budget %s is spent or committed: %w", b.ID, ErrOverBudget)
		} else if t.scale == money && p.Mandate.SpendingLimit != nil {
			p.Mandate.SpendingLimit = &document.Money{Amount: t.Limit.String(), Currency: t.Currency}
		}
		if budget.Status != nil { // the thresholds are fractions of a new limit
			budget.Status = nil
			p.restate(b.ID, e.At)
		}
	}
	for _, r := range a.Requirements {
		r.Status, r.SatisfiedBy = Unmet, ""
		if old := p.Requirement(r.ID); old == nil {
			if err := p.require(e, r); err != nil {
				return err
			}
		} else if old.Criticality == Critical {
			return fmt.Errorf("requirement %s is critical, and stays as it is", r.ID)
		} else {
			*old = r
		}
	}
	if a.Replan {
		p.Plan = nil
	}
	if a.Deadline != "" {
		p.Header.Deadline = a.Deadline
	}
	a.By, a.At = e.Actor, e.Time
	p.Intent, p.Amendments = a.Intent, append(p.Amendments, a)
	return nil
}

// Check says why priorities cannot stand as they are.
func (i *Intent) Check() error {
	if i.Priorities != nil && !slices.Equal(i.Priorities[:min(len(SafetyFirst), len(i.Priorities))], SafetyFirst) {
		return errors.New("the first three priorities are human_safety, animal_safety and food_safety, in that order")
	}
	return nil
}
