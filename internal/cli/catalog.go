package cli

import "github.com/spf13/cobra"

func newCatalogCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "catalog",
		Short: "Publish, mirror and follow catalogs of recipes",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newCatalogBuildCommand(e), newCatalogServeCommand(e), newCatalogPublishCommand(e), newCatalogWithdrawCommand(e), newCatalogSearchCommand(e))
	cmd.AddCommand(newCatalogPatchesCommand(e))
	cmd.AddCommand(followCommands(e)...)
	return cmd
}
