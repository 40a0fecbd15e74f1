package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/catalog/registry/remote"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/importer/fetch"
	"github.com/cookwala/cookwala/trust"
)

type installFlags struct {
	registryFlags
	keys                            keySource
	from, output                    string
	download, allowPrivate, replace bool
}

// An installation is what install has done.
type installation struct {
	Entry   string   `json:"entry"`
	SHA256  string   `json:"sha256"`
	Signed  int      `json:"signed"`
	Recipes []string `json:"recipes,omitzero"`
	File    string   `json:"file,omitzero"`
}

// usableKinds are the documents that a command takes as a file, and how.
var usableKinds = map[listing.Kind]struct {
	kind conformance.Kind
	use  string
}{
	"device":        {conformance.KindCapabilities, "cookwala dryrun RECIPE --device"},
	"safety_limits": {conformance.KindLimits, "cookwala hub --limits"},
	"rule_pack":     {conformance.KindRulePack, "cookwala humanitarian --pack"},
}

func newRegistryInstallCommand(e *env) *cobra.Command {
	var f installFlags
	cmd := &cobra.Command{
		Use:   "install NAME@VERSION {--download | --from FILE}",
		Short: "Check an entry's artifact, and install it",
		Long: `Check an entry's artifact, and install it.

By itself this shows where the artifact is, and fetches nothing: that address is
the publisher's choice. Add --download, or give a copy with --from. Its bytes must
have the entry's sha256, and any signature in it must be by a key that you trust.

Recipes go into the data folder's library. A device, safety limits or a rule pack
is validated and saved in the data folder, but not put in force. Anything else
needs -o. A recalled or deleted entry is refused, and so is one with no hash, or
with a document that the registry's recall feed blocks.`,
		Example: "  cookwala registry install example.kitchen/soups@1.0.0 --registry https://registry.example --download",
		Args:    cobra.ExactArgs(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			name, version, err := nameAndVersion(args[0])
			if err != nil {
				return err
			} else if version == nil {
				return usageErrorf("give an exact version, as in %[1]s@1.0.0; cookwala registry show %[1]s lists them", name)
			}
			entry, err := c.Installable(cmd.Context(), name, *version)
			if err != nil {
				return err
			}
			return e.install(cmd.Context(), c, entry, &f)
		}),
	}
	f.register(cmd)
	f.keys.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.download, "download", false, "fetch the artifact from the address in its entry")
	flags.BoolVar(&f.allowPrivate, "allow-private", false, "let that address be a private or loopback one")
	flags.BoolVar(&f.replace, "replace", false, "let a later revision take the place of a recipe that you have")
	flags.StringVar(&f.from, "from", "", "take the artifact from this `file`")
	flags.StringVarP(&f.output, "output", "o", "", "save the artifact as this `file`, and nowhere else")
	cmd.MarkFlagsMutuallyExclusive("download", "from")
	return cmd
}

func (e *env) install(ctx context.Context, c *remote.Client, entry *remote.Entry, f *installFlags) error {
	done := installation{Entry: entry.Name + "@" + entry.Version, SHA256: entry.SHA256, File: f.output}
	usable, isUsable := usableKinds[entry.Kind]
	fmt.Fprint(e.stderr, entryText(entry))
	switch {
	case f.output == "-":
		return usageErrorf("-o takes the name of a file")
	case entry.Kind == "catalog" && f.output == "":
		return errors.New("a catalog is followed, not installed; give its url to cookwala catalog follow")
	case !isUsable && entry.Kind != listing.RecipeCollection && f.output == "":
		return fmt.Errorf("nothing here uses the kind %.40q; name a file for it with -o", entry.Kind)
	case !f.download && f.from == "":
		return errors.New("nothing was fetched; to fetch that url add --download, or give a copy with --from")
	case entry.Status == listing.Deprecated:
		e.warnf("%s is deprecated; cookwala registry show %s lists the other versions", done.Entry, entry.Name)
	}
	feed, err := c.Recalls(ctx)
	if err != nil {
		return fmt.Errorf("%w; nothing is installed while the registry's recalls cannot be read, so try again or tell its operator", err)
	}
	if err := e.heedRecalls(feed, done.Entry, func(r *remote.Recall) bool { return r.Entry == done.Entry }); err != nil {
		return err
	}
	artifact, err := e.obtainArtifact(ctx, entry, f)
	if err != nil {
		return err
	}
	if sum := registry.Digest(artifact); sum != entry.SHA256 {
		return fmt.Errorf("the artifact has the sha256 %s, which is not its entry's; nothing was installed, and even a change of line endings does this", sum)
	}
	docs, err := e.documentsIn(artifact, entry.Kind)
	if err != nil {
		return err
	}
	for _, doc := range docs {
		var id string
		_ = json.Unmarshal(doc.At("/id"), &id) // one with none can still be named by its hash
		if err := e.heedRecalls(feed, cmp.Or(id, "the artifact"), func(r *remote.Recall) bool { return r.Covers(id, doc.Hash()) }); err != nil {
			return err
		}
	}
	if done.Signed, err = e.checkIssuers(docs, &f.keys); err != nil {
		return err
	}
	checked := fmt.Sprintf("Its sha256 matches. Documents signed by a key that you trust: %d of %d.", done.Signed, len(docs))

	if entry.Kind == listing.RecipeCollection && f.output == "" {
		if done.Recipes, err = e.shelve(ctx, docs, f); err != nil {
			return err
		}
		return f.tell(e, done, "Installed %s. %s\nRecipes: %s", done.Entry, checked, strings.Join(done.Recipes, ", "))
	}
	if done.File == "" {
		// The name and the version are the user's own, and have been checked.
		done.File = filepath.Join(f.keys.dir, "installed", done.Entry+".json")
		if err := os.MkdirAll(filepath.Dir(done.File), 0o700); err != nil {
			return fmt.Errorf("cannot make a folder for it: %w", err)
		}
	}
	if err := e.writeFile(done.File, artifact); err != nil {
		return err
	}
	if isUsable {
		checked += fmt.Sprintf("\nTo use it: %s %s", usable.use, done.File)
	}
	return f.tell(e, done, "Saved %s as %s. %s", done.Entry, done.File, checked)
}

