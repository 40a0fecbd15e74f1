package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/conformance"
)

const defaultCatalogURL = "http://127.0.0.1:7880"

// servedFlags say how to reach a served catalog.
type servedFlags struct{ address, token string }

func (f *servedFlags) register(cmd *cobra.Command, asOperator bool) {
	cmd.Flags().StringVar(&f.address, "catalog", defaultCatalogURL, "the catalog's `URL`")
	if asOperator {
		cmd.Flags().StringVar(&f.token, "token", "", "the operator's `secret` (default: COOKWALA_NODE_TOKEN)")
	}
}

// call decodes the reply into out, unless that is nil. Only a change carries the token.
func (f *servedFlags) call(ctx context.Context, r peer.Request, out any) error {
	node, err := peer.New(f.address, nil)
	if err != nil {
		return usageErrorf("--catalog: %w", err)
	}
	if r.Timeout = time.Minute; r.Method != http.MethodGet {
		r.Token = strings.TrimSpace(cmp.Or(f.token, os.Getenv("COOKWALA_NODE_TOKEN")))
	}
	reply, err := node.Do(ctx, r)
	if err != nil || out == nil {
		return err
	}
	if err := json.Unmarshal(reply.Body, out); err != nil {
		return fmt.Errorf("%s does not answer as a served catalog does: %w", node, err)
	}
	return nil
}

func newCatalogPublishCommand(e *env) *cobra.Command {
	var (
		f      servedFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "publish FILE...",
		Short: "Publish recipes, recalls or certifications at a served catalog",
		Long: `Publish recipes, recalls or certifications at a served catalog.

Nothing is sent unless every file is valid. A revision never changes, and to
publish one again does no harm, so after a failure run the same command.`,
		Example: "  cookwala catalog publish soup.cookwala.json --catalog https://recipes.example",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			byKind, err := e.openPublications(args)
			if err != nil {
				return e.reportEach(err)
			}
			published, err := f.publish(cmd.Context(), byKind)
			if asJSON {
				return cmp.Or(err, e.printJSON(published))
			}
			for _, p := range published {
				fmt.Fprintln(e.stdout, document.Printable(publishedText(p)))
			}
			return err
		},
	}
	f.register(cmd, true)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of {id, revision, hash, new, standing}")
	return cmd
}

func publishedText(p catalog.Published) string {
	switch {
	case p.Revision == 0:
		return fmt.Sprintf("%s: the catalog has taken this %s", p.ID, p.Standing)
	case p.New:
		return fmt.Sprintf("%s, revision %d: published (%s)", p.ID, p.Revision, p.Standing)
	}
	return fmt.Sprintf("%s, revision %d: already there (%s)", p.ID, p.Revision, p.Standing)
}

func (e *env) openPublications(args []string) (map[conformance.Kind][]*document.Document, error) {
	var problems []error
	byKind := map[conformance.Kind][]*document.Document{}
	for _, arg := range args {
		doc, err := e.openDocument(arg)
		if err == nil {
			kind := catalog.KindOf(doc)
			byKind[kind], err = append(byKind[kind], doc), cmp.Or(catalog.CheckSize(kind, doc), conformance.ValidateAs(kind, doc).Err())
		}
		problems = append(problems, err)
	}
	return byKind, errors.Join(problems...)
}

// publish returns what has been taken, even if the rest has failed. Recalls go first.
func (f *servedFlags) publish(ctx context.Context, byKind map[conformance.Kind][]*document.Document) (published []catalog.Published, err error) {
	for _, way := range []struct {
		kind conformance.Kind
		path string
	}{{conformance.KindRecall, layout.RecallsPath}, {conformance.KindCertification, layout.CertificationsPath}} {
		for _, doc := range byKind[way.kind] {
			p := catalog.Published{Hash: doc.Hash(), Standing: string(way.kind)}
			if err := cmp.Or(json.Unmarshal(doc.At("/id"), &p.ID), f.call(ctx, peer.Request{Path: way.path, Body: doc.Bytes()}, nil)); err != nil {
				return published, fmt.Errorf("%s: %w", doc.Name(), err)
			}
			published = append(published, p)
		}
	}
	for recipes := byKind[conformance.KindRecipe]; len(recipes) > 0; {
		var (
			batch [][]byte
			taken []catalog.Published
		)
		// Well within the server's limit, so that a slow line gets a batch there in time.
		for size := 0; len(recipes) > 0 && len(batch) < catalog.MostAtOnce && size < 2<<20; recipes = recipes[1:] {
			batch, size = append(batch, recipes[0].Bytes()), size+len(recipes[0].Bytes())
		}
		body := fmt.Appendf(nil, "[%s]", bytes.Join(batch, []byte(",")))
		if err := f.call(ctx, peer.Request{Path: "/v1/recipes", Body: body}, &taken); err != nil {
			return published, err
		}
		published = append(published, taken...)
	}
	return published, nil
}

func newCatalogWithdrawCommand(e *env) *cobra.Command {
	var (
		f      servedFlags
		reason string
	)
	cmd := &cobra.Command{
		Use:   "withdraw ID",
		Short: "Take a recipe down from a served catalog",
		Long: `Take a recipe down from a served catalog, until a new revision is published.

This stops no kitchen that has a copy. For a recipe that is unsafe, use
'cookwala recall issue' and publish the recall.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !layout.IsRecipeID(args[0]) {
				return usageErrorf("%.80q is not a recipe's id, such as lentil-soup", args[0])
			}
			path := layout.RecipePath(args[0]) + "?reason=" + url.QueryEscape(reason)
			if err := f.call(cmd.Context(), peer.Request{Method: http.MethodDelete, Path: path}, nil); err != nil {
				return err
			}
			_, err := fmt.Fprintf(e.stdout, "%s is withdrawn.\n", args[0])
			return err
		},
	}
	f.register(cmd, true)
	cmd.Flags().StringVar(&reason, "reason", string(layout.Withdrawn), "withdrawn, rights or duplicate")
	return cmd
}
