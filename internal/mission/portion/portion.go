// Package portion learns from what is left of meals how much a home eats. It only proposes: a person decides.
package portion

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// The bounds on portions, in percent of the servings that are asked for.
const (
	Usual    = 100
	Smallest = 50
	Largest  = 150
)

const (
	// mealsOfOne and mealsOfAll are how many in a row have to agree.
	mealsOfOne, mealsOfAll = 3, 5
	// much is the share that counts as a lot to leave, and spare what a smaller portion should still leave.
	much, spare = 20, 5
	// mostCut and growth are one proposal's, in percent.
	mostCut, growth = 25, 10
)

// All is the subject that stands for every dish with no setting of its own.
const All = "all"

// SubjectOf names a recipe without saying which it is.
func SubjectOf(recipe string) string {
	return fmt.Sprintf("dish-%x", sha256.Sum256([]byte(recipe)))[:17]
}

// A Meal is one of which someone has said how much was left.
type Meal struct {
	Mission string           `json:"mission"`
	At      time.Time        `json:"at"`
	Recipe  string           `json:"recipe"`
	Name    document.LangMap `json:"name"`
	// Percent is the portions that were cooked.
	Percent int     `json:"percent"`
	LeftPct float64 `json:"leftPct"`
}

// A Setting is what has been decided about a subject. It holds nothing of any meal.
type Setting struct {
	Subject string `json:"subject"`
	// Name is the dish's, while a change to it is in force.
	Name document.LangMap `json:"name,omitzero"`
	// Accepted are the percentages that have been, of which the last is in force.
	Accepted []int `json:"accepted,omitzero"`
	// DecidedAt is when one was last accepted, declined or undone. Only later meals are evidence.
	DecidedAt time.Time `json:"decidedAt"`
}

// Percent is 0 if no change is in force.
func (s Setting) Percent() int {
	if len(s.Accepted) == 0 {
		return 0
	}
	return s.Accepted[len(s.Accepted)-1]
}

// Settings are by subject.
type Settings map[string]Setting

// Percent is the portions in force for a recipe.
func (s Settings) Percent(recipe string) int {
	return cmp.Or(s[SubjectOf(recipe)].Percent(), s[All].Percent(), Usual)
}

// A Proposal is a change of portions. Its ID changes with its evidence, so that nobody accepts what they have not seen.
type Proposal struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	// Name is absent for all dishes.
	Name     document.LangMap `json:"name,omitzero"`
	From     int              `json:"fromPercent"`
	To       int              `json:"toPercent"`
	Evidence []Meal           `json:"evidence"`
}

// Propose returns the changes that the meals call for, that for all dishes first.
func (s Settings) Propose(meals []Meal) []Proposal {
	meals = slices.SortedStableFunc(slices.Values(meals), func(a, b Meal) int { return b.At.Compare(a.At) })
	about, subjects := map[string][]Meal{}, []string{All}
	for _, m := range meals {
		own := SubjectOf(m.Recipe)
		if !slices.Contains(subjects, own) {
			subjects = append(subjects, own)
		}
		about[own] = append(about[own], m)
		if s[own].Percent() == 0 {
			about[All] = append(about[All], m)
		}
	}
	proposals := []Proposal{}
	for _, subject := range subjects {
		if p, ok := s.propose(subject, about[subject]); ok {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

func (s Settings) propose(subject string, latest []Meal) (p Proposal, ok bool) {
	need := mealsOfOne
	if subject == All {
		need = mealsOfAll
	}
	if len(latest) < need {
		return p, false
	}
	first := latest[0]
	p = Proposal{Subject: subject, From: s.Percent(first.Recipe), Evidence: latest[:need]}
	least, most, varied := 100.0, 0.0, false
	for _, m := range p.Evidence {
		// A meal of other portions, as when its recipe could not go so far, says nothing of these.
		if m.Percent != p.From || !m.At.After(s[subject].DecidedAt) {
			return p, false
		}
		least, most, varied = min(least, m.LeftPct), max(most, m.LeftPct), varied || m.Recipe != first.Recipe
	}
	change := 0.0
	if least >= much {
		change = -min(least-spare, mostCut)
	} else if most == 0 {
		change = growth
	}
	if subject != All {
		p.Name = first.Name
	}
	p.To = min(max(5*int(math.Round(float64(p.From)*(100+change)/500)), Smallest), Largest)
	seen := fmt.Append(nil, subject, p.To)
	for _, m := range p.Evidence {
		seen = append(seen, m.Mission...)
	}
	p.ID = fmt.Sprintf("proposal-%x", sha256.Sum256(seen))[:17]
	return p, p.To != p.From && (varied || subject != All)
}

// Servings returns how many to cook when some are asked for. They go no further than the recipe scales.
func Servings(asked float64, percent int, y recipe.Yield) float64 {
	want := asked * float64(percent) / Usual
	if least := y.Scaling.MinScale * y.Servings; want < least {
		return max(want, min(asked, least))
	} else if most := y.Scaling.MaxScale * y.Servings; most > 0 && want > most {
		return min(want, max(asked, most))
	}
	return want
}
