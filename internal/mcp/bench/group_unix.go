//go:build unix

package bench

import (
	"os/exec"
	"syscall"
)

// inOwnGroup returns what ends a command together with all that it has started.
func inOwnGroup(cmd *exec.Cmd) (endAll func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return func() { _ = cmd.Cancel() } // which fails if nothing is left
}
