//go:build unix

package hubtest

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

// tools touch only files. Nothing else is started, since a page may well say how
// to install something on the reader's machine.
var tools = strings.Fields("awk base64 basename cat chmod cmp cp cut date diff dirname grep head ln ls mkdir mktemp mv od paste rm sed seq sleep sort tail tee touch tr uniq wc")

var curlFails = regexp.MustCompile(`^(-[a-zA-Z]*f[a-zA-Z]*|--fail)$`)

// A child is a program that a page has started.
type child struct {
	*exec.Cmd
	ctx    context.Context
	cancel context.CancelFunc
	server bool
	port   string         // the documented one that it listens on
	sign   *regexp.Regexp // what it prints once it is up, if it does not end by itself
	up     chan struct{}
	gone   chan struct{}

	mu      sync.Mutex
	printed []byte
}

// start returns when the program ends. A server in the foreground is left running,
// as if in another terminal, until the page wants its port for something else.
func (sh *shell) start(ctx context.Context, now *turn, command []string) (code int, err error) {
	call := interp.HandlerCtx(ctx)
	c := &child{up: make(chan struct{}), gone: make(chan struct{})}
	c.ctx, c.cancel = context.WithCancel(ctx)
	if err := sh.prepare(c, call, command); err != nil {
		c.cancel()
		return 0, err
	}
	if now.endless && c.sign == nil {
		c.sign = regexp.MustCompile(`.`)
	}
	if c.port != "" {
		sh.stop(func(other *child) bool { return other.port == c.port })
		sh.network.vacate(c.port)
	}
	c.Stdin, c.Stdout, c.Stderr = call.Stdin, watched{c, call.Stdout}, watched{c, call.Stderr}
	c.Cancel, c.WaitDelay = func() error { return c.Process.Signal(syscall.SIGTERM) }, patience
	if err := c.Start(); err != nil {
		return 0, err
	}
	sh.mu.Lock()
	sh.children = append(sh.children, c)
	sh.mu.Unlock()
	go func() {
		_ = c.Wait() // the exit code says it
		sh.network.occupy(c.port)
		close(c.gone)
	}()

	select {
	case <-c.gone:
	case <-c.up:
		if !now.background {
			return 0, nil
		}
		now.settle()
		<-c.gone
	}
	if status := c.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() && status.Signal() != syscall.SIGPIPE {
		return 128 + int(status.Signal()), nil
	}
	return max(c.ProcessState.ExitCode(), 0), nil
}

// prepare chooses the program, and keeps its arguments and variables on loopback.
func (sh *shell) prepare(c *child, call interp.HandlerContext, command []string) (err error) {
	name, args := command[0], slices.Clone(command[1:])
	switch own, ok := ours(command); {
	case ok:
		if name, err = build(); err == nil {
			args, err = sh.network.confine(c, own, call)
		}
	case len(args) == 4 && name == "go" && args[0] == "build" && args[1] == "-o" && strings.HasPrefix(args[3], "./examples/"):
		c.Cmd = exec.CommandContext(c.ctx, "go", "build", "-C", checkout, "-o", filepath.Join(call.Dir, args[2]), args[3])
		return nil
	case name == "curl":
		if !slices.ContainsFunc(args, curlFails.MatchString) {
			args = append(args, "--fail-with-body")
		}
		args, err = sh.network.mapAll(args)
	case !strings.HasPrefix(name, "./") && !slices.Contains(tools, name):
		err = fmt.Errorf("%s is not a program that this test starts", name)
	}
	if err != nil {
		return err
	}
	c.Cmd = exec.CommandContext(c.ctx, name, args...)
	c.Dir = call.Dir
	variables := map[string]expand.Variable{}
	for name, v := range call.Env.Each { // a later one hides an earlier
		variables[name] = v
	}
	for name, v := range variables {
		if !v.Exported || !v.IsSet() {
			continue
		}
		value, err := sh.network.mapURL(v.String())
		if err != nil {
			return err
		}
		c.Env = append(c.Env, name+"="+value)
	}
	if !variables["COOKWALA_HUB"].IsSet() && !slices.Equal(args[:min(len(args), 1)], []string{"mcp"}) { // which would take it as a wish for a hub
		c.Env = append(c.Env, "COOKWALA_HUB="+sh.network.mapPorts(defaultHub))
	}
	return nil
}

// stop interrupts the chosen children, and waits for them.
func (sh *shell) stop(chosen func(*child) bool) {
	sh.mu.Lock()
	children := slices.Clone(sh.children)
	sh.mu.Unlock()
	for _, c := range slices.Backward(children) {
		if chosen(c) {
			c.cancel()
			<-c.gone
		}
	}
}

// watched passes a child's output on, and looks in it for the sign that it is up.
type watched struct {
	*child
	to io.Writer
}

func (w watched) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n, err := w.to.Write(text)
	if w.sign != nil && !closed(w.up) {
		if w.printed = append(w.printed, text...); w.sign.Match(w.printed) {
			close(w.up)
		}
	}
	return n, err
}
