package schema

import (
	"reflect"

	"github.com/cookwala/cookwala/recipe"
)

// Params returns the schema for the params of a step that performs op.
func Params(op *recipe.Operation) *Schema {
	r := newReflector()
	s := r.param(recipe.Param{Type: recipe.ParamObject, Members: op.Params})
	if op.ClosedParams {
		s.AdditionalProperties = false
	}
	return r.root(s)
}

func (r *reflector) param(p recipe.Param) *Schema {
	if p.Type == recipe.ParamTarget {
		return r.value(reflect.TypeFor[recipe.Target](), "")
	}
	s := &Schema{Type: string(p.Type), Enum: p.Enum, Pattern: p.Pattern, Minimum: p.Min, Maximum: p.Max}
	if p.Items != "" {
		s.Items = &Schema{Type: string(p.Items)}
	}
	if len(p.Members) > 0 {
		s.Properties = map[string]*Schema{}
		for _, member := range p.Members {
			s.Properties[member.Name] = r.param(member)
		}
	}
	return s
}
