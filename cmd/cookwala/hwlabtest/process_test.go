package hwlabtest

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/datadir/datadirtest"
	"github.com/cookwala/cookwala/internal/testsuite"
)

// patience only keeps a broken test from hanging. Nothing is judged by it.
const patience = time.Minute

const token = "only-for-the-hubs-of-these-tests"

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "hwlabtest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	defer datadirtest.Hide()()
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	// Looking at the source keeps go test from reusing a result after it has changed.
	if err := filepath.WalkDir("../../../internal", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
		return "", err
	}
	program := filepath.Join(buildDir, "cookwala.exe")
	out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, "..").CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, out)
	}
	return program, err
})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await polls, since another process cannot be given a fake clock.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func cookwala(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	testsuite.Slow(t, "runs the bench in real time")
	program, err := build()
	must(t, err)
	cmd := exec.Command(program, args...)
	// The processes take turns, so a second thread in each would only spin.
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=400", "COOKWALA_PANEL_KEY=key", "COOKWALA_HUB_TOKEN="+token, "COOKWALA_NOTIFY=")
	return cmd
}

// A process ends with its test, which shows its standard error if it has failed.
type process struct {
	cmd *exec.Cmd
	out *bufio.Reader
}

func start(t *testing.T, cmd *exec.Cmd) process {
	t.Helper()
	var said strings.Builder
	if cmd.Stderr == nil {
		cmd.Stderr = &said
	}
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	p := process{cmd, bufio.NewReader(out)}
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			t.Logf("%v said:\n%s", cmd.Args[1:], said.String()[max(said.Len()-3000, 0):])
		}
	})
	return p
}

// kill is kill -9, and returns once the process has gone.
func (p process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()
}

func (p process) line() string {
	line, _ := p.out.ReadString('\n') // there is none if it has ended
	return strings.TrimSpace(line)
}

// serve starts one of the bench's servers, and returns its address.
func serve(t *testing.T, args ...string) (process, string) {
	t.Helper()
	p := start(t, cookwala(t, append([]string{"hwlab"}, append(args, "--port", "0")...)...))
	url := p.line()
	if url == "" {
		t.Fatalf("%v did not come up", args)
	}
	return p, url
}
