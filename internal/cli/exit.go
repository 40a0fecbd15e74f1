package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
)

const (
	exitOK      = 0
	exitRefused = 1
	exitUsage   = 2
)

// errRefused ends a command that has already said why its answer is no.
var errRefused = errors.New("refused")

// errNotCertified is errRefused for verify-cert, to which the standard's own
// command line gives the exit code 2.
var errNotCertified = errors.New("not certified")

// A usageError is a fault in the command line itself.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// A failure is an error from a command's own work.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// markFailures wraps what every command under cmd returns. Cobra's complaints
// about commands, flags and arguments have no type, so they are recognised as
// the errors that lack this mark.
func markFailures(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			err := run(cmd, args)
			if err == nil || errors.As(err, new(usageError)) {
				return err
			}
			return failure{err}
		}
	}
	for _, sub := range cmd.Commands() {
		markFailures(sub)
	}
}

// exit reports how cmd ended and returns the exit code.
func (e *env) exit(cmd *cobra.Command, err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errRefused):
		return exitRefused
	case errors.Is(err, errNotCertified):
		return exitUsage
	case errors.As(err, new(failure)):
		e.report(e.explainOrigins(err))
		return exitRefused
	}
	e.report(e.explainOrigins(err))
	if cmd.Runnable() {
		fmt.Fprintln(e.stderr, "Usage:", cmd.UseLine())
	}
	fmt.Fprintf(e.stderr, "Run '%s --help' for more.\n", cmd.CommandPath())
	return exitUsage
}

// report prints err to standard error. A problem in a document starts with its
// place, as a compiler's does, so that editors can jump to it.
func (e *env) report(err error) {
	text := strings.TrimSpace(err.Error())
	if p, ok := errors.AsType[*document.Problem](err); !ok || text != p.Error() {
		text = "cookwala: " + text
	}
	// Cobra indents its suggestions with tabs.
	fmt.Fprintln(e.stderr, printableLines(strings.ReplaceAll(text, "\t", "  ")))
}
