package cli

import "github.com/spf13/cobra"

func householdKeyFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "household-key", "", "the `file` of the household's master key, if it is kept outside the data folder; COOKWALA_HOUSEHOLD_KEY also sets it")
	shareFlag(cmd, "household-key", file)
}
