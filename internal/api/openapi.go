package api

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/rescue"
)

// The part of OpenAPI 3.1 that the routes need.
type (
	openAPI struct {
		Version    string                          `json:"openapi"`
		Info       map[string]string               `json:"info"`
		Paths      map[string]map[string]operation `json:"paths"`
		Components struct {
			Schemas  map[string]*schema.Schema `json:"schemas"`
			Security map[string]securityScheme `json:"securitySchemes"`
		} `json:"components"`
	}
	operation struct {
		ID          string                `json:"operationId"`
		Summary     string                `json:"summary"`
		Description string                `json:"description,omitzero"`
		Security    []map[string][]string `json:"security"`
		Parameters  []parameter           `json:"parameters,omitzero"`
		Request     *body                 `json:"requestBody,omitzero"`
		Responses   map[string]body       `json:"responses"`
	}
	parameter struct {
		Name        string         `json:"name"`
		In          string         `json:"in"`
		Description string         `json:"description,omitzero"`
		Required    bool           `json:"required,omitzero"`
		Schema      *schema.Schema `json:"schema"`
	}
	body struct {
		Description string             `json:"description,omitzero"`
		Required    bool               `json:"required,omitzero"`
		Content     map[string]content `json:"content,omitzero"`
	}
	securityScheme struct {
		Type        string          `json:"type"`
		Scheme      string          `json:"scheme,omitzero"`
		Description string          `json:"description,omitzero"`
		Flows       map[string]flow `json:"flows,omitzero"`
	}
	flow struct {
		TokenURL string                  `json:"tokenUrl"`
		Scopes   map[rescue.Scope]string `json:"scopes"`
	}
	content struct {
		Schema *schema.Schema `json:"schema"`
	}
)

func (s *Server) openAPI(w http.ResponseWriter, _ *call) error {
	return send(w, http.StatusOK, plainJSON, s.described())
}

func (s *Server) describe() []byte {
	doc := openAPI{
		Version: "3.1.0",
		Info:    map[string]string{"title": s.name(), "version": document.CoreVersion},
		Paths:   map[string]map[string]operation{},
	}
	components := schema.NewComponents()
	for _, rt := range s.routes {
		if doc.Paths[rt.path] == nil {
			doc.Paths[rt.path] = map[string]operation{}
		}
		doc.Paths[rt.path][strings.ToLower(rt.method)] = rt.operation(components)
	}
	doc.Components.Schemas = components.Schemas()
	doc.Components.Security = map[string]securityScheme{}
	if s.Hub != nil || s.Node != nil {
		doc.Components.Security["token"] = securityScheme{Type: "http", Scheme: "bearer"}
	}
	if s.Rescue != nil {
		doc.Components.Security["secret"] = securityScheme{Type: "http", Scheme: "bearer", Description: "An organization's secret, which has all its scopes."}
		doc.Components.Security["oauth"] = securityScheme{Type: "oauth2", Flows: map[string]flow{"clientCredentials": {tokenPath, scopeMeanings}}}
	}
	data, err := document.Marshal(doc)
	if err != nil {
		panic(err) // it holds nothing that JSON cannot
	}
	return data
}

var wildcard = regexp.MustCompile(`\{(\w+)\}`)

func (rt *route) operation(components schema.Components) operation {
	of := func(v any, media ...string) map[string]content {
		if v == nil {
			return nil
		}
		contents := map[string]content{}
		for _, name := range media {
			contents[name] = content{components.Add(reflect.TypeOf(v))}
		}
		return contents
	}
	status := cmp.Or(rt.status, http.StatusOK)
	op := operation{ID: rt.name, Summary: rt.summary, Responses: map[string]body{
		strconv.Itoa(status): {Description: http.StatusText(status), Content: of(rt.gives, cmp.Or(rt.media, cookwalaJSON))},
		"default":            {Description: "A problem", Content: of(Problem{}, problemJSON)},
	}}
	if other := rt.otherStatus; other != 0 {
		also := body{Description: http.StatusText(other)}
		if other != http.StatusNoContent {
			also.Content = op.Responses[strconv.Itoa(status)].Content
		}
		op.Responses[strconv.Itoa(other)] = also
	}
	if rt.who != nil || rt.home != nil {
		op.Security, op.Description = []map[string][]string{{"token": {}}}, fmt.Sprintf("For the roles %v.", rt.who)
	}
	if slices.Contains(rt.who, access.Cook) && !slices.Contains(rt.who, access.Viewer) && !rt.children {
		op.Description += " Not for a child's token."
	}
	if rt.staysHome(rt.path) {
		op.Description = rt.describeAtHome()
	}
	if rt.members != 0 {
		op.Responses["default"] = body{Description: "A problem", Content: of(Refusal{}, problemJSON)}
	}
	if rt.members > public {
		op.Security = []map[string][]string{{"oauth": strings.Fields(string(rt.scope))}, {"secret": {}}}
	}
	if rt.members == coordinators {
		op.Description = "For coordinators."
	}
	if rt.path == tokenPath { // OAuth has its own ways to ask and to refuse
		op.Request = &body{Required: true, Content: of(rt.takes, "application/x-www-form-urlencoded")}
		for _, code := range []string{"400", "401"} {
			op.Responses[code] = body{Description: "An OAuth error", Content: of(tokenError{}, plainJSON)}
		}
	} else if rt.takes != nil {
		op.Request = &body{Required: reflect.TypeOf(rt.takes).Kind() != reflect.Pointer, Content: of(rt.takes, cookwalaJSON, plainJSON)}
	}

	text := &schema.Schema{Type: "string"}
	for _, match := range wildcard.FindAllStringSubmatch(rt.path, -1) {
		op.Parameters = append(op.Parameters, parameter{Name: match[1], In: "path", Required: true, Schema: text})
	}
	if rt.keyed {
		op.Parameters = append(op.Parameters, parameter{
			Name: "Idempotency-Key", In: "header", Required: true, Description: "Makes the request safe to repeat.",
			Schema: &schema.Schema{Type: "string", MinLength: new(8.0), MaxLength: new(128.0)},
		})
	}
	for _, p := range rt.params {
		op.Parameters = append(op.Parameters, parameter{Name: p.name, In: p.in, Description: p.meaning, Required: p.required, Schema: text})
	}
	return op
}
