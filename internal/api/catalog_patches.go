package api

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/patch"
)

func (s *Server) patchRoutes() []route {
	shelf := s.Node.Catalog
	return []route{{
		method: "GET", path: layout.PatchesPath, name: "listPatches", summary: "List the patches that repeated incidents call for, and those that are published.",
		who: operators, gives: catalog.Patches{}, serve: func(w http.ResponseWriter, c *call) error {
			all, err := shelf.Patches(c.Context())
			if err != nil {
				return err
			}
			return reply(w, http.StatusOK, cookwalaJSON, all)
		},
	}, {
		method: "POST", path: layout.PatchesPath, name: "publishPatch", summary: "Sign a patch that loosens no limit, and put it in the manifest.",
		who: operators, takes: patch.Patch{}, gives: received{}, status: http.StatusAccepted, serve: func(w http.ResponseWriter, c *call) error {
			doc, err := c.document(smallBody)
			if err == nil {
				err = shelf.PublishPatch(c.Context(), doc)
			}
			if err != nil {
				return err
			}
			return reply(w, http.StatusAccepted, cookwalaJSON, received{true})
		},
	}, {
		method: "DELETE", path: layout.PatchesPath + "/{id}", name: "withdrawPatch", summary: "Take a patch out of the manifest.",
		who: operators, status: http.StatusNoContent, serve: func(w http.ResponseWriter, c *call) error {
			err := shelf.WithdrawPatch(c.Context(), c.PathValue("id"))
			if err == nil {
				w.WriteHeader(http.StatusNoContent)
			}
			return err
		},
	}}
}
