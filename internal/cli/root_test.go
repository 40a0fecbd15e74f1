package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cookwala/cookwala/internal/datadir/datadirtest"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestMain(m *testing.M) {
	testscript.Main(awayFromHome{m}, map[string]func(){
		"cookwala": func() {
			os.Exit(Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
		},
	})
}

// awayFromHome keeps the developer's own data folder, whose household would bind
// the commands, from any test. A script has an environment of its own.
type awayFromHome struct{ *testing.M }

func (m awayFromHome) Run() int {
	defer datadirtest.Hide()()
	return m.M.Run()
}

// TestScripts runs testdata/script, which has one script for each command.
// Besides testscript's own language, a script has:
//
//	exits CODE PROGRAM ARGS...   like exec, for exactly this exit code
//	[standard]                   true if the standard's data is at $STANDARD
func TestScripts(t *testing.T) {
	standard := standardtest.Path(optional{t})
	if _, err := os.Stat(standard); err != nil {
		standard = ""
	}

	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("STANDARD", standard)
			// Most commands then end before their first collection.
			env.Setenv("GOGC", "800")
			// By default the race detector holds every process for a second at exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "standard" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return standard != "", nil
		},
	})
}

// optional turns a skip into a note, so that without the standard's data the
// scripts still run all but their [standard] lines. In CI its absence stays fatal.
type optional struct{ testing.TB }

func (o optional) Skipf(format string, args ...any) { o.Logf(format, args...) }

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
