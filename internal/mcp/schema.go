package mcp

import (
	"reflect"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// schemaOf returns a struct's schema, with each field's doc tag as its
// description. It has no references, which several model providers refuse; so
// the type must not contain itself.
func schemaOf(t reflect.Type) document.Raw {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	root := schema.Reflect(t)
	defs := root.Defs
	root.Dialect, root.Title, root.Defs = "", "", nil
	if root = inline(root, defs); t.Implements(reflect.TypeFor[lenient]()) {
		root.AdditionalProperties = nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if doc := field.Tag.Get("doc"); doc != "" {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			root.Properties[name].Description = doc
		}
	}
	return root.JSON()
}

func inline(s *schema.Schema, defs map[string]*schema.Schema) *schema.Schema {
	if s == nil {
		return nil
	} else if s.Ref != "" {
		return inline(defs[strings.TrimPrefix(s.Ref, "#/$defs/")], defs)
	}
	each := func(all []*schema.Schema) (out []*schema.Schema) {
		for _, one := range all {
			out = append(out, inline(one, defs))
		}
		return out
	}
	either := func(v any) any { // a schema or a bool
		if one, ok := v.(*schema.Schema); ok {
			return inline(one, defs)
		}
		return v
	}
	out := *s
	out.Items, out.Not, out.AllOf, out.AnyOf, out.OneOf = inline(s.Items, defs), inline(s.Not, defs), each(s.AllOf), each(s.AnyOf), each(s.OneOf)
	out.AdditionalProperties = either(s.AdditionalProperties)
	out.Properties = mapValues(s.Properties, func(one *schema.Schema) *schema.Schema { return inline(one, defs) })
	out.PatternProperties = mapValues(s.PatternProperties, either)
	return &out
}

func mapValues[V any](in map[string]V, change func(V) V) map[string]V {
	if in == nil {
		return nil
	}
	out := make(map[string]V, len(in))
	for key, v := range in {
		out[key] = change(v)
	}
	return out
}
