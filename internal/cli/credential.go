package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/trust"
)

func newCredentialCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "credential",
		Short: "Prove a tier, a warranty or an autonomy level, and no more than is asked",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newCredentialIssueCommand(e), newCredentialShowCommand(e), newCredentialPresentCommand(e), newCredentialVerifyCommand(e))
	return cmd
}

const credentialJSONUsage = "print {type, issuer, subject, issuedAt, expires, claims}"

func newCredentialShowCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "show FILE",
		Short:   "Print what a credential says, without verifying it",
		Example: "  cookwala credential show autonomy.sdjwt",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := e.openCredential(args[0])
			if err != nil {
				return err
			}
			c, err := credential.Read(text)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return e.printCredential("Not verified.", c, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, credentialJSONUsage)
	return cmd
}

func newCredentialPresentCommand(e *env) *cobra.Command {
	var (
		audience, nonce string
		disclose        []string
		sign            signFlags
	)
	cmd := &cobra.Command{
		Use:   "present FILE",
		Short: "Show some claims of your credential to one verifier",
		Long: `Show some claims of your credential to one verifier, who gives you the audience
and the nonce. The presentation counts for 5 minutes.`,
		Example: `  cookwala credential present autonomy.sdjwt --key robot.key --disclose level \
    --audience did:web:planner.example --nonce 8f3a61 -o shown.sdjwt`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := e.openCredential(args[0])
			if err != nil {
				return err
			}
			signer, err := trust.ReadSigner(sign.key)
			if err != nil {
				return err
			}
			if text, err = credential.Present(text, signer, disclose, audience, nonce, sign.now.Time()); err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return e.writeCredential(sign.output, text)
		},
	}
	cmd.Flags().StringSliceVar(&disclose, "disclose", nil, "show this `claim`, by its name or a pointer such as /missionTypes/0; can be repeated")
	challengeFlags(cmd, &audience, &nonce)
	sign.register(cmd)
	requireFlags(cmd, "audience", "nonce")
	return cmd
}

func challengeFlags(cmd *cobra.Command, audience, nonce *string) {
	cmd.Flags().StringVar(audience, "audience", "", "the verifier's `id`")
	cmd.Flags().StringVar(nonce, "nonce", "", "the `text` that the verifier chose for this one time")
}

func newCredentialVerifyCommand(e *env) *cobra.Command {
	var (
		audience, nonce string
		source          keySource
		now             nowFlag
		issued, asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Check a presentation, or a credential that you were issued",
		Example: `  cookwala credential verify shown.sdjwt --audience did:web:planner.example --nonce 8f3a61
  cookwala credential verify autonomy.sdjwt --issued --keys maker.pub.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if issued != (audience == "") || issued != (nonce == "") {
				return usageErrorf("give --audience and --nonce for a presentation, or --issued alone for a credential as it was issued")
			}
			text, err := e.openCredential(args[0])
			if err != nil {
				return err
			}
			keys, err := e.believedKeys(&source, trust.ForCredentials)
			if err != nil {
				return err
			}
			var c *credential.Credential
			verdict := "Verified, and presented by its subject."
			if issued {
				verdict = "Verified as issued. That does not show who holds it."
				c, err = credential.VerifyIssued(text, keys, now.Time())
			} else {
				c, err = credential.Verify(text, keys, audience, nonce, now.Time())
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return e.printCredential(verdict, c, asJSON)
		},
	}
	challengeFlags(cmd, &audience, &nonce)
	cmd.Flags().BoolVar(&issued, "issued", false, "check a credential that has no key binding")
	cmd.Flags().Var(&now, "now", nowUsage)
	cmd.Flags().BoolVar(&asJSON, "json", false, credentialJSONUsage)
	source.register(cmd)
	return cmd
}

func (e *env) printCredential(verdict string, c *credential.Credential, asJSON bool) error {
	if asJSON {
		return e.printJSON(c)
	}
	lines := []string{
		verdict, "Type:    " + c.Type, "Issuer:  " + c.Issuer, "Subject: " + c.Subject,
		"Issued:  " + string(document.TimestampOf(c.IssuedAt)), "Expires: " + string(document.TimestampOf(c.Expires)),
	}
	for _, name := range slices.Sorted(maps.Keys(c.Claims)) {
		lines = append(lines, fmt.Sprintf("  %s: %s", name, c.Claims[name]))
	}
	for i, line := range lines {
		lines[i] = document.Printable(line)
	}
	_, err := fmt.Fprintln(e.stdout, strings.Join(lines, "\n"))
	return err
}

// openCredential takes a file as an editor or a shell may have saved it: with a
// byte order mark, in UTF-16, or wrapped.
func (e *env) openCredential(arg string) (string, error) {
	name, r, err := e.input(arg)
	if err != nil {
		return "", err
	}
	defer r.Close()
	const largestFile = 4 * credential.Largest
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), largestFile+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", name, err)
	case len(data) > largestFile:
		return "", fmt.Errorf("%s: the credential is over the limit of %d KiB", name, credential.Largest>>10)
	}
	return strings.Join(strings.Fields(string(data)), ""), nil
}

// writeCredential replaces no file, which may hold the only copy of another's
// disclosures, and lets nobody else read the claims.
func (e *env) writeCredential(path, text string) error {
	if path == "-" {
		_, err := fmt.Fprintln(e.stdout, text)
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return &document.Problem{File: path, Severity: document.SeverityError, Message: "exists already", Suggestion: "choose another name"}
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, text)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
