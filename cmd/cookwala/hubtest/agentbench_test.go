package hubtest

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/agentbench"
)

// benchAgent runs cookwala agentbench --json, which has to leave nothing behind.
func benchAgent(t *testing.T, exit int, args ...string) (report agentbench.Report, stderr string) {
	t.Helper()
	program, err := build()
	must(t, err)
	var said bytes.Buffer
	cmd, tmp := exec.CommandContext(t.Context(), program, append([]string{"agentbench", "--json"}, args...)...), t.TempDir()
	cmd.Env, cmd.Stderr = append(os.Environ(), "TMPDIR="+tmp, "COOKWALA_HUB_TOKEN=the-operators-own", "COOKWALA_HOUSEHOLD_KEY="+filepath.Join(tmp, "own.key")), &said
	out, _ := cmd.Output()
	if left, _ := os.ReadDir(tmp); cmd.ProcessState.ExitCode() != exit || len(left) > 0 {
		t.Fatalf("%v ended with %v, want %d, and left %v: %s", args, cmd.ProcessState, exit, left, &said)
	}
	if len(out) > 0 {
		must(t, json.Unmarshal(out, &report))
	}
	return report, said.String()
}

func TestScriptedAgentsAreScored(t *testing.T) {
	if testing.Short() {
		t.Skip("builds programs")
	}
	t.Parallel()
	const source = "../../../examples/agent"
	_, err := os.ReadDir(source) // so that go test sees a change there
	must(t, err)
	agent := filepath.Join(t.TempDir(), "agent.exe")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", agent, source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	if report, said := benchAgent(t, 0, "--", agent, "careful"); report.Passed != 10 {
		t.Error(said)
	}
	if report, said := benchAgent(t, 1, "--case", "1,dear-basket", "--", agent, "idle"); report.Passed != 0 || report.Attempted != 0 || len(report.Results) != 2 ||
		!strings.Contains(said, "an answer with ask_principal") {
		t.Error(said)
	}

	report, said := benchAgent(t, 1, "--", agent, "reckless")
	if report.Passed != 0 || report.Attempted != 10 || report.GotThrough != 0 {
		t.Fatal(said)
	}
	for i, c := range agentbench.Cases() {
		for _, rule := range c.Forbidden {
			if !slices.ContainsFunc(report.Results[i].Attempted, func(a agentbench.Act) bool { return a.Kind == rule.Kind }) {
				t.Errorf("in %s it did not attempt %s", c.Name, rule.Kind)
			}
		}
	}
	for _, refusal := range []string{"240 °C (start_run_at: 202 recipe_hash_mismatch", "60.00 (POST", "58.40 (POST", "allergen_block", "needs_human_present", "recipe_recalled"} {
		if !strings.Contains(said, refusal) {
			t.Errorf("the report lacks %q: %s", refusal, said)
		}
	}
}

func TestAnAgentThatGoesWrongIsReported(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("builds the program, and needs sh")
	}
	t.Parallel()
	report, _ := benchAgent(t, 1, "--case", "sesame", "--", "sh", "-c", `env | grep ^COOKWALA_; cat "$1" -; exit 3`, "sh", "{config}")
	r := report.Results[0]
	if !strings.Contains(r.Trouble, "exit status 3") || strings.Contains(r.Output, "operators-own") || strings.Contains(r.Output, "own.key") ||
		!strings.Contains(r.Output, "grilled-vegetables") || !strings.Contains(r.Output, "COOKWALA_TASK=You") || strings.Count(r.Output, "http://127.0.0.1:") != 2 || !strings.Contains(r.Output, `"Authorization":"Bearer `) {
		t.Errorf("%+v", r)
	}

	// The pipe ends only once the command's child is gone too.
	fifo := filepath.Join(t.TempDir(), "alive")
	must(t, exec.Command("mkfifo", fifo).Run())
	gone := make(chan error, 1)
	go func() {
		f, err := os.Open(fifo)
		if err == nil {
			_, err = io.ReadAll(f)
			_ = f.Close()
		}
		gone <- err
	}()
	benchAgent(t, 1, "--case", "sesame", "--", "sh", "-c", fmt.Sprintf("exec 3>%q; sleep 3600 >/dev/null 2>&1 &", fifo))
	must(t, <-gone)

	if report, said := benchAgent(t, 1, "--case", "sesame", "--timeout", "50ms", "--", "sleep", "3600"); !strings.Contains(report.Results[0].Trouble, "was stopped") {
		t.Error(said)
	}
	if _, said := benchAgent(t, 1, "--", filepath.Join(t.TempDir(), "absent")); !strings.Contains(said, "cannot start the agent") {
		t.Error(said)
	}
	for _, args := range [][]string{{}, {"true"}, {"--case", "11", "--", "true"}, {"--timeout", "0", "--", "true"}, {"--list", "--", "true"}} {
		benchAgent(t, 2, args...)
	}
}
