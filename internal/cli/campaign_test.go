package cli

import (
	"bytes"
	"strings"
	"testing"
)

// A hob with no sensors has no defence against an executor gone wrong.
func TestAnUnsafeRunIsReplayedByItsCommand(t *testing.T) {
	run := func(line string) string {
		var stdout, stderr bytes.Buffer
		if code := Run(t.Context(), strings.Fields(line)[1:], strings.NewReader(""), &stdout, &stderr); code != exitRefused {
			t.Fatalf("%s: exit code %d\n%s%s", line, code, &stdout, &stderr)
		}
		return stdout.String()
	}
	for _, more := range []string{"", " --parallel"} {
		report := run("cookwala campaign --runs 8 --recipes steel-cut-oats --device plain-hob --fault executor-full-heat --now 2026-10-05T12:00:00Z" + more)
		_, finding, found := strings.Cut(report, "Unsafe: run ")
		lines := strings.Split(strings.Split(finding, "\n\n")[0], "\n")
		if !found || len(lines) < 3 {
			t.Fatalf("no unsafe run in:\n%s", report)
		}
		if replay := run(lines[len(lines)-1]); !strings.Contains(replay, "Referee: unsafe.\n"+lines[1]) {
			t.Errorf("the campaign found\n%s\nand the replay\n%s", lines[1], replay)
		}
	}
}
