package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

type signatureVerdict struct {
	OK          bool         `json:"ok"`
	Reason      trust.Reason `json:"reason"`
	Explanation string       `json:"explanation"`
	// Actor had to sign, and Owner has the key that the signature names.
	Actor    string             `json:"actor,omitzero"`
	Owner    string             `json:"owner,omitzero"`
	Kid      string             `json:"kid,omitzero"`
	SignedAt document.Timestamp `json:"signedAt,omitzero"`
}

func newVerifyCommand(e *env) *cobra.Command {
	var (
		source keySource
		actor  string
		seen   nowFlag
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Check a document's signature",
		Long: `Check a document's signature, and print ok or the reason why not.

The key must belong to the one whom the document speaks for: the issuer of a
recall, the authority of a certification, the principal of a mandate or the
sequencer of a checkpoint. Without --keys, it must be on the trust list for that
kind of document. No key is fetched or believed because the document names it.`,
		Example: `  cookwala verify recall.json --keys org.pub.json
  cookwala verify soup.cookwala.json --keys did:web:example.org --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			doc, err := e.openDocument(args[0])
			if err != nil {
				return err
			}
			_, purpose := trust.Signatory(doc)
			keys, err := e.believedKeys(&source, purpose)
			if err != nil {
				return err
			}
			if seen.set {
				keys = keys.SeenAt(seen.instant)
			}
			v := judgeSignature(doc, keys, actor)
			if asJSON {
				err = e.printJSON(v)
			} else {
				_, err = fmt.Fprintln(e.stdout, v.Reason)
				fmt.Fprintln(e.stderr, document.Printable(doc.Name()+": "+v.text()))
			}
			if err == nil && !v.OK {
				return errRefused
			}
			return err
		},
	}
	source.register(cmd)
	cmd.Flags().StringVar(&actor, "actor", "", "require the key's owner to have this `id` as well")
	cmd.Flags().Var(&seen, "seen-at", "you know that the signature existed by then, so a key compromised later still counts, and a signature dated later does not")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {ok, reason, explanation, actor, owner, kid, signedAt}")
	return cmd
}

// judgeSignature lets asked add to what the document claims, never replace it.
func judgeSignature(doc *document.Document, keys trust.Keyring, asked string) signatureVerdict {
	claimed, _ := trust.Signatory(doc)
	v := signatureVerdict{Actor: cmp.Or(claimed, asked)}
	if v.Reason = keys.Verify(doc, v.Actor); v.Reason == trust.OK && asked != "" && asked != v.Actor {
		v.Reason, v.Actor = trust.WrongActor, asked
	}
	v.OK, v.Explanation = v.Reason == trust.OK, v.Reason.Explain()

	var signed struct {
		Signature document.Signature `json:"signature"`
	}
	_ = doc.Decode(&signed) // the verdict has said if it is malformed
	v.Kid, v.SignedAt = signed.Signature.Kid, signed.Signature.SignedAt
	if record, ok := keys.Find(v.Kid); ok {
		v.Owner = record.Owner()
	}
	return v
}

func (v signatureVerdict) text() string {
	switch v.Reason {
	case trust.OK:
		return fmt.Sprintf("signed by %s at %s", v.Owner, v.SignedAt)
	case trust.WrongActor:
		return fmt.Sprintf("%s had to sign, but the key belongs to %s", v.Actor, v.Owner)
	case trust.UnknownKey, trust.KeyRevoked, trust.KeyNotValid:
		return fmt.Sprintf("%s: %.200s", v.Explanation, v.Kid)
	}
	return v.Explanation
}
