package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

// publisherFlags say who a catalog is, whether it is built or served.
type publisherFlags struct {
	catalog.Publisher
	otherKeys []string
}

func (f *publisherFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Name, "name", "", "the catalog's `name`")
	flags.StringVar(&f.Terms, "terms", "", "its terms of use, as `text` or an address")
	flags.StringVar(&f.Contact, "contact", "", "an `address` at which its operator can be reached")
	flags.StringSliceVar(&f.Languages, "languages", nil, "the `languages` of the index (default: as before, and at first en,ar)")
	flags.StringArrayVar(&f.otherKeys, "also-key", nil, "publish the key records in this `file` too, such as a revoked one; repeatable")
}

func (e *env) readPublisher(f *publisherFlags) (err error) {
	for _, lang := range f.Languages {
		if !layout.IsLanguage(lang) {
			return usageErrorf("--languages takes tags such as en,ar-EG, and %.40q is not one", lang)
		}
	}
	f.OtherKeys, err = e.openKeyring(f.otherKeys)
	return err
}

// keepUnlessGiven lets a build in haste, as for a recall, leave a site its name and terms.
func (f *publisherFlags) keepUnlessGiven(given func(flag string) bool, site string) {
	was, isSite := catalog.ReadDiscovery(site)
	keep := func(flag string, value *string, earlier string) {
		if isSite && !given(flag) {
			*value = earlier
		}
	}
	keep("name", &f.Name, was.Name)
	keep("terms", &f.Terms, was.Terms)
	keep("contact", &f.Contact, was.Contact)
	keep("url", &f.URL, strings.TrimSuffix(was.Endpoints.Manifest, layout.ManifestPath))
}

func newCatalogBuildCommand(e *env) *cobra.Command {
	var (
		f              publisherFlags
		out, key, data string
		newKey, asJSON bool
		now            nowFlag
	)
	cmd := &cobra.Command{
		Use:   "build DIR --output SITE --key FILE",
		Short: "Write a signed catalog that any web server can serve",
		Long: `Write a signed catalog that any web server can serve.

DIR holds recipes, signed recalls and certifications, as .json files at any depth.
Recalls and certifications have to be signed by this key or by one on the trust
list. Nothing is written unless every file passes.

Build over the same SITE each time: it keeps old revisions and every recall, and
tells followers what has changed. Its name, terms, contact and URL stay until you
give others. The same inputs, key and time give the same bytes; the time is --now,
or else SOURCE_DATE_EPOCH, or else the clock.`,
		Example: "  cookwala catalog build recipes --output site --key catalog.key --url https://recipes.example",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := buildTime(&now)
			if err != nil {
				return err
			}
			f.keepUnlessGiven(cmd.Flags().Changed, out)
			f.URL = strings.TrimRight(f.URL, "/")
			if u, ok := webURL(f.URL); f.URL != "" && (!ok || u.User != nil || strings.ContainsAny(f.URL, "?# ")) {
				return usageErrorf("--url takes an address such as https://recipes.example")
			} else if out == "" {
				return usageErrorf("--output needs the name of a folder")
			}
			if err := e.readPublisher(&f); err != nil {
				return err
			}
			if f.Signer, err = trust.ReadSigner(key); err != nil {
				return err
			}
			f.Now, f.Trusted = func() time.Time { return at }, func() (trust.Keyring, error) { return keylist.Load(data) }
			built, err := catalog.Build(cmd.Context(), &f.Publisher, args[0], out, newKey)
			if err != nil {
				return e.reportEach(err)
			}
			about, _ := catalog.ReadDiscovery(out)
			fingerprint := fingerprintOf(about.Keys)
			if asJSON {
				return e.printJSON(struct {
					*catalog.Built
					Fingerprint string `json:"fingerprint"`
				}{built, fingerprint})
			}
			return e.printBuilt(out, built, fingerprint)
		},
	}
	f.register(cmd)
	dataFlag(cmd, &data)
	flags := cmd.Flags()
	flags.StringVarP(&out, "output", "o", "", "the site's `folder`: new, empty, or with an earlier build")
	flags.StringVar(&key, "key", "", "sign with this private key `file`")
	flags.BoolVar(&newKey, "new-key", false, "let that key take the place of the site's")
	flags.StringVar(&f.URL, "url", "", "the `URL` that the site will be served at")
	flags.Var(&now, "now", nowUsage)
	flags.BoolVar(&asJSON, "json", false, "print {version, unchanged, recipes, recalls, certifications, blocked, withdrawn, fingerprint}")
	requireFlags(cmd, "output", "key")
	return cmd
}

func buildTime(now *nowFlag) (time.Time, error) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if now.set || epoch == "" {
		return now.Time(), nil
	}
	seconds, err := strconv.ParseUint(epoch, 10, 37) // which stays within the years of four digits
	if err != nil {
		return time.Time{}, usageErrorf("SOURCE_DATE_EPOCH has to be the seconds since 1970, and is %.40q", epoch)
	}
	return time.Unix(int64(seconds), 0), nil
}

// reportEach prints joined errors one by one, so that each problem starts with its place.
func (e *env) reportEach(err error) error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		e.report(err)
		return errRefused
	}
	for _, part := range joined.Unwrap() {
		_ = e.reportEach(part)
	}
	return errRefused
}

func (e *env) printBuilt(out string, b *catalog.Built, fingerprint string) error {
	state := "is at"
	if b.Unchanged {
		state = "stays at"
	}
	text := fmt.Sprintf("%s %s version %s. Recipes: %d. Recalls: %d. Certifications: %d.\n", out, state, b.Version, b.Recipes, b.Recalls, b.Certifications)
	if b.Blocked > 0 {
		text += fmt.Sprintf("Left out, as a recall blocks them: %d.\n", b.Blocked)
	}
	if b.Withdrawn > 0 {
		text += fmt.Sprintf("Withdrawn, as they are no longer in the folder: %d.\n", b.Withdrawn)
	}
	text += fmt.Sprintf("The fingerprint of its keys, for kitchens to check: %s\n", fingerprint)
	_, err := fmt.Fprint(e.stdout, printableLines(text))
	return err
}
