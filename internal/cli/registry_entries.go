package cli

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/catalog/registry/listing"
	"github.com/cookwala/cookwala/internal/catalog/registry/remote"
)

// nameAndVersion reads NAME or NAME@VERSION. The version is nil if there is none.
func nameAndVersion(arg string) (name string, version *string, err error) {
	name, after, hasVersion := strings.Cut(arg, "@")
	reason := listing.CheckName(name)
	if reason == listing.OK && hasVersion {
		version, reason = &after, listing.CheckVersion(after)
	}
	if reason != listing.OK {
		return "", nil, usageErrorf("%.200q: %s", arg, reason.Explain())
	}
	return name, version, nil
}

func newRegistryStatusCommand(e *env) *cobra.Command {
	var (
		f registryFlags
		m registry.Move
	)
	cmd := &cobra.Command{
		Use:   "status NAME[@VERSION] {deprecated|recalled|deleted}",
		Short: "Deprecate, recall or delete a version, or all of them",
		Long: `Deprecate, recall or delete a version or, if none is named, all of them.

A status only moves in that order, and nothing undoes it. Recall what is unsafe
before you delete it: only a recall goes into the signed feed. A deleted version
stays as a tombstone, and a name with nothing else left is never used again.`,
		Example: `  cookwala registry status example.kitchen/soups@1.0.0 recalled --reason allergen --message "Celery is not declared."`,
		Args:    cobra.ExactArgs(2),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) (err error) {
			var name string
			if name, m.Version, err = nameAndVersion(args[0]); err != nil {
				return err
			}
			if m.Status = listing.Status(args[1]); !slices.Contains(m.Status.Values(), m.Status) {
				return usageErrorf("the status is deprecated, recalled or deleted, and not %.40q", args[1])
			}
			moved := document.Raw("[]")
			if err := c.Call(cmd.Context(), http.MethodPatch, "/v1/registry/entries/"+name+"/status", m, &moved); err != nil {
				return err
			}
			entries, _, _ := remote.ReadEntries(moved) // the standard leaves the reply open
			return e.listEntries(&f, entries)
		}),
	}
	f.registerWithToken(cmd)
	cmd.Flags().StringVar(&m.Message, "message", "", "say why, in up to 500 characters of `text`")
	cmd.Flags().StringVar(&m.Reason, "reason", "", "a recall's `reason`: food_safety, allergen, device_safety, security, legal or quality")
	return cmd
}

func newRegistrySearchCommand(e *env) *cobra.Command {
	var (
		f      registryFlags
		filter registry.Filter
	)
	cmd := &cobra.Command{
		Use:     "search [WORD...]",
		Short:   "Search a registry by name, description and tags",
		Example: "  cookwala registry search soup --kind recipe_collection --registry https://registry.example",
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			filter.Text, filter.IncludeDeleted = strings.Join(args, " "), filter.IncludeDeleted || filter.Status == listing.Deleted
			if err := filter.Check(); err != nil {
				return usageErrorf("%v", err)
			}
			entries, err := e.findEntries(cmd, c, filter)
			if err != nil {
				return err
			}
			if len(entries) == 0 {
				fmt.Fprintln(e.stderr, "Nothing matches.")
			}
			return e.listEntries(&f, entries)
		}),
	}
	f.register(cmd)
	cmd.Flags().StringVar((*string)(&filter.Kind), "kind", "", "only this `kind`, such as recipe_collection or rule_pack")
	cmd.Flags().StringVar((*string)(&filter.Status), "status", "", "only this `status`: active, deprecated, recalled or deleted")
	cmd.Flags().BoolVar(&filter.IncludeDeleted, "include-deleted", false, "list tombstones too")
	return cmd
}

func (e *env) findEntries(cmd *cobra.Command, c *remote.Client, filter registry.Filter) ([]remote.Entry, error) {
	entries, unread, err := c.Find(cmd.Context(), filter)
	if unread > 0 {
		e.warnf("entries of %s that cannot be read, and are left out: %d", c, unread)
	}
	return entries, err
}

func (e *env) listEntries(f *registryFlags, entries []remote.Entry) error {
	if f.asJSON {
		raws := []document.Raw{}
		for _, entry := range entries {
			raws = append(raws, entry.Raw)
		}
		return e.printJSON(raws)
	}
	var rows table
	for _, entry := range entries {
		rows.printableRow(entry.Name+"@"+entry.Version, string(entry.Kind), string(entry.Status), document.Clip(entry.Description, 100))
	}
	_, err := fmt.Fprint(e.stdout, rows)
	return err
}

func newRegistryShowCommand(e *env) *cobra.Command {
	var f registryFlags
	cmd := &cobra.Command{
		Use:   "show NAME[@VERSION]",
		Short: "Show the versions of an entry, tombstones included",
		Args:  cobra.ExactArgs(1),
		RunE: f.calling(e, func(cmd *cobra.Command, c *remote.Client, args []string) error {
			name, version, err := nameAndVersion(args[0])
			if err != nil {
				return err
			}
			entries, err := e.findEntries(cmd, c, registry.Filter{Name: name, IncludeDeleted: true})
			if err != nil {
				return err
			}
			if entries = slices.DeleteFunc(entries, func(e remote.Entry) bool { return version != nil && e.Version != *version }); len(entries) == 0 {
				return fmt.Errorf("%s does not list %s; try cookwala registry search", c, args[0])
			} else if f.asJSON {
				return e.listEntries(&f, entries)
			}
			var texts []string
			for i := range entries {
				texts = append(texts, entryText(&entries[i]))
			}
			_, err = fmt.Fprint(e.stdout, strings.Join(texts, "\n"))
			return err
		}),
	}
	f.register(cmd)
	return cmd
}

func entryText(entry *remote.Entry) string {
	var rows table
	row := func(label, value string) {
		if value != "" {
			rows.printableRow("  "+label, document.Clip(value, 2000))
		}
	}
	row("kind", string(entry.Kind))
	row("status", strings.TrimSuffix(string(entry.Status)+": "+entry.Message(), ": "))
	row("about", entry.Description)
	row("url", entry.URL)
	row("sha256", entry.SHA256)
	row("published", string(entry.PublishedAt))
	if v := entry.Verification; v != nil {
		row("namespace", fmt.Sprintf("proved by %s at %s, says the registry", v.Method, v.VerifiedAt))
	}
	for _, hash := range entry.Conformance {
		row("report", hash)
	}
	return document.Printable(entry.Name+"@"+entry.Version) + "\n" + rows.String()
}
