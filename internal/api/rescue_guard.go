package api

import (
	"net/http"
	"slices"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/rescue"
)

// members are the callers of a rescue route. They are organizations: a hub's
// tokens count for nothing there, nor does being on this machine.
type members int

const (
	// public routes ask for no credential, or check one of their own.
	public members = iota + 1
	anyMember
	coordinators
)

// memberRole stands for an organization in the log and the limiter.
const memberRole access.Role = "organization"

// identifyMember fills in the call's organization and its scopes.
func (s *Server) identifyMember(c *call, rt *route) (err error) {
	secret := bearer(c.Request)
	if err := s.checkOrigin(c.Request); err != nil || rt.members <= public || secret == "" {
		return err
	}
	if c.org, c.scopes, err = s.Rescue.Tokens.Identify(c.Context(), secret); c.org != nil {
		c.Caller = access.Caller{ID: "member " + c.org.ID, Role: memberRole}
	}
	return err
}

func admitMember(w http.ResponseWriter, c *call, rt *route) error {
	switch {
	case rt.members <= public:
	case c.org == nil:
		challenge := `Bearer realm="cookwala rescue"`
		if bearer(c.Request) != "" {
			challenge += `, error="invalid_token"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
		return denial.Errorf(denial.Unauthorized, "send your organization's secret, or a live token from /oauth/token, as Authorization: Bearer")
	case rt.members == coordinators && !c.org.Coordinator:
		return denial.Errorf(denial.Forbidden, "only a coordinator may do this")
	case rt.scope != "":
		return c.mustHave(w, rt.scope)
	}
	return nil
}

func (c *call) mustHave(w http.ResponseWriter, scope rescue.Scope) error {
	if slices.Contains(c.scopes, scope) {
		return nil
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="cookwala rescue", error="insufficient_scope", scope="`+string(scope)+`"`)
	return denial.Errorf(denial.Forbidden, "this needs a token with the scope %s", scope)
}
