package portion

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/recipe"
)

func TestPropose(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, 1+n, 0, 0, 0, 0, time.UTC) }
	a := SubjectOf("a")
	for _, c := range []struct {
		meals    string // a dish's letter and what was left, the earliest first
		percent  int
		settings Settings
		want     string
	}{
		{"a30 a30", 100, nil, ""},
		{"a30 a20 a40", 100, nil, "dish 85"},
		{"a90 a90 a90", 100, nil, "dish 75"},
		{"a30 a30 a30 a10", 100, nil, ""},
		{"a0 a0 a0", 100, nil, "dish 110"},
		{"a0 a5 a0", 100, nil, ""},
		{"a25 b25 c25 d25 e25", 100, nil, "all 80"},
		{"a25 a25 a25 a25 a25", 100, nil, "dish 80"},
		{"a30 a30 a30", 100, Settings{a: {DecidedAt: day(0)}}, ""},
		{"a30 a30 a30", 100, Settings{a: {Accepted: []int{80}}}, ""},
		{"a30 a30 a30", 80, Settings{All: {Accepted: []int{80}}}, "dish 60"},
		{"a30 a30 a30", 50, Settings{a: {Accepted: []int{50}}}, ""},
	} {
		var meals []Meal
		for i, word := range strings.Fields(c.meals) {
			left, _ := strconv.ParseFloat(word[1:], 64)
			meals = append(meals, Meal{At: day(i), Recipe: word[:1], Percent: c.percent, LeftPct: left})
		}
		got := ""
		for _, p := range c.settings.Propose(meals) {
			got += fmt.Sprint(strings.Split(p.Subject, "-")[0], " ", p.To)
		}
		if got != c.want {
			t.Errorf("%s at %d%% with %v: %q, want %q", c.meals, c.percent, c.settings, got, c.want)
		}
	}
}

func TestServingsStayWithinTheRecipe(t *testing.T) {
	y := recipe.Yield{Servings: 4, Scaling: recipe.YieldScaling{MinScale: 0.5, MaxScale: 2}}
	for _, c := range [][3]float64{{4, 75, 3}, {3, 50, 2}, {8, 110, 8}, {1, 75, 1}, {12, 90, 10.8}, {1, 150, 1.5}} {
		if got := Servings(c[0], int(c[1]), y); got != c[2] {
			t.Errorf("%v: %v", c, got)
		}
	}
}
