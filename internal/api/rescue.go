package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// rescueRoutes are a rescue program's, with or without a hub. Each row has to
// say who its members are.
func (s *Server) rescueRoutes() []route {
	routes := slices.Concat(
		s.reportRoutes(),
		s.manifestRoutes(),
		s.oauthRoutes(),
		s.offerRoutes(),
		s.recordRoutes(),
		s.coordinatorRoutes(),
		s.auditRoutes(),
		s.smsRoutes(),
		s.allocationRoutes(),
		s.productionRoutes(),
	)
	for i := range routes {
		if routes[i].members == 0 {
			panic("the rescue route " + routes[i].name + " does not say who may call it")
		}
		routes[i].media = cmp.Or(routes[i].media, plainJSON)
	}
	return routes
}

// loneRescueRoutes are those that a hub would otherwise answer.
func (s *Server) loneRescueRoutes() []route {
	return append(s.indexRoutes(), route{
		method: "GET", path: "/healthz", name: "getHealth", summary: "Read whether the records can be read; 503 if not.",
		members: public, gives: storeHealth{}, media: plainJSON, serve: s.rescueHealth,
	}, route{
		method: "GET", path: "/metrics", name: "getMetrics", summary: "Read Prometheus metrics.",
		members: coordinators, gives: "", media: "text/plain", serve: s.metrics.serve,
	})
}

func (s *Server) manifestRoutes() []route {
	return []route{{
		method: "GET", path: "/.well-known/cookwala-humanitarian.json", name: "getManifest", summary: "Read what this program can do, and what it does with data.",
		members: public, gives: humanitarian.Manifest{}, serve: s.rescueManifest,
	}}
}

type storeHealth struct {
	OK bool `json:"ok"`
}

func (s *Server) rescueHealth(w http.ResponseWriter, c *call) error {
	return s.view(w, c, func(*rescue.View) (any, error) { return storeHealth{OK: true}, nil })
}

func (s *Server) rescueManifest(w http.ResponseWriter, c *call) error {
	settings, err := s.Rescue.Settings(c.Context())
	if err != nil {
		return err
	}
	manifest := settings.Manifest()
	manifest.Endpoints.API = s.base(c)
	return reply(w, http.StatusOK, plainJSON, manifest)
}

// base is the server's URL, as the caller knows it.
func (s *Server) base(c *call) string {
	if c.TLS != nil {
		return cmp.Or(s.Address, "https://"+c.Host)
	}
	return cmp.Or(s.Address, "http://"+c.Host)
}

// view replies with what read finds in the records.
func (s *Server) view(w http.ResponseWriter, c *call, read func(*rescue.View) (any, error)) error {
	var found any
	err := s.Rescue.View(c.Context(), func(v *rescue.View) (err error) {
		found, err = read(v)
		return err
	})
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, plainJSON, found)
}

// change makes a member's change once for its Idempotency-Key, and returns the
// first outcome as JSON. asked is the hash of the request's body.
func (s *Server) change(c *call, asked string, change func(*rescue.Desk) (any, error)) ([]byte, error) {
	request := rescue.Call{Actor: c.org.Actor(), Key: c.Key, Fingerprint: c.Method + " " + c.URL.RequestURI() + " " + asked}
	return s.Rescue.Do(c.Context(), request, func(d *rescue.Desk) ([]byte, error) {
		outcome, err := change(d)
		if err != nil {
			return nil, err
		}
		return json.Marshal(outcome, json.Deterministic(true))
	})
}

// A Refusal is a Problem on a rescue route, with what the program adds.
type Refusal struct {
	Problem `json:",embed"`
	// Pointer is the place in the body, and Problems all that validation found.
	Pointer  string                 `json:"pointer,omitzero"`
	Problems []document.Problem     `json:"problems,omitzero"`
	Findings []humanitarian.Finding `json:"findings,omitzero"`
	// State, Version and Allowed are the offer's, in a conflict about one.
	State   humanitarian.State   `json:"state,omitzero"`
	Version int                  `json:"version,omitzero"`
	Allowed []humanitarian.State `json:"allowed,omitzero"`
}

func refuse(w http.ResponseWriter, c *call, e *rescue.Error) {
	status := http.StatusUnprocessableEntity
	switch {
	case e.Code.Conflict():
		status = http.StatusConflict
	case e.Code == rescue.Forbidden:
		status = http.StatusForbidden
	case e.Code == rescue.NotFound:
		status = http.StatusNotFound
	case c.Method == http.MethodGet: // there is no body to be at fault
		status = http.StatusBadRequest
	}
	title := strings.ReplaceAll(string(e.Code), "_", "-")
	if e.Code == rescue.KeyReused {
		title = string(denial.KeyReused)
	}
	r := Refusal{
		Problem: Problem{Type: problemTypes + title, Title: title, Status: status, Detail: strings.ToValidUTF8(e.Detail, "?")},
		Pointer: e.Pointer, Problems: e.Problems, Findings: e.Findings, State: e.State, Version: e.Version,
	}
	if e.State != "" {
		r.Allowed = append([]humanitarian.State{}, e.Allowed...) // a final state lists none
	}
	_ = reply(w, status, problemJSON, r) // a Refusal can always be encoded
}
