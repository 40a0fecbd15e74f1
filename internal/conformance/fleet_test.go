package conformance

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestRunsThatContradictThemselves(t *testing.T) {
	example := string(parse(t, encode(t, parse(t, standardtest.Read(t, "examples", "fleet", "production-run-disaster.json")).Value())).Bytes())
	example = strings.NewReplacer(": ", ":", "\n", "").Replace(example)
	for _, tc := range []struct{ old, changed, pointer, message string }{
		{`"pass":false`, `"pass":true`, "/ccps/2/pass", "this check failed"},
		{`"observed":63`, `"observed":59.9`, "/ccps/1/pass", "this check failed"},
		{`"observed":95`, `"observed":121`, "/ccps/3/pass", "this check failed"},
		{`"method":"probe"`, `"method":"not_measured"`, "/ccps/0/pass", "unverified"},
		{`"observed":94,`, ``, "/ccps/0/pass", "unverified"},
		{`"unit":"min"`, `"unit":"degC"`, "/ccps/3/unit", "not measured in"},
		{`"batch":6`, `"batch":7`, "/ccps/3/batch", "only 6 batches"},
		{`"ccpFailures":1`, `"ccpFailures":0`, "/outcome/ccpFailures", "counts even when"},
		{`"mealsServed":650`, `"mealsServed":711`, "/outcome/mealsServed", "only 710"},
		{`T13:30:00`, `T11:00:00`, "/serveWindow/to", "after the start"},
		{`T10:45:00`, `T08:45:00`, "/assignments/2/plannedEnd", "after the start"},
		{`example-lentil-soup`, `other-soup`, "", "not among the run's recipes"},
	} {
		found := false
		report := Validate(parse(t, []byte(strings.Replace(example, tc.old, tc.changed, 1))))
		for _, p := range report.Problems {
			found = found || strings.HasPrefix(p.Pointer, tc.pointer) && strings.Contains(p.Message, tc.message)
		}
		if !found || report.OK() {
			t.Errorf("%s for %s: %v", tc.changed, tc.old, report.Problems)
		}
	}
}
