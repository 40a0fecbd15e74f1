package api

import (
	"net"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hub"
)

// guard decides whether a request may reach its route, and fills in the call.
func (s *Server) guard(w http.ResponseWriter, c *call, rt *route) (err error) {
	if rt.isStop || c.Method == http.MethodOptions {
		return nil
	}
	if rt.staysHome(c.URL.Path) {
		if err := s.checkHome(c.Request); err != nil {
			return err
		}
	}
	switch {
	case s.Node != nil:
		c.Caller = s.identifyAtNode(c.Request)
	case rt.members != 0 || s.Hub == nil:
		err = s.identifyMember(c, rt)
	default:
		c.Caller, err = s.identify(c.Request)
	}
	if err != nil {
		return err
	}
	if !s.limits.allow(c) {
		return denial.Errorf(rateLimited, "too many requests; a stop is never limited")
	}
	if err := admitMember(w, c, rt); err != nil {
		return err
	}
	switch {
	case rt.home != nil:
		if err := admitAtHome(w, c, rt); err != nil {
			return err
		}
	case rt.who == nil, rt.tokenless && c.Caller == access.Local:
	case c.Role == "":
		w.Header().Set("WWW-Authenticate", `Bearer realm="cookwala"`)
		if s.Node != nil {
			return denial.Errorf(denial.Unauthorized, "send the operator's token, which the server was given with --token, as Authorization: Bearer")
		}
		return denial.Errorf(denial.Unauthorized, "send a live token as Authorization: Bearer; the operator makes one with cookwala token create")
	case !slices.Contains(rt.who, c.Role):
		roles := make([]string, len(rt.who))
		for i, role := range rt.who {
			roles[i] = string(role)
		}
		return denial.Errorf(denial.Forbidden, "this needs the role %s, and the token has the role %s", strings.Join(roles, " or "), c.Role)
	case !rt.children && !slices.Contains(rt.who, c.ActsAs()):
		return hub.ErrChild
	}
	c.Key = c.Header.Get("Idempotency-Key")
	if n := utf8.RuneCountInString(c.Key); rt.keyed && (n < 8 || n > 128) {
		return denial.Errorf(missingKey, "send an Idempotency-Key header of 8 to 128 characters, and the same one if you try again")
	}
	return nil
}

// checkOrigin keeps other sites' pages out.
func (s *Server) checkOrigin(r *http.Request) error {
	if !s.isOwnOrigin(r) && r.Header.Get("Origin") != s.Origin {
		return denial.Errorf(denial.Forbidden, "pages of that origin may not call this server; its operator can allow one with --cors")
	}
	return nil
}

// isOwnOrigin is also true of a request that no page has made.
func (s *Server) isOwnOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || origin == s.Address || origin == "http://"+r.Host || origin == "https://"+r.Host
}

func bearer(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

// identify returns who is calling the hub.
func (s *Server) identify(r *http.Request) (access.Caller, error) {
	if err := s.checkOrigin(r); err != nil {
		return access.Caller{}, err
	}
	caller := s.Gate.Identify(r.Context(), bearer(r))
	// A site can point its own name at this machine, and is then its own origin.
	if caller == access.Local && !access.IsLoopback(r.Host) {
		return access.Caller{}, denial.Errorf(denial.Forbidden, "a hub without tokens answers only as localhost")
	}
	return caller, nil
}

func hostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return address
}

var (
	noStore = []string{"no-store"}
	noSniff = []string{"nosniff"}
)

func (s *Server) setCommonHeaders(h http.Header, r *http.Request, rt *route) {
	h["Cache-Control"], h["X-Content-Type-Options"] = noStore, noSniff
	if s.Node != nil {
		openToPages(h, r)
		return
	}
	if s.Origin == "" || rt.staysHome(r.URL.Path) {
		return
	}
	h.Set("Access-Control-Allow-Origin", s.Origin)
	h.Set("Access-Control-Expose-Headers", "ETag, Link, Location, Retry-After")
	if r.Method == http.MethodOptions {
		h.Set("Access-Control-Allow-Methods", "GET, POST, DELETE, OPTIONS")
		h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, If-Match, Last-Event-ID")
	}
}
