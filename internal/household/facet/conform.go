package facet

import (
	"reflect"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// Conform holds a struct to the schema that its tags give.
func Conform[T any](v T) *Flaw {
	doc, err := document.Of("value", v)
	if err != nil {
		return flaw("", "%v", err)
	}
	return conform(doc.Value(), schema.For(reflect.TypeFor[T]()))
}

// Misshapen holds parsed JSON to the schema of a facet. Unlike a struct, it shows which members are missing.
func Misshapen(tree any) *Flaw { return conform(tree, schema.For(reflect.TypeFor[Facet]())) }

func conform(tree any, to *schema.Validator) *Flaw {
	violations := to.Check(tree)
	if len(violations) == 0 {
		return nil
	}
	v := violations[0]
	return flaw(v.Pointer(), "%s", v.Message).advise(v.Advice).near(v.Name, v.Known)
}
