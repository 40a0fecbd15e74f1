package api

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
)

const (
	tokenPath         = "/oauth/token"
	clientCredentials = "client_credentials"
)

var scopeMeanings = map[rescue.Scope]string{
	rescue.ScopeOffers:     "Create offers, and move them from state to state.",
	rescue.ScopeClaims:     "Claim offers, and make a claimant's moves.",
	rescue.ScopeRecords:    "Record handovers and distributions.",
	rescue.ScopeCoordinate: "Recall food, and void or correct records. For coordinators.",
}

func (s *Server) oauthRoutes() []route {
	return []route{{
		method: "POST", path: tokenPath, name: "getAccessToken", summary: "Trade an organization's id and secret, as Basic or in the form, for an access token.",
		members: public, takes: tokenCall{}, gives: accessToken{}, serve: s.issueToken,
	}, {
		method: "GET", path: "/.well-known/oauth-authorization-server", name: "getOAuthMetadata", summary: "Read where and how to get an access token.",
		members: public, gives: oauthMetadata{}, serve: s.oauthMetadata,
	}}
}

// The bodies of RFC 6749, sections 4.4 and 5, and of RFC 8414.
type (
	tokenCall struct {
		Grant  string `json:"grant_type" const:"client_credentials"`
		Scope  string `json:"scope,omitzero"`
		ID     string `json:"client_id,omitzero"`
		Secret string `json:"client_secret,omitzero"`
	}
	accessToken struct {
		Token   string `json:"access_token"`
		Type    string `json:"token_type" const:"Bearer"`
		Seconds int    `json:"expires_in"`
		Scope   string `json:"scope"`
	}
	tokenError struct {
		Code        string `json:"error"`
		Description string `json:"error_description"`
	}
	oauthMetadata struct {
		Issuer    string         `json:"issuer"`
		Endpoint  string         `json:"token_endpoint"`
		Methods   []string       `json:"token_endpoint_auth_methods_supported"`
		Grants    []string       `json:"grant_types_supported"`
		Responses []string       `json:"response_types_supported"`
		Scopes    []rescue.Scope `json:"scopes_supported"`
	}
)

func (s *Server) oauthMetadata(w http.ResponseWriter, c *call) error {
	return reply(w, http.StatusOK, plainJSON, oauthMetadata{
		Issuer: s.base(c), Endpoint: s.base(c) + tokenPath, Methods: []string{"client_secret_basic", "client_secret_post"},
		Grants: []string{clientCredentials}, Scopes: rescue.Scope("").Values(),
	})
}

func (s *Server) issueToken(w http.ResponseWriter, c *call) error {
	deny := func(code, description string) error {
		return reply(w, http.StatusBadRequest, plainJSON, tokenError{code, description})
	}
	data, err := c.body(smallBody)
	if err != nil {
		return err
	}
	asked, ok := readTokenCall(c.Request, data)
	switch {
	case !ok || asked.Grant == "":
		return deny("invalid_request", "send a form with grant_type=client_credentials, and nothing in it twice")
	case asked.Grant != clientCredentials:
		return deny("unsupported_grant_type", "the only grant is client_credentials")
	}
	org, err := s.Rescue.Authenticate(c.Context(), asked.Secret)
	if err != nil {
		return err
	}
	// Basic is meant to carry the id form-encoded, and many clients send it as it is.
	if decoded, _ := url.QueryUnescape(asked.ID); org == nil || org.ID != asked.ID && org.ID != decoded {
		w.Header().Set("WWW-Authenticate", `Basic realm="cookwala rescue"`)
		return reply(w, http.StatusUnauthorized, plainJSON, tokenError{"invalid_client", "the client id is the organization's id, and the client secret its secret"})
	}

	names := strings.Fields(asked.Scope)
	if slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(org.Scopes(), rescue.Scope(name)) }) {
		return deny("invalid_scope", "this organization can have the scopes "+scopeText(org.Scopes()))
	}
	scopes := slices.DeleteFunc(org.Scopes(), func(s rescue.Scope) bool { return len(names) > 0 && !slices.Contains(names, string(s)) })
	token, err := s.Rescue.Tokens.Issue(org, scopes)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, plainJSON, accessToken{token, "Bearer", int(rescue.TokenLife.Seconds()), scopeText(scopes)})
}

// readTokenCall takes nothing from the URL, where a secret would end in a proxy's log.
func readTokenCall(r *http.Request, body []byte) (t tokenCall, ok bool) {
	form, err := url.ParseQuery(string(body))
	for _, values := range form {
		if len(values) > 1 {
			return t, false
		}
	}
	t = tokenCall{form.Get("grant_type"), form.Get("scope"), form.Get("client_id"), form.Get("client_secret")}
	if user, password, isBasic := r.BasicAuth(); isBasic {
		// An id has colons, and a secret has none.
		both := user + ":" + password
		colon := strings.LastIndex(both, ":")
		t.ID, t.Secret = cmp.Or(both[:colon], t.ID), both[colon+1:]
	}
	return t, err == nil
}

func scopeText(scopes []rescue.Scope) string {
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = string(scope)
	}
	return strings.Join(names, " ")
}
