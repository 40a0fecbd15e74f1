package cli

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/trust"
)

func newCredentialIssueCommand(e *env) *cobra.Command {
	var (
		kind, subject, expires string
		claims                 []string
		sign                   signFlags
	)
	cmd := &cobra.Command{
		Use:   "issue",
		Short: "Write a credential for the owner of a key",
		Long: `Write a credential for the owner of a key. The issuer is the owner of your own
key, and both have to be DIDs. The output has every claim, so give it to the
subject alone.`,
		Example: `  cookwala credential issue --key maker.key --subject robot.pub.json --expires 90d \
    --type autonomy --claim level=CA2 --claim device=robot-1 \
    --claim 'missionTypes:=["home_meal"]' -o autonomy.sdjwt`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) (err error) {
			c := credential.Claims{Type: kind, IssuedAt: sign.now.Time()}
			var ok bool
			if c.Expires, ok = expiry(expires, c.IssuedAt); !ok || !c.Expires.After(c.IssuedAt) {
				return usageErrorf("--expires takes a future time such as 2027-10-04T22:00:00Z, or a duration such as 12h or 90d")
			}
			if c.Claims, err = parseCredentialClaims(claims); err != nil {
				return err
			}
			keys, err := e.openKeyring([]string{subject})
			if err != nil {
				return err
			}
			if len(keys) != 1 {
				return usageErrorf("--subject has %d keys; give the one that will present the credential", len(keys))
			}
			c.Subject, c.SubjectKey = keys[0].Owner(), keys[0]
			signer, err := trust.ReadSigner(sign.key)
			if err != nil {
				return err
			}
			text, err := credential.Issue(signer, c)
			if err != nil {
				return err
			}
			return e.writeCredential(sign.output, text)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&kind, "type", "", "tier, warranty, insurance, autonomy or a `name` of your own")
	flags.StringVar(&subject, "subject", "", "the subject's public key: a `file`, did:key:… or did:web:…")
	flags.StringVar(&expires, "expires", "", "a `time` such as 2027-10-04T22:00:00Z, or a duration such as 12h or 90d")
	flags.StringArrayVar(&claims, "claim", nil, "a `claim`, as NAME=TEXT or NAME:=JSON; can be repeated")
	sign.register(cmd)
	requireFlags(cmd, "type", "subject", "expires")
	return cmd
}

func parseCredentialClaims(args []string) (map[string]document.Raw, error) {
	claims := map[string]document.Raw{}
	for _, arg := range args {
		name, text, _ := strings.Cut(arg, "=")
		name, isJSON := strings.CutSuffix(name, ":")
		value := document.Raw(text)
		if !isJSON {
			value, _ = json.Marshal(text) // what is not UTF-8 is refused below
		}
		switch {
		case name == "" || text == "" || !value.IsValid():
			return nil, usageErrorf("--claim %.80q is neither NAME=TEXT nor NAME:=JSON", arg)
		case claims[name] != nil:
			return nil, usageErrorf("--claim %s is given twice", name)
		}
		claims[name] = value
	}
	return claims, nil
}
