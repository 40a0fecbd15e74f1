package console

import (
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// Done lists what has to be true for a condition to hold, apart from its times.
func (l *locale) Done(c *recipe.Condition) (all []string) {
	switch {
	case c == nil:
		return nil
	case c.IsCheck():
		return []string{l.Check(c)}
	}
	for i := range c.All {
		all = append(all, l.Done(&c.All[i])...)
	}
	var either []string
	for i := range c.Any {
		if words := l.Done(&c.Any[i]); words != nil {
			either = append(either, l.List(words))
		}
	}
	if either != nil {
		all = append(all, strings.Join(either, l.T("; or ")))
	}
	if words := l.Done(c.Not); words != nil {
		all = append(all, l.T("Not: %s", l.List(words)))
	}
	return all
}

var allergenNames = map[string]string{
	"cereals_gluten": msg("Gluten"), "crustaceans": msg("Crustaceans"), "eggs": msg("Eggs"), "fish": msg("Fish"), "peanuts": msg("Peanuts"),
	"soybeans": msg("Soy"), "milk": msg("Milk"), "nuts": msg("Tree nuts"), "celery": msg("Celery"), "mustard": msg("Mustard"),
	"sesame": msg("Sesame"), "sulphites": msg("Sulphites"), "lupin": msg("Lupin"), "molluscs": msg("Molluscs"),
}

// AllergenOptions lists all fourteen groups, with those of a set chosen.
func (l *locale) AllergenOptions(chosen recipe.AllergenSet) (options []option) {
	for id := range strings.SplitSeq((^recipe.AllergenSet(0)).String(), ", ") {
		group, _ := recipe.ParseAllergen(id)
		options = append(options, option{id, l.Named(allergenNames, id), chosen&group != 0})
	}
	return options
}

// allergens is what the template "allergens" shows.
type allergens struct {
	Present []string
	// Unknown is set if the recipe has not ruled the others out.
	Unknown bool
}

// Allergens says what a recipe holds or may hold.
func (l *locale) Allergens(r *recipe.Recipe) allergens {
	present, unstated := r.Allergens()
	found := allergens{Unknown: unstated != 0}
	for _, o := range l.AllergenOptions(present) {
		if o.Chosen {
			found.Present = append(found.Present, o.Label)
		}
	}
	return found
}

var levelNames = map[string]string{"V0": msg("Written steps"), "V1": msg("Structured"), "V2": msg("Simulated and reviewed"), "V3": msg("Proven in kitchens")}

// Level names a level of verification.
func (l *locale) Level(level recipe.Level) string { return l.Named(levelNames, string(level)) }

var outcomeNames = map[string]string{
	"served": msg("Served"), "partial": msg("Partly done"), "aborted_safe": msg("Stopped"), "refused": msg("Refused"), "failed": msg("Failed"),
}

// Outcome names how a cook ended.
func (l *locale) Outcome(outcome execution.Outcome) string {
	return l.Named(outcomeNames, string(outcome))
}
