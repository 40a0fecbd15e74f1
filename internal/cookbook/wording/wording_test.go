package wording_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestSharedCases(t *testing.T) {
	data, err := os.ReadFile(standardtest.Cases(t, "recipe-import.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases struct {
		Ingredients, Durations []struct {
			Line, Name, Unit, Text   string
			Value, Minutes, Min, Max float64
		}
	}
	if err := json.Unmarshal(data, &cases, json.MatchCaseInsensitiveNames(true)); err != nil || len(cases.Ingredients) == 0 || len(cases.Durations) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range cases.Ingredients {
		got := wording.ParseIngredient(c.Line)
		a := cmp.Or(got.Amount, &wording.Amount{})
		if got.Name != c.Name || string(a.Unit) != c.Unit || a.Min != cmp.Or(c.Value, c.Min) || a.Max != cmp.Or(c.Value, c.Max) {
			t.Errorf("%q: got %q, %+v", c.Line, got.Name, a)
		}
	}
	for _, c := range cases.Durations {
		got, _ := wording.Duration(c.Text)
		if got.Min.Minutes() != cmp.Or(c.Minutes, c.Min) || got.Max.Minutes() != cmp.Or(c.Minutes, c.Max) {
			t.Errorf("%q: got %+v", c.Text, got)
		}
	}
}

// table runs the rows of a file in testdata, each "input => result".
func table(t *testing.T, name string, read func(string) string) {
	t.Helper()
	for input, want := range rows(t, name) {
		if got := read(input); got != want {
			t.Errorf("%s => %s, want %s", input, got, want)
		}
	}
}

func rows(tb testing.TB, name string) map[string]string {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	all := map[string]string{}
	for row := range strings.Lines(string(data)) {
		if input, want, ok := strings.Cut(row, " =>"); ok {
			all[input] = strings.TrimSpace(want)
		}
	}
	return all
}

func between[T comparable](low, high T) string {
	if low == high {
		return fmt.Sprint(low)
	}
	return fmt.Sprint(low, "..", high)
}

func TestIngredients(t *testing.T) {
	table(t, "ingredients.txt", func(line string) string {
		l := wording.ParseIngredient(line)
		got := "?"
		if a := l.Amount; a != nil {
			got = between(a.Min, a.Max) + " " + cmp.Or(a.Of, string(a.Unit))
		}
		got += " | " + l.Name
		if l.Note != "" {
			got += " | " + l.Note
		}
		if l.ToTaste {
			got += " +taste"
		}
		if l.Optional {
			got += " +optional"
		}
		return got
	})
}

func TestDurations(t *testing.T) {
	table(t, "durations.txt", func(text string) string {
		var all []string
		for _, span := range wording.Durations(text) {
			all = append(all, between(span.Min.Minutes(), span.Max.Minutes()))
		}
		return strings.Join(all, " ")
	})
}

func TestDurationFields(t *testing.T) {
	for text, minutes := range map[string]float64{
		"PT90M": 90, "pt1h5m": 65, "P1DT2H": 1560, "PT0,5H": 30, "P1H": 60, "P1H30M": 90, "PT3600S": 60, " 45 mins ": 45, "1 hr 5 min": 65,
		"P30M": 0, "P1Y": 0, "P": 0, "PT0S": 0, "PT-4H28M": 0, "PT99999999999999999999H": 0, "": 0, "5 min, then 2 days": 0,
	} {
		if got, ok := wording.Duration(text); ok != (minutes > 0) || ok && got.Max.Minutes() != minutes {
			t.Errorf("%q: got %v, %v, want %v minutes", text, got.Max, ok, minutes)
		}
	}
}

func TestTemperatures(t *testing.T) {
	table(t, "temperatures.txt", func(text string) string {
		var all []string
		for _, h := range wording.Temperatures(text) {
			all = append(all, between(h.C, h.MaxC)+[]string{"?", "g", "f", "c"}[h.Scale]+map[bool]string{true: "+fan"}[h.Fan])
		}
		return strings.Join(all, " ")
	})
}

func FuzzWording(f *testing.F) {
	for _, name := range []string{"ingredients.txt", "durations.txt", "temperatures.txt"} {
		for input := range rows(f, name) {
			f.Add(input)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		l := wording.ParseIngredient(text)
		if a := l.Amount; a != nil && (!(a.Min > 0) || a.Max < a.Min || math.IsInf(a.Max, 0) || a.Unit == "") {
			t.Errorf("amount %+v", a)
		}
		if !strings.Contains(text, l.Name) && l.Note != "" {
			t.Errorf("the name %q is not as written", l.Name)
		}
		for _, span := range wording.Durations(text) {
			if span.Min <= 0 || span.Max < span.Min || !strings.Contains(text, span.Text) {
				t.Errorf("span %+v", span)
			}
		}
		for _, h := range wording.Temperatures(text) {
			if !(h.C <= h.MaxC) || !strings.Contains(text, h.Text) {
				t.Errorf("heat %+v", h)
			}
		}
	})
}
