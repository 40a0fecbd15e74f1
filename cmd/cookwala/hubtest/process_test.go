package hubtest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/datadir/datadirtest"
)

var seed = flag.Uint64("seed", 1, "chooses the requests and the moments of kills; the scheduler adds chance of its own")

// patience only keeps a broken hub from hanging a test. Nothing is judged by it.
const patience = time.Minute

var buildDir string

func TestMain(m *testing.M) {
	if body := os.Getenv(bareBody); body != "" {
		serveBare([]byte(body))
	}
	var err error
	if buildDir, err = os.MkdirTemp("", "hubtest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	defer datadirtest.Hide()()
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	if program := os.Getenv("COOKWALA_TEST_PROGRAM"); program != "" {
		return filepath.Abs(program)
	}
	// go test reuses a result until something that the test read has changed, and
	// does not see what the compiler reads.
	for _, dir := range []string{"client", "cmd", "device", "document", "execution", "internal", "recipe", "trust"} {
		if err := filepath.WalkDir(filepath.Join("../../..", dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return "", err
		}
	}
	program := filepath.Join(buildDir, "cookwala.exe") // Windows needs the suffix, and others do not mind
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, "..").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return program, nil
})

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A process is a server that a test has started, and a client of it.
type process struct {
	testing.TB
	cmd       *exec.Cmd
	stderr    transcript
	transport *http.Transport
	token     string

	// url is set when listening is closed, and exit when gone is.
	url             string
	exit            error
	listening, gone chan struct{}
	doomed          atomic.Bool
}

// launchHub does not wait for the hub to come up. Its device has no arm, so that
// runs ask for a person.
func launchHub(tb testing.TB, dir string, flags ...string) *process {
	tb.Helper()
	program, err := build()
	must(tb, err)
	cmd := exec.Command(program, append([]string{"hub", "--data", dir, "--port", "0", "--device", "plain-hob"}, flags...)...)
	cmd.Env = append(os.Environ(), "COOKWALA_HUB_TOKEN=")
	return launch(tb, cmd)
}

func startHub(tb testing.TB, dir string, flags ...string) *process {
	tb.Helper()
	return launchHub(tb, dir, flags...).ready()
}

var address = regexp.MustCompile(`https?://127\.0\.0\.1:\d+`)

func launch(tb testing.TB, cmd *exec.Cmd) *process {
	tb.Helper()
	p := &process{TB: tb, cmd: cmd, listening: make(chan struct{}), gone: make(chan struct{})}
	p.transport = &http.Transport{DialContext: p.dial, MaxIdleConnsPerHost: 256}
	cmd.Stderr = &p.stderr
	stdout, err := cmd.StdoutPipe()
	must(tb, err)
	must(tb, cmd.Start())
	go func() {
		defer close(p.gone)
		line, _ := bufio.NewReader(stdout).ReadString('\n') // there is none if it does not come up
		if p.url = address.FindString(line); p.url != "" {
			close(p.listening)
		}
		p.exit = cmd.Wait()
	}()
	tb.Cleanup(p.kill)
	return p
}

// dial keeps off a dead server's port, which may be someone else's by now.
func (p *process) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if p.doomed.Load() || closed(p.gone) {
		return nil, errors.New("the process has ended")
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (p *process) ready() *process {
	p.Helper()
	select {
	case <-p.listening:
	case <-p.gone:
		p.Fatalf("it did not come up: %v\n%s", p.exit, p.stderr.from(0))
	case <-time.After(patience):
		p.Fatalf("it has not come up:\n%s", p.stderr.from(0))
	}
	return p
}

// kill is kill -9.
func (p *process) kill() {
	p.doomed.Store(true)
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.gone
	p.transport.CloseIdleConnections()
}

// exitCode waits for the process to end by itself.
func (p *process) exitCode() int {
	p.Helper()
	p.await("the process to end", func() bool { return closed(p.gone) })
	return p.cmd.ProcessState.ExitCode()
}

// await polls, since another process cannot be given a fake clock.
func (p *process) await(what string, done func() bool) {
	p.Helper()
	for began := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(began) > patience {
			log := p.stderr.from(0)
			p.Fatalf("gave up waiting for %s; the log ends:\n%s", what, log[max(len(log)-2000, 0):])
		}
	}
}

// A transcript is output that can be read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (t *transcript) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, text...)
	return len(text), nil
}

// from returns the whole lines after an offset.
func (t *transcript) from(offset int) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text[offset : bytes.LastIndexByte(t.text, '\n')+1]
}
