package hubtest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// A keptRead is something that a release said of its fixture: through a command,
// or through a route of a server. testdata/upgrade/write.sh writes them.
type keptRead struct {
	Run    string `json:"run"`
	Server string `json:"server"`
	Token  string `json:"token"`
	Get    string `json:"get"`
	// Reply is the JSON. A page only has to say Says.
	Reply any    `json:"reply"`
	Says  string `json:"says"`
}

// An upgrade is a copy of a release's fixture, in the hands of today's program.
type upgrade struct {
	*testing.T
	dir, now string
}

func TestEveryReleasesDataOpensWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("the program is not built with the race detector")
	}
	fixtures, _ := filepath.Glob("testdata/upgrade/*/reads.json")
	if fixtures == nil {
		t.Fatal("there is no fixture")
	}
	for _, path := range fixtures {
		fixture := filepath.Dir(path)
		t.Run(filepath.Base(fixture)+"/folder", func(t *testing.T) { copyFixture(t, fixture).readBack() })
		t.Run(filepath.Base(fixture)+"/backup", func(t *testing.T) {
			u := copyFixture(t, fixture)
			must(t, os.RemoveAll(filepath.Join(u.dir, "data")))
			u.succeed("restore backup.zip --now " + u.now)
			u.readBack()
		})
	}
}

// copyFixture makes every file private, as git keeps no such modes.
func copyFixture(t *testing.T, fixture string) upgrade {
	u := upgrade{T: t, dir: t.TempDir()}
	must(t, os.CopyFS(u.dir, os.DirFS(fixture)))
	must(t, filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, map[bool]fs.FileMode{true: 0o700, false: 0o600}[entry.IsDir()])
	}))
	u.now = strings.TrimSpace(string(u.file("clock")))
	return u
}

func (u upgrade) file(name string) []byte {
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	must(u, err)
	return data
}

func (u upgrade) command(line string) *exec.Cmd {
	program, err := build()
	must(u, err)
	cmd := exec.Command(program, strings.Fields(line)...)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), "TZ=UTC", "COOKWALA_DATA=data", "COOKWALA_NODE_TOKEN=throwaway-operators-secret",
		"COOKWALA_HUB_TOKEN=", "COOKWALA_HOUSEHOLD_KEY=", "COOKWALA_DATABASE=")
	return cmd
}

func (u upgrade) succeed(line string) {
	u.Helper()
	if out, err := u.command(line).CombinedOutput(); err != nil {
		u.Fatalf("%s: %v\n%s", line, err, out)
	}
}

// readBack has doctor look before anything has migrated the folder, and after.
func (u upgrade) readBack() {
	u.succeed("doctor --now " + u.now)
	var server *process
	serving := ""
	for _, read := range decoded[[]keptRead](u, u.file("reads.json")) {
		if read.Server != serving {
			u.shutDown(server)
			if server, serving = nil, read.Server; serving != "" {
				server = launch(u.T, u.command(serving+" --port 0")).ready()
			}
		}
		var reply []byte
		if read.Run != "" {
			var complaint strings.Builder
			cmd := u.command(read.Run)
			cmd.Stderr = &complaint
			if reply, _ = cmd.Output(); len(reply) == 0 { // a refusal is an answer too
				u.Fatalf("%s: %s", read.Run, &complaint)
			}
		} else {
			_, reply, _ = (&home{process: server}).call(read.Token, "GET "+read.Get, nil)
		}
		if read.Says == "" {
			for _, loss := range losses("$", read.Reply, decoded[any](u, reply)) {
				u.Errorf("%s%s: %s", read.Run, read.Get, loss)
			}
		} else if !strings.Contains(string(reply), read.Says) {
			u.Errorf("%s no longer says %q", read.Get, read.Says)
		}
	}
	u.shutDown(server)
	u.succeed("doctor --now " + u.now)
}

// shutDown lets a server close its files, where there is a signal for that.
func (u upgrade) shutDown(server *process) {
	if server == nil {
		return
	}
	if server.transport.CloseIdleConnections(); server.cmd.Process.Signal(os.Interrupt) != nil {
		server.kill()
	}
	server.exitCode()
}

// losses lists where today's JSON does not have what was recorded. An object may have gained members.
func losses(at string, was, is any) (lost []string) {
	switch was := was.(type) {
	case object:
		if is, ok := is.(object); ok {
			for name, member := range was {
				lost = append(lost, losses(at+"."+name, member, is[name])...)
			}
			return lost
		}
	case []any:
		if is, ok := is.([]any); ok && len(is) == len(was) {
			for i := range was {
				lost = append(lost, losses(fmt.Sprintf("%s[%d]", at, i), was[i], is[i])...)
			}
			return lost
		}
	default:
		if reflect.DeepEqual(was, is) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %.200v, and is %.200v", at, fmt.Sprint(was), fmt.Sprint(is))}
}
