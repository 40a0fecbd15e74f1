package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/upkeep"
)

func newForgetHouseholdCommand(e *env) *cobra.Command {
	var (
		dir string
		yes bool
	)
	cmd := &cobra.Command{
		Use:   "forget-household --yes",
		Short: "Destroy all of a household's records, so that a hub that cannot read them starts again",
		Long: `Destroy all of a household's records, so that a hub that cannot read them starts again.

It is the last resort, for a lost master key or for damage with no backup. The hub
has to be stopped. Allergies, consents, the pantry and the plan are gone for good;
executions, ledgers and tokens stay.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !yes {
				return usageErrorf("this destroys every household record in %s, allergies too, and cannot be undone; add --yes to go on", document.Printable(dir))
			}
			if err := upkeep.ForgetHousehold(cmd.Context(), dir); err != nil {
				return err
			}
			_, err := fmt.Fprintf(e.stdout, "Destroyed the household's records in %s. Earlier backups still have them.\nThe hub knows of no allergy until it is entered again.\n", document.Printable(dir))
			return err
		},
	}
	dataFlag(cmd, &dir)
	cmd.Flags().BoolVar(&yes, "yes", false, "destroy them")
	return cmd
}