// heedRecalls refuses a subject that a recall covers, unless that only warns.
func (e *env) heedRecalls(feed []remote.Recall, subject string, covers func(*remote.Recall) bool) error {
	for i := range feed {
		r := &feed[i]
		if !covers(r) {
			continue
		}
		said := document.Printable(strings.TrimSuffix(fmt.Sprintf("%.200s is under the registry's recall %.100s (%.40s): %.500s", subject, r.ID, r.Reason, r.Detail), ": "))
		if r.Action != execution.RecallWarn {
			return fmt.Errorf("%s; nothing was installed, so look for a version that mends it", said)
		}
		e.warnf("%s", said)
	}
	return nil
}

func (e *env) obtainArtifact(ctx context.Context, entry *remote.Entry, f *installFlags) ([]byte, error) {
	if f.from != "" {
		return e.readArtifact(f.from)
	}
	page, err := fetch.Get(ctx, entry.URL, registry.LargestArtifact+1, func(to netip.AddrPort) bool { return f.allowPrivate || fetch.Public(to) })
	switch {
	case errors.Is(err, fetch.ErrNotAllowed):
		return nil, fmt.Errorf("%w; if you mean to fetch from your own network, add --allow-private", err)
	case err != nil:
		return nil, fmt.Errorf("%w; you can fetch it yourself, and give it with --from", err)
	case len(page.Body) > registry.LargestArtifact:
		return nil, fmt.Errorf("the artifact is over the limit of %d MiB", registry.LargestArtifact>>20)
	}
	return page.Body, nil
}

// documentsIn validates those of the kinds that are known. Any other artifact need not be JSON.
func (e *env) documentsIn(artifact []byte, kind listing.Kind) ([]*document.Document, error) {
	whole, err := document.Parse("the artifact", artifact)
	usable, isUsable := usableKinds[kind]
	switch {
	case kind == listing.RecipeCollection:
		recipes, err := registry.Recipes(artifact, registry.LargestArtifact)
		if err != nil {
			return nil, err
		}
		if _, issues := registry.CheckRecipes(recipes); issues != nil {
			return nil, &registry.ValidationResult{Issues: issues}
		}
		if whole != nil && whole.At("/recipes") != nil && whole.At("/signature") != nil {
			return append(recipes, whole), nil
		}
		return recipes, nil
	case isUsable && err != nil:
		return nil, err
	case isUsable:
		return []*document.Document{whole}, e.reportErrors(conformance.ValidateAs(usable.kind, whole).Problems)
	case err != nil:
		return nil, nil //nolint:nilerr // it has no signature that could be read
	}
	return []*document.Document{whole}, nil
}

// checkIssuers takes keys from the user alone, never from the registry or the artifact.
func (e *env) checkIssuers(docs []*document.Document, source *keySource) (signed int, err error) {
	believed := map[trust.Purpose]trust.Keyring{}
	for _, doc := range docs {
		if doc.At("/signature") == nil {
			continue
		}
		issuer, purpose := trust.Signatory(doc)
		if _, known := believed[purpose]; !known {
			if believed[purpose], err = e.believedKeys(source, purpose); err != nil {
				return 0, err
			}
		}
		if reason := believed[purpose].Verify(doc, issuer); reason != trust.OK {
			p := doc.Problem("/signature", fmt.Sprintf("%s: %s; nothing was installed", reason, reason.Explain()))
			if reason == trust.UnknownKey {
				p.Suggestion = fmt.Sprintf("get the key %.200s from its issuer, and give it with --keys", doc.At("/signature/kid"))
			}
			return 0, &p
		}
		signed++
	}
	return signed, nil
}

func (e *env) shelve(ctx context.Context, docs []*document.Document, f *installFlags) (ids []string, err error) {
	recipes := slices.DeleteFunc(docs, func(doc *document.Document) bool { return doc.At("/recipes") != nil }) // the signed wrapper
	err = e.withLibrary(ctx, f.keys.dir, true, func(library *cookbook.Library) (err error) {
		ids, err = library.SaveAll(ctx, recipes, f.replace)
		return err
	})
	switch {
	case errors.Is(err, cookbook.ErrWouldReplace):
		return nil, fmt.Errorf("%w; add --replace to take it", err)
	case errors.Is(err, cookbook.ErrTaken):
		return nil, fmt.Errorf("%w; -o saves the collection as a file", err)
	}
	return ids, err
}
