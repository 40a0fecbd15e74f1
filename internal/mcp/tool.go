package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// A tool is what a client is told of one, and its work.
type tool struct {
	*sdk.Tool
	work func(context.Context, *session, []byte) (any, error)
}

// An effect is what a tool may do to the world.
type effect struct{ changes, destroys, repeatable, beyondHome bool }

var reads = effect{repeatable: true}

// define describes a tool by the types of its function. That is put off until a
// server needs it, since most runs of the program have none.
func define[In, Out any](name, title string, e effect, description string, work func(*session, context.Context, *In) (Out, error)) func() tool {
	return sync.OnceValue(func() tool {
		return tool{
			Tool: &sdk.Tool{
				Name: name, Title: title, Description: description,
				InputSchema: schemaOf(reflect.TypeFor[In]()), OutputSchema: schemaOf(reflect.TypeFor[Out]()),
				Annotations: &sdk.ToolAnnotations{
					ReadOnlyHint: !e.changes, DestructiveHint: &e.destroys, IdempotentHint: e.repeatable, OpenWorldHint: &e.beyondHome,
				},
			},
			work: func(ctx context.Context, s *session, arguments []byte) (any, error) {
				in := new(In)
				if err := readArguments(arguments, in); err != nil {
					return nil, err
				}
				return work(s, ctx, in)
			},
		}
	})
}

// A lenient call is one that must not fail for an argument too many.
type lenient interface{ ignoresOthers() }

// readArguments refuses one that it does not know: a misspelt allergen block must not be dropped.
func readArguments(data []byte, into any) error {
	if len(data) == 0 || string(data) == "null" {
		data = []byte("{}")
	}
	doc, err := document.Parse("arguments", data)
	if err != nil {
		return invalid(err)
	}
	tree := doc.Value()
	if given, ok := tree.(map[string]any); ok { // some models send null for what they leave out
		given = maps.Clone(given)
		maps.DeleteFunc(given, func(_ string, v any) bool { return v == nil })
		tree = given
	}
	validator := schema.For
	if _, ok := into.(lenient); ok {
		validator = schema.Admitting
	}
	violations := validator(reflect.TypeOf(into).Elem()).Check(tree)
	if violations == nil {
		return invalid(doc.Decode(into))
	}
	var faults []string
	for _, v := range violations[:min(len(violations), 5)] {
		fault := v.Pointer() + ": " + v.Message
		if meant, ok := document.Nearest(v.Name, v.Known); ok {
			fault += fmt.Sprintf(" (did you mean %q?)", meant)
		}
		faults = append(faults, fault)
	}
	return invalid(errors.New(strings.Join(faults, "; ")))
}

// A list is a result that the reference gives as a bare array. Its text is that
// array, while structured content has to be an object.
type list interface{ bare() any }

func (t tool) handlerFor(s *session) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		out, err := t.work(ctx, s, req.Params.Arguments)
		if err != nil {
			text, err := encode(missOf(err))
			return &sdk.CallToolResult{IsError: true, Content: textOf(text)}, err
		}
		structured, err := encode(out)
		text := structured
		if l, ok := out.(list); ok && err == nil {
			text, err = encode(l.bare())
		}
		return &sdk.CallToolResult{Content: textOf(text), StructuredContent: structured}, err
	}
}

func encode(v any) (document.Raw, error) { return json.Marshal(v, json.Deterministic(true)) }

func textOf(data []byte) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: string(data)}} }
