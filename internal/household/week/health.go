package week

import (
	"slices"

	"github.com/cookwala/cookwala/internal/cookbook/nutrition"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/internal/rescue/production"
	"github.com/cookwala/cookwala/recipe"
)

// Health is what the adopted packs make of a meal or of a day. A rule that is
// in neither list has passed.
type Health struct {
	Findings []Finding `json:"findings,omitzero"`
	// Unchecked has the rules that could not be judged.
	Unchecked []Finding `json:"unchecked,omitzero"`
}

// A Finding is a rule, and what it checks.
type Finding struct {
	Rule     string     `json:"rule"`
	Severity h.Severity `json:"severity"`
	Check    h.Check    `json:"check"`
	// Detail is in English, and has the figures.
	Detail string `json:"detail,omitzero"`
}

func blocks(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == h.Block })
}

// A judge puts menus to the packs' own engine. The zero judge has no rules.
type judge struct {
	packs           *pack.Set
	audiences       []h.Audience
	perMeal, perDay []h.Rule
}

func newJudge(packs *pack.Set, audiences []h.Audience) (j judge) {
	if packs == nil {
		return j
	}
	j.packs, j.audiences = packs, audiences
	for _, rule := range packs.MenuRules(audiences) {
		if rule.Applies == h.PerDay && rule.Kind != h.FoodClassRule {
			j.perDay = append(j.perDay, rule)
		} else {
			j.perMeal = append(j.perMeal, rule)
		}
	}
	return j
}

func (j *judge) meal(r *recipe.Recipe, facts nutrition.Facts) Health {
	if j.perMeal == nil {
		return Health{}
	}
	present, untold := production.FoodClasses(r)
	menu := &h.Menu{PerMeal: tableOf(facts), FoodClasses: present}
	return j.health(menu, j.perMeal, func(rule *h.Rule) bool {
		if rule.Kind == h.FoodClassRule {
			return !slices.Contains(untold, rule.Check.FoodClass)
		}
		return hasFigure(menu.PerMeal, rule)
	})
}

// day judges a day's food. Of one that is planned only in part, all that can be
// told is that a ceiling has been passed already.
func (j *judge) day(facts nutrition.Facts, whole bool) Health {
	if j.perDay == nil {
		return Health{}
	}
	menu := &h.Menu{PerPersonDay: tableOf(facts)}
	return j.health(menu, j.perDay, func(rule *h.Rule) bool {
		c := &rule.Check
		return hasFigure(menu.PerPersonDay, rule) && (whole || c.Unit != h.ShareOfEnergy && c.Max != nil && *c.Column().In(menu.PerPersonDay) > *c.Max)
	})
}

// health goes by each rule's id, which is all that the engine's findings name.
func (j *judge) health(menu *h.Menu, rules []h.Rule, judged func(*h.Rule) bool) (health Health) {
	findings := j.packs.Distribution(&h.Distribution{Menu: menu, Audiences: j.audiences})
	for i := range rules {
		rule := &rules[i]
		f := Finding{Rule: rule.ID, Severity: rule.Severity, Check: rule.Check}
		if !judged(rule) {
			health.Unchecked = append(health.Unchecked, f)
		} else if at := slices.IndexFunc(findings, func(made h.Finding) bool { return made.Rule == rule.ID && made.Severity == rule.Severity }); at >= 0 {
			f.Detail, findings = findings[at].Detail, slices.Delete(findings, at, at+1)
			health.Findings = append(health.Findings, f)
		}
	}
	return health
}

func hasFigure(table *h.Nutrients, rule *h.Rule) bool {
	if rule.Check.Unit == h.ShareOfEnergy && (table.EnergyKcal == nil || *table.EnergyKcal == 0) {
		return false
	}
	return rule.Check.Column().In(table) != nil
}

func tableOf(f nutrition.Facts) *h.Nutrients {
	return &h.Nutrients{
		EnergyKcal: f.EnergyKcal.Known(), ProteinG: f.ProteinG.Known(), FatG: f.FatG.Known(), SaturatedFatG: f.SaturatedFatG.Known(),
		TransFatG: f.TransFatG.Known(), FreeSugarsG: f.FreeSugarsG.Known(), SodiumMg: f.SodiumMg.Known(), FruitVegG: f.FruitVegG.Known(), FibreG: f.FibreG.Known(),
	}
}

// mainMeals make a whole day.
const mainMeals = 3

// eaten is the food of a day so far.
type eaten struct {
	facts         nutrition.Facts
	dishes, mains int
}

func (e eaten) plus(meal Meal, d *dish) eaten {
	if e.dishes++; e.dishes == 1 {
		e.facts = d.facts
	} else {
		e.facts = e.facts.Plus(d.facts)
	}
	if meal != Snack {
		e.mains++
	}
	return e
}

func (e eaten) whole() bool { return e.mains == mainMeals }

// projected is the day if its other meals were like these.
func (e eaten) projected() nutrition.Facts {
	return e.facts.Times(mainMeals / float64(max(e.mains, 1)))
}
