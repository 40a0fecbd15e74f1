// Cookwala checks and cooks recipes written to the Cookwala standard.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/cookwala/cookwala/internal/cli"
)

func main() {
	// The first signal asks the command to stop safely. Signals then get their
	// usual meaning back, so that a second one kills the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)

	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
