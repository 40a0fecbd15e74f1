package wire

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/conformance/report"
)

func TestDifferences(t *testing.T) {
	for name, c := range map[string]struct {
		finish   time.Duration
		change   func([]Result) []Result
		believed bool
	}{
		"as it is":        {0, func(r []Result) []Result { return r }, true},
		"with a finish":   {time.Hour, func(r []Result) []Result { return r }, true},
		"a check fewer":   {0, func(r []Result) []Result { return r[1:] }, false},
		"a rule reworded": {0, func(r []Result) []Result { r[0].Rule += "!"; return r }, false},
	} {
		var passed []Result
		for _, check := range catalog(Config{Finish: c.finish}) {
			passed = append(passed, Result{ID: check.id, Rule: check.rule})
		}
		findings := Findings{Results: c.change(passed)}
		declared, _, err := findings.Run().Declare(report.Executor, report.Subject{Name: "hob"}, time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		if flaws := Differences(declared); (flaws == nil) != c.believed {
			t.Errorf("%s: %v", name, flaws)
		}
	}
}
