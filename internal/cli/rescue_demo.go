package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue/demo"
)

type rescueDemoFlags struct {
	rescueServeFlags
	serve, asJSON bool
}

func newRescueDemoCommand(e *env) *cobra.Command {
	var f rescueDemoFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Fill a scratch folder with a made-up day of food rescue",
		Long: `Fill a scratch folder with a made-up day of food rescue, and print the secrets
that sign its organizations in.

The day leads up to the present, so there are offers to claim, food to fetch, needs
to meet and meals to cook. Every page says that it is an example. The folder has
to be new or empty, and stays until you delete it.`,
		Example: `  cookwala rescue demo --serve
  cookwala rescue demo --data /tmp/example`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return e.rescueDemo(cmd.Context(), &f) },
	}
	f.register(cmd, rescuePort)
	f.registerOrigin(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.Data, "data", "", "a new or empty `folder` (default: a new temporary one)")
	flags.BoolVar(&f.serve, "serve", false, "go on to serve it, as cookwala rescue serve does")
	flags.BoolVar(&f.lan, "lan", false, "serve HTTPS on the local network, to try it on a phone")
	flags.Var(&f.now, "now", nowUsage)
	flags.BoolVar(&f.asJSON, "json", false, "print {data, organizations}, each with its secret")
	cmd.MarkFlagsMutuallyExclusive("serve", "json")
	return cmd
}

func (e *env) rescueDemo(ctx context.Context, f *rescueDemoFlags) (err error) {
	if err := f.check(); err != nil {
		return err
	}
	if f.Data, err = scratchFolder(f.Data, "rescue"); err != nil {
		return err
	}
	r, err := app.OpenRescue(ctx, app.RescueConfig{Data: f.Data, Now: f.now.Time})
	if err != nil {
		return err
	}
	members, err := demo.Fill(ctx, r.Store, r.Production, r.Now())
	if err := errors.Join(err, r.Close()); err != nil {
		return err
	}
	if f.asJSON {
		return e.printJSON(struct {
			Data          string        `json:"data"`
			Organizations []demo.Member `json:"organizations"`
		}{f.Data, members})
	}

	fmt.Fprintf(e.stdout, "A made-up day of food rescue is in %s.\nSign in with one of these secrets. The first is the coordinator's, and opens every page.\n\n", f.Data)
	table := tabwriter.NewWriter(e.stdout, 0, 0, 2, ' ', 0)
	for _, m := range members {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", m.Name, joined(m.Roles), m.Secret)
	}
	fmt.Fprintln(table)
	if err := table.Flush(); err != nil {
		return err
	}
	if f.serve {
		return e.serveRescue(ctx, &f.rescueServeFlags)
	}
	command := []string{"cookwala", "rescue", "serve", "--data", f.Data}
	if f.now.set {
		command = append(command, "--now", f.now.instant.Format(time.RFC3339))
	}
	_, err = fmt.Fprintf(e.stdout, "Serve it with: %s\n", app.CommandLine(command))
	return err
}

// scratchFolder keeps made-up records from ever lying among real ones.
func scratchFolder(dir, of string) (string, error) {
	if dir == "" {
		return os.MkdirTemp("", "cookwala-"+of+"-demo-")
	}
	switch entries, err := os.ReadDir(dir); {
	case len(entries) > 0:
		return "", fmt.Errorf("%s is not empty, and the example must not mix with real records; name a new folder, or leave out --data", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	}
	return dir, nil
}
