package promisetest

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// A typeWalk states the JSON that a Go type is written as.
type typeWalk struct {
	facts Facts
	// within has the types that are being listed, as one may contain itself.
	within []*types.Named
}

func (w typeWalk) value(at string, t types.Type) {
	t = pointee(t)
	if named, ok := t.(*types.Named); ok {
		if w.named(at, named) {
			return
		}
		w.within = append(slices.Clip(w.within), named)
	}
	switch under := t.Underlying().(type) {
	case *types.Basic:
		w.facts.Add("%s %s", at, basicKind(under.Info()))
	case *types.Struct:
		w.facts.Add("%s object", at)
		w.members(at, under)
	case *types.Map:
		w.facts.Add("%s object", at)
		w.value(at+".*", under.Elem())
	case interface{ Elem() types.Type }:
		if types.Identical(under.Elem(), types.Typ[types.Byte]) {
			w.facts.Add("%s string", at)
			return
		}
		w.facts.Add("%s array", at)
		w.value(at+"[]", under.Elem())
	default:
		w.unknown(at)
	}
}

// unknown says that a member is there. Of a whole value, that would be to say nothing.
func (w typeWalk) unknown(at string) {
	if !strings.HasSuffix(at, "$") {
		w.facts.Add("%s any", at)
	}
}

// named reports whether it has said all that there is to say of a type.
func (w typeWalk) named(at string, t *types.Named) bool {
	has := func(method string) bool {
		found, _, _ := types.LookupFieldOrMethod(t, true, nil, method)
		return found != nil
	}
	label, listedOnce := recordedAs(types.TypeString(t, (*types.Package).Name))
	fields, isStruct := t.Underlying().(*types.Struct)
	switch {
	case has("MarshalText"):
		w.facts.Add("%s string", at)
	case listedOnce && isStruct:
		w.facts.Add("%s %s", at, label)
		// The Go API's record has the members of a public type.
		if heading := "type " + label; !strings.Contains(label, ".") && !w.facts[heading] {
			w.facts[heading] = true
			typeWalk{w.facts, nil}.members(heading+" $", fields)
		}
	case has("MarshalJSON"), has("MarshalJSONTo"):
		w.unknown(at)
	case slices.Contains(w.within, t):
		w.facts.Add("%s as above", at)
	default:
		return false
	}
	return true
}

func (w typeWalk) members(at string, s *types.Struct) {
	for i := range s.NumFields() {
		field := s.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		switch {
		case name == "-":
		case field.Embedded() && name == "", slices.ContainsFunc(strings.Split(options, ","), inlines):
			if inner, ok := pointee(field.Type()).Underlying().(*types.Struct); ok {
				w.members(at, inner)
			}
		case field.Exported():
			w.value(at+"."+cmp.Or(name, field.Name()), field.Type())
		}
	}
}

func inlines(option string) bool {
	return option == "inline" || option == "embed" || option == "unknown"
}

func basicKind(info types.BasicInfo) string {
	switch {
	case info&types.IsBoolean != 0:
		return "boolean"
	case info&types.IsInteger != 0:
		return "integer"
	case info&types.IsNumeric != 0:
		return "number"
	}
	return "string"
}
