package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/trust"
)

func newCertifyCommand(e *env) *cobra.Command {
	var (
		f     signFlags
		until nowFlag
		c     = trust.Certification{Cookwala: document.CoreVersion, Kind: "Certification", Status: trust.StatusValid}
	)
	cmd := &cobra.Command{
		Use:   "certify RECIPE --scheme SCHEME --key KEY",
		Short: "Attest that one revision of a recipe meets a scheme",
		Long: `Attest, as a certifying authority, that one revision of a recipe meets a scheme.

The certification names the recipe by its hash, so any edit leaves the recipe
uncertified. Whether it meets the scheme is your word: that is not checked.`,
		Example: "  cookwala certify chana-masala --scheme vegan --authority did:web:example.org --key org.key -o vegan.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			f.now = nowFlag{f.now.Time(), true}
			c.IssuedAt = document.TimestampOf(f.now.instant)
			c.ValidFrom, c.ValidUntil = c.IssuedAt, document.Timestamp(until.String())
			if until.set && !until.instant.After(f.now.instant) {
				return usageErrorf("--valid-until %s is not in the future", &until)
			}
			signer, err := trust.ReadSigner(f.key)
			if err != nil {
				return err
			}
			if c.Subject, err = e.recipeSubject(args[0]); err != nil {
				return err
			}
			c.Authority.ID = cmp.Or(c.Authority.ID, signer.Record().Owner())
			c.ID = cmp.Or(c.ID, fmt.Sprintf("cert-%s-%s", c.Subject.Ref, strings.ToLower(rand.Text()[:10])))
			doc, err := document.Of("certification", c)
			if err != nil {
				return err
			}
			return e.issueCertification(signer, doc, &f)
		},
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.Scheme, "scheme", "", "the `scheme`, such as halal, kosher, vegan, gluten_free or x-acme")
	flags.StringVar(&c.Authority.ID, "authority", "", "the authority's `id` (default: the key's owner)")
	flags.StringVar(&c.ID, "id", "", "the certification's `id` (default: a new one)")
	flags.Var(&until, "valid-until", "the last moment at which it holds (default: no limit)")
	_ = cmd.MarkFlagRequired("scheme") // it exists
	return cmd
}

func (e *env) recipeSubject(arg string) (trust.CertificationSubject, error) {
	doc, err := e.openOrBundled(arg, "recipe", cookbook.Recipe, cookbook.RecipeNames)
	if err != nil {
		return trust.CertificationSubject{}, err
	}
	if err := e.reportErrors(conformance.ValidateAs(conformance.KindRecipe, doc).Problems); err != nil {
		return trust.CertificationSubject{}, err
	}
	var recipe struct {
		ID       string `json:"id"`
		Revision int    `json:"revision"`
	}
	err = doc.Decode(&recipe)
	return trust.CertificationSubject{Kind: "recipe", Ref: recipe.ID, Revision: recipe.Revision, Hash: doc.Hash()}, err
}

// issueCertification signs and writes doc, if that makes a valid certification.
func (e *env) issueCertification(signer *trust.Signer, doc *document.Document, f *signFlags) error {
	signed, err := e.signChecked(signer, doc, f)
	if err != nil {
		return err
	}
	problems := conformance.ValidateAs(conformance.KindCertification, signed).Problems
	for i := range problems {
		problems[i].Line = 0 // of a text that nobody has seen
	}
	if err := e.reportErrors(problems); err != nil {
		return err
	}
	return e.writeDocument(f.output, signed)
}

func newRevokeCertCommand(e *env) *cobra.Command {
	var (
		f       signFlags
		reason  string
		suspend bool
	)
	cmd := &cobra.Command{
		Use:   "revoke-cert FILE --key KEY",
		Short: "Revoke or suspend a certification",
		Long: `Sign a certification anew as revoked or suspended.

Publish the result wherever the original went: in 'cookwala current-certs' it
displaces it. A later 'cookwala certify' certifies the subject again.`,
		Example: `  cookwala revoke-cert vegan.json --key org.key --reason "contains ghee" -o vegan.json`,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			signer, err := trust.ReadSigner(f.key)
			if err != nil {
				return err
			}
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			if err := checkRevocable(doc, signer.Record()); err != nil {
				return err
			}
			members := map[string]string{"/status": string(trust.StatusSuspended)}
			if !suspend {
				members = map[string]string{"/status": string(trust.StatusRevoked), "/revokedAt": string(document.TimestampOf(f.now.Time()))}
			}
			if reason != "" {
				members["/revocationReason"] = reason
			}
			changes := map[string]document.Raw{}
			for pointer, text := range members {
				if changes[pointer], err = json.Marshal(text); err != nil {
					return err
				}
			}
			if doc, err = doc.Edit(changes); err != nil {
				return err
			}
			return e.issueCertification(signer, doc, &f)
		},
	}
	f.register(cmd)
	cmd.Flags().StringVar(&reason, "reason", "", "say why, in up to 300 characters of `text`")
	cmd.Flags().BoolVar(&suspend, "suspend", false, "suspend it instead")
	return cmd
}

// checkRevocable keeps a withdrawal from being signed by a key that readers
// would not count, which would leave the certification standing.
func checkRevocable(doc *document.Document, key trust.KeyRecord) error {
	var c trust.Certification
	err := doc.Decode(&c)
	switch {
	case c.Kind != "Certification":
		return new(doc.Problem("/kind", trust.NotACertification.Explain()))
	case err != nil:
		return err
	case c.Status == trust.StatusRevoked:
		return new(doc.Problem("/status", "it is revoked already"))
	case key.Owner() != c.Authority.ID && key.Kid != c.Signature.Kid:
		return new(doc.Problem("/authority/id", fmt.Sprintf("only a key of %s can withdraw this, and the one given belongs to %s", c.Authority.ID, key.Owner())))
	}
	return nil
}
