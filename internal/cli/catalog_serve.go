package cli

import (
	"context"
	"log/slog"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

func newCatalogServeCommand(e *env) *cobra.Command {
	var (
		node nodeFlags
		f    publisherFlags
	)
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Serve a catalog that takes recipes, recalls and reports, and can be searched",
		Long: `Serve a catalog from SQLite, or from PostgreSQL with any number of replicas.

It has the layout of 'catalog build', and adds publishing, search, the intake of
recalls and incident reports, and a witness for others' ledgers. What DIR holds
and the catalog lacks is published first. Publishing needs --token.`,
		Example: "  cookwala catalog serve recipes --token SECRET",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := e.readPublisher(&f); err != nil {
				return err
			}
			return e.serveNode(cmd.Context(), &node, func(n *app.Node, _ *api.Config) error {
				f.URL = node.address
				if err := n.OpenCatalog(cmd.Context(), f.Publisher); err != nil {
					return err
				}
				if err := logFingerprint(cmd.Context(), node.Log, n.Catalog); err != nil || len(args) == 0 {
					return err
				}
				if err := n.Catalog.Seed(cmd.Context(), args[0]); err != nil {
					return e.reportEach(err)
				}
				return nil
			})
		},
	}
	node.register(cmd, "catalog", 7880)
	f.register(cmd)
	return cmd
}

// logFingerprint gives the operator what a kitchen with no key file asks them to confirm.
func logFingerprint(ctx context.Context, log *slog.Logger, served *catalog.Service) error {
	text, err := served.Discovery(ctx)
	if err != nil {
		return err
	}
	var about layout.Discovery
	if err := json.Unmarshal(text, &about); err != nil {
		return err
	}
	log.Info("the catalog's keys, for kitchens to check", "fingerprint", fingerprintOf(about.Keys))
	return nil
}
