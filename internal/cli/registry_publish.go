package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/catalog/registry/remote"
)

type publishFlags struct {
	registryFlags
	entry      listing.RegistryEntry
	kind, from string
	dryRun     bool
}

func newRegistryPublishCommand(e *env) *cobra.Command {
	var f publishFlags
	cmd := &cobra.Command{
		Use:   "publish NAME@VERSION ARTIFACT --url URL",
		Short: "List one version of something that you host",
		Long: `List one version of something that you host. A published version never changes.

ARTIFACT is your copy of the file at --url, byte for byte: the entry has its
sha256. A recipe collection is validated, and up to 4 MiB goes along for the
registry to validate too. The registry keeps only its recipes' ids and hashes.`,
		Example: `  cookwala registry publish example.kitchen/soups@1.0.0 soups.json --url https://kitchen.example/soups-1.0.0.json --dry-run`,
		Args:    cobra.ExactArgs(2),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			f.entry.Name, f.entry.Version, _ = strings.Cut(args[0], "@")
			if cmd.Flags().Changed("kind") {
				f.entry.Kind = listing.Kind(f.kind)
			}
			entry, err := e.entryToPublish(&f, args[1])
			if err != nil {
				return err
			}
			return e.submit(cmd.Context(), c, &f.registryFlags, "/v1/registry", entry, args[0], f.dryRun)
		}),
	}
	f.registerWithToken(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.entry.URL, "url", "", "the `URL` that the artifact is hosted at")
	flags.StringVar(&f.kind, "kind", string(listing.RecipeCollection), fmt.Sprintf("the `kind`, one of %v", listing.Kind("").Values()))
	flags.StringVar(&f.entry.Description, "description", "", "one sentence, of up to 100 characters of `text`")
	flags.StringArrayVar(&f.entry.Tags, "tag", nil, "a `word` to be found by; repeatable")
	flags.StringArrayVar(&f.entry.Conformance, "report", nil, "the `hash` of a conformance report; repeatable")
	flags.StringVar(&f.from, "entry", "", "take all other members from this RegistryEntry `file`")
	flags.BoolVar(&f.dryRun, "dry-run", false, "have the registry check it, and publish nothing")
	return cmd
}

func (e *env) readArtifact(arg string) ([]byte, error) {
	name, r, err := e.input(arg)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, registry.LargestArtifact+1))
	if len(data) > registry.LargestArtifact {
		return nil, fmt.Errorf("%s is over the limit of %d MiB; split it", name, registry.LargestArtifact>>20)
	}
	return data, err
}

func (e *env) entryToPublish(f *publishFlags, artifactArg string) (members map[string]document.Raw, err error) {
	artifact, err := e.readArtifact(artifactArg)
	if err != nil {
		return nil, err
	}
	members = map[string]document.Raw{"kind": document.Raw(`"` + listing.RecipeCollection + `"`)}
	if f.from != "" {
		doc, err := e.open(f.from)
		if err != nil {
			return nil, err
		} else if doc.Decode(&members) != nil || members == nil {
			return nil, new(doc.Problem("", "this is no entry, which is one JSON object"))
		}
	}
	f.entry.SHA256 = registry.Digest(artifact)
	var given map[string]document.Raw
	if doc, err := document.Of("the command line", f.entry); err != nil {
		return nil, err
	} else if err := doc.Decode(&given); err != nil {
		return nil, err
	}
	for name, value := range given {
		if string(value) != `""` {
			members[name] = value
		}
	}
	if string(members["kind"]) != `"`+string(listing.RecipeCollection)+`"` {
		return members, nil
	}
	if _, err := registry.Recipes(artifact, registry.LargestSent); !errors.Is(err, registry.ErrTooLarge) {
		members[registry.ArtifactMember], err = json.Marshal(artifact)
		return members, err
	}
	recipes, err := registry.Recipes(artifact, registry.LargestArtifact)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", artifactArg, err)
	}
	if _, issues := registry.CheckRecipes(recipes); issues != nil {
		return nil, &registry.ValidationResult{Issues: issues}
	}
	e.warnf("the recipes are valid, but too large to send along, so a recall of this version will not name them; split the collection if it should")
	return members, nil
}

// submit validates or publishes an entry of the registry or the directory.
func (e *env) submit(ctx context.Context, c *remote.Client, f *registryFlags, path string, entry any, name string, dryRun bool) error {
	if dryRun {
		result := new(registry.ValidationResult)
		if err := c.Call(ctx, http.MethodPost, path+"/validate", entry, result); err != nil {
			return err
		} else if !result.Valid {
			return result
		}
		return f.tell(e, result, "%s is valid. Nothing was published.", name)
	}
	listed := document.Raw("{}") // another registry may send no body
	if err := c.Call(ctx, http.MethodPost, path+"/publish", entry, &listed); err != nil {
		return err
	}
	return f.tell(e, listed, "Published %s at %s", name, c)
}

func newRegistryListOrgCommand(e *env) *cobra.Command {
	var (
		f      registryFlags
		now    nowFlag
		dryRun bool
		org    = listing.DirectoryEntry{Kind: "DirectoryEntry"}
	)
	cmd := &cobra.Command{
		Use:   "list-org {ID --name NAME --role ROLE --country CC | FILE}",
		Short: "List an organization in the directory, or change its entry",
		Long: `List an organization in the directory, or replace its entry. Persons are not listed.

The id did:web:DOMAIN needs a token from a proof of that domain. One that starts
with org: or gln: is sent by a program that the registry knows, or by its
operator, and is shown as vouched for. FILE is a DirectoryEntry, in place of flags.`,
		Example: "  cookwala registry list-org did:web:kitchen.example --name \"Example Kitchen\" --role recipe_publisher --country EG",
		Args:    cobra.ExactArgs(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			org.ID, org.AddedAt = args[0], document.TimestampOf(now.Time())
			var entry any = org
			if scheme, _, _ := strings.Cut(org.ID, ":"); scheme != "did" && scheme != "org" && scheme != "gln" {
				for _, name := range []string{"name", "role", "country", "description", "url", "contact", "report", "status"} {
					if cmd.Flags().Changed(name) {
						return usageErrorf("--%s goes with an id such as did:web:kitchen.example, and %.80q is taken for a file", name, args[0])
					}
				}
				doc, err := e.open(args[0])
				if err != nil {
					return err
				}
				entry = document.Raw(doc.Bytes())
			}
			return e.submit(cmd.Context(), c, &f, "/v1/directory", entry, args[0], dryRun)
		}),
	}
	f.registerWithToken(cmd)
	flags := cmd.Flags()
	flags.StringVar(&org.Name, "name", "", "the organization's `name`")
	flags.StringArrayVar(&org.Roles, "role", nil, "a `role` such as food_bank or device_maker; repeatable")
	flags.StringVar(&org.Country, "country", "", "its country's `code`, such as EG")
	flags.StringVar(&org.Description, "description", "", "up to 200 characters of `text`")
	flags.StringVar(&org.URL, "url", "", "its site's https `URL`")
	flags.StringVar(&org.Contact, "contact", "", "a page, or a role's `address` such as info@kitchen.example")
	flags.StringArrayVar(&org.Conformance, "report", nil, "the `hash` of a conformance report; repeatable")
	flags.StringVar(&org.Status, "status", "active", "the `status`: active, inactive, or deleted for ever")
	flags.BoolVar(&dryRun, "dry-run", false, "have the registry check it, and publish nothing")
	flags.Var(&now, "now", "date the entry at this time, for a registry that does not date it itself")
	return cmd
}
