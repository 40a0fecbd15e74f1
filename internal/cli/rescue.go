package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/rescue"
)

func newRescueCommand(e *env) *cobra.Command {
	return group("rescue", "Run a food rescue program: from surplus to plates",
		newRescueServeCommand(e),
		newRescueDemoCommand(e),
		newRescueAddCommand(e),
		newRescueCorrectCommand(e),
		newRescueListCommand(e),
		newRescueOrgCommand(e),
		newRescueNumberCommand(e),
		newRescuePackCommand(e),
		newRescueSettingsCommand(e),
		newRescueWebhookCommand(e),
		newRescueAuditCommand(e),
		newRescueNeedCommand(e),
		newRescuePledgeCommand(e),
		newRescueVehicleCommand(e),
		newRescueAllocateCommand(e),
		newRescuePickupsCommand(e),
		newRescuePurgeCommand(),
		newRescueRecallCommand(e),
		newRescueShowCommand(e),
		newRescueTraceCommand(e),
		newRescueVoidCommand(e),
		newRescueImportCommand(e),
		newRescueExportCommand(e),
		newRescueTemplateCommand(e),
		newRescueImpactCommand(e),
	)
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " COMMAND",
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usageErrorf("expected a command") },
	}
	cmd.AddCommand(commands...)
	return cmd
}

// rescueFlags are those of every command on a program's records. Such a command
// acts as a coordinator, and works whether or not a server is running.
type rescueFlags struct{ folderFlags }

// start runs use on the program in the data folder, which is begun if there is none.
func (f *rescueFlags) start(ctx context.Context, use func(*app.Rescue) error) error {
	r, err := app.OpenRescue(ctx, app.RescueConfig{Data: f.dir, Now: f.now.Time})
	if err != nil {
		return err
	}
	return errors.Join(use(r), r.Close())
}

// open is like start, but takes a folder without a program for a slip of the pen.
func (f *rescueFlags) open(ctx context.Context, use func(*app.Rescue) error) error {
	if !inFolder(f.dir, datadir.Rescue) {
		return fmt.Errorf("%s has no rescue records; name the right folder with --data, or begin with cookwala rescue org add", f.dir)
	}
	return f.start(ctx, use)
}

// view runs read on an existing program.
func (f *rescueFlags) view(ctx context.Context, read func(*rescue.View) error) error {
	return f.open(ctx, func(r *app.Rescue) error { return r.View(ctx, read) })
}

// change runs one transaction on an existing program.
func (f *rescueFlags) change(ctx context.Context, change func(*rescue.Desk) error) error {
	return f.open(ctx, func(r *app.Rescue) error { return r.Change(ctx, rescue.Operator, change) })
}

// begin is like change, in a folder that may be new.
func (f *rescueFlags) begin(ctx context.Context, change func(*rescue.Desk) error) error {
	return f.start(ctx, func(r *app.Rescue) error { return r.Change(ctx, rescue.Operator, change) })
}

// show prints value as JSON if that was asked for, and otherwise text.
func (f *rescueFlags) show(e *env, value, text any) error {
	if f.asJSON {
		return e.printJSON(value)
	}
	_, err := fmt.Fprint(e.stdout, text)
	return err
}
