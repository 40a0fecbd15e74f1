package promisetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Schema is the part of a JSON Schema that says which members there are, of what types.
type Schema struct {
	Ref        string             `json:"$ref"`
	Type       any                `json:"type"`
	Const      any                `json:"const"`
	Enum       []any              `json:"enum"`
	Items      *Schema            `json:"items"`
	Required   []string           `json:"required"`
	Properties map[string]*Schema `json:"properties"`
	Others     others             `json:"additionalProperties"`
	AllOf      []*Schema          `json:"allOf"`
	AnyOf      []*Schema          `json:"anyOf"`
	OneOf      []*Schema          `json:"oneOf"`
	Defs       map[string]*Schema `json:"$defs"`
}

// others is nil where a schema has only true or false.
type others struct{ *Schema }

func (o *others) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return decode(data, &o.Schema)
}

// AddSchema states the members of a value, each after the prefix and by its path
// from $. References are looked up in defs.
func (f Facts) AddSchema(prefix string, s *Schema, defs map[string]*Schema) {
	schemaWalk{f, defs, nil}.value(prefix+" $", s, "")
}

type schemaWalk struct {
	facts Facts
	defs  map[string]*Schema
	// within has the definitions that are being listed, as a type may contain itself.
	within []string
}

func (w schemaWalk) value(at string, s *Schema, need string) {
	if s.Ref != "" {
		w.reference(at, s.Ref[strings.LastIndexByte(s.Ref, '/')+1:], need)
		return
	}
	kinds, several := s.Type.([]any)
	choices := slices.Concat(s.AllOf, s.AnyOf, s.OneOf)
	if !several && (s.Type != nil || choices == nil) {
		kinds = []any{cmp.Or(s.Type, "any")}
	}
	for _, kind := range kinds {
		w.facts.Add("%s %v%s", at, kind, need)
	}
	for _, v := range append(s.Enum, s.Const) {
		if v != nil {
			w.facts.Add("%s = %#v", at, v)
		}
	}
	for name, member := range s.Properties {
		w.value(at+"."+name, member, map[bool]string{true: required}[slices.Contains(s.Required, name)])
	}
	if s.Items != nil {
		w.value(at+"[]", s.Items, "")
	}
	if s.Others.Schema != nil {
		w.value(at+".*", s.Others.Schema, "")
	}
	if s.Type == nil { // beside a type, they are only rules between its members
		for _, choice := range choices {
			w.value(at, choice, need)
		}
	}
}

func (w schemaWalk) reference(at, name, need string) {
	def := w.defs[name]
	if def == nil {
		panic(fmt.Sprintf("%s refers to %s, which is not defined", at, name))
	}
	switch label, listedOnce := recordedAs(name); {
	case listedOnce:
		w.facts.Add("%s %s%s", at, label, need)
		if heading := "type " + label; !w.facts[heading] {
			w.facts[heading] = true
			schemaWalk{w.facts, w.defs, nil}.value(heading+" $", def, "")
		}
	case slices.Contains(w.within, name):
		w.facts.Add("%s as above%s", at, need)
	default:
		w.within = append(slices.Clip(w.within), name)
		w.value(at, def, need)
	}
}
