package api

import (
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/mirror"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

func (s *Server) mirrorRoutes() []route {
	if s.Node.Mirror == nil {
		return nil
	}
	return []route{{
		method: "GET", path: layout.DiscoveryPath, name: "getDiscovery", summary: "Read whose catalog this node relays.",
		gives: layout.Discovery{}, media: plainJSON, serve: func(w http.ResponseWriter, _ *call) error {
			return reply(w, http.StatusOK, plainJSON, s.Node.Mirror.Discovery(s.Address))
		},
	}, {
		method: "GET", path: layout.ManifestPath, name: "getManifest", summary: "Read the issuer's signed manifest.",
		gives: layout.Manifest{}, media: plainJSON, serve: s.relay(plainJSON),
	}, {
		method: "GET", path: "/v1/index/{lang}/{page}", name: "getIndexPage", summary: "Read a page of the index, such as 0.json.",
		gives: layout.Page{}, media: plainJSON, serve: s.relay(plainJSON),
	}, {
		method: "GET", path: "/v1/recipes/{file}", name: "getRecipe", summary: "Read a recipe, as ID.cookwala.json; 410 once the catalog has dropped it.",
		gives: recipe.Recipe{}, serve: s.relay(layout.RecipeType),
	}, {
		method: "GET", path: "/v1/recipes/{id}/revisions/{file}", name: "getRevision", summary: "Read one revision, such as 1.cookwala.json; 410 once it is recalled or its recipe dropped.",
		gives: recipe.Recipe{}, serve: s.relay(layout.RecipeType),
	}, {
		method: "GET", path: "/v1/dumps/{file}", name: "getDump", summary: "Read every recipe, as cookwala-all-VERSION.ndjson.gz.",
		gives: "", media: gzipped, serve: s.relayDump,
	}, {
		method: "GET", path: layout.CertificationsPath, name: "listCertifications", summary: "List the catalog's certifications, in force or not.",
		gives: []trust.Certification{}, serve: tagged(cookwalaJSON, s.relayedCertifications), params: certificationFilters,
	}, {
		method: "GET", path: layout.CertificationsPath + "/{file}", name: "getCertification", summary: "Read a certification as ID.json, or all as index.json.",
		gives: trust.Certification{}, serve: s.relay(cookwalaJSON),
	}, {
		method: "GET", path: "/v1/changes/{file}", name: "getChanges", summary: "Read what has changed since a version that this mirror had, as VERSION.json.",
		gives: layout.Changes{}, media: plainJSON, serve: s.relay(plainJSON),
	}, {
		method: "GET", path: mirror.TombstonesPath, name: "listTombstones", summary: "List the recipes that the catalog has dropped.",
		gives: mirror.Tombstones{}, media: plainJSON, serve: s.relay(plainJSON),
	}, {
		method: "GET", path: layout.RecallsPath, name: "listRecalls", summary: "List the catalog's recalls, oldest first.",
		gives: []execution.Recall{}, serve: s.relayRecalls,
		params: []param{{in: "query", name: "since", meaning: "List only those issued at or after this date and time."}},
	}}
}

func (s *Server) relay(media string) func(http.ResponseWriter, *call) error {
	return func(w http.ResponseWriter, c *call) error {
		data, err := s.Node.Mirror.File(c.Context(), c.URL.Path)
		if err != nil {
			return err
		}
		etag := strconv.Quote(layout.HashBytes(data))
		w.Header().Set("ETag", etag)
		w.Header().Set("Cache-Control", "no-cache")
		if strings.Contains(c.Header.Get("If-None-Match"), etag) {
			w.WriteHeader(http.StatusNotModified)
			return nil
		}
		return send(w, http.StatusOK, media, data)
	}
}

func (s *Server) relayRecalls(w http.ResponseWriter, c *call) error {
	since, err := c.since()
	if err != nil {
		return err
	} else if since.IsZero() {
		return s.relay(cookwalaJSON)(w, c)
	}
	var feed []document.Raw
	data, err := s.Node.Mirror.File(c.Context(), layout.RecallsPath)
	if err == nil {
		err = json.Unmarshal(data, &feed)
	}
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, slices.DeleteFunc(feed, func(item document.Raw) bool {
		var recall execution.Recall
		_ = json.Unmarshal(item, &recall) // one with no date is listed
		issued, err := recall.IssuedAt.Value()
		return err == nil && issued.Before(since)
	}))
}

func (s *Server) relayDump(w http.ResponseWriter, c *call) error {
	f, err := s.Node.Mirror.Open(c.URL.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	if !isUnchanged(w, c, filepath.Base(f.Name())) {
		w.Header().Set("Content-Type", gzipped)
		http.ServeContent(w, c.Request, "", time.Time{}, f)
	}
	return nil
}

func (s *Server) relayedCertifications(c *call) ([]byte, error) {
	var list []document.Raw
	data, err := s.Node.Mirror.File(c.Context(), layout.AllCertificationsPath)
	if err == nil {
		err = json.Unmarshal(data, &list)
	}
	q := c.URL.Query()
	differs := func(filter, value string) bool { return q.Get(filter) != "" && q.Get(filter) != value }
	return encoded(slices.DeleteFunc(list, func(item document.Raw) bool {
		var it trust.Certification
		_ = json.Unmarshal(item, &it) // the mirror has read it
		return differs("subjectHash", it.Subject.Hash) || differs("subject", it.Subject.Ref) || differs("scheme", it.Scheme) || differs("authority", it.Authority.ID)
	}), err)
}
