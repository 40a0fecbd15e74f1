package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// roots are what the clients send and receive.
var roots = []any{
	device.Capabilities{}, device.Limits{}, recipe.Recipe{}, trust.Decision{},
	execution.Request{}, execution.StopRequest{}, execution.Plan{}, execution.Log{},
	hub.Status{}, hub.CloudEvent{}, hub.Reading{},
}

// renamed has the types whose Go names are unclear, or clash, without their packages'.
var renamed = map[string]string{
	"device.Limits":     "SafetyLimits",
	"device.Safety":     "DeviceSafety",
	"device.Tool":       "DeviceTool",
	"execution.Log":     "ExecutionLog",
	"execution.Request": "ExecuteRequest",
	"execution.Step":    "PlanStep",
	"execution.Warning": "PlanWarning",
	"hub.Reading":       "Measurement",
	"hub.Status":        "ExecutionStatus",
	"recipe.Node":       "RecipeNode",
	"recipe.Safety":     "RecipeSafety",
	"recipe.Text":       "RecipeText",
	"recipe.Tool":       "RecipeTool",
	"trust.Decision":    "MandateDecision",
}

// A model is the schemas of some Go types, and of all that those refer to.
type model struct {
	// schemas are by the names that references use, and declared by the SDKs' names.
	schemas, declared map[string]*schema.Schema
}

func newModel(values []any) (*model, error) {
	components := schema.NewComponents()
	for _, v := range values {
		components.Add(reflect.TypeOf(v))
	}
	m := &model{schemas: components.Schemas(), declared: map[string]*schema.Schema{}}
	for _, key := range slices.Sorted(maps.Keys(m.schemas)) {
		name := nameOf(key)
		if name == "" {
			continue
		}
		if m.declared[name] != nil {
			return nil, fmt.Errorf("%s would be a second type called %s: give the newer one a name in renamed", key, name)
		}
		m.declared[name] = m.schemas[key]
	}
	return m, nil
}

// nameOf is empty for a form of string, such as a hash, which has no Go type.
func nameOf(key string) string {
	_, name, _ := strings.Cut(key, ".")
	return cmp.Or(renamed[key], name)
}

func (m *model) names() []string { return slices.Sorted(maps.Keys(m.declared)) }

// A language spells types. A string with a verb is a format.
type language struct {
	scalars               map[string]string
	anything, yes         string
	reference, list, dict string
	union                 func([]string) string
	literals              func([]string) string
}

// spell writes the type of a value. Bounds and patterns are the hub's to check.
func (m *model) spell(l *language, s *schema.Schema) string {
	var choices []string
	switch {
	case s.Ref != "":
		key := path.Base(s.Ref)
		if name := nameOf(key); name != "" {
			return fmt.Sprintf(l.reference, name)
		}
		return m.spell(l, m.schemas[key])
	case s.Const == true:
		return l.yes
	case s.Const != nil:
		return l.literals(quoted([]string{fmt.Sprint(s.Const)}))
	case s.Enum != nil:
		return l.literals(quoted(s.Enum))
	case s.AnyOf != nil:
		for _, choice := range s.AnyOf {
			choices = append(choices, m.spell(l, choice))
		}
	case s.Type == nil:
		return l.anything
	default:
		for _, name := range typesOf(s) {
			choices = append(choices, m.spellAs(l, s, name))
		}
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return l.union(choices)
}

func (m *model) spellAs(l *language, s *schema.Schema, jsonType string) string {
	switch jsonType {
	case "array":
		return fmt.Sprintf(l.list, m.spell(l, cmp.Or(s.Items, new(schema.Schema))))
	case "object":
		values := s.AdditionalProperties
		for _, patterned := range s.PatternProperties { // a map has at most one form of key
			values = patterned
		}
		if typed, ok := values.(*schema.Schema); ok {
			return fmt.Sprintf(l.dict, m.spell(l, typed))
		}
		return fmt.Sprintf(l.dict, l.anything)
	}
	return l.scalars[jsonType]
}

func typesOf(s *schema.Schema) (names []string) {
	if name, ok := s.Type.(string); ok {
		return []string{name}
	}
	for _, name := range reflect.ValueOf(s.Type).Seq2() {
		names = append(names, fmt.Sprint(name))
	}
	return names
}

// hint says in words what a string has to look like, if it has a form.
func (m *model) hint(s *schema.Schema) string {
	if s.Ref != "" {
		return m.schemas[path.Base(s.Ref)].Description
	}
	return s.Description
}

func members(s *schema.Schema) []string { return slices.Sorted(maps.Keys(s.Properties)) }

func quoted(words []string) (all []string) {
	for _, word := range words {
		all = append(all, strconv.Quote(word))
	}
	return all
}

func finalStates() string {
	var final []string
	for _, state := range execution.State("").Values() {
		if state.Final() {
			final = append(final, string(state))
		}
	}
	return strings.Join(quoted(final), ", ")
}
