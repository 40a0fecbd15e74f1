package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"slices"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/trust"
)

func (s *Server) nodeRoutes() []route {
	return slices.Concat(
		s.registryRoutes(),
		s.indexRoutes(),
		s.exchangeRoutes(),
		s.catalogRoutes(),
		s.mirrorRoutes(),
		s.everyNodesRoutes(),
		s.shopRoutes(),
		s.partyRoutes(),
	)
}

func (s *Server) everyNodesRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/keys", name: "listKeys", summary: "Read the public key that this node signs with.",
		gives: trust.Keyring{}, serve: func(w http.ResponseWriter, _ *call) error {
			return reply(w, http.StatusOK, cookwalaJSON, trust.Keyring{s.Node.Signer.Record()})
		},
	}, {
		method: "GET", path: "/healthz", name: "getHealth", summary: "Read whether the database can be read; 503 if not.",
		gives: storeHealth{}, media: plainJSON, serve: func(w http.ResponseWriter, c *call) error {
			if err := s.Node.Store.Ping(c.Context()); err != nil {
				return err
			}
			return reply(w, http.StatusOK, plainJSON, storeHealth{OK: true})
		},
	}, {
		method: "GET", path: "/metrics", name: "getMetrics", summary: "Read Prometheus metrics.",
		who: operators, gives: "", media: "text/plain", serve: s.metrics.serve,
	}}
}

// identifyAtNode knows only the operator. A route that takes other tokens looks at them itself.
func (s *Server) identifyAtNode(r *http.Request) access.Caller {
	given, own := sha256.Sum256([]byte(bearer(r))), sha256.Sum256([]byte(s.Node.Token))
	if s.Node.Token == "" || subtle.ConstantTimeCompare(given[:], own[:]) != 1 {
		return access.Caller{}
	}
	return access.Caller{ID: "operator", Role: access.Operator}
}

// openToPages lets any site call a node, which has no cookie and trusts no address.
func openToPages(h http.Header, r *http.Request) {
	h.Set("Access-Control-Allow-Origin", "*")
	h.Set("Access-Control-Expose-Headers", "ETag, Link, Location, Retry-After")
	if r.Method == http.MethodOptions {
		h.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE, OPTIONS")
		h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, If-None-Match")
	}
}

func hashOf(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
