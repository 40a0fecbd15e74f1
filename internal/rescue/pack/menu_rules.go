package pack

import h "github.com/cookwala/cookwala/internal/rescue/humanitarian"

// MenuRules lists the rules that [Set.Distribution] holds a menu to, so that a
// caller can tell those that passed from those that were skipped.
func (s *Set) MenuRules(audiences []h.Audience) (rules []h.Rule) {
	for i := range s.rules {
		if r := &s.rules[i]; concerns(r, audiences) && (r.Kind == h.FoodClassRule || r.Applies == h.PerMeal || r.Applies == h.PerDay) {
			rules = append(rules, *r)
		}
	}
	return rules
}
