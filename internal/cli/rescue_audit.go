package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue/audit"
)

func newRescueAuditCommand(e *env) *cobra.Command {
	return group("audit", "Read, sign and check the hash-only audit log",
		newRescueAuditListCommand(e), newRescueAuditLedgerCommand(e), newRescueAuditKeepCommand(e), newRescueAuditVerifyCommand(e))
}

func newRescueAuditListCommand(e *env) *cobra.Command {
	var (
		f     rescueFlags
		after int64
	)
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the hash of every document as it was stored",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.open(cmd.Context(), func(r *app.Rescue) error { return e.listAudit(cmd.Context(), r, after, f.asJSON) })
		},
	}
	f.register(cmd, "an array of {n, at, hash}")
	cmd.Flags().Int64Var(&after, "after", 0, "start after the entry with this `number`")
	return cmd
}

// listAudit writes as it reads, since the log outlives every record.
func (e *env) listAudit(ctx context.Context, r *app.Rescue, after int64, asJSON bool) error {
	out := bufio.NewWriter(e.stdout)
	array := jsontext.NewEncoder(out, jsontext.WithIndent("  "))
	mark := func(t jsontext.Token) error {
		if !asJSON {
			return nil
		}
		return array.WriteToken(t)
	}
	if err := mark(jsontext.BeginArray); err != nil {
		return err
	}
	for entry, err := range audit.Entries(ctx, r.Store, after) {
		switch {
		case err != nil:
		case asJSON:
			err = json.MarshalEncode(array, entry)
		default:
			_, err = fmt.Fprintf(out, "%d  %s  %s\n", entry.N, entry.At.UTC().Format(time.RFC3339), entry.Hash)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(mark(jsontext.EndArray), out.Flush())
}

func newRescueAuditLedgerCommand(e *env) *cobra.Command {
	var (
		f      rescueFlags
		output string
	)
	cmd := &cobra.Command{
		Use:   "ledger",
		Short: "Sign the entries so far, and write the ledger for a partner",
		Long: `Sign the entries so far, and write the ledger for a partner.

A server signs each day's entries by itself. The ledger has digests only. A
partner checks it with 'cookwala rescue audit verify', and countersigns it with
'cookwala ledger witness'.`,
		Example: "  cookwala rescue audit ledger -o ledger.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.open(cmd.Context(), func(r *app.Rescue) error {
				if _, err := r.Auditor.Seal(cmd.Context()); err != nil {
					return err
				}
				b, err := r.Auditor.Ledger(cmd.Context())
				if err != nil {
					return err
				}
				doc, err := document.Of("", b)
				if err != nil {
					return err
				}
				fmt.Fprintf(e.stderr, "The program signs as %s\n", document.Printable(r.Signer.Record().Kid))
				return e.writeDocument(output, doc)
			})
		},
	}
	f.register(cmd, "the ledger, as it does anyway")
	f.needKey(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write the ledger to this `file`")
	return cmd
}

func newRescueAuditKeepCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "keep FILE",
		Short: "Keep a partner's countersignature",
		Long: `Keep a partner's countersignature. FILE is the ledger, or the checkpoint, that
they signed. Their key has to be trusted for ledgers.`,
		Example: `  cookwala key trust partner.json --for ledgers
  cookwala rescue audit keep countersigned.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			return f.open(cmd.Context(), func(r *app.Rescue) error {
				checkpoint, err := audit.CheckpointIn(doc)
				if err == nil {
					checkpoint, err = r.Auditor.Countersigned(cmd.Context(), checkpoint)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", doc.Name(), err)
				}
				return f.show(e, checkpoint, "The countersignature is now part of the ledger.\n")
			})
		},
	}
	f.register(cmd, "the checkpoint, with all its countersignatures")
	f.needKey(cmd)
	return cmd
}
