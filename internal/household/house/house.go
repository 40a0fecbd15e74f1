// Package house says what a household's facts mean in its kitchen: what may be
// eaten, who may start heat, and when and where a machine may work.
//
// [Rules] are a pure function of facts and a time. What they return names foods
// and facts, and is for the household's adults alone; [Kind.Refusal] has the
// words that anyone may see.
package house

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/household/facet"
)

// Rules are those in force at one time. They are safe for concurrent use.
type Rules struct {
	// facts may refuse or permit. guesses may only steer a choice.
	facts, guesses []*facet.Fact
	now            time.Time
	zone           *time.Location

	bans  []ban
	diets []diet
}

// New reads the facts that hold now. The zone is the home's, or nil if it has named none.
func New(facts []*facet.Fact, now time.Time, zone *time.Location) *Rules {
	r := &Rules{now: now, zone: zone}
	for _, f := range facts {
		_, aboutPeople := f.Says.(*facet.Authority)
		switch {
		case !f.Holds(now), f.Of.Travel == facet.Never && !aboutPeople:
			// Outsiders see what is refused, so what never travels cannot refuse.
		case f.Source.Kind == facet.Inferred:
			r.guesses = append(r.guesses, f)
		default:
			r.facts = append(r.facts, f)
		}
	}
	r.readBans()
	r.readDiets()
	return r
}

// Vulnerable reports whether a diner is under five, old or pregnant.
func (r *Rules) Vulnerable() bool {
	return slices.ContainsFunc(r.facts, func(f *facet.Fact) bool {
		switch v := f.Says.(type) {
		case *facet.Headcount:
			return v.Infants+v.OlderAdults > 0
		case *facet.Children:
			return v.UnderFive()
		case *facet.Care:
			return f.Type == facet.TypeOlderAdults && (v.Count == nil || *v.Count > 0)
		case *facet.Pregnancy:
			return v.Pregnant
		}
		return false
	})
}

// KeepFromPets lists the foods that would harm the household's animals, in order.
func (r *Rules) KeepFromPets() (foods []string) {
	for _, b := range r.bans {
		if b.kind == Pets {
			foods = append(foods, b.name)
		}
	}
	slices.Sort(foods)
	return slices.Compact(foods)
}
