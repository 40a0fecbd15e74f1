//go:build !unix

package bench

import "os/exec"

// inOwnGroup has no groups to use here, so only the command itself is ended.
func inOwnGroup(*exec.Cmd) (endAll func()) { return func() {} }
