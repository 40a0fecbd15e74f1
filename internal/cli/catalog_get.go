package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/catalog/follow"
)

func newCatalogFindCommand(e *env) *cobra.Command {
	var (
		f     followFlags
		limit uint
	)
	cmd := &cobra.Command{
		Use:   "find [WORDS]...",
		Short: "Look up titles in the indexes of the followed catalogs",
		Long: `Look up ids and titles in the indexes of the followed catalogs, with no network.
This lists the recipes that are not kept here too, for cookwala catalog get.`,
		Example: "  cookwala catalog find lentil soup",
		RunE: func(cmd *cobra.Command, words []string) error {
			return f.with(cmd.Context(), func(s *follow.Service) error {
				found, err := s.Search(cmd.Context(), words...)
				if err != nil {
					return err
				}
				if limit > 0 && uint(len(found)) > limit {
					fmt.Fprintf(e.stderr, "These are the first %d of %d. --limit 0 shows all.\n", limit, len(found))
					found = found[:limit]
				}
				return e.printListings(found, f.asJSON)
			})
		},
	}
	f.register(cmd)
	cmd.Flags().UintVar(&limit, "limit", 50, "show at most this `number`; 0 is all")
	return cmd
}

func (e *env) printListings(found []follow.Listing, asJSON bool) (err error) {
	t := table{"REFERENCE\tTITLE"}
	for _, l := range found {
		if !l.Verified {
			l.Title = "(unverified) " + l.Title
		}
		t.printableRow(l.Ref, l.Title)
	}
	if asJSON {
		err = e.printJSON(found)
	} else if len(found) > 0 {
		_, err = fmt.Fprint(e.stdout, t)
	}
	if err == nil && len(found) == 0 {
		return errors.New("no recipe matches; try fewer words")
	}
	return err
}

func newCatalogGetCommand(e *env) *cobra.Command {
	var (
		f      followFlags
		bundle string
		forget bool
	)
	cmd := &cobra.Command{
		Use:   "get ID",
		Short: "Keep one recipe of a large catalog",
		Long: `Keep one recipe of a followed catalog, and keep it up to date. A catalog of up
to 2,000 is kept whole anyway, and one that grows past that keeps what it had.
ID is an id, cw:NAME:ID or URL#ID.`,
		Example: `  cookwala catalog get lentil-soup
  cookwala catalog get cw:catalog.example:lentil-soup --bundle catalog.zip`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var sources []follow.Source
			if bundle != "" {
				source, file, err := follow.OpenBundle(bundle)
				if err != nil {
					return err
				}
				defer file.Close()
				sources = append(sources, source)
			}
			return f.with(cmd.Context(), func(s *follow.Service) error {
				if forget {
					return s.Forget(cmd.Context(), args[0])
				}
				l, err := s.Get(cmd.Context(), args[0], sources...)
				if err != nil {
					return err
				}
				return e.printListings([]follow.Listing{*l}, f.asJSON)
			})
		},
	}
	f.register(cmd)
	cmd.Flags().StringVar(&bundle, "bundle", "", "take it from this bundle `file`, with no network")
	cmd.Flags().BoolVar(&forget, "forget", false, "stop keeping it, from the next sync on")
	cmd.MarkFlagsMutuallyExclusive("bundle", "forget")
	return cmd
}
