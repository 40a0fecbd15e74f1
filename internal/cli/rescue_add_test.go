package cli

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestRescueAddTakesFilesInAnyOrderAndWarns(t *testing.T) {
	dir := t.TempDir()
	says := func(stdin, want string, args ...string) {
		t.Helper()
		var out strings.Builder
		args = append(append([]string{"rescue"}, args...), "--data", dir, "--now", "2026-11-09T19:00:00+02:00")
		if code := Run(t.Context(), args, strings.NewReader(stdin), &out, &out); code != exitOK || !strings.Contains(out.String(), want) {
			t.Fatalf("exit %d, and no %q in:\n%s", code, want, &out)
		}
	}
	add := []string{"add"}
	for _, name := range []string{"handover-2", "handover-1", "claim", "offer"} {
		add = append(add, standardtest.Path(t, "examples", "humanitarian", "flows", "food-bank-cairo", name+".json"))
	}
	says("", "added", add...)
	says("", "leg 2", "list", "handovers", "--offer", "w4e")
	says(`{"profile": "0.2.0", "kind": "Distribution", "id": "di-few", "org": "org:test.bank", "date": "2026-11-09", "site": {"country": "EG", "admin1": "Giza"}, "meals": 4}`,
		"fewer than ten people", "add", "-")
}
