package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/keylist/didweb"
	"github.com/cookwala/cookwala/trust"
)

func newKeyCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "key COMMAND",
		Short: "Make, publish, trust and revoke signing keys",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageErrorf("expected one of new, show, trust, untrust, list and revoke")
		},
	}
	cmd.AddCommand(
		newKeyListCommand(e),
		newKeyNewCommand(e),
		newKeyRevokeCommand(e),
		newKeyShowCommand(e),
		newKeyTrustCommand(e),
		newKeyUntrustCommand(e),
	)
	return cmd
}

func newKeyNewCommand(e *env) *cobra.Command {
	var (
		algName, kid, actor, output string
		now, until                  nowFlag
	)
	cmd := &cobra.Command{
		Use:   "new -o FILE",
		Short: "Make a private key and print its public record",
		Long: `Make a private key and print its public record.

The file is readable by you alone, and an existing one is never overwritten. A
key signs for one actor: --actor, or else the DID or URL of its kid.`,
		Example: `  cookwala key new --actor person:me -o me.key > me.pub.json
  cookwala key new --kid 'did:web:example.org#k1' -o org.key`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			algs := document.EdDSA.Values()
			i := slices.IndexFunc(algs, func(alg document.Algorithm) bool { return strings.EqualFold(string(alg), algName) })
			owner, name, _ := strings.Cut(kid, "#")
			switch {
			case i < 0:
				return usageErrorf("--alg is EdDSA or ES256, not %q", algName)
			case kid != "" && (owner == "" || name == ""):
				return usageErrorf("--kid is a DID or URL, '#' and a name, such as 'did:web:example.org#k1'")
			case output == "" || output == "-":
				return usageErrorf("name a file for the private key with -o")
			case until.set && !until.instant.After(now.Time()):
				return usageErrorf("--valid-until %s is not in the future", &until)
			}
			signer, err := trust.GenerateKey(algs[i], kid, actor, now.Time())
			if err != nil {
				return usageError{err}
			}
			if until.set {
				signer = signer.Until(until.instant)
			}
			switch err := signer.WriteFile(output); {
			case errors.Is(err, fs.ErrExist):
				return &document.Problem{File: output, Severity: document.SeverityError, Message: "exists already", Suggestion: "a key never replaces a file; choose another name"}
			case err != nil:
				return err
			}
			return e.printJSON(signer.Record())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&algName, "alg", string(document.EdDSA), "the `algorithm`: EdDSA or ES256")
	flags.StringVar(&kid, "kid", "", "the key's `id`, such as did:web:example.org#k1 (default: a did:key)")
	flags.StringVar(&actor, "actor", "", "the `id` of the key's owner, as documents will name them")
	flags.Var(&until, "valid-until", "the last moment at which the key can sign (default: no limit)")
	flags.Var(&now, "now", nowUsage)
	flags.StringVarP(&output, "output", "o", "", "write the private key to this `file`")
	flags.Bool("json", false, "change nothing: the record is always JSON")
	return cmd
}

func newKeyShowCommand(e *env) *cobra.Command {
	var asDID bool
	cmd := &cobra.Command{
		Use:   "show KEYS...",
		Short: "Print public key records, or a DID document",
		Long: `Print public key records, or a DID document.

KEYS is a private key file, a file of records, did:key:… or did:web:…. One key
is printed as a record and several as an array. No secret is ever printed.`,
		Example: `  cookwala key show me.key
  cookwala key show --did-document old.key org.key > .well-known/did.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			keys, err := e.openKeys(cmd.Context(), args)
			switch {
			case err != nil:
				return err
			case asDID:
				return e.printDIDDocument(keys)
			case len(keys) == 1:
				return e.printJSON(keys[0])
			}
			return e.printJSON(keys)
		},
	}
	cmd.Flags().BoolVar(&asDID, "did-document", false, "print the document that publishes the keys of one did:web")
	cmd.Flags().Bool("json", false, "change nothing: records are always JSON")
	return cmd
}

func (e *env) printDIDDocument(keys trust.Keyring) error {
	doc, err := keys.DIDDocument()
	if err != nil {
		return err
	}
	url, err := didweb.URL(keys[0].Kid)
	if err != nil {
		return fmt.Errorf("only a key made with --kid 'did:web:HOST#NAME' can be published: %w", err)
	}
	fmt.Fprintln(e.stderr, "Publish this at", url)
	return e.writeDocument("-", doc)
}
