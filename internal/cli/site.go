package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
)

func newSiteCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "site",
		Short: "Make a web site on which to try the standard, with no hub",
		// Without these, cobra answers a misspelt subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSiteBuildCommand(e))
	return cmd
}

func newSiteBuildCommand(e *env) *cobra.Command {
	var (
		dir string
		now nowFlag
	)
	cmd := &cobra.Command{
		Use:   "build -o DIR",
		Short: "Write the static site to a folder",
		Long: `Write the static site to a folder: the dry run and its device builder, the
envelope explorer, text messages and the simulator, in English and Arabic.

Any file server can serve it, under any path. The folder may hold other files.
Only those that an earlier build wrote, and that nobody has changed, are replaced.`,
		Example: `  cookwala site build -o site
  python3 -m http.server --bind 127.0.0.1 --directory site`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dir == "" {
				return usageErrorf("say which folder to write to, with -o DIR")
			}
			site, err := app.BuildSite(cmd.Context(), now.Time().Truncate(time.Second))
			if err != nil {
				return err
			}
			if err := site.Write(dir); err != nil {
				return err
			}
			_, err = fmt.Fprintf(e.stdout, "The site is in %s. Open it through a file server: browsers will not run it from the disk.\n", document.Printable(dir))
			return err
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", "", "the `folder` to write to")
	cmd.Flags().Var(&now, "now", nowUsage)
	return cmd
}
