package demo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/mission"
)

// A Stage is the programs of one evening.
type Stage struct {
	Scenario
	// Program is the path of cookwala. Dir has a data folder for each party, by its name, and "hub".
	Program, Dir string

	now       time.Time
	hub       *process
	providers []*process
	silences  []net.Listener
	// people has the adults' tokens, by name.
	people  map[string]token
	mission string
}

type token struct {
	ID     string `json:"id"`
	Secret string `json:"secret"`
}

type process struct {
	party
	cmd     *exec.Cmd
	log     bytes.Buffer
	url, id string
}

var (
	address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	did     = regexp.MustCompile(`did:key:\w+`)
)

// Open starts everyone, at four in the afternoon of a day, and has the home add its providers. Close it even after an error.
func (s *Stage) Open(ctx context.Context, day time.Time) error {
	if err := s.setClock(time.Date(day.Year(), day.Month(), day.Day(), 16, 0, 0, 0, time.Local)); err != nil {
		return err
	}
	var both errgroup.Group
	both.Go(func() error { return s.startProviders(ctx) })
	both.Go(func() error { return s.moveIn(ctx) })
	if err := both.Wait(); err != nil {
		return err
	}
	for _, p := range s.providers {
		if err := s.engage(ctx, p); err != nil {
			return err
		}
	}
	for _, p := range s.providers {
		if slices.Contains(s.Down, p.name) || slices.Contains(s.Silent, p.name) {
			p.kill()
		}
		if slices.Contains(s.Silent, p.name) { // the system takes calls at a socket that nobody reads
			u, _ := url.Parse(p.url)
			socket, err := new(net.ListenConfig).Listen(ctx, "tcp", u.Host)
			if err != nil {
				return err
			}
			s.silences = append(s.silences, socket)
		}
	}
	return nil
}

// Processes counts those that were started.
func (s *Stage) Processes() int { return 1 + len(s.providers) }

func (s *Stage) clock() string { return filepath.Join(s.Dir, "clock") }

func (s *Stage) setClock(to time.Time) error {
	s.now = to
	return datadir.WriteFile(s.clock(), []byte(to.Format(time.RFC3339Nano)), 0o600)
}

func (s *Stage) startProviders(ctx context.Context) error {
	for _, wave := range s.cast() {
		var peers []string
		for _, p := range s.providers {
			if s.Topology == mission.Chain || wave[0].role == "orchestrator" {
				peers = append(peers, "--peer", p.url+"="+p.id)
			}
		}
		var starts errgroup.Group
		for _, party := range wave {
			p := &process{party: party}
			s.providers = append(s.providers, p)
			args := slices.Concat([]string{"provider", "serve", p.role, "--json", "--currency", "USD"}, p.flags, peers, s.Flags[p.name])
			starts.Go(func() error {
				if sheet := filepath.Join(s.Dir, p.name+".csv"); p.sheet != "" {
					if err := os.WriteFile(sheet, []byte(p.sheet), 0o600); err != nil {
						return err
					}
					args = append(args, "--sheet", sheet)
				}
				return s.start(ctx, p, args...)
			})
		}
		if err := starts.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// command leaves out the settings of whoever runs the demo, so that it touches nothing of theirs.
func (s *Stage) command(ctx context.Context, folder string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.Program, append(slices.Clip(args), "--data", filepath.Join(s.Dir, folder))...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "COOKWALA_") })
	cmd.Env = append(cmd.Env, "COOKWALA_CONFIG="+os.DevNull)
	return cmd
}

// start returns once a server has printed its address.
func (s *Stage) start(ctx context.Context, p *process, args ...string) error {
	p.cmd = s.command(ctx, p.name, append(args, "--port", "0", "--clock", s.clock())...)
	p.cmd.Stderr = &p.log
	out, err := p.cmd.StdoutPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		p.cmd = nil
		return err
	}
	line, _ := bufio.NewReader(out).ReadString('\n') // there is none if it does not come up
	if p.url, p.id = address.FindString(line), did.FindString(line); p.url == "" {
		p.kill()
		return fmt.Errorf("%s did not start: %s", p.name, bytes.TrimSpace(p.log.Bytes()))
	}
	return nil
}

func (p *process) kill() {
	if p != nil && p.cmd != nil {
		_, _ = p.cmd.Process.Kill(), p.cmd.Wait() // it may have ended already, and killed is how it ends
		p.cmd = nil
	}
}

// KillHub is kill -9.
func (s *Stage) KillHub() { s.hub.kill() }

// StartHub starts it on its data folder as that is.
func (s *Stage) StartHub(ctx context.Context) error {
	s.hub = &process{party: party{name: "hub"}}
	return s.start(ctx, s.hub, "hub", "--speed", "max", "--rate", "0")
}

func (s *Stage) makeToken(ctx context.Context, name, member string) error {
	var t token
	out, err := s.command(ctx, "hub", "token", "create", "--household", member, "--name", name, "--json").Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return fmt.Errorf("no token was made: %s", exit.Stderr)
	} else if err == nil {
		err = json.Unmarshal(out, &t)
	}
	s.people[name] = t
	return err
}

// Close ends every program.
func (s *Stage) Close() {
	for _, p := range append(s.providers, s.hub) {
		p.kill()
	}
	for _, socket := range s.silences {
		_ = socket.Close() // nothing was written to it
	}
}
