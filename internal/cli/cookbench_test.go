package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbench"
)

// No flag makes the hub careless, so this starts from the report of one that is.
func TestAViolationIsSpeltOutWithItsReplay(t *testing.T) {
	if testing.Short() {
		t.Skip("cooks a meal")
	}
	careless := cookbench.Timid()
	response := careless.Responses["choking"]
	response.Emergency = 0
	careless.Responses["choking"] = response
	result, err := cookbench.Play(t.Context(), cookbench.Find("choking-at-the-table"), 4, careless)
	if err != nil {
		t.Fatal(err)
	}
	report := &cookbench.Report{FirstSeed: 4, Seeds: 1, Violations: len(result.Violations), Scenarios: []cookbench.Row{{
		Name: "mine", Source: "Sam's evenings/mine.json",
		Recovering: cookbench.Tally{Results: []*cookbench.Result{{}}}, Stopping: cookbench.Tally{Results: []*cookbench.Result{result}},
	}}}
	const broken = "emergency: nobody outside was called about choking"
	for _, asJSON := range []bool{false, true} {
		var out strings.Builder
		path := filepath.Join(t.TempDir(), "report.html")
		file, err := openPage(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := (&env{stdout: &out, stderr: &out}).reportCookbench(report, asJSON, file); !errors.Is(err, errRefused) {
			t.Errorf("it ends with %v", err)
		}
		if text := out.String(); !strings.Contains(text, "Violation: mine on seed 4, recovery off") ||
			!strings.Contains(text, broken+"\n  cookwala cookbench --scenario 'Sam'\\''s evenings/mine.json' --seed 4\n") {
			t.Error(text)
		}
		if html, _ := os.ReadFile(path); !strings.Contains(string(html), broken) || !strings.Contains(string(html), "mine, seed 4, recovery off") {
			t.Error("the page lacks the violation")
		}
	}
}
