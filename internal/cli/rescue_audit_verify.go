package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/audit"
	"github.com/cookwala/cookwala/trust"
)

type auditVerdict struct {
	OK     bool          `json:"ok"`
	Ledger ledgerVerdict `json:"ledger"`
	// Entries counts those that the ledger covers, unless Mismatch says what is wrong with them.
	Entries   int64             `json:"entries"`
	Mismatch  string            `json:"mismatch,omitzero"`
	Documents []auditedDocument `json:"documents"`
}

type auditedDocument struct {
	File string `json:"file"`
	Hash string `json:"hash"`
	// Entry is the first signed one with that hash, if there is any.
	Entry int64 `json:"entry,omitzero"`
}

func newRescueAuditVerifyCommand(e *env) *cobra.Command {
	var (
		keys              keySource
		witnessed, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "verify LEDGER ENTRIES [DOCUMENT...]",
		Short: "Check a program's audit log offline, and find documents in it",
		Long: `Check a program's audit log offline, and find documents in it.

It checks the ledger's signatures, that the entries are those which it signed, and
that each document, as the program gave it back, is among them. Only the keys of
--keys count, or without it those that the data folder trusts for ledgers.`,
		Example: "  cookwala rescue audit verify ledger.json entries.json handover.json --keys program.json",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			keyring, err := e.believedKeys(&keys, trust.ForLedgers)
			if err != nil {
				return err
			}
			v, err := e.verifyAudit(args[0], args[1], args[2:], keyring, witnessed)
			switch {
			case err != nil:
			case asJSON:
				err = e.printJSON(v)
			default:
				_, err = fmt.Fprint(e.stdout, v)
			}
			if err == nil && !v.OK {
				return errRefused
			}
			return err
		},
	}
	keys.register(cmd)
	cmd.Flags().BoolVar(&witnessed, "witnessed", false, "fail unless an independent witness vouches for the whole ledger")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {ok, ledger, entries, mismatch, documents}")
	return cmd
}

func (e *env) verifyAudit(ledgerFile, entriesFile string, files []string, keys trust.Keyring, witnessed bool) (*auditVerdict, error) {
	_, b, err := e.openLedger(ledgerFile)
	if err != nil {
		return nil, err
	}
	v, entryOf := &auditVerdict{Ledger: ledgerVerdict{File: validUTF8(ledgerFile)}}, map[string]int64{}
	for _, file := range files {
		doc, err := e.open(file)
		if err != nil {
			return nil, err
		}
		v.Documents, entryOf[doc.Hash()] = append(v.Documents, auditedDocument{File: validUTF8(file), Hash: doc.Hash()}), 0
	}
	_, entries, err := e.input(entriesFile)
	if err != nil {
		return nil, err
	}
	defer entries.Close()
	if v.Ledger.judge(b, keys, witnessed); !v.Ledger.OK {
		return v, nil
	}
	mismatch := audit.Match(b, audit.ReadEntries(entries), func(entry rescue.AuditEntry) {
		if first, wanted := entryOf[entry.Hash]; wanted && first == 0 {
			entryOf[entry.Hash] = entry.N
		}
		v.Entries = entry.N
	})
	if v.OK = mismatch == nil; !v.OK {
		v.Entries, v.Mismatch = 0, validUTF8(entriesFile+": "+mismatch.Error())
		return v, nil
	}
	for i := range v.Documents {
		d := &v.Documents[i]
		d.Entry = entryOf[d.Hash]
		v.OK = v.OK && d.Entry != 0
	}
	return v, nil
}

func (v *auditVerdict) String() string {
	var text strings.Builder
	text.WriteString(ledgerVerdicts{Ledgers: []ledgerVerdict{v.Ledger}}.String())
	switch {
	case !v.Ledger.OK:
		return text.String()
	case v.Mismatch != "":
		return text.String() + document.Printable(v.Mismatch) + "\n"
	}
	fmt.Fprintf(&text, "Entries 1 to %d are those that it signed.\n", v.Entries)
	for _, d := range v.Documents {
		if d.Entry != 0 {
			fmt.Fprintf(&text, "%s: entry %d\n", document.Printable(d.File), d.Entry)
		} else {
			fmt.Fprintf(&text, "%s: not among them; it differs from what was stored, or came after the last checkpoint\n", document.Printable(d.File))
		}
	}
	return text.String()
}
