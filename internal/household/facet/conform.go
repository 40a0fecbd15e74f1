package facet

import (
	"reflect"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// Conform holds a struct to the schema that its tags give.
func Conform[T any](v T) *Flaw {
	doc, err := document.Of("value", v)
	if err != nil {
		return flaw("", "%v", err)
	}
	return conform(doc.Value(), validatorOf(reflect.TypeFor[T](), func(*schema.Schema) {}))
}

func conform(tree any, to *schema.Validator) *Flaw {
	violations := to.Check(tree)
	if len(violations) == 0 {
		return nil
	}
	v, pointer := violations[0], ""
	for _, token := range v.Path {
		pointer += document.Pointer(token)
	}
	return flaw(pointer, "%s", v.Message).advise(v.Advice).near(v.Name, v.Known)
}

var validators = struct {
	sync.Mutex
	of map[reflect.Type]*schema.Validator
}{of: map[reflect.Type]*schema.Validator{}}

// validatorOf compiles each type's schema once, when it is first needed.
func validatorOf(t reflect.Type, adjust func(*schema.Schema)) *schema.Validator {
	validators.Lock()
	defer validators.Unlock()
	if validators.of[t] == nil {
		s := schema.Reflect(t)
		adjust(s)
		v, err := schema.Compile(s.JSON())
		if err != nil {
			panic(err) // tests compile each one
		}
		validators.of[t] = v
	}
	return validators.of[t]
}
