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

// rescueFlags are those of every command on a program's records. Such a command
// acts as a coordinator, and works whether or not a server is running.
type rescueFlags struct {
	folderFlags
	database string
	// signs is set for a command that needs the program's key, which keyFile may name.
	signs   bool
	keyFile string
}

func (f *rescueFlags) register(cmd *cobra.Command, shape string) {
	f.folderFlags.register(cmd, shape)
	databaseFlag(cmd, &f.database)
}

// needKey adds the flag of a command that signs.
func (f *rescueFlags) needKey(cmd *cobra.Command) {
	f.signs = true
	rescueKeyFlag(cmd, &f.keyFile)
}

func rescueKeyFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "key", "", "the `file` of the program's private key (default: "+datadir.RescueKey+" in the data folder)")
}

// stored reports whether there are records to open. A database has been named on purpose.
func (f *rescueFlags) stored() bool {
	url, err := databaseURL(f.database)
	return url != "" || err != nil || inFolder(f.dir, datadir.Rescue)
}

// start runs use on the program, which is begun if there is none.
func (f *rescueFlags) start(ctx context.Context, use func(*app.Rescue) error) error {
	url, err := databaseURL(f.database)
	if err != nil {
		return err
	}
	r, err := app.OpenRescue(ctx, app.RescueConfig{Data: f.dir, Database: url, KeyFile: f.keyFile, Keyless: !f.signs, Now: f.now.Time})
	if err != nil {
		return err
	}
	return errors.Join(use(r), r.Close())
}

// open is like start, but takes a folder without a program for a slip of the pen.
func (f *rescueFlags) open(ctx context.Context, use func(*app.Rescue) error) error {
	if !f.stored() {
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
