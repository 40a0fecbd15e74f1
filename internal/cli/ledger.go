package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

func newLedgerCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ledger",
		Short: "Work with the signed event logs of executions",
		// Without these, cobra answers a misspelt subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		newLedgerExportCommand(e),
		newLedgerVerifyCommand(e),
		newLedgerWitnessCommand(e),
	)
	return cmd
}

func (e *env) openLedger(arg string) (*document.Document, *ledger.Bundle, error) {
	doc, err := e.open(arg)
	if err != nil {
		return nil, nil, err
	}
	b, err := ledger.Decode(doc)
	return doc, b, err
}

// howToTrust is the remedy for a ledger that an unknown key has signed.
func howToTrust(b *ledger.Bundle, kid string) string {
	const how = "give it with --keys, or keep it with 'cookwala key trust FILE --for ledgers'"
	if slices.ContainsFunc(b.Keys, func(k trust.KeyRecord) bool { return k.Kid == kid }) {
		return fmt.Sprintf("The ledger carries a key named %.200q, but so would a forgery.\nGet that key from its owner, and %s.", kid, how)
	}
	return fmt.Sprintf("Get the key %.200q from its owner, and %s.", kid, how)
}
