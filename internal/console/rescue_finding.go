package console

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// A findingView is a finding in plain words, for the template "rule-findings".
type findingView struct {
	Blocks bool
	// Detail is the rule engine's own English, if the finding has just been made.
	Says, Detail string
	line         string
}

// findingViews says each thing once, though several packs may have a rule on it.
func (v *visit) findingViews(r *rescue.View, findings []humanitarian.Finding) (views []findingView, _ error) {
	if len(findings) == 0 {
		return nil, nil
	}
	own, err := r.OwnPacks()
	rules := map[string]humanitarian.Rule{}
	for _, p := range slices.Concat(pack.Bundled(), own) {
		for _, rule := range p.Rules {
			if _, known := rules[rule.ID]; !known || slices.Contains(r.Settings.Packs, p.Ref()) {
				rules[rule.ID] = rule
			}
		}
	}
	for _, f := range findings {
		rule, known := rules[f.Rule]
		rule.ID = f.Rule
		view := findingView{Blocks: cmp.Or(f.Severity, rule.Severity) == humanitarian.Block || !known, Says: v.ruleWords(rule), Detail: v.Particulars(f.Detail), line: f.LineID}
		if !slices.ContainsFunc(views, func(was findingView) bool {
			return was.Says == view.Says && was.line == view.line && was.Blocks == view.Blocks
		}) {
			views = append(views, view)
		}
	}
	return views, err
}

// storedFindings are those that a document keeps, which are only ids.
func (v *visit) storedFindings(r *rescue.View, ids []string) ([]findingView, error) {
	findings := make([]humanitarian.Finding, len(ids))
	for i, id := range ids {
		findings[i].Rule = id
	}
	return v.findingViews(r, findings)
}

// ruleWords goes by what a rule checks, so that a program's own packs have words too.
func (l *locale) ruleWords(rule humanitarian.Rule) string {
	c := rule.Check
	switch rule.Kind {
	case humanitarian.TemperatureRule:
		switch {
		case c.Min == nil:
			return l.T("The food is too warm. It has to be at %s or colder.", l.Temp(*c.Max))
		case c.Max == nil:
			return l.T("The food has cooled too far. It has to be at %s or hotter.", l.Temp(*c.Min))
		}
		return l.T("The food has to be between %s and %s, and is not.", l.Temp(*c.Min), l.Temp(*c.Max))
	case humanitarian.TimeRule:
		return l.T("Cooked food has stood too long at room temperature.")
	case humanitarian.DateMarkRule:
		return l.T("The date on the label has passed: %s.", l.Term("date", c.DateKind))
	case humanitarian.AllergenRule:
		return l.T("The food has no label, so nobody can tell its allergens.")
	case humanitarian.FoodClassRule:
		return l.T("A rule of this program is against: %s.", l.Term("class", c.FoodClass))
	case humanitarian.NutrientRule, humanitarian.EnergyShareRule:
		switch nutrient := l.Term("nutrient", c.Nutrient); {
		case c.Min == nil:
			return l.T("The menu has too much of this: %s.", nutrient)
		case c.Max == nil:
			return l.T("The menu has too little of this: %s.", nutrient)
		default:
			return l.T("The menu has the wrong amount of this: %s.", nutrient)
		}
	}
	switch rule.ID {
	case humanitarian.RuleTempNotRecorded:
		return l.T("This food needs a temperature, and none was taken.")
	case humanitarian.RuleRecalled:
		return l.T("This food has been recalled. Nobody may eat it.")
	}
	return l.T("It breaks the rule %s.", l.Isolate(rule.ID))
}
