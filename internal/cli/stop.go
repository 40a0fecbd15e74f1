package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/settings"
)

const heatMayBeOn = "THE HEAT MAY STILL BE ON: the stop was not confirmed. Use the device's own stop control, or switch it off."

func newStopCommand(e *env) *cobra.Command {
	var (
		remote remoteFlags
		reason string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "stop [ID]",
		Short: "Stop a run on a hub safely",
		Long: `Stop a run safely or, with no ID, whatever the hub is running. No token is needed.

If the exit code is not 0, assume that the heat is still on.`,
		Example: `  cookwala stop
  cookwala stop ex-7kq2m4xw6bde --reason "smoke"`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if e.settings.Path != "" && isHubAddress(remote.address()) {
				fmt.Fprintln(e.stderr, "Sending the stop to", document.Printable(remote.address()))
			}
			status, err := stopRun(cmd.Context(), &remote, args, reason)
			if remote.usualCA != "" && errors.As(err, new(*tls.CertificateVerificationError)) {
				remote.usualCA = "" // the system may trust what a stale setting does not
				status, err = stopRun(cmd.Context(), &remote, args, reason)
			}
			switch {
			case err != nil:
				return fmt.Errorf("%w\n%s", remote.advise(err), heatMayBeOn)
			case status == nil && !asJSON:
				_, err := fmt.Fprintln(e.stdout, "Nothing is running.")
				return err
			}
			if err := e.printStatus(status, asJSON); err != nil || status == nil || !hubExtra[bool](status, "heatUnknown") {
				return err
			}
			return fmt.Errorf("the hub has the stop, and its device has not confirmed it\n%s", heatMayBeOn)
		},
	}
	// Someone who is waiting to hear that the stop failed is not walking to the stove.
	remote.register(cmd, 2*time.Second)
	cmd.Flags().StringVar(&reason, "reason", "", "with an ID, `text` that says why")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the ExecutionStatus, or null if nothing is running")
	return cmd
}

// settingsForStop returns what can be read of the config file in good time. No
// fault in it, and no stalled disk under it, holds up a stop.
func (e *env) settingsForStop(named string) *settings.File {
	type result struct {
		file *settings.File
		err  error
	}
	read := make(chan result, 1)
	go func() {
		file, err := readSettings(named)
		read <- result{file, err}
	}()
	var r result
	select {
	case r = <-read:
	case <-time.After(time.Second):
		r = result{&settings.File{Path: "the config file"}, errors.New("the config file could not be read within a second")}
	}
	if r.err != nil {
		e.report(r.err)
	}
	return r.file
}

func stopRun(ctx context.Context, remote *remoteFlags, args []string, reason string) (*execution.Status, error) {
	if _, err := remote.transport(); err != nil {
		remote.usualCA = "" // a plain hub needs none
	}
	hub, err := remote.connect(remote.secret())
	if err != nil {
		hub, err = remote.connect("") // a mangled token must not keep the heat on
	}
	switch {
	case err != nil:
		return nil, err
	case len(args) == 0 || args[0] == "":
		return hub.StopAll(ctx)
	}
	return hub.Stop(ctx, args[0], reason)
}
