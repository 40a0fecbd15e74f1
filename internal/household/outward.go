package household

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// An Outsider is someone who is to be told something, and what for.
type Outsider struct {
	Role      facet.Role `json:"recipientRole"`
	Recipient string     `json:"recipient,omitzero" maxLength:"200"`
	Purpose   string     `json:"purpose" minLength:"1" maxLength:"200"`
}

func (k *Knowledge) request(o Outsider, now time.Time) constraint.Request {
	return constraint.Request{Role: o.Role, Recipient: o.Recipient, Purpose: o.Purpose, Sending: true, Now: k.Local(now), Zone: k.Zone}
}

// Preview shows the most that anyone in a role could be told. Nothing leaves.
func (h *Home) Preview(role facet.Role) (*constraint.View, error) {
	k := h.Known()
	req := k.request(Outsider{Role: role}, h.Now())
	req.Sending = false
	return constraint.Derive(k.Facts, k.Grants, req)
}

// Constraints is for an adult, who sees the warnings and passes on what they
// choose. It goes on record as having left.
func (h *Home) Constraints(ctx context.Context, to Outsider) (*constraint.View, error) {
	return h.tell(ctx, to, MostDepartures, func(d *draft) (*constraint.View, error) {
		return constraint.Derive(d.Facts, d.Grants, d.request(to, d.now))
	})
}

// Unaccepted is the error of a release that would name secret types, of which
// the home has yet to be warned.
type Unaccepted struct {
	Role  facet.Role
	Types []string
}

func (e *Unaccepted) Error() string {
	return fmt.Sprintf("this would let the %s know that the home has facts of the secret types %s; accept that in the settings, or hold those facts back",
		e.Role, strings.Join(e.Types, ", "))
}

// Release returns what can be sent to an outsider as it is, or an *Unaccepted.
func (h *Home) Release(ctx context.Context, to Outsider) (constraint.Release, error) {
	return released(h.tell(ctx, to, MostDepartures, func(d *draft) (*constraint.View, error) {
		view, err := constraint.Derive(d.Facts, d.Grants, d.request(to, d.now))
		if err != nil {
			return nil, err
		}
		e := &Unaccepted{Role: to.Role}
		for _, w := range view.Warnings {
			if !d.Settings.Accepts(to.Role, w.Type) {
				e.Types = append(e.Types, w.Type)
			}
		}
		if e.Types != nil {
			return nil, e
		}
		return view, nil
	}))
}

// Serve answers an outsider who asks for itself. With nobody there to warn, a
// secret fact that has not been accepted is left out, and nothing shows that it was.
// A safety rule that was only raised to secret stays in, since a block with one
// allergy missing would pass for the whole.
func (h *Home) Serve(ctx context.Context, to Outsider) (constraint.Release, error) {
	return released(h.tell(ctx, to, MostReleasesADay, func(d *draft) (*constraint.View, error) {
		facts := slices.DeleteFunc(slices.Clone(d.Facts), func(f *facet.Fact) bool {
			return f.Of.Travel == facet.Derived && constraint.IsSecret(f) && !Vital(f.Of) && !d.Settings.Accepts(to.Role, f.Type)
		})
		return constraint.Derive(facts, d.Grants, d.request(to, d.now))
	}))
}

// Vital reports whether Serve keeps a fact of a type even when it has been raised to secret.
func Vital(t *facet.Type) bool { return t.Restricts && t.ForSafety && t.Privacy != facet.Secret }

func released(view *constraint.View, err error) (constraint.Release, error) {
	if err != nil {
		return constraint.Release{}, err
	}
	return view.Release(), nil
}

// tell returns a view only once it is on record.
func (h *Home) tell(ctx context.Context, to Outsider, budget int, derive func(*draft) (*constraint.View, error)) (view *constraint.View, err error) {
	if wrong := facet.Conform(to); wrong != nil {
		return nil, wrong
	}
	if err := h.Sweep(ctx); err != nil {
		return nil, err
	}
	err = h.change(ctx, func(d *draft) (err error) {
		if view, err = derive(d); err != nil {
			return err
		}
		return d.depart(departureOf(to, view), budget)
	})
	if err != nil {
		return nil, err
	}
	return view, nil
}

// A Question is whether the household may eat one food.
type Question struct {
	Outsider
	Food string `json:"food" minLength:"1" maxLength:"60"`
}

var aboutFood = []facet.ConstraintType{facet.AllergenBlock, facet.DietRule, facet.AvoidIngredient}

// MayAsk reports whether a role's questions are answered.
func MayAsk(role facet.Role) bool { return slices.Contains(role.Receives(), facet.AllergenBlock) }

// Ask answers yes or no, from the facts whose constraints the role may have, and
// names none of them. Enough answers would give those away, hence the budget.
func (h *Home) Ask(ctx context.Context, q Question) (mayEat bool, err error) {
	if wrong := facet.Conform(q); wrong != nil {
		return false, wrong
	}
	if !MayAsk(q.Role) {
		return false, refuse(ErrForbidden, "the role %s is told nothing about food", q.Role)
	}
	err = h.change(ctx, func(d *draft) error {
		facts := constraint.Feeding(d.Facts, d.request(q.Outsider, d.now), aboutFood...)
		for f := range facet.Saying[facet.Allergies](d.Facts) {
			if f.HeldBack { // a yes would be worse than what a no gives away
				facts = append(facts, f)
			}
		}
		mayEat = h.MayEat(facts, q.Food)
		answer := &Answer{Food: strings.ToLower(strings.TrimSpace(q.Food)), MayEat: &mayEat}
		return d.depart(Departure{Outsider: q.Outsider, Answer: answer}, d.Settings.QuestionsPerDay)
	})
	return mayEat && err == nil, err
}
