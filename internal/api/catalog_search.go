package api

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/search"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

var catalogSearchParams = append([]param{
	{in: "query", name: "q", meaning: "Up to 12 words, all of which have to occur."},
	{in: "query", name: "lang", meaning: "The language of the titles."},
	{in: "query", name: "cuisine", meaning: "A country's code, such as EG."},
	{in: "query", name: "course", meaning: "A course, such as soup."},
	{in: "query", name: "level", meaning: "V0, V1, V2 or V3."},
	{in: "query", name: "tag", meaning: "A tag; can be repeated."},
	{in: "query", name: "dietary", meaning: "What the recipe claims to be, such as vegan; can be repeated."},
	{in: "query", name: "freeOf", meaning: "An allergen that the recipe rules out; can be repeated."},
	{in: "query", name: "maxMinutes", meaning: "The longest total time."},
}, pageParams...)

func (s *Server) catalogSearchRoutes() []route {
	return []route{{
		method: "GET", path: layout.SearchPath, name: "searchCatalog", summary: "Find recipes, best first.",
		gives: catalog.Found{}, media: plainJSON, params: catalogSearchParams, serve: func(w http.ResponseWriter, c *call) error {
			q, err := c.catalogQuery()
			if err != nil {
				return err
			}
			skip, limit, err := c.page()
			if err != nil {
				return err
			}
			found, err := s.Node.Catalog.Search(c.Context(), q, c.URL.Query().Get("lang"), int(skip), limit)
			if err != nil {
				return err
			}
			return reply(w, http.StatusOK, plainJSON, found)
		},
	}}
}

// catalogQuery refuses what it cannot read: an allergen that was passed over would look like a safe result.
func (c *call) catalogQuery() (q search.Query, err error) {
	values, err := url.ParseQuery(c.URL.RawQuery)
	if err != nil {
		return q, invalid(err)
	}
	for name, given := range values {
		if !slices.ContainsFunc(catalogSearchParams, func(p param) bool { return p.name == name }) {
			return q, denial.Errorf(denial.Invalid, "a search has no parameter %.40q; /v1/openapi.json lists them", name)
		} else if len(given) > 16 || slices.ContainsFunc(given, func(v string) bool { return utf8.RuneCountInString(v) > cookbook.LongestQuery }) {
			return q, denial.Errorf(denial.Invalid, "%s is over the limit of 16 values of %d characters", name, cookbook.LongestQuery)
		}
	}
	q = search.Query{
		Words: values.Get("q"), Cuisines: values["cuisine"], Tags: values["tag"], Dietary: values["dietary"],
		Course: values.Get("course"), Level: recipe.Level(strings.ToUpper(values.Get("level"))),
	}
	if len(spelling.Words(q.Words)) > search.MostWords {
		return q, denial.Errorf(denial.Invalid, "a search may have up to %d words", search.MostWords)
	} else if q.Level != "" && !slices.Contains(q.Level.Values(), q.Level) {
		return q, denial.Errorf(denial.Invalid, "level has to be V0, V1, V2 or V3")
	}
	for _, name := range values["freeOf"] {
		group, known := recipe.ParseAllergen(name)
		if !known {
			return q, denial.Errorf(denial.Invalid, "%.40q is not an allergen that recipes declare; name one of %s", name, ^recipe.AllergenSet(0))
		}
		q.FreeOf |= group
	}
	minutes, err := c.number("maxMinutes", 0, 1, 100_000)
	q.MostSeconds = int(minutes) * 60
	return q, err
}
