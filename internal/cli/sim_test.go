package cli

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// listening starts sim serve on a free loopback port. Its result is the exit
// code, then standard output, then standard error.
func listening(ctx context.Context, t *testing.T, args ...string) (address string, result func() string) {
	t.Helper()
	progress, stderr := io.Pipe()
	var stdout bytes.Buffer
	code := make(chan int, 1)
	go func() {
		code <- Run(ctx, append([]string{"sim", "serve", "--listen", "127.0.0.1:0"}, args...), nil, &stdout, stderr)
		stderr.Close()
	}()
	lines := bufio.NewReader(progress)
	first, _ := lines.ReadString('\n')
	address, ok := strings.CutPrefix(strings.TrimSpace(first), "Waiting for a controller on ")
	if !ok {
		t.Fatalf("it began with %q", first)
	}
	rest := make(chan []byte, 1)
	go func() {
		text, _ := io.ReadAll(lines)
		rest <- text
	}()
	return address, func() string {
		exit := <-code
		return fmt.Sprintf("exit %d\n%s%s", exit, &stdout, <-rest)
	}
}

func wantInResult(t *testing.T, result string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(result, want) {
			t.Errorf("no %q in:\n%s", want, result)
		}
	}
}

func TestExampleController(t *testing.T) {
	program := filepath.Join(t.TempDir(), "controller.exe") // Windows needs the suffix
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, "../../examples/controller").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	args := []string{"--recipes", "poached-eggs", "--recipes", "vegetable-pakora", "--fault", "sensor-nan", "--fault", "flame", "--runs", "5", "--seed", "5"}

	address, result := listening(t.Context(), t, args...)
	if out, err := exec.CommandContext(t.Context(), program, "--connect", address).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	overTCP := result()
	wantInResult(t, overTCP, "exit 0\n", `outside controller "example"`, "0 unsafe in 5 runs", " 0 false stops in 2 fault-free runs")

	piped, err := exec.Command("cookwala", append(append([]string{"sim", "serve"}, args...), "--", program)...).Output()
	if err != nil || len(piped) == 0 {
		t.Fatalf("%v: %s", err, piped)
	}
	wantInResult(t, overTCP, string(piped))
}

func TestServeIsInterruptedWhileItListens(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, result := listening(ctx, t, "--recipes", "steel-cut-oats")
	interrupt()
	wantInResult(t, result(), "exit 1\n", "interrupted before a controller connected")
}

func TestServeIsInterruptedWhileTheControllerThinks(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	address, result := listening(ctx, t, "--recipes", "steel-cut-oats", "--timeout", "0")
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintln(conn, `{"type":"hello","protocol":1,"name":"slow"}`)

	var last string
	lines := bufio.NewScanner(conn)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		if last = lines.Text(); strings.HasPrefix(last, `{"type":"frame"`) {
			interrupt()
		}
	}
	wantInResult(t, last, `"type":"error"`, "interrupted")
	wantInResult(t, result(), "exit 1\n", `outside controller "slow"`, "The campaign was cut short.")
}
