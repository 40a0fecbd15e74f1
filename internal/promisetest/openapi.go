package promisetest

import (
	"strings"

	"github.com/go-json-experiment/json"
)

// An OpenAPI document is what a server says of its own routes.
type OpenAPI struct {
	// Paths has operations by path, and then by method in lower case.
	Paths      map[string]map[string]Operation `json:"paths"`
	Components struct {
		Schemas map[string]*Schema `json:"schemas"`
	} `json:"components"`
}

// An Operation is one route.
type Operation struct {
	ID         string `json:"operationId"`
	Parameters []struct {
		Name     string `json:"name"`
		In       string `json:"in"`
		Required bool   `json:"required"`
	} `json:"parameters"`
	Request   body            `json:"requestBody"`
	Responses map[string]body `json:"responses"`
}

type body struct {
	Required bool `json:"required"`
	Content  map[string]struct {
		Schema *Schema `json:"schema"`
	} `json:"content"`
}

func decode(data []byte, into any) error { return json.Unmarshal(data, into) }

// AddRoutes states each route of one kind of server, with its parameters and bodies.
func (f Facts) AddRoutes(server string, doc OpenAPI) {
	need := map[bool]string{true: required}
	for path, methods := range doc.Paths {
		for method, op := range methods {
			route := server + " " + strings.ToUpper(method) + " " + path
			f.Add("%s", route)
			f.Add("%s is %s", route, op.ID)
			for _, p := range op.Parameters {
				if p.In != "path" {
					f.Add("%s takes %s %s%s", route, p.In, p.Name, need[p.Required])
				}
			}
			for media, content := range op.Request.Content {
				f.Add("%s takes a body%s", route, need[op.Request.Required])
				f.Add("%s takes %s", route, media)
				f.AddSchema(route+" takes", content.Schema, doc.Components.Schemas)
			}
			for status, reply := range op.Responses {
				if len(reply.Content) == 0 {
					f.Add("%s gives %s", route, status)
				}
				for media, content := range reply.Content {
					if status != "default" {
						f.Add("%s gives %s %s", route, status, media)
					}
					f.AddSchema(route+" gives "+status, content.Schema, doc.Components.Schemas)
				}
			}
		}
	}
}
