package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/datadir"
)

func newCatalogListCommand(e *env) *cobra.Command {
	var f followFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the catalogs that this kitchen follows",
		Long: `Show the catalogs that this kitchen follows, the first in rank first.

The age is the time since the catalog itself confirmed the copy. From a mirror or
a bundle, it is the time since that version was published.`,
		Example: "  cookwala catalog list --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !inFolder(f.dir, datadir.Database) {
				return e.printStatuses(nil, f.asJSON)
			}
			return f.with(cmd.Context(), func(s *follow.Service) error {
				return errors.Join(s.Recheck(cmd.Context()), e.printCatalogs(cmd.Context(), s, f.asJSON))
			})
		},
	}
	f.register(cmd)
	return cmd
}

func newCatalogSyncCommand(e *env) *cobra.Command {
	var f followFlags
	cmd := &cobra.Command{
		Use:   "sync [NAME|URL]...",
		Short: "Fetch recalls and changes now",
		Long: `Fetch the recalls and changes of some catalogs, or of all. A hub that is running
on the data folder has them within a second.`,
		Example: "  cookwala catalog sync",
		RunE: func(cmd *cobra.Command, names []string) error {
			ctx := cmd.Context()
			return f.with(ctx, func(s *follow.Service) (err error) {
				if len(names) == 0 {
					if names, err = s.Store.FollowedURLs(ctx); err != nil {
						return err
					}
				}
				for _, name := range names {
					err = errors.Join(err, s.Sync(ctx, name))
				}
				return errors.Join(err, e.printCatalogs(ctx, s, f.asJSON))
			})
		},
	}
	f.register(cmd)
	return cmd
}

// printCatalogs shows those with some names, or else all.
func (e *env) printCatalogs(ctx context.Context, s *follow.Service, asJSON bool, names ...string) error {
	list, err := s.List(ctx)
	if err != nil {
		return err
	}
	return e.printStatuses(slices.DeleteFunc(list, func(c follow.Status) bool { return names != nil && !slices.Contains(names, c.Name) }), asJSON)
}

func (e *env) printStatuses(list []follow.Status, asJSON bool) error {
	if asJSON {
		return e.printJSON(map[string][]follow.Status{"catalogs": list})
	} else if len(list) == 0 {
		_, err := fmt.Fprintln(e.stdout, "No catalog is followed.")
		return err
	}
	t, notes := table{"NAME\tTRUST\tVERSION\tAGE\tRECIPES\tREPORTS\tURL"}, ""
	for _, c := range list {
		standing, version, age, reports := "UNVERIFIED", "-", "-", "not sent"
		if c.Verified {
			standing = "verified"
		}
		if c.Version != "" {
			version, age = c.Version, ageText(c)
		}
		if c.SendsReports {
			reports = fmt.Sprintf("%d waiting", c.Waiting)
		}
		t.printableRow(c.Name, standing, version, age, fmt.Sprintf("%d of %d", c.Held, c.Listed), reports, c.URL)
		for _, note := range notesOn(c) {
			notes += c.Name + ": " + document.Printable(note) + "\n"
		}
	}
	_, err := io.WriteString(e.stdout, strings.TrimSuffix(t.String()+"\n"+notes, "\n")+strings.Repeat("\n", min(len(notes), 1)))
	return err
}

func ageText(c follow.Status) string {
	switch age := c.Age(); {
	case c.Old:
		return fmt.Sprintf("%d d", int(age.Hours())/24)
	case age.Hours() >= 2:
		return fmt.Sprintf("%d h", int(age.Hours()))
	default:
		return fmt.Sprintf("%d min", int(age.Minutes()))
	}
}

func notesOn(c follow.Status) (notes []string) {
	if c.Distrusted {
		notes = append(notes, "the key that signed this copy no longer counts, so its recipes are not shown")
	}
	if c.Old {
		notes = append(notes, "this copy is old, and there may be recalls that it lacks")
	}
	for _, fault := range c.Faults {
		notes = append(notes, "last error: "+fault)
	}
	if !c.Failed && c.From != "" && c.From != c.URL {
		notes = append(notes, "taken from "+c.From)
	}
	if c.Uncounted > 0 {
		notes = append(notes, fmt.Sprintf("recalls that do not count, as no key trusted for recalls has signed them: %d", c.Uncounted))
	}
	if c.NotCopied > 0 {
		notes = append(notes, fmt.Sprintf("it is too large to keep whole, and %d of its recipes are not copied; cookwala catalog find lists them, and catalog get keeps one", c.NotCopied))
	}
	for _, v := range c.Patches {
		notes = append(notes, fmt.Sprintf("%s of %s is %s: %s", v.ID, v.Recipe, v.Standing, v.Why))
	}
	for _, line := range c.LeftOut {
		notes = append(notes, "left out: "+line)
	}
	return notes
}
