package structure

import (
	"errors"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A Review is a draft together with its recipe and the limits that it is held to.
type Review struct {
	*Draft
	source *document.Document
	base   *recipe.Recipe
	larder larder
	limits []*device.Limits
	dryRun DryRun
}

// A DryRun plans a recipe for one kitchen with a person present, passing over some nodes.
type DryRun func(recipe *document.Document, skip []string) (*execution.Plan, error)

// The reasons that a change is turned down.
var (
	ErrStale       = errors.New("the step has been changed since it was shown")
	ErrNotOffered  = errors.New("an operation, a cue, an input or an amount is not one of those on offer")
	ErrBlocked     = errors.New("an open point has to be settled first")
	ErrUnconfirmed = errors.New("a step or the allergen list has not been confirmed")
)

// Begin proposes a structure for a valid V0 recipe, under the default limits and any others.
func Begin(doc *document.Document, limits ...*device.Limits) (*Review, error) {
	draft, err := propose(doc)
	if err != nil {
		return nil, err
	}
	return resume(draft, doc, limits), nil
}

func resume(draft *Draft, doc *document.Document, limits []*device.Limits) *Review {
	base, _ := recipe.Decode(doc) // the draft was made from it
	return &Review{Draft: draft, source: doc, base: base, larder: larderOf(base), limits: limits}
}

// Operations lists those that an action may have.
func Operations() []*recipe.Operation {
	return slices.DeleteFunc(recipe.Operations(), func(op *recipe.Operation) bool { return !op.Executable })
}

// Edit replaces the actions of a step with the same ones, as a person has changed
// them. The step then has to be confirmed again.
func (r *Review) Edit(step int, actions []Action) error {
	s := &r.Steps[step-1]
	if !slices.EqualFunc(s.Actions, actions, func(a, b Action) bool { return a.ID == b.ID }) {
		return ErrStale
	}
	var earlier []string
	for n, a := range r.Actions() {
		if n < step {
			earlier = append(earlier, a.ID)
		}
	}
	for i := range actions {
		a, was := &actions[i], &s.Actions[i]
		if !r.allows(a, earlier) {
			return ErrNotOffered
		}
		// What the food goes into stays first.
		a.From = unique(slices.Concat(slices.DeleteFunc(slices.Clone(was.From), func(id string) bool { return !slices.Contains(a.From, id) }), a.From))
		a.Words, a.Ingredients, earlier = was.Words, unique(a.Ingredients), append(earlier, a.ID)
		if a.Op != was.Op {
			s.Doubts = slices.DeleteFunc(s.Doubts, func(p Point) bool { return p.Action == a.ID && p.Kind == GuessedOperation })
		}
		if a.Envelope() == nil {
			a.TempC = nil
		}
		if !a.Heats() {
			a.CoreC = nil
		}
	}
	s.Actions, s.Confirmed = actions, false
	return nil
}

func (r *Review) allows(a *Action, earlier []string) bool {
	op, known := recipe.LookupOperation(a.Op)
	_, isLevel := recipe.HeatBand(a.Heat)
	return known && op.Executable && (a.Heat == "" || isLevel) &&
		(a.Cue == "" || slices.Contains(Cues(), a.Cue)) && (a.Where == "" || slices.Contains(a.Where.Values(), a.Where)) &&
		len(r.larder.among(a.Ingredients)) == len(unique(a.Ingredients)) &&
		!slices.ContainsFunc(a.From, func(id string) bool { return !slices.Contains(earlier, id) })
}

// Add puts an action at the end of a step, in the way of the food that the one before made.
func (r *Review) Add(step int) (id string, err error) {
	var last *Action
	count := 0
	for n, a := range r.Actions() {
		if count++; n <= step {
			last = a
		}
	}
	if count >= mostActions {
		return "", ErrTooLong
	}
	added := Action{ID: r.newID(), Op: opPrefix + "mix"}
	if last != nil && !last.preheats() {
		added.From = []string{last.ID}
		r.reroute(last.ID, []string{added.ID}, nil)
	}
	s := &r.Steps[step-1]
	s.Actions, s.Confirmed = append(s.Actions, added), false
	return added.ID, nil
}

// Drop removes an action. What went into it goes to those that took its result.
func (r *Review) Drop(step int, id string) error {
	s := &r.Steps[step-1]
	i := slices.IndexFunc(s.Actions, func(a Action) bool { return a.ID == id })
	if i < 0 {
		return ErrStale
	}
	r.reroute(id, s.Actions[i].From, s.Actions[i].Ingredients)
	s.Actions, s.Confirmed = slices.Delete(s.Actions, i, i+1), false
	s.Doubts = slices.DeleteFunc(s.Doubts, func(p Point) bool { return p.Action == id })
	return nil
}

// reroute changes what the takers of a result get, which nobody has then confirmed.
func (r *Review) reroute(id string, from, ingredients []string) {
	for n, a := range r.Actions() {
		if i := slices.Index(a.From, id); i >= 0 {
			a.From = unique(slices.Replace(a.From, i, i+1, from...))
			a.Ingredients = unique(append(a.Ingredients, ingredients...))
			r.Steps[n-1].Confirmed = false
		}
	}
}

// Confirm records a person's word that a step is right as it stands.
func (r *Review) Confirm(step int) error {
	assessment, err := r.Assess()
	if err != nil {
		return err
	}
	if assessment.Blocked(step) {
		return ErrBlocked
	}
	r.Steps[step-1].Confirmed = true
	return nil
}

// Unconfirmed is the number of the first such step after the given one, going
// round to the start, or 0 if there is none.
func (d *Draft) Unconfirmed(after int) int {
	for i := range d.Steps {
		if n := (after+i)%len(d.Steps) + 1; !d.Steps[n-1].Confirmed {
			return n
		}
	}
	return 0
}

// finish is the one way to a V1 recipe.
func (r *Review) finish() (*recipe.Recipe, error) {
	assessment, err := r.Assess()
	switch {
	case err != nil:
		return nil, err
	case r.Basics == nil || r.Unconfirmed(0) != 0:
		return nil, ErrUnconfirmed
	case slices.ContainsFunc(assessment.Open, func(p Point) bool { return p.Blocks }):
		return nil, ErrBlocked
	}
	return r.asCooked().build(assessment.Controls), nil
}
