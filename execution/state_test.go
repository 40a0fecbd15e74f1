package execution

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestTransitions(t *testing.T) {
	want := map[State]string{
		"accepted":    "refused preparing stopped",
		"preparing":   "running needs_human stopping failed",
		"running":     "paused needs_human stopping completed failed",
		"paused":      "running stopping",
		"needs_human": "running stopping failed",
		"stopping":    "stopped",
	}
	states := State("").Values()
	for _, from := range states {
		var next []string
		for _, to := range states {
			if from.CanMoveTo(to) {
				next = append(next, string(to))
			}
		}
		if got := strings.Join(next, " "); got != want[from] || from.Final() != (got == "") {
			t.Errorf("%s leads to %q and final is %v; want %q", from, got, from.Final(), want[from])
		}
	}
}

func TestPublishedTransitionVectors(t *testing.T) {
	var vectors []struct {
		ID, Kind string
		Input    struct{ From, To State }
		Expected struct{ Allowed bool }
	}
	if err := json.Unmarshal(standardtest.Read(t, "conformance", "transitions.json"), &vectors, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, v := range vectors {
		if v.Kind != "execution_transition" {
			continue
		}
		ran++
		if got := v.Input.From.CanMoveTo(v.Input.To); got != v.Expected.Allowed {
			t.Errorf("%s: allowed is %v", v.ID, got)
		}
	}
	if ran == 0 {
		t.Error("found no vectors")
	}
}
