package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/trust"
)

func newCatalogBundleCommand(e *env) *cobra.Command {
	var (
		keyArgs []string
		out     string
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "bundle SITE|URL",
		Short: "Write a signed catalog as one file, for a kitchen with no network",
		Long: `Write a signed catalog, from its folder or its address, as one file for
cookwala catalog load. The issuer's signature covers all that is in it, so it
takes no private key.

It is checked against --keys, or else the keys that the catalog offers. A kitchen
checks it again, against its own trust list.`,
		Example: "  cookwala catalog bundle site --output catalog.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			source, err := siteOrPeer(args[0])
			if err != nil {
				return err
			}
			keys, err := e.issuerKeys(ctx, keyArgs)
			if keyArgs == nil {
				keys, err = follow.OfferedKeys(ctx, source)
			}
			if err != nil {
				return err
			}
			edition, recipes, err := writeBundle(ctx, out, source, keys)
			if err != nil {
				return err
			} else if asJSON {
				return e.printJSON(map[string]any{"file": out, "version": edition.Version, "recipes": recipes})
			}
			_, err = fmt.Fprintf(e.stdout, "Wrote %s: version %s, recipes: %d.\n", out, document.Printable(edition.Version), recipes)
			return err
		},
	}
	cmd.Flags().StringArrayVar(&keyArgs, "keys", nil, issuerKeyUsage)
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `file` to write")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {file, version, recipes}")
	requireFlags(cmd, "output")
	return cmd
}

func siteOrPeer(arg string) (follow.Source, error) {
	if _, isURL := webURL(arg); isURL {
		return peer.New(arg, nil)
	}
	if info, err := os.Stat(arg); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: no such folder; name one that cookwala catalog build wrote, or a URL", arg)
	}
	return follow.Files(arg, os.DirFS(arg)), nil
}

// writeBundle leaves an earlier file as it is unless the new one is whole.
func writeBundle(ctx context.Context, path string, from follow.Source, keys trust.Keyring) (*follow.Edition, int, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".bundle-")
	if err != nil {
		return nil, 0, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name()) //nolint:errcheck // it is gone after the rename
	edition, recipes, err := follow.WriteBundle(ctx, file, from, keys)
	if err = errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
		return nil, 0, err
	}
	return edition, recipes, os.Rename(file.Name(), path)
}

func newCatalogLoadCommand(e *env) *cobra.Command {
	var (
		f       followFlags
		wish    follow.Wish
		keyArgs []string
	)
	cmd := &cobra.Command{
		Use:   "load FILE",
		Short: "Take a catalog's bundle into a kitchen with no network",
		Long: `Take a catalog's recipes and recalls from a bundle, through the same checks as a
sync. The bundle is of the followed catalog whose key has signed it. For one
that is not followed yet, give --catalog and --keys.`,
		Example: `  cookwala catalog load catalog.zip --catalog https://catalog.example --keys catalog.pub.json
  cookwala catalog load catalog.zip`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			if keyArgs != nil && wish.URL == "" {
				return usageErrorf("--keys needs --catalog, the address that the catalog is known by")
			}
			if wish.Keys, err = e.issuerKeys(ctx, keyArgs); err != nil {
				return err
			}
			source, file, err := follow.OpenBundle(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			return app.WithCatalogs(ctx, f.dir, f.now.Time, func(s *follow.Service) error {
				c, err := catalogOf(ctx, s, source, wish)
				if err == nil {
					err = s.Sync(ctx, c.Name, source)
				}
				if err != nil {
					return err
				}
				return e.printCatalogs(ctx, s, f.asJSON, c.Name)
			})
		},
	}
	f.register(cmd)
	cmd.Flags().StringVar(&wish.URL, "catalog", "", "the `URL` of the catalog that it is of, which is not called")
	cmd.Flags().StringArrayVar(&keyArgs, "keys", nil, issuerKeyUsage)
	return cmd
}

func catalogOf(ctx context.Context, s *follow.Service, bundle follow.Source, wish follow.Wish) (*follow.Catalog, error) {
	if wish.URL == "" {
		return s.Identify(ctx, bundle)
	}
	if wish.Keys != nil {
		if _, err := s.Follow(ctx, wish); err != nil {
			return nil, err
		}
	}
	return s.Find(ctx, wish.URL)
}
