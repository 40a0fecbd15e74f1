package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// An IndexEntry is what the index says of a recipe, in one language.
type IndexEntry struct {
	ID       string `json:"id"`
	Revision int    `json:"revision,omitzero"`
	// Hash is the recipe's document hash.
	Hash        string       `json:"hash" is:"hash"`
	Title       string       `json:"title"`
	Cuisine     []string     `json:"cuisine,omitzero"`
	Course      string       `json:"course,omitzero"`
	Tags        []string     `json:"tags,omitzero"`
	Level       recipe.Level `json:"level"`
	TotalTimeS  int          `json:"totalTimeS,omitzero"`
	ActiveTimeS int          `json:"activeTimeS,omitzero"`
	Servings    float64      `json:"servings,omitzero"`
	// Allergens are all that the recipe has not ruled out, so that a reader who
	// knows no x- member never takes unknown for none. Unstated are those among
	// them of which the recipe says nothing.
	Allergens   []string            `json:"allergens,omitzero"`
	Unstated    []string            `json:"x-allergensUnstated,omitzero" loose:"true"`
	Dietary     []string            `json:"dietary,omitzero"`
	Ops         []string            `json:"ops,omitzero"`
	Equipment   []string            `json:"equipment,omitzero"`
	Sensors     []string            `json:"sensors,omitzero"`
	MaxTempC    *float64            `json:"maxTempC,omitzero"`
	Supervision string              `json:"supervision,omitzero"`
	Kcal        *float64            `json:"kcal,omitzero"`
	Thumb       string              `json:"thumb,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// EntryOf returns the entry of a valid recipe whose document has the given hash.
// Only its title depends on the language.
func EntryOf(r *recipe.Recipe, hash, lang string) IndexEntry {
	present, unstated := r.Allergens()
	e := IndexEntry{
		ID: r.ID, Revision: r.Revision, Hash: hash, Title: Title(r, lang),
		Cuisine: r.Dish.Cuisine, Course: r.Dish.Course, Tags: r.Dish.Tags, Level: r.Verification.Level,
		TotalTimeS: seconds(r.Process.TotalTime), ActiveTimeS: seconds(r.Process.ActiveTime), Servings: r.Yield.Servings,
		Allergens: append([]string{}, allergenNames(present|unstated)...), Unstated: allergenNames(unstated),
		Sensors: r.Requires.Sensors, MaxTempC: r.Requires.MaxTempC,
		Supervision: string(r.Safety.Supervision.Default), Kcal: r.Nutrition.PerServing.Kcal,
	}
	for _, claim := range r.Safety.Dietary {
		e.Dietary = append(e.Dietary, claim.Claim)
	}
	for i := range r.Process.Nodes {
		e.Ops = append(e.Ops, r.Process.Nodes[i].Op)
	}
	for _, item := range r.Equipment {
		if !item.Optional {
			e.Equipment = append(e.Equipment, item.Class)
		}
	}
	e.Dietary, e.Ops, e.Equipment = distinct(e.Dietary), distinct(e.Ops), distinct(e.Equipment)
	if i := slices.IndexFunc(r.Dish.Images, func(image recipe.Image) bool { return image.Role == "thumb" }); i >= 0 {
		e.Thumb = r.Dish.Images[i].URL
	}
	return e
}

// Title is a recipe's name in a language or, failing that, in the language
// without its region, in English, or in any.
func Title(r *recipe.Recipe, lang string) string {
	base, _, _ := strings.Cut(lang, "-")
	for _, lang := range append([]string{lang, base, "en"}, slices.Sorted(maps.Keys(r.Dish.Names))...) {
		if title := cmp.Or(r.Dish.Names[lang], r.Text[lang].Title); title != "" {
			return title
		}
	}
	return cmp.Or(r.Dish.LocalName, r.ID)
}

// Canonical returns the entry as a page holds it.
func (e *IndexEntry) Canonical() (document.Raw, error) {
	data, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	doc, err := document.Parse(e.ID, data)
	if err != nil {
		return nil, err
	}
	return doc.Canonical(), nil
}

// seconds is 0, which leaves the member out, for a time that is not stated.
func seconds(d document.Duration) int {
	length, _ := d.Value()
	return int(length.Seconds())
}

func allergenNames(set recipe.AllergenSet) []string {
	if set == 0 {
		return nil
	}
	return strings.Split(set.String(), ", ")
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
