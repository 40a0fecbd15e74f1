package store

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// addToken opens a database, adds a token and closes it.
func addToken(t *testing.T, path, id string) {
	t.Helper()
	s, err := Open(t.Context(), path)
	must(t, err)
	token := access.Token{ID: id, CreatedAt: time.Unix(1, 0)}
	copy(token.Hash[:], id)
	must(t, s.AddToken(t.Context(), token))
	must(t, s.Close())
}

func inspect(t *testing.T, path string) *View {
	t.Helper()
	v, err := Inspect(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { v.Close() })
	return v
}

func wantTokens(t *testing.T, path string, n int) {
	t.Helper()
	if tokens, err := inspect(t, path).Tokens(t.Context()); err != nil || len(tokens) != n {
		t.Errorf("%s has %d tokens, want %d (%v)", path, len(tokens), n, err)
	}
}

func TestAPathIsNotAURL(t *testing.T) {
	for _, name := range []string{"my kitchen", "what?mode=memory", "no#1", "100%", "a%20b", "it's", "küche"} {
		if runtime.GOOS == "windows" && strings.Contains(name, "?") {
			continue
		}
		parent := t.TempDir()
		must(t, os.Mkdir(filepath.Join(parent, name), 0o700))
		path, copied := filepath.Join(parent, name, "hub.db"), filepath.Join(parent, name, "copy.db")
		addToken(t, path, "a")
		must(t, inspect(t, path).CopyTo(t.Context(), copied))
		wantTokens(t, copied, 1)
		if beside, _ := os.ReadDir(parent); len(beside) != 1 || len(read(t, path)) == 0 {
			t.Errorf("the data for %q went elsewhere: %v", name, beside)
		}
	}
}

func TestAFileThatIsNoDatabaseIsLeftAlone(t *testing.T) {
	for _, text := range []string{"eggs\n", strings.Repeat("eggs, flour, milk\n", 1000)} {
		path := filepath.Join(t.TempDir(), "hub.db")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		_, opening := Open(t.Context(), path)
		_, inspecting := Inspect(t.Context(), path)
		for _, err := range []error{opening, inspecting} {
			if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "not a database") {
				t.Errorf("got %v", err)
			}
		}
		if string(read(t, path)) != text {
			t.Error("the file has changed")
		}
	}
}

func TestProcessesOpenANewDatabaseAtOnce(t *testing.T) {
	const variable, processes = "STORE_TEST_DATABASE", 4
	if path := os.Getenv(variable); path != "" {
		os.Stdout.WriteString("!")
		_, _ = os.Stdin.Read(make([]byte, 1)) // until it is closed
		addToken(t, path, strconv.Itoa(os.Getpid()))
		return
	}

	path := filepath.Join(t.TempDir(), "hub.db")
	gate, open, err := os.Pipe()
	must(t, err)
	defer gate.Close()
	var ends []func()
	for range processes {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env, cmd.Stdin = append(os.Environ(), variable+"="+path), gate
		stdout, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = stdout.Read(make([]byte, 1)) // it is ready
		must(t, err)
		ends = append(ends, func() {
			said, _ := io.ReadAll(stdout)
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v: %s", err, said)
			}
		})
	}
	open.Close()
	for _, end := range ends {
		end()
	}
	wantTokens(t, path, processes)
}

func TestInspectMakesNoDatabase(t *testing.T) {
	dir := t.TempDir()
	_, err := Inspect(t.Context(), filepath.Join(dir, "hub.db"))
	if left, _ := os.ReadDir(dir); !os.IsNotExist(err) || len(left) != 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
