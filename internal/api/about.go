package api

import (
	"net/http"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hub"
)

func (s *Server) indexRoutes() []route {
	return []route{{
		method: "GET", path: "/", name: "getRoot", summary: "List the routes.",
		gives: index{}, media: plainJSON, serve: s.index,
	}, {
		method: "GET", path: "/v1", name: "getIndex", summary: "List the routes.",
		gives: index{}, media: plainJSON, serve: s.index,
	}, {
		method: "GET", path: "/v1/openapi.json", name: "getOpenAPI", summary: "Read this description of the routes.",
		gives: document.Raw{}, media: plainJSON, serve: s.openAPI,
	}}
}

func (s *Server) aboutRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/conformance", name: "getConformance", summary: "Read what this hub claims to conform to, and any report behind that.",
		gives: claims{}, serve: s.conformance,
	}, {
		method: "GET", path: "/healthz", name: "getHealth", summary: "Read whether the hub can cook; 503 if not. Without a token, only ok is given.",
		gives: hub.Health{}, media: plainJSON, otherStatus: http.StatusServiceUnavailable, serve: s.health,
	}, {
		method: "GET", path: "/metrics", name: "getMetrics", summary: "Read Prometheus metrics.",
		who: readers, gives: "", media: "text/plain", serve: s.metrics.serve,
	}}
}

func (s *Server) name() string {
	if s.Node != nil {
		return "cookwala " + s.Node.Role
	} else if s.Hub == nil {
		return "cookwala rescue"
	}
	return "cookwala hub"
}

type index struct {
	Name      string   `json:"name"`
	Core      string   `json:"core"`
	Endpoints []string `json:"endpoints"`
	Tools     []string `json:"tools"`
	Docs      string   `json:"docs"`
}

func (s *Server) index(w http.ResponseWriter, _ *call) error {
	index := index{Name: s.name(), Core: document.CoreVersion, Docs: "/v1/openapi.json"}
	for _, rt := range s.routes {
		list := &index.Endpoints
		if strings.HasPrefix(rt.path, "/v1/tools/") {
			list = &index.Tools
		}
		*list = append(*list, rt.method+" "+rt.path)
	}
	return reply(w, http.StatusOK, plainJSON, index)
}

type claims struct {
	Claims []string     `json:"claims"`
	Report document.Raw `json:"report" type:"object,null"`
	Note   string       `json:"note"`
}

func (s *Server) conformance(w http.ResponseWriter, _ *call) error {
	return reply(w, http.StatusOK, cookwalaJSON, claims{
		Claims: []string{"executor"}, Report: s.Report,
		Note: "Self-declared, and no certification. Check it with cookwala conformance --endpoint.",
	})
}

func (s *Server) health(w http.ResponseWriter, c *call) error {
	health, status := s.Hub.Health(), http.StatusOK
	if !health.OK {
		status = http.StatusServiceUnavailable
	}
	if c.Role == "" { // whether anyone is cooking says whether anyone is home
		health = hub.Health{OK: health.OK}
	}
	return reply(w, status, plainJSON, health)
}
