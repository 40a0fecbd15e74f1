package cookbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A Search is a program's query.
type Search struct {
	Query string `json:"query,omitzero" maxLength:"200" doc:"Words to look for. With none, every recipe matches."`
	Limit int    `json:"limit,omitzero" minimum:"1" maximum:"100" doc:"The most to give; 10 unless given."`
}

// A Summary is enough to choose a recipe by.
type Summary struct {
	ID        string           `json:"id"`
	Names     document.LangMap `json:"names"`
	Cuisine   []string         `json:"cuisine"`
	Servings  float64          `json:"servings"`
	Level     recipe.Level     `json:"level"`
	Allergens []string         `json:"allergens"`
	// AllergensReviewed is false if the recipe may hold others.
	AllergensReviewed bool     `json:"allergensReviewed"`
	Ops               []string `json:"ops"`
	// Unverified says that it is from a catalog that nobody has signed.
	Unverified bool `json:"unverified,omitzero"`
}

// Summaries searches among the recipes that allowed passes, or all if that is nil.
func (s *Shelf) Summaries(q Search, allowed func(*Entry) bool) (all []Summary) {
	for _, e := range s.Index().Search(Query{Words: q.Query}) {
		if len(all) == cmp.Or(q.Limit, 10) {
			break
		} else if allowed == nil || allowed(e) {
			all = append(all, e.summary())
		}
	}
	return all
}

func (e *Entry) summary() Summary {
	r := e.Recipe()
	s := Summary{ID: r.ID, Names: r.Dish.Names, Cuisine: r.Dish.Cuisine, Servings: r.Yield.Servings, Level: r.Verification.Level, Unverified: e.Unverified()}
	if e.From != nil {
		s.ID = e.Name // which is its reference, if another recipe has its id
	}
	s.Allergens, s.AllergensReviewed = AllergenNames(r)
	for _, node := range r.Process.Nodes {
		s.Ops = append(s.Ops, node.Op)
	}
	slices.Sort(s.Ops)
	s.Ops = slices.Compact(s.Ops)
	return s
}

// AllergenNames lists those that a recipe has, and says whether it rules out the rest.
func AllergenNames(r *recipe.Recipe) (names []string, reviewed bool) {
	present, unstated := r.Allergens()
	return strings.Fields(strings.ReplaceAll(present.String(), ",", "")), unstated == 0
}
