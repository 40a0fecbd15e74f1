package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/lan"
)

// The audiences of household routes.
var (
	adults         = access.Adults()
	grantors       = access.Grantors()
	keepers        = access.Keepers()
	everyoneAtHome = access.Members()
)

// staysHome goes by the path too, so that it covers pairing and a preflight.
func (rt *route) staysHome(path string) bool {
	return rt.home != nil || strings.HasPrefix(path, "/cookwala/")
}

// checkHome keeps out other networks, and the one origin that --cors lets in elsewhere.
func (s *Server) checkHome(r *http.Request) error {
	switch {
	case !lan.AtHome(r.RemoteAddr, r.Header):
		return denial.Errorf(denial.Forbidden, "household routes answer only on the home network, and this request comes from outside it")
	case !s.isOwnOrigin(r):
		return denial.Errorf(denial.Forbidden, "no other site's pages may call household routes, even with --cors")
	}
	return nil
}

func admitAtHome(w http.ResponseWriter, c *call, rt *route) error {
	switch {
	case c.Role == "" || c.Caller == access.Local:
		w.Header().Set("WWW-Authenticate", `Bearer realm="cookwala"`)
		return denial.Errorf(denial.Unauthorized, "household data always needs a live token, as Authorization: Bearer; "+
			"make one with cookwala token create --household ROLE, or trade a pairing code at POST /cookwala/household/pair")
	case slices.Contains(rt.home, c.Member), slices.Contains(rt.who, c.ActsAs()):
	case c.Member == "":
		return denial.Errorf(denial.Forbidden, "this is for %s, and the token has the role %s and no household role", rt.audienceAtHome(), c.Role)
	default:
		return denial.Errorf(denial.Forbidden, "this is for %s, and the token has the household role %s", rt.audienceAtHome(), c.Member)
	}
	if c.Role == access.Viewer && rt.method != http.MethodGet {
		return denial.Errorf(denial.Forbidden, "a viewer's token only reads; ask the owner for one with the role cook")
	}
	return nil
}

func (rt *route) audienceAtHome() string {
	if len(rt.home) == 0 {
		return fmt.Sprintf("the roles %v", rt.who)
	}
	audience := fmt.Sprintf("the household roles %v", rt.home)
	if rt.who != nil {
		audience += fmt.Sprintf(" or the roles %v", rt.who)
	}
	return audience
}

// describeAtHome says in the OpenAPI document who may call a household route.
func (rt *route) describeAtHome() string {
	const where = "Only on the home network."
	switch {
	case rt.home == nil:
		return where
	case rt.method == http.MethodGet:
		return "For " + rt.audienceAtHome() + ". " + where
	}
	return "For " + rt.audienceAtHome() + ", but never a viewer's token. " + where
}
