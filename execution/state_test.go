package execution

import (
	"strings"
	"testing"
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
