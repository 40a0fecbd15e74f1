package cli

import (
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
)

func newLedgerExportCommand(e *env) *cobra.Command {
	var (
		remote remoteFlags
		output string
	)
	cmd := &cobra.Command{
		Use:     "export ID",
		Short:   "Fetch the ledger of a run from a hub",
		Long:    "Fetch the ledger of a run from a hub, as far as it goes. 'cookwala ledger verify' checks it.",
		Example: `  cookwala ledger export ex-7kq2m4xw6bde -o dinner.ledger.json`,
		Args:    runID(false),
		RunE: func(cmd *cobra.Command, args []string) error {
			return remote.call(func(hub *client.Client) error {
				data, err := hub.Ledger(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				// A reply that is no ledger must not replace a file that is.
				doc, err := document.Parse("the hub's reply", append(data, '\n'))
				if err != nil {
					return err
				}
				if _, err := ledger.Decode(doc); err != nil {
					return err
				}
				return e.writeDocument(output, doc)
			})
		},
	}
	remote.register(cmd, usualRetryFor)
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write to this `file`, or - for standard output")
	cmd.Flags().Bool("json", false, "change nothing: a ledger is always JSON")
	return cmd
}
