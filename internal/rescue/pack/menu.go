package pack

import (
	"fmt"
	"slices"

	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Distribution judges the menu. A rule on a figure that it lacks is skipped.
func (s *Set) Distribution(d *h.Distribution) (findings []h.Finding) {
	if d.Menu == nil {
		return nil
	}
	for i := range s.rules {
		if r := &s.rules[i]; concerns(r, d.Audiences) {
			if fault := menuFault(d.Menu, r); fault != "" {
				findings = record(findings, r, fault, "")
			}
		}
	}
	return findings
}

func menuFault(m *h.Menu, r *h.Rule) string {
	switch {
	case r.Kind == h.FoodClassRule:
		if slices.Contains(m.FoodClasses, r.Check.FoodClass) {
			return "the menu has " + spoken(r.Check.FoodClass)
		}
	case r.Applies == h.PerMeal && m.PerMeal != nil:
		return tableFault(m.PerMeal, &r.Check, "a meal's")
	case r.Applies == h.PerDay && m.PerPersonDay != nil:
		return tableFault(m.PerPersonDay, &r.Check, "a day's")
	}
	return ""
}

func tableFault(table *h.Nutrients, c *h.Check, whose string) string {
	n := c.Column()
	amount := n.In(table)
	if amount == nil {
		return ""
	}
	value, unit := *amount, n.Unit
	if c.Unit == h.ShareOfEnergy {
		if table.EnergyKcal == nil || *table.EnergyKcal == 0 {
			return ""
		}
		value, unit = 100*value*n.KcalPerGram / *table.EnergyKcal, "% of energy"
	}
	how := outside(value, c)
	if how == "" {
		return ""
	}
	return fmt.Sprintf("%s %s is %s %s, %s", whose, n.Name, figure(value), unit, how)
}
