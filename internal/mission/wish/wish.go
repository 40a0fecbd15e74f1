// Package wish reads the sentence, in English or Arabic, in which a person asks
// for a meal.
//
// It takes only words that it knows. Any others come back as a [Gap], since
// what is not understood may be an allergy. A [Wish] does not remember its
// gaps: each has to be put to the person before the wish is acted on.
package wish

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// The limits of a wish.
const (
	// LongestText is in characters, for a sentence and for an answer.
	LongestText  = 500
	MostServings = 100
	// Horizon is how far ahead a meal can be.
	Horizon = 7 * 24 * time.Hour

	longestDish = 120
)

// A Wish is what a person has asked for. What was not said is zero.
type Wish struct {
	Meal string `json:"meal,omitzero" enum:"breakfast,lunch,dinner"`
	// Dish has the person's own words.
	Dish     string    `json:"dish,omitzero" maxLength:"120"`
	Servings int       `json:"servings,omitzero" minimum:"1" maximum:"100"`
	ServeAt  time.Time `json:"serveAt,omitzero"`
	// Diets are values of [facet.Diet].
	Diets []string `json:"diets,omitzero" maxItems:"20" unique:"true" maxLength:"60"`
	// Allergens are groups, by their EU names.
	Allergens []string `json:"allergens,omitzero" maxItems:"14" unique:"true" maxLength:"60"`
	// Avoid has other foods, in English.
	Avoid []string `json:"avoid,omitzero" maxItems:"50" unique:"true" maxLength:"60"`
	// Budget is the most to spend, and Aim what to spend if that can be done.
	Budget *document.Money `json:"budget,omitzero"`
	Aim    *document.Money `json:"aim,omitzero"`
}

// Check says why the wish cannot be acted on yet, if that is so.
func (w Wish) Check(now time.Time) error {
	switch {
	case w.Servings == 0:
		return errors.New(`servings: not given; say how many will eat, such as "for 4"`)
	case w.ServeAt.IsZero():
		return errors.New(`serveAt: not given; say when to eat, such as "at 19:30"`)
	case w.Budget == nil:
		return errors.New(`budget: not given; say the most to spend, such as "under 20 USD"`)
	}
	return errors.Join(checkTime(w.ServeAt, now), w.checkLimits())
}

func checkTime(at, now time.Time) error {
	switch shown := at.Format("2006-01-02 15:04"); {
	case !at.After(now):
		return fmt.Errorf("serveAt: %s has passed; give a later time", shown)
	case at.Sub(now) > Horizon:
		return fmt.Errorf("serveAt: %s is more than 7 days away; give an earlier time", shown)
	}
	return nil
}

// checkLimits judges what has been said, and misses nothing that has not.
func (w Wish) checkLimits() error {
	if flaw := facet.Conform(w); flaw != nil {
		return flaw
	}
	for _, diet := range w.Diets {
		if !slices.Contains(facet.Halal.Values(), facet.Diet(diet)) {
			return fmt.Errorf("diets: %q is not a diet; name one of %v", diet, facet.Halal.Values())
		}
	}
	for _, f := range w.facets(time.Time{}) {
		if _, flaw := facet.Read(f); flaw != nil {
			return flaw
		}
	}
	switch {
	case w.Budget != nil && !amountOf(w.Budget).IsPositive():
		return errors.New("budget: it has to be more than 0")
	case w.Aim != nil && !amountOf(w.Aim).IsPositive():
		return errors.New("aim: it has to be more than 0")
	case !within(w.Aim, w.Budget):
		return fmt.Errorf("aim: %s is not within the budget of %s; give both in one currency, the aim no higher", showMoney(w.Aim), showMoney(w.Budget))
	}
	return nil
}

func amountOf(m *document.Money) decimal.Decimal {
	amount, _ := decimal.NewFromString(m.Amount) // what is no amount is 0, and is refused as that
	return amount
}

func within(aim, budget *document.Money) bool {
	return aim == nil || budget == nil || aim.Currency == budget.Currency && !amountOf(aim).GreaterThan(amountOf(budget))
}

// Facts gives the restrictions of a wish that has passed [Wish.Check] as a
// household would have declared them, for its rules to enforce.
func (w Wish) Facts(now time.Time) (facts []*facet.Fact) {
	for _, f := range w.facets(now) {
		if fact, flaw := facet.Read(f); flaw == nil {
			facts = append(facts, fact)
		}
	}
	return facts
}

func (w Wish) facets(now time.Time) (all []facet.Facet) {
	add := func(id, kind string, names []string, value any) {
		if len(names) == 0 {
			return
		}
		data, _ := document.Marshal(value) // text that is not UTF-8 gives no value, which Check refuses
		all = append(all, facet.Facet{
			ID: id, Type: kind, Subject: "household", Value: data, Privacy: facet.Sensitive,
			Source: facet.Source{Kind: facet.Declared}, ObservedAt: document.TimestampOf(now),
		})
	}
	var diets facet.Diets
	for _, name := range w.Diets {
		diets.Diets = append(diets.Diets, facet.Diet(name))
	}
	add("wish-diets", "cw.facet.household.health.diets", w.Diets, diets)
	add("wish-allergens", "cw.facet.household.health.allergies", w.Allergens, facet.Allergies{Allergens: w.Allergens})
	add("wish-avoid", "cw.facet.mandate.hard_nos", w.Avoid, facet.HardNOs{Ingredients: w.Avoid})
	return all
}

// with adds names to a list, each once, and leaves the old list as it was.
func with(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(slices.Clip(list), name)
		}
	}
	return list
}
