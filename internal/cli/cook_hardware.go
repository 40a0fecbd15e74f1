package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hardware"
)

// hardwareFlag adds --hardware, which takes the place of the flags named.
func hardwareFlag(cmd *cobra.Command, wiring *string, usage string, excludes ...string) {
	cmd.Flags().StringVar(wiring, "hardware", "", usage)
	for _, other := range append(excludes, "device") {
		cmd.MarkFlagsMutuallyExclusive("hardware", other)
	}
}

// planFor gives an order to the appliance of a wiring file, for a dry run.
func (e *env) planFor(ctx context.Context, arg string, order *cook.Order) error {
	wiring, err := e.open(arg)
	if err == nil {
		order.Handless = true
		order.Device, err = app.ApplianceManifest(ctx, wiring)
	}
	return err
}

// moveOnto gives an order to the appliance of a wiring file, which the caller closes.
func (e *env) moveOnto(ctx context.Context, wiring string, order *cook.Order) (hardware.Appliance, error) {
	appliance, err := e.openAppliance(wiring)
	if err != nil {
		return nil, err
	}
	order.Handless = true
	if order.Device, err = appliance.Manifest(ctx); err != nil {
		_ = appliance.Close() // nothing has been asked of it
		return nil, fmt.Errorf("the device is offline or not as wired: %w; see cookwala device check %s", err, wiring)
	}
	return appliance, nil
}

func (e *env) cookOnHardware(cmd *cobra.Command, recipeArg string, flags *cookFlags) error {
	if slices.Contains(append([]string{recipeArg, flags.wiring}, flags.limits...), "-") {
		return usageErrorf("--hardware needs standard input for your answers")
	}
	ctx, unhook := untilHangup(cmd.Context())
	defer unhook()
	order, err := e.order(cmd, recipeArg, &flags.orderFlags)
	if err != nil {
		return err
	}
	appliance, err := e.moveOnto(ctx, flags.wiring, &order)
	if err != nil {
		return err
	}
	defer appliance.Close()
	order.ID, order.HumanPresent = "log-"+strings.ToLower(rand.Text()), true
	job, err := e.admitValid(ctx, order, &flags.house)
	if err != nil {
		return err
	}

	// A terminal that stalls must not hold up the control loop.
	lines := newLogQueue(e.stderr)
	view := newProgressView(e, job)
	view.out = lines
	view.openOnHardware(appliance.Status().Simulated)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	you := newAttendant(ctx, e.stdin, view, appliance, stop)
	result := app.CookOn(ctx, appliance, job, app.Attendance{Person: you, Observe: you.observe, Waiting: you.waiting})
	view.close()
	lines.Close()

	if flags.asJSON {
		err = e.printJSON(result.Log)
	} else {
		_, err = io.WriteString(e.stdout, printableLines(resultText(job, result, nil)))
	}
	if err == nil && result.Log.Outcome != execution.OutcomeServed {
		return errRefused
	}
	return err
}
