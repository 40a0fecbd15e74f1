package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/lockstep"
)

func newSimCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Offer the simulated kitchen to another program",
		// Without these, cobra answers a misspelt subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSimServeCommand(e))
	return cmd
}

type serveFlags struct {
	campaignFlags
	listen  string
	timeout time.Duration
}

const (
	// serveRuns is fewer than a campaign's own, as they are made one at a time.
	serveRuns    = 100
	serveAddress = "127.0.0.1:7879"
	serveTimeout = 30 * time.Second
)

func newSimServeCommand(e *env) *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve [flags] [-- COMMAND ARGS...]",
		Short: "Run the fault campaign against a controller of your own",
		Long: `Run the fault campaign against a controller of your own.

With a command, it starts that program and talks on its standard input and
output. Without one, it waits for one controller to connect over TCP. The two
take turns to send lines of JSON; docs/lockstep.md is the protocol.

The exit code is 1 if any run was unsafe or the controller broke the protocol.`,
		Example: `  cookwala sim serve --runs 200 --report report.html -- ./controller
  cookwala sim serve --listen 127.0.0.1:7879 --fault relay-welded`,
		RunE: func(cmd *cobra.Command, program []string) error {
			switch {
			case len(program) > 0 && cmd.ArgsLenAtDash() != 0:
				return usageErrorf("put -- before the controller's command: cookwala sim serve -- %s", app.CommandLine(program))
			case len(program) > 0 && cmd.Flags().Changed("listen"):
				return usageErrorf("give --listen or a command, not both")
			case flags.timeout < 0:
				return usageErrorf("--timeout cannot be negative")
			}
			return e.serve(cmd.Context(), &flags, program)
		},
	}
	flags.register(cmd)
	flags.runs, cmd.Flag("runs").DefValue = serveRuns, strconv.Itoa(serveRuns)
	cmd.Flags().StringVar(&flags.listen, "listen", serveAddress, "the loopback `address` to wait on; port 0 picks a free one")
	cmd.Flags().DurationVar(&flags.timeout, "timeout", serveTimeout, "the real time that the controller has for each answer; 0 for no limit")
	return cmd
}

func (e *env) serve(ctx context.Context, f *serveFlags, program []string) (err error) {
	c, err := e.planCampaign(&f.campaignFlags)
	if err != nil {
		return err
	}
	var conn io.ReadWriteCloser
	if len(program) > 0 {
		conn, err = e.startController(ctx, program)
	} else {
		conn, err = e.awaitController(ctx, f.listen)
	}
	if err != nil {
		return err
	}
	defer func() {
		// How the controller exited matters only if it left before its time.
		if exit := conn.Close(); exit != nil && errors.Is(err, lockstep.ErrHungUp) {
			err = fmt.Errorf("%w (%w)", err, exit)
		}
	}()

	controller, err := lockstep.Greet(ctx, conn, lockstep.Options{
		Timeout: f.timeout,
		Replay:  func(c campaign.Case) string { return f.replay(c.Number, program) },
	})
	if err != nil {
		return err
	}
	defer controller.Dismiss()
	c.Controller, c.Workers = controller, 1
	return e.runCampaign(ctx, c, &f.campaignFlags)
}

// replay repeats every flag that has a say in which case a number stands for.
func (f *serveFlags) replay(number int, program []string) string {
	args := []string{"cookwala", "sim", "serve"}
	for _, source := range f.recipes {
		args = append(args, "--recipes", source)
	}
	for _, name := range f.faults {
		args = append(args, "--fault", name)
	}
	args = slices.Concat(args, f.conditions(), []string{"--seed", fmt.Sprint(f.seed), "--only", strconv.Itoa(number)})
	if f.timeout != serveTimeout {
		args = append(args, "--timeout", f.timeout.String())
	}
	if len(program) == 0 {
		return app.CommandLine(append(args, "--listen", f.listen))
	}
	return app.CommandLine(slices.Concat(args, []string{"--"}, program))
}
