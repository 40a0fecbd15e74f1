package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"time"
)

// awaitController accepts one connection and no more.
func (e *env) awaitController(ctx context.Context, address string) (io.ReadWriteCloser, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, usageErrorf("--listen takes a host and a port, such as %s", serveAddress)
	}
	if host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, usageErrorf("--listen takes only a loopback address, as the protocol has no authentication; reach it from another machine through a tunnel such as ssh -L")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { listener.Close() })()

	fmt.Fprintln(e.stderr, "Waiting for a controller on", listener.Addr())
	conn, err := listener.Accept()
	if err != nil && ctx.Err() != nil {
		return nil, errors.New("interrupted before a controller connected")
	}
	return conn, err
}

// exitWithin is how long a controller has to exit once its input has ended.
const exitWithin = 2 * time.Second

// A process is a controller that talks on its standard input and output.
type process struct {
	io.Reader
	io.Writer
	cmd     *exec.Cmd
	dismiss context.CancelFunc
}

func (e *env) startController(ctx context.Context, program []string) (io.ReadWriteCloser, error) {
	// It outlives an interruption by long enough to be told of it.
	ctx, dismiss := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(ctx, program[0], program[1:]...)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	cmd.Stderr, cmd.WaitDelay = e.stderr, exitWithin
	cmd.Cancel = func() error { return stdin.Close() }

	err := errors.Join(inErr, outErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		dismiss()
		return nil, fmt.Errorf("cannot start the controller: %w", err)
	}
	return &process{stdout, stdin, cmd, dismiss}, nil
}

// Close ends the process's input, and kills it if it does not take the hint. It
// returns an exit status other than success.
func (p *process) Close() error {
	p.dismiss()
	if exit, ok := errors.AsType[*exec.ExitError](p.cmd.Wait()); ok {
		return exit
	}
	return nil
}
