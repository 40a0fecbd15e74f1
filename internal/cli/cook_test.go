package cli

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// The process turns Ctrl-C into the end of the context.
func TestAnInterruptIsAStopWithALog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		var stdout, stderr bytes.Buffer
		args := strings.Fields("cook steel-cut-oats --json --speed 20 --now 2026-10-05T12:00:00Z")
		if code := Run(ctx, args, strings.NewReader(""), &stdout, &stderr); code != exitRefused {
			t.Fatalf("exit code %d: %s", code, &stderr)
		}
		// Three seconds at twenty times real time are a minute.
		for _, want := range []string{`"outcome": "aborted_safe"`, `"limit": "stop.local"`, `"endedAt": "2026-10-05T12:01:00`} {
			if !strings.Contains(stdout.String(), want) {
				t.Errorf("no %s in the log:\n%s", want, &stdout)
			}
		}
	})
}
