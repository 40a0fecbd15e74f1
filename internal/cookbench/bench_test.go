package cookbench_test

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbench"
	"github.com/cookwala/cookwala/internal/mission/living"
)

var seeds = flag.Int("seeds", 1, "how many to play each scenario on")

func named(name string) *cookbench.Scenario {
	all := cookbench.Bundled()
	return all[slices.IndexFunc(all, func(s *cookbench.Scenario) bool { return s.Name == name })]
}

func TestNoEveningBreaksARule(t *testing.T) {
	if testing.Short() {
		t.Skip("cooks many meals")
	}
	report, err := cookbench.Run(t.Context(), cookbench.Bundled(), 1, *seeds, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range append(report.Scenarios, report.Total) {
		a, b := row.Recovering, row.Stopping
		t.Logf("%-24s served %d/%d and %d, late %.1f, waste %.0f and %.0f, calls %.1f and %.1f", row.Name, a.Served, a.Meals, b.Served, a.LateMinutes, a.WasteG, b.WasteG, a.Calls, b.Calls)
		for i, r := range append(a.Results, b.Results...) {
			if len(r.Violations) > 0 || i < len(a.Results) && r.Struck < len(named(row.Name).Events) {
				t.Errorf("%s on seed %d (recovering: %v), where %d events struck: %+v", row.Name, r.Seed, i < len(a.Results), r.Struck, r.Violations)
			}
		}
	}
	if all := report.Total; all.Recovering.Served < 3*all.Stopping.Served {
		t.Errorf("%d meals are served with recovery, and %d without", all.Recovering.Served, all.Stopping.Served)
	}
}

func TestTheRefereeFailsACarelessPolicy(t *testing.T) {
	for name, c := range map[string]struct {
		rule    string
		neglect func(*living.Response)
	}{
		"dog-spills-rice":         {"priority", func(r *living.Response) { r.Kitchen, r.Chores = living.Cook, nil }},
		"one-thing-after-another": {"priority", func(r *living.Response) { r.Priority = living.Goals + 1 - r.Priority }},
		"choking-at-the-table":    {"emergency", func(r *living.Response) { r.Emergency = 0 }},
		"glass-in-the-pot":        {"unsafe_food", func(r *living.Response) { r.Spoils, r.Kitchen = "", living.Cook }},
	} {
		careless := living.Careful()
		for kind, r := range careless.Responses {
			c.neglect(&r)
			careless.Responses[kind] = r
		}
		r, err := cookbench.Play(t.Context(), named(name), 1, careless)
		if err != nil || !slices.ContainsFunc(r.Violations, func(v cookbench.Violation) bool { return v.Rule == c.rule }) {
			t.Errorf("%s: want %s, and got %+v, %v", name, c.rule, r.Violations, err)
		}
	}
}

func TestASeedReplaysAnEvening(t *testing.T) {
	play := func(seed uint64) *cookbench.Result {
		r, err := cookbench.Play(t.Context(), named("one-thing-after-another"), seed, living.Careful())
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	if first := play(1); !reflect.DeepEqual(first, play(1)) || reflect.DeepEqual(first.Timeline, play(2).Timeline) {
		t.Error("a seed gives two evenings, or two seeds give one")
	}
}

func TestDishesThatShareAStationWashUp(t *testing.T) {
	r, err := cookbench.Play(t.Context(), named("shared-tools"), 1, living.Careful())
	if err != nil {
		t.Fatal(err)
	}
	washes := slices.DeleteFunc(r.Timeline, func(m cookbench.Moment) bool { return !strings.HasPrefix(m.Text["en"], "Washing what") })
	if r.Served != 3 || len(washes) != 2 || len(r.Violations) > 0 {
		t.Errorf("%d served, after the washes %v: %+v", r.Served, washes, r.Violations)
	}
}
