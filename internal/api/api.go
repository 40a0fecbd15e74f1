// Package api is the HTTP door: a hub's Core API, a rescue program's Humanitarian
// API, a node of the network, and the routes added to them.
//
// Each route is a row in a table that says who may call it and what it takes and
// gives; the guards and the OpenAPI document both come from there.
package api

import (
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/rescue"
)

// Config says what to serve, and to whom.
type Config struct {
	// Hub, with its Gate, or Rescue may be nil.
	Hub    *hub.Hub
	Gate   *access.Gate
	Rescue *app.Rescue
	// Household, if set, is Hub with the home that it serves.
	Household *app.Hub
	// Node is served by itself, in place of all those.
	Node *app.Node
	// Address is the URL that others know the server by, if the operator gave one.
	Address string
	// Origin is the one other origin whose pages may call, if any.
	Origin string
	// Rate is how many requests a second one caller may make that change
	// something. 0 is no limit.
	Rate float64
	// Report is a signed ConformanceReport to show, if there is one.
	Report []byte
	// Pages, if set, answers the requests that it says are its own.
	Pages Pages
	Log   *slog.Logger
}

// Pages is a site for people, at the same address.
type Pages interface {
	http.Handler
	Handles(*http.Request) bool
}

// A Server is an http.Handler.
type Server struct {
	Config
	mux     *http.ServeMux
	routes  []route
	limits  limiter
	metrics *metrics
	streams atomic.Int64
	// described returns the OpenAPI document.
	described func() []byte
	// bench is held by the tool at work.
	bench chan struct{}
}

// A route is one method on one path.
type route struct {
	method, path string
	// name is the operation's id, in OpenAPI and in metrics.
	name, summary string
	// who may call it; nil is anyone.
	who []access.Role
	// tokenless lets in the caller of a hub that asks for no token, though not an operator.
	tokenless bool
	// children lets in a child's token by its role. Elsewhere that counts as a viewer's.
	children bool
	// home is who in the household may, beside any of who. With it, a route needs
	// a token even on an open hub, and answers only on the home network.
	home []access.Member
	// members takes the place of who on a rescue route, and scope is what an
	// access token needs for it.
	members members
	scope   rescue.Scope
	// keyed routes need an Idempotency-Key.
	keyed bool
	// A stop passes every guard. It learns who called only after it has acted.
	isStop bool
	// takes and gives are values of the bodies' types, or nil for no body. A
	// pointer is a body that may be left out.
	takes, gives any
	// status is the usual one, if not 200, and otherStatus another that is no problem.
	status, otherStatus int
	// media is the reply's type, if not the standard's own.
	media  string
	params []param
	serve  func(http.ResponseWriter, *call) error
}

// A param is in the query or a header. Those in the path need no declaring.
type param struct {
	in, name, meaning string
	required          bool
}

// The audiences of routes.
var (
	readers   = []access.Role{access.Viewer, access.Cook, access.Agent, access.Device, access.Operator}
	starters  = []access.Role{access.Cook, access.Agent, access.Operator}
	people    = []access.Role{access.Cook, access.Operator}
	operators = []access.Role{access.Operator}
)

// A call is a request that has passed the guards.
type call struct {
	*http.Request
	hub.Call
	// org is who has called a rescue route, unless it is open to all, and scopes
	// are those of its credential.
	org    *rescue.Organization
	scopes []rescue.Scope
}

// New returns a server for a hub, a rescue program or both.
func New(config Config) *Server {
	s := &Server{Config: config, mux: http.NewServeMux(), limits: limiter{rate: config.Rate, public: config.Node != nil}}
	s.metrics, s.bench = newMetrics(s), make(chan struct{}, 1)
	switch {
	case s.Node != nil:
		s.routes, s.limits.now = s.nodeRoutes(), s.Node.Now
	case s.Hub == nil:
		s.routes, s.limits.now = s.loneRescueRoutes(), s.Rescue.Now
	default:
		s.routes, s.limits.now = s.hubRoutes(), s.Hub.Now
	}
	if s.Rescue != nil {
		s.routes = append(s.routes, s.rescueRoutes()...)
	}
	s.described = sync.OnceValue(func() []byte { return s.describe() })
	for _, rt := range s.routes {
		path := rt.path
		if path == "/" {
			path = "/{$}"
		}
		s.mux.Handle(rt.method+" "+path, s.handler(rt))
	}
	s.mux.Handle("/", s.handler(route{name: "other", serve: s.unrouted}))
	return s
}

func (s *Server) hubRoutes() []route {
	return slices.Concat(
		s.executionRoutes(),
		s.eventRoutes(),
		s.ledgerRoutes(),
		s.feedRoutes(),
		s.mandateRoutes(), s.agentRoutes(),
		s.deviceRoutes(), s.presenceRoutes(), s.washingRoutes(),
		s.toolRoutes(),
		s.shelfRoutes(),
		s.pairingRoutes(),
		s.mealRoutes(), s.houseRoutes(),
		s.householdRoutes(),
		s.pantryRoutes(),
		s.indexRoutes(),
		s.aboutRoutes(),
	)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.Pages != nil && !isOurs(r.URL.Path) && s.Pages.Handles(r) {
		s.Pages.ServeHTTP(w, r)
		return
	}
	s.mux.ServeHTTP(w, r)
}

func isOurs(path string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return first == "v1" || first == "cookwala" || first == ".well-known" || first == "healthz" || first == "metrics"
}

// handler logs a route's name rather than its path, and a role rather than an
// address: ids and addresses can point to people.
func (s *Server) handler(rt route) http.HandlerFunc {
	observe := s.metrics.observer(rt.name)
	return func(w http.ResponseWriter, r *http.Request) {
		began, out, c := time.Now(), &recorder{ResponseWriter: w, status: http.StatusOK}, &call{Request: r}
		s.setCommonHeaders(w.Header(), r, &rt)
		err := s.guard(out, c, &rt)
		if err == nil {
			err = rt.serve(out, c)
		}
		if err != nil {
			s.fail(out, c, err)
		}

		took, level := time.Since(began), slog.LevelInfo
		observe(out.status, took)
		// Strangers must not be able to fill the log.
		if r.Method == http.MethodGet || c.Role == "" || out.status == http.StatusTooManyRequests {
			level = slog.LevelDebug
		}
		if s.Log.Enabled(r.Context(), level) {
			s.Log.Log(r.Context(), level, "request", "route", rt.name, "status", out.status, "role", c.Role, "ms", took.Milliseconds())
		}
	}
}

// unrouted answers a preflight, or says whether the path or the method is wrong.
func (s *Server) unrouted(w http.ResponseWriter, c *call) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: c.URL, Host: c.Host}); strings.HasPrefix(pattern, method) {
			allowed = append(allowed, method)
		}
	}
	if allowed != nil {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
	}
	switch {
	case c.Method == http.MethodOptions:
		w.WriteHeader(http.StatusNoContent)
		return nil
	case allowed != nil:
		return denial.Errorf(wrongMethod, "this path takes %s", strings.Join(allowed, " or "))
	}
	return denial.Errorf(denial.NotFound, "there is nothing at this path; /v1 lists the routes")
}

type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap is for http.ResponseController.
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
