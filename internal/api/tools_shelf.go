package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// shelfRoutes name documents by their files' stems, as existing clients do.
func (s *Server) shelfRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/tools/recipes", name: "listRecipes", summary: "List the recipes that this hub holds, by name, but for any that its household may not eat.",
		who: readers, gives: recipeList{}, serve: s.recipes,
		params: []param{{in: "query", name: "all", meaning: "true to list those too. It is not for an agent or a device."}},
	}, {
		method: "GET", path: "/v1/tools/recipes/{id}", name: "getRecipe", summary: "Read a recipe by its name or its id.",
		who: readers, gives: recipe.Recipe{}, serve: s.recipe,
	}, {
		method: "GET", path: "/v1/tools/devices", name: "listPresets", summary: "Read the preset manifests, by name.",
		who: readers, gives: deviceList[device.Capabilities]{}, serve: s.presets,
	}, {
		method: "GET", path: "/v1/tools/vocab/ops", name: "listOperations", summary: "Read the operations and their envelopes.",
		who: readers, gives: vocabulary{}, serve: s.operations,
	}}
}

type recipeList struct {
	Recipes []string `json:"recipes"`
	// LeftOut is how many more there are, which the household may not eat.
	LeftOut int `json:"leftOut,omitzero"`
	// Unverified are those among them from a catalog that nobody has signed.
	Unverified []string `json:"unverified,omitzero"`
}

func (s *Server) recipes(w http.ResponseWriter, c *call) error {
	shelf, err := s.Hub.Recipes.Shelf(c.Context())
	if err != nil {
		return err
	}
	list := recipeList{Recipes: shelf.Names()}
	switch all, err := strconv.ParseBool(cmp.Or(c.URL.Query().Get("all"), "false")); {
	case err != nil:
		return denial.Errorf(denial.Invalid, "all has to be true or false")
	case all && (c.Role == access.Agent || c.Role == access.Device):
		return denial.Errorf(denial.Forbidden, "only a person may list what a household does not eat; leave all out")
	case !all:
		hearing, held := s.Hub.House.Hear(c.Member), len(list.Recipes)
		list.Recipes = slices.DeleteFunc(slices.Clone(list.Recipes), func(name string) bool {
			entry, _ := shelf.Find(name)
			return !hearing.Allows(entry.Recipe())
		})
		list.LeftOut = held - len(list.Recipes)
	}
	for _, name := range list.Recipes {
		if entry, _ := shelf.Find(name); entry.Unverified() {
			list.Unverified = append(list.Unverified, name)
		}
	}
	return reply(w, http.StatusOK, cookwalaJSON, list)
}

func (s *Server) searchTool(c *call, in *cookbook.Search) ([]cookbook.Summary, error) {
	if in.Limit < 0 || in.Limit > 100 || utf8.RuneCountInString(in.Query) > cookbook.LongestQuery {
		return nil, denial.Errorf(denial.Invalid, "a search has up to %d characters, and a limit from 1 to 100", cookbook.LongestQuery)
	}
	shelf, err := s.Hub.Recipes.Shelf(c.Context())
	if err != nil {
		return nil, err
	}
	hearing := s.Hub.House.Hear(c.Member)
	return shelf.Summaries(*in, func(e *cookbook.Entry) bool { return hearing.Allows(e.Recipe()) }), nil
}

func (s *Server) heldRecipe(ctx context.Context, name string) (*document.Document, error) {
	entry, err := s.heldEntry(ctx, name)
	if err != nil {
		return nil, err
	}
	return entry.Doc, nil
}

func (s *Server) heldEntry(ctx context.Context, name string) (*cookbook.Entry, error) {
	shelf, err := s.Hub.Recipes.Shelf(ctx)
	if err != nil {
		return nil, err
	}
	if entry, ok := shelf.Find(name); ok {
		return entry, nil
	}
	return nil, denial.Errorf(denial.NotFound, "this hub holds no recipe %.200q; /v1/tools/recipes lists those that it does", name)
}

func (s *Server) recipe(w http.ResponseWriter, c *call) error {
	doc, err := s.heldRecipe(c.Context(), c.PathValue("id"))
	if err != nil {
		return err
	}
	return send(w, http.StatusOK, cookwalaJSON, doc.Bytes())
}

func (s *Server) presets(w http.ResponseWriter, _ *call) error {
	list := deviceList[document.Raw]{map[string]document.Raw{}}
	for _, name := range s.Hub.Presets.Names() {
		doc, _ := s.Hub.Presets.Named(name)
		list.Devices[name] = doc.Bytes()
	}
	return reply(w, http.StatusOK, cookwalaJSON, list)
}
