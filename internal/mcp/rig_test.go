package mcp_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/mcp"
	"github.com/cookwala/cookwala/internal/mcp/scratch"
)

type object = map[string]any

// An agent is a client that holds every result to its tool's output schema.
type agent struct {
	*testing.T
	session *sdk.ClientSession
	tools   map[string]*sdk.Tool
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, transport sdk.Transport) *agent {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	check(t, err)
	t.Cleanup(func() { session.Close() })
	a := &agent{t, session, map[string]*sdk.Tool{}}
	for tool, err := range session.Tools(t.Context(), nil) {
		check(t, err)
		a.tools[tool.Name] = tool
	}
	return a
}

func serve(t *testing.T, c mcp.Config) *agent {
	t.Helper()
	ours, theirs := sdk.NewInMemoryTransports()
	_, err := mcp.New(c).Connect(t.Context(), ours, nil)
	check(t, err)
	return connect(t, theirs)
}

func atHome(t *testing.T, c scratch.Config) (*agent, *scratch.Home) {
	t.Helper()
	if testing.Short() {
		t.Skip("opens a hub")
	}
	home, err := scratch.Open(t.Context(), c)
	check(t, err)
	t.Cleanup(func() { check(t, home.Close()) })
	hub, err := mcp.Dial(home.Address, home.AgentToken, home.Transport())
	check(t, err)
	return serve(t, mcp.Config{Hub: hub, Mandate: home.Mandate}), home
}

// try returns a result's text, and its structured content unless it is a miss.
func (a *agent) try(name string, args object) (string, object) {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: name, Arguments: args})
	check(a.T, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return text, nil
	}
	source, err := json.Marshal(a.tools[name].OutputSchema)
	check(a.T, err)
	validator, err := schema.Compile(source)
	check(a.T, err)
	if violations := validator.Check(result.StructuredContent); violations != nil {
		a.Errorf("%s breaks its schema: %+v", name, violations)
	}
	return text, result.StructuredContent.(object)
}

func (a *agent) call(name string, args object) object {
	a.Helper()
	text, result := a.try(name, args)
	if result == nil {
		a.Fatalf("%s: %s", name, text)
	}
	return result
}

// expect checks that the text of a result, or of a miss, has each part.
func (a *agent) expect(name string, args object, parts ...string) {
	a.Helper()
	text, _ := a.try(name, args)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			a.Errorf("%s %v: no %s in %.600s", name, args, part, text)
		}
	}
}
