package app

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/recipe"
)

func (h *Hub) openWeek(now func() time.Time) {
	h.Week = week.New(week.Config{
		Vault: h.Vault, Pantry: h.Pantry, Now: func() time.Time { return h.Home.Known().Local(now()) },
		Recipes: h.weekRecipes, Household: h.weekHousehold, Lift: h.supplyLift,
	})
}

func (h *Hub) weekRecipes(ctx context.Context) (all []week.Recipe, _ error) {
	shelf, err := h.Recipes.Shelf(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range shelf.Entries() {
		all = append(all, week.Recipe{Name: e.Name, Recipe: e.Recipe(), Unverified: e.Unverified(), Recalled: len(h.Recalled(e.Recipe().ID, e.Doc.Hash())) > 0})
	}
	return all, nil
}

func (h *Hub) weekHousehold() week.Household {
	rules, now := h.Rules(), h.Now()
	facts := slices.DeleteFunc(slices.Clone(h.Home.Known().Facts), func(f *facet.Fact) bool { return !f.Holds(now) })
	tastes := rules.Tastes()
	return week.Household{
		Allowed: func(r *recipe.Recipe) bool { return rules.Objection(r) == nil }, Unfit: rules.Unsafe,
		Portions: float64(constraint.Portions(facts)), Budget: weekBudget(rules.Budget(), facts), Audiences: audiencesOf(facts),
		Tastes: week.Tastes{Cuisines: tastes.Cuisines, Dislikes: tastes.Dislikes, Routine: tastes.Variety == "routine"},
	}
}

// weekBudget drops a cap on a meal that is not in the week's currency, since we know no rates.
func weekBudget(caps house.Budget, facts []*facet.Fact) (b week.Budget) {
	if c := caps.PerWeek; c != nil {
		b.Currency, b.PerWeek = c.Currency, &c.Amount
	}
	if c := caps.PerMeal; c != nil && (b.Currency == "" || b.Currency == c.Currency) {
		b.Currency, b.PerMeal = c.Currency, &c.Amount
	}
	for _, v := range facet.Saying[facet.Posture](facts) {
		b.Tight = b.Tight || v.Posture == "tight"
	}
	return b
}

// audiencesOf finds who is at the table, so that an adopted pack's rule on honey
// holds for a baby without anyone ticking a box.
func audiencesOf(facts []*facet.Fact) (groups []humanitarian.Audience) {
	add := func(group humanitarian.Audience, present bool) {
		if present {
			groups = append(groups, group)
		}
	}
	for _, f := range facts {
		switch v := f.Says.(type) {
		case *facet.Headcount:
			add("children_under_5", v.Infants > 0)
			add("children", v.Children+v.Teens > 0)
			add("older_adults", v.OlderAdults > 0)
		case *facet.Children:
			add("children_under_5", v.UnderFive())
			add("children", slices.Contains(v.AgeBands, "school_age") || slices.Contains(v.AgeBands, "teen"))
		case *facet.Care:
			add("older_adults", f.Type == facet.TypeOlderAdults && (v.Count == nil || *v.Count > 0))
		case *facet.Pregnancy:
			add("pregnant", v.Pregnant)
		}
	}
	return groups
}
