package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/execution"
)

// A remoteRig is a working folder, and a hub on a free port that every command
// is pointed at.
type remoteRig struct {
	*testing.T
	url string
}

// newRemoteRig runs the hub command with these flags until the test ends.
func newRemoteRig(t *testing.T, flags ...string) *remoteRig {
	t.Chdir(t.TempDir())
	t.Setenv("COOKWALA_DATA", "data")
	t.Setenv("COOKWALA_HUB_TOKEN", "")
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	banner, stdout := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stdout.Close()
		Run(ctx, append([]string{"hub", "--port", "0"}, flags...), nil, stdout, t.Output())
	}()
	t.Cleanup(func() { cancel(); <-ended })

	line, _ := bufio.NewReader(banner).ReadString('\n')
	banner.Close()
	r := &remoteRig{t, regexp.MustCompile(`http://[\d.:]+`).FindString(line)}
	if r.url == "" {
		t.Fatalf("the hub did not start: %q", line)
	}
	t.Setenv("COOKWALA_HUB", r.url)
	return r
}

// remote reaches the hub as a command would, for the routes that no command calls.
func (r *remoteRig) remote() *remoteFlags {
	return &remoteFlags{hub: r.url, token: os.Getenv("COOKWALA_HUB_TOKEN")}
}

// run wants an exit code, and each pattern in one output or the other. It
// returns standard output.
func (r *remoteRig) run(code int, line string, patterns ...string) string {
	r.Helper()
	var stdout, stderr strings.Builder
	got := Run(r.Context(), strings.Fields(line), strings.NewReader(""), &stdout, &stderr)
	both := stdout.String() + stderr.String()
	if got != code {
		r.Fatalf("%s: exit code %d, want %d\n%s", line, got, code, both)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(both) {
			r.Errorf("%s: no %q in\n%s", line, pattern, both)
		}
	}
	return stdout.String()
}

// start returns the id of a run that was accepted.
func (r *remoteRig) start(args string) string {
	r.Helper()
	var status execution.Status
	r.check(json.Unmarshal([]byte(r.run(0, "start --json "+args)), &status))
	return status.ID
}

// await returns the run's first status in a state, and at a step unless that is final.
func (r *remoteRig) await(id string, state execution.State) *execution.Status {
	r.Helper()
	hub, err := client.New(r.url)
	r.check(err)
	for status, err := range hub.Watch(r.Context(), id) {
		if r.check(err); status.State == state && (status.Step != nil || state.Final()) {
			return status
		}
	}
	r.Fatalf("%s ended without being %s", id, state)
	return nil
}

func (r *remoteRig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
