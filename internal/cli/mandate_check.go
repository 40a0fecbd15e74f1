package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

func newMandateCheckCommand(e *env) *cobra.Command {
	var (
		ask    mandate.Ask
		source keySource
		now    nowFlag
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Find out whether a mandate allows an action",
		Long: `Find out whether a mandate allows an action. Nothing is charged.

The answer is the hub's: it goes by the data folder's trust list, charges and
revocations. With --keys and no --data, it goes by those keys alone.

The exit code is 0 only if the agent may go ahead without asking anyone.`,
		Example: `  cookwala mandate check planner.mandate.json --action start_cooking --keys me.pub.json
  cookwala mandate check planner.mandate.json --action order_groceries \
    --amount 12.50 --currency USD --provider grocer-a`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, terms, err := e.openMandate(args[0])
			if err != nil {
				return err
			}
			ask.Agent = cmp.Or(ask.Agent, terms.Agent)
			office := mandate.Office{Now: now.Time, Keys: func() (trust.Keyring, error) { return e.believedKeys(&source, trust.ForMandates) }}

			if len(source.keys) > 0 && !cmd.Flags().Changed("data") {
				fmt.Fprintln(e.stderr, "Without --data, earlier charges and revocations are not counted.")
			} else if err := needDataFolder(source.dir); err != nil {
				return fmt.Errorf("%w, or check offline with --keys alone", err)
			} else if inFolder(source.dir, datadir.Database) {
				db, err := store.Open(cmd.Context(), filepath.Join(source.dir, datadir.Database))
				if err != nil {
					return err
				}
				defer db.Close()
				office.Store = db
			}
			decision, err := office.Check(cmd.Context(), doc, ask)
			if err != nil {
				return err
			}
			return e.printDecision(decision, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&ask.Action, "action", "", "a `scope` such as start_cooking or order_groceries")
	flags.StringVar(&ask.Amount, "amount", "", "what would be paid, such as 12.50")
	flags.StringVar(&ask.Currency, "currency", "", "the amount's currency (default: that of the caps)")
	flags.StringVar(&ask.Provider, "provider", "", "who would be paid")
	flags.StringVar(&ask.Agent, "agent", "", "who is asking (default: the mandate's agent)")
	flags.Var(&now, "now", nowUsage)
	flags.BoolVar(&asJSON, "json", false, "print {allowed, needsConfirmation, reasons}")
	source.register(cmd)
	requireFlags(cmd, "action")
	return cmd
}

func (e *env) printDecision(d trust.Decision, asJSON bool) (err error) {
	verdict := "Allowed"
	switch {
	case !d.Allowed:
		verdict = fmt.Sprint("Refused ", d.Reasons)
	case d.NeedsConfirmation:
		verdict = "Needs confirmation"
	}
	if asJSON {
		err = e.printJSON(d)
	} else {
		_, err = fmt.Fprintf(e.stdout, "%s: %s.\n", verdict, document.Printable(d.Explain()))
	}
	if err == nil && (!d.Allowed || d.NeedsConfirmation) {
		return errRefused
	}
	return err
}
