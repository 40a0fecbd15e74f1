package cookbook

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/recipe"
)

// LimitProse is a control point's limit in the recipe's words, which come as
// one string or as several with names.
func LimitProse(point *recipe.CCP) string {
	var (
		whole string
		parts map[string]string
		lines []string
	)
	if json.Unmarshal(point.CriticalLimit, &whole) == nil || json.Unmarshal(point.CriticalLimit, &parts) != nil {
		return whole
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		lines = append(lines, strings.ReplaceAll(name, "_", " ")+": "+parts[name])
	}
	return strings.Join(lines, "; ")
}

// Intros gives a recipe's introduction by language.
func Intros(r *recipe.Recipe) map[string]string {
	intros := map[string]string{}
	for lang, text := range r.Text {
		intros[lang] = text.Intro
	}
	return intros
}

// Takes gives the ingredients that each step takes in, by its index in Process.Nodes.
func Takes(r *recipe.Recipe) [][]*recipe.Ingredient {
	byRef := make(map[string]*recipe.Ingredient, len(r.Ingredients))
	for i := range r.Ingredients {
		byRef[r.Ingredients[i].Ref] = &r.Ingredients[i]
	}
	takes := make([][]*recipe.Ingredient, len(r.Process.Nodes))
	for i := range r.Process.Nodes {
		node := &r.Process.Nodes[i]
		for _, ref := range append([]string{node.Into}, node.Inputs...) {
			if item := byRef[ref]; item != nil {
				takes[i] = append(takes[i], item)
			}
		}
	}
	return takes
}
