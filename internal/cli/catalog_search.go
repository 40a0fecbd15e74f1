package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

func newCatalogSearchCommand(e *env) *cobra.Command {
	var (
		served  servedFlags
		f       searchFlags
		dietary []string
		minutes uint
	)
	cmd := &cobra.Command{
		Use:   "search [WORDS...]",
		Short: "Search a served catalog",
		Long: `Search a served catalog, which is sent the words and the filters.

Every word has to occur; typos, case and Arabic spelling variants are forgiven.
The answer is unsigned: to cook from a catalog, follow it. The exit code is 1 if
nothing is found.`,
		Example: "  cookwala catalog search lentl soup --free-of milk --catalog https://recipes.example",
		RunE: func(cmd *cobra.Command, args []string) error {
			q, err := f.query(cmd, strings.Join(args, " "))
			if err != nil {
				return err
			} else if f.limit < 1 || f.limit > 500 {
				return usageErrorf("--limit must be from 1 to 500")
			}
			values := url.Values{
				"q": {q.Words}, "lang": {f.lang}, "cuisine": {q.Cuisine}, "course": {q.Course}, "level": {string(q.Level)},
				"tag": q.Tags, "dietary": dietary, "freeOf": f.freeOf, "limit": {strconv.Itoa(f.limit)},
			}
			if minutes > 0 {
				values.Set("maxMinutes", fmt.Sprint(minutes))
			}
			var found foundEntries
			if err := served.call(cmd.Context(), peer.Request{Method: http.MethodGet, Path: layout.SearchPath + "?" + values.Encode()}, &found); err != nil {
				return err
			}
			return e.printFoundEntries(&found, f.asJSON)
		},
	}
	served.register(cmd, false)
	flags := cmd.Flags()
	flags.StringVar(&f.cuisine, "cuisine", "", "only from this `country`: a code such as EG, or a name")
	flags.StringVar(&f.course, "course", "", "only this `course`, such as soup or main")
	flags.StringArrayVar(&f.tags, "tag", nil, "only with this `tag`; can be repeated")
	flags.StringSliceVar(&f.freeOf, "free-of", nil, "only recipes that rule out this `allergen`; can be repeated")
	flags.StringSliceVar(&dietary, "diet", nil, "only recipes that make this `claim`, such as vegan; can be repeated")
	flags.StringVar(&f.level, "level", "", "only this `level`: V0, V1, V2 or V3")
	flags.UintVar(&minutes, "max-minutes", 0, "only recipes that state a total time of at most these `minutes`")
	flags.IntVar(&f.limit, "limit", 20, "show at most this `number`, up to 500")
	flags.StringVar(&f.lang, "lang", "en", "the `language` of the names")
	flags.BoolVar(&f.asJSON, "json", false, "print {total, items}, with index entries as items")
	return cmd
}

type foundEntries struct {
	Total int                 `json:"total"`
	Items []layout.IndexEntry `json:"items"`
}

func (e *env) printFoundEntries(found *foundEntries, asJSON bool) (err error) {
	rows := table{"ID\tLEVEL\tCUISINE\tALLERGENS\tNAME"}
	for _, entry := range found.Items {
		allergens := strings.Join(slices.DeleteFunc(slices.Clone(entry.Allergens), func(name string) bool { return slices.Contains(entry.Unstated, name) }), ", ")
		switch unknown := entry.Allergens == nil || len(entry.Unstated) > 0; {
		case unknown && allergens != "":
			allergens += "; others not ruled out"
		case unknown:
			allergens = "not ruled out"
		case allergens == "":
			allergens = "none listed"
		}
		rows.printableRow(entry.ID, string(entry.Level), strings.Join(entry.Cuisine, " "), allergens, entry.Title)
	}
	if asJSON {
		err = e.printJSON(found)
	} else if len(found.Items) > 0 {
		_, err = io.WriteString(e.stdout, rows.String())
	}
	if len(found.Items) == 0 && err == nil {
		return errors.New("no recipe matches; try fewer words or filters")
	} else if found.Total > len(found.Items) {
		fmt.Fprintf(e.stderr, "These are the first %d of %d.\n", len(found.Items), found.Total)
	}
	return err
}
