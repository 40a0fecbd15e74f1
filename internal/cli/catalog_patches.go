package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/patch"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

func newCatalogPatchesCommand(e *env) *cobra.Command {
	var (
		f      servedFlags
		asJSON bool
	)
	command := func(use, short string, args int, run func(ctx context.Context, args []string) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(args), RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) }}
		f.register(cmd, true)
		return cmd
	}
	cmd := command("patches", "Review the patches that a served catalog has drafted from repeated incidents", 0, func(ctx context.Context, _ []string) error {
		var all catalog.Patches
		if err := f.call(ctx, peer.Request{Path: layout.PatchesPath}, &all); err != nil {
			return err
		} else if asJSON {
			return e.printJSON(all)
		}
		_, err := io.WriteString(e.stdout, patchesText(all))
		return err
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {drafts, published}")
	cmd.AddCommand(
		command("show ID", "Print a patch, to edit or to put among the files of 'catalog build'", 1, func(ctx context.Context, args []string) error {
			doc, err := f.findPatch(ctx, args[0])
			if err != nil {
				return err
			}
			return e.writeDocument("-", doc)
		}),
		command("publish ID|FILE.json", "Sign a draft, or a patch of your own, and put it in the manifest", 1, func(ctx context.Context, args []string) (err error) {
			var doc *document.Document
			if strings.HasSuffix(strings.ToLower(args[0]), ".json") {
				doc, err = e.openDocument(args[0])
			} else {
				doc, err = f.findPatch(ctx, args[0])
			}
			if err == nil {
				err = f.call(ctx, peer.Request{Path: layout.PatchesPath, Body: doc.Canonical()}, nil)
			}
			if err == nil {
				_, err = fmt.Fprintln(e.stdout, "It is published. Each hub checks it for itself after its next sync.")
			}
			return err
		}),
		command("withdraw ID", "Take a patch out of the manifest", 1, func(ctx context.Context, args []string) error {
			err := f.call(ctx, peer.Request{Method: http.MethodDelete, Path: layout.PatchesPath + "/" + url.PathEscape(args[0])}, nil)
			if err == nil {
				_, err = fmt.Fprintln(e.stdout, "It is withdrawn.")
			}
			return err
		}),
	)
	return cmd
}

func (f *servedFlags) findPatch(ctx context.Context, id string) (*document.Document, error) {
	var all catalog.Patches
	if err := f.call(ctx, peer.Request{Path: layout.PatchesPath}, &all); err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(all.Drafts, all.Published) {
		if p.Hash, p.Signature = "", nil; p.ID == id {
			return document.Of(id, p)
		}
	}
	return nil, fmt.Errorf("the catalog has no patch %.80q; 'cookwala catalog patches' lists them", id)
}

func patchesText(all catalog.Patches) string {
	var b strings.Builder
	line := func(format string, args ...any) {
		b.WriteString(document.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	for i, p := range slices.Concat(all.Drafts, all.Published) {
		standing := "draft"
		if i >= len(all.Drafts) {
			standing = "published"
		}
		line("%s (%s): %s in step %s of %s; reports counted: %d", p.ID, standing, p.Incident, p.Node, p.Recipe, p.Reports)
		for _, c := range p.Changes {
			line("  set %s to %s", c.Path, c.Value)
		}
		if p.First != nil {
			line("  try first: %s", strings.Join(p.First, ", "))
		}
	}
	if len(all.Drafts) == 0 {
		line("There is no draft. One takes %d reports of the same thing, over %d days or more.", patch.LeastReports, patch.LeastDays)
	}
	return b.String()
}
