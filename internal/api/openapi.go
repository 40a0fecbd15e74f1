package api

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// The part of OpenAPI 3.1 that the routes need.
type (
	openAPI struct {
		Version    string                          `json:"openapi"`
		Info       map[string]string               `json:"info"`
		Paths      map[string]map[string]operation `json:"paths"`
		Components struct {
			Schemas  map[string]*schema.Schema    `json:"schemas"`
			Security map[string]map[string]string `json:"securitySchemes"`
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
	doc.Components.Security = map[string]map[string]string{"token": {"type": "http", "scheme": "bearer"}}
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
	if rt.who != nil {
		op.Security, op.Description = []map[string][]string{{"token": {}}}, fmt.Sprintf("For the roles %v.", rt.who)
	}
	if rt.takes != nil {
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
