package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
)

func newWashedCommand(e *env) *cobra.Command {
	var remote remoteFlags
	cmd := &cobra.Command{
		Use:   "washed [DEVICE]",
		Short: "Tell a hub that the vessels and tools have been washed",
		Long: `Tell a hub that all of a device's vessels and tools have been washed or, with no
DEVICE, those of every device that is not cooking. The next run then needs no wash
for what earlier ones left. An agent's token cannot say this.`,
		Example: `  cookwala washed
  cookwala washed robot:kitchen-robot`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return remote.call(func(hub *client.Client) error {
				if err := hub.Washed(cmd.Context(), strings.Join(args, "")); err != nil {
					return err
				}
				_, err := fmt.Fprintln(e.stdout, "They are on record as clean.")
				return err
			})
		},
	}
	remote.register(cmd, usualRetryFor)
	return cmd
}
