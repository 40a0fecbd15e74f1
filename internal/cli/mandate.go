package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

func newMandateCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mandate",
		Short: "Say what an agent may do in your name",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newMandateIssueCommand(e), newMandateCheckCommand(e), newMandateRevokeCommand(e))
	return cmd
}

func newMandateRevokeCommand(e *env) *cobra.Command {
	var (
		dir    string
		now    nowFlag
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "revoke FILE",
		Short: "End a mandate for good",
		Long: `End a mandate for good at the hub whose data folder this is, running or not.
Its next use is refused. A run that it has already started goes on.`,
		Example: "  cookwala mandate revoke planner.mandate.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, terms, err := e.openMandate(args[0])
			if err != nil {
				return err
			}
			// In a mistyped folder the revocation would succeed and stop nobody.
			if err := needDataFolder(dir); err != nil {
				return err
			}
			db, err := store.Open(cmd.Context(), filepath.Join(dir, datadir.Database))
			if err != nil {
				return err
			}
			defer db.Close()
			office := mandate.Office{Store: db, Now: now.Time, Keys: func() (trust.Keyring, error) { return keylist.Load(dir) }}
			if err := office.Revoke(cmd.Context(), doc); err != nil {
				return err
			}
			if err := verifyMandate(dir, doc, terms.Principal); err != nil {
				e.warnf("%v, so only exactly this text is revoked; if it differs from the mandate that was issued, that one stays in force", err)
			}
			if asJSON {
				return e.printJSON(map[string]string{"revoked": mandate.Hash(doc)})
			}
			_, err = fmt.Fprintf(e.stdout, "Revoked %s.\n", mandate.Hash(doc))
			return err
		},
	}
	dataFlag(cmd, &dir)
	cmd.Flags().Var(&now, "now", nowUsage)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {revoked}, the mandate's hash")
	return cmd
}

// verifyMandate says why doc is not known to be as its principal signed it.
func verifyMandate(dir string, doc *document.Document, principal string) error {
	keys, err := keylist.Load(dir)
	if err != nil {
		return fmt.Errorf("this copy's signature cannot be checked (%w)", err)
	}
	if reason := keys.For(trust.ForMandates).Verify(doc, principal); reason != trust.OK {
		return fmt.Errorf("this copy does not verify against the trust list (%s)", reason)
	}
	return nil
}

func needDataFolder(dir string) error {
	if inFolder(dir, datadir.Database) || inFolder(dir, datadir.TrustList) {
		return nil
	}
	return fmt.Errorf("%s is not a hub's data folder: it has neither %s nor %s; give the right one with --data", dir, datadir.Database, datadir.TrustList)
}

// inFolder is true as well for a file that cannot be looked at, so that opening
// it says why.
func inFolder(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return !os.IsNotExist(err)
}

func (e *env) openMandate(arg string) (*document.Document, *trust.AgentMandate, error) {
	var terms trust.AgentMandate
	doc, err := e.openValid(arg, conformance.KindMandate, &terms)
	return doc, &terms, err
}

// openValid decodes into v a document that has to be valid as kind.
func (e *env) openValid(arg string, kind conformance.Kind, v any) (*document.Document, error) {
	doc, err := e.open(arg)
	if err != nil {
		return nil, err
	}
	if err := e.reportErrors(conformance.ValidateAs(kind, doc).Problems); err != nil {
		return nil, err
	}
	return doc, doc.Decode(v)
}
