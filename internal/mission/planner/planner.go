// Package planner chooses dishes from a shelf of recipes, for a provider that
// has been shown a view and for a hub that plans by itself.
package planner

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A Planner advises. It is safe for concurrent use, and must not be copied.
type Planner struct {
	Recipes func(context.Context) (*cookbook.Shelf, error)
	// Prices may be nil.
	Prices func(context.Context) ([]market.Offer, error)
	// Garnishes and Chores go with every option and Note with the advice, as they are: the hub judges them.
	Garnishes, Chores []string
	Note              string
}

const mostOptions = 10

// Advise returns the best dishes that keep to a view's constraints. Its error may be a *[mission.Failure].
func (p *Planner) Advise(ctx context.Context, v *wire.PlanView, now time.Time) (*wire.Advice, error) {
	if flaw := facet.Conform(*v); flaw != nil {
		return nil, mission.Failuref("invalid_input", "%v", flaw)
	}
	rules, tastes, err := rulesOf(v.Constraints, now)
	if err != nil {
		return nil, err
	}
	shelf, err := p.Recipes(ctx)
	if err != nil {
		return nil, err
	}
	ask := Ask{Meal: v.Meal, Dish: v.Dish, Servings: v.Servings, Minutes: float64(v.Minutes), Tastes: tastes, Stock: stockOf(v.Stock), Budget: v.Budget, Now: now}
	if p.Prices != nil {
		if ask.Offers, err = p.Prices(ctx); err != nil {
			return nil, err
		}
	}
	advice := &wire.Advice{Note: p.Note}
	for _, c := range Rank(shelf, ask) {
		if len(advice.Options) == mostOptions {
			break
		} else if !Allowed(rules, c.Recipe()) {
			continue
		}
		o := wire.Option{Recipe: Reference(c.Entry), Hash: c.Doc.Hash(), Why: document.Clip(c.why(&ask), 499), Garnishes: p.Garnishes, Chores: p.Chores}
		if c.bill.unpriced == 0 {
			o.Cost = new(market.Money(c.bill.sum, v.Budget.Currency))
		}
		advice.Options = append(advice.Options, o)
	}
	if advice.Options == nil {
		return nil, mission.Failuref("unavailable", "none of its recipes suits the meal, scales to %d servings and keeps to the constraints", v.Servings)
	}
	return advice, nil
}

func (c *Candidate) why(ask *Ask) string {
	var said []string
	say := func(format string, args ...any) { said = append(said, fmt.Sprintf(format, args...)) }
	if c.named {
		say("It is the dish asked for.")
	} else if ask.Dish != "" {
		say("It is not the dish asked for, but suits the meal.")
	}
	if c.liked {
		say("It is of a cuisine that is liked.")
	}
	switch c.time {
	case within:
		say("It takes about %.0f minutes.", c.minutes)
	case unknown:
		say("Its recipe does not say how long it takes.")
	case over:
		say("It takes about %.0f minutes, and there are %.0f.", c.minutes, ask.Minutes)
	}
	if c.Short == nil {
		return strings.Join(append(said, "The stock covers it."), " ")
	}
	var names []string
	for _, lines := range byFood(c.Short) {
		names = append(names, ingredient.Pick(lines[0].Names, "en").Text)
	}
	cost := market.Money(c.bill.sum, ask.Budget.Currency)
	switch c.budget {
	case within:
		say("The shopping comes to about %s %s.", cost.Amount, cost.Currency)
	case unknown:
		say("No price is known for %d of the %d foods to buy.", c.bill.unpriced, len(names))
	case over:
		say("The shopping comes to at least %s %s, which is over the budget.", cost.Amount, cost.Currency)
	}
	say("To buy: %s.", strings.Join(names, ", "))
	return strings.Join(said, " ")
}
