package api

import (
	"context"
	"net/http"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
)

// shelfRoutes name documents by their files' stems, as existing clients do.
func (s *Server) shelfRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/tools/recipes", name: "listRecipes", summary: "List the recipes that this hub holds, by name.",
		who: readers, gives: recipeList{}, serve: s.recipes,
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
}

func (s *Server) recipes(w http.ResponseWriter, c *call) error {
	shelf, err := s.Hub.Recipes.Shelf(c.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, recipeList{shelf.Names()})
}

func (s *Server) heldRecipe(ctx context.Context, name string) (*document.Document, error) {
	shelf, err := s.Hub.Recipes.Shelf(ctx)
	if err != nil {
		return nil, err
	}
	if entry, ok := shelf.Find(name); ok {
		return entry.Doc, nil
	}
	return nil, hub.Errorf(hub.NotFound, "this hub holds no recipe %.200q; /v1/tools/recipes lists those that it does", name)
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
