package console

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/cookwala/cookwala/internal/console/jsonform"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
	"github.com/cookwala/cookwala/recipe"
)

// An id that has no words is shown as it is, in Latin letters.
func TestAllOfAHouseholdHasArabicWords(t *testing.T) {
	arabic, now := locales[1][0], time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC)
	need := func(words string) {
		t.Helper()
		rest := strings.NewReplacer("IDDSI", "", "USD", "").Replace(words)
		for _, marker := range facettest.Find([]byte(words)) {
			rest = strings.ReplaceAll(rest, marker, "")
		}
		if words == "" || strings.ContainsFunc(rest, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) {
			t.Errorf("%q is not Arabic", words)
		}
	}
	for _, kind := range facet.Types() {
		need(arabic.FactType(kind.ID) + arabic.FactFamily(kind.Family) + arabic.Travel(kind))
		for _, subject := range subjectsFor(kind) {
			need(arabic.Subject(subject))
		}
		for f := range jsonform.New("", arabic.valueField(kind, nil), nil, jsonform.Words{}).All {
			need("." + f.Label)
			for _, o := range f.Options {
				need(o.Label)
			}
		}
	}
	for _, id := range recipe.IncidentTypes() {
		need(arabic.Mishap(id))
	}
	told := map[facet.ConstraintType]bool{}
	for seed := range uint64(5) {
		var facts []*facet.Fact
		for _, f := range facettest.New(seed, now).All() {
			fact, _ := facet.Read(f)
			facts = append(facts, fact)
		}
		for _, role := range facet.Grocer.Values() {
			need(arabic.Outsider(role))
			view, err := constraint.Derive(facts, nil, constraint.Request{Role: role, Now: now})
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range view.Constraints {
				told[c.Type] = true
				for _, line := range arabic.ToldValue(c.Value) {
					need(line.Label + line.Text)
				}
			}
		}
	}
	for _, c := range facet.AccessPoint.Values() {
		need(arabic.ConstraintName(c))
	}
	if len(told) < 23 {
		t.Errorf("only %d constraints were put in words", len(told))
	}
}

func TestFoodsArePartedAtAnArabicAnd(t *testing.T) {
	for line, want := range map[string]string{"كيوي ومانجو وفراولة": "كيوي|مانجو|فراولة", "ماء ورد": "ماء ورد", "kiwi and mango; figs": "kiwi|mango|figs"} {
		if got := strings.Join(foodsOnLine(line), "|"); got != want {
			t.Errorf("%q gave %q", line, got)
		}
	}
}
