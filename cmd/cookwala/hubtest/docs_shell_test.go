//go:build unix

package hubtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cookwala/cookwala/internal/standardtest"
)

// A shell is the terminal of one page's reader. It is an interpreter in this
// process, so that every program's arguments pass through it once expanded.
type shell struct {
	*testing.T
	runner  *interp.Runner
	root    string // stands for /, and holds the home and working folders
	network *network
	output  transcript

	mu       sync.Mutex
	children []*child
}

type expectation struct {
	exit    int
	endless bool // it goes on until it is interrupted
}

// A turn is one statement, as it is being carried out.
type turn struct {
	expectation
	background bool
	settled    chan struct{} // the reader would now type the next
	settle     func()

	mu       sync.Mutex
	failures []int // the exit codes that a pipe or $(…) would hide
	refusal  error // why the harness would not start something
}

type turnKey struct{}

func newShell(t *testing.T, f fixture) *shell {
	sh := &shell{T: t, root: t.TempDir()}
	work, standard := filepath.Join(sh.root, "work"), ""
	for _, dir := range []string{"work", "home", "tmp"} {
		must(t, os.Mkdir(filepath.Join(sh.root, dir), 0o700))
	}
	sh.network = newNetwork(t, f, work)
	for _, file := range f.files {
		path := filepath.Join(work, file.Name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, file.Data, 0o600))
	}
	if f.mentions("$STANDARD") {
		standard = standardtest.Path(t)
	}
	top, err := filepath.Abs(checkout)
	must(t, err)
	sh.runner, err = interp.New(interp.Dir(work), interp.StdIO(nil, &sh.output, &sh.output),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return sh.exec }),
		interp.Env(expand.ListEnviron(
			"PATH="+os.Getenv("PATH"), "HOME="+filepath.Join(sh.root, "home"), "TMPDIR="+filepath.Join(sh.root, "tmp"),
			"CHECKOUT="+top, "STANDARD="+standard, "WEB="+sh.network.web.URL,
			"http_proxy="+sh.network.web.URL, "https_proxy="+sh.network.web.URL, "no_proxy=localhost,127.0.0.1")))
	must(t, err)
	t.Cleanup(func() {
		sh.stop(func(*child) bool { return true })
		var cpu time.Duration
		for _, c := range sh.children {
			cpu += c.ProcessState.UserTime() + c.ProcessState.SystemTime()
		}
		t.Logf("%s: %d programs, %.1f s of CPU", t.Name(), len(sh.children), cpu.Seconds())
	})
	functions, err := os.ReadFile(filepath.Join(fixtures, "functions.sh"))
	must(t, err)
	sh.script("functions.sh", string(functions))
	return sh
}

// script runs a fixture's commands, which have to succeed.
func (sh *shell) script(place, text string) {
	sh.Helper()
	all, err := statements(text)
	must(sh, err)
	for _, s := range all {
		sh.run(place, source(s.Stmt), expectation{})
	}
}

var systemPath = regexp.MustCompile(`(^|[\s=<>"'])(/(etc|home|media|mnt|opt|srv|tmp|usr|var)/)`)

// run carries out one statement, and ends the page's test if it goes wrong.
func (sh *shell) run(place, text string, want expectation) {
	sh.Helper()
	all, err := statements(sh.network.mapPorts(systemPath.ReplaceAllString(text, "${1}"+sh.root+"${2}")))
	must(sh, err)
	s := all[0].Stmt
	now := &turn{expectation: want, background: s.Background, settled: make(chan struct{})}
	now.settle = sync.OnceFunc(func() { close(now.settled) })
	if s.Background { // a job that is no server is waited for
		job, err := statements("{ job; settled; } &")
		must(sh, err)
		s.Background = false
		job[0].Cmd.(*syntax.Block).Stmts[0] = s
		s = job[0].Stmt
	}
	printed := len(sh.output.from(0))

	ended := make(chan error, 1)
	go func() {
		err := sh.runner.Run(context.WithValue(sh.Context(), turnKey{}, now), s)
		if now.background {
			select {
			case <-now.settled:
			case <-sh.Context().Done():
			}
		}
		ended <- err
	}()
	select {
	case err = <-ended:
		err = now.judge(s, err)
	case <-time.After(5 * patience):
		err = errors.New("it has not ended")
	}
	if err != nil {
		output := sh.output.from(printed)
		sh.Fatalf("%s: %s\n%v; see %s/README.md. The output ends:\n%s", place, text, err, fixtures, output[max(len(output)-1500, 0):])
	}
	sh.stop(func(c *child) bool { return c.ctx.Err() != nil }) // a server that was killed has ended by the next command
}

func (now *turn) judge(s *syntax.Stmt, err error) error {
	now.mu.Lock()
	defer now.mu.Unlock()
	status, exited := errors.AsType[interp.ExitStatus](err)
	if now.refusal != nil || err != nil && !exited {
		return errors.Join(now.refusal, err)
	}
	got := int(status)
	if got == 0 && len(now.failures) > 0 && !handlesFailure(s) {
		got = now.failures[0]
	}
	if got != now.exit {
		return fmt.Errorf("it exits with %d, not %d", got, now.exit)
	}
	return nil
}

func handlesFailure(s *syntax.Stmt) (handles bool) {
	syntax.Walk(s, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.WhileClause:
			handles = true
		case *syntax.BinaryCmd:
			handles = handles || node.Op == syntax.OrStmt
		case *syntax.Stmt:
			handles = handles || node.Negated
		}
		return true
	})
	return handles
}

// exec is given every command that is not the shell's own.
func (sh *shell) exec(ctx context.Context, command []string) error {
	now, call := ctx.Value(turnKey{}).(*turn), interp.HandlerCtx(ctx)
	code, err := 0, error(nil)
	switch command[0] {
	case "stop-servers":
		sh.stop(func(c *child) bool { return c.server })
	case "settled":
		now.settle()
	case "map-ports":
		err = sh.mapPorts(call.Stdout, call.Stdin)
	default:
		code, err = sh.start(ctx, now, command)
	}
	now.mu.Lock()
	defer now.mu.Unlock()
	if err != nil {
		now.refusal, code = err, 127
	}
	if code != 0 {
		now.failures = append(now.failures, code)
		now.settle()
		return interp.ExitStatus(code)
	}
	return nil
}

func (sh *shell) mapPorts(to io.Writer, from io.Reader) error {
	text, err := io.ReadAll(from)
	if err == nil {
		_, err = io.Copy(to, strings.NewReader(sh.network.mapPorts(string(text))))
	}
	return err
}
