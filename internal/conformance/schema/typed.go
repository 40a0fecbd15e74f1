package schema

import (
	"reflect"
	"sync"

	"github.com/cookwala/cookwala/document"
)

// For returns the validator of a struct type that has no generated file.
func For(t reflect.Type) *Validator { return compiled(typed{t, false}) }

// Admitting is like For, but lets the top level have members that the type lacks.
func Admitting(t reflect.Type) *Validator { return compiled(typed{t, true}) }

type typed struct {
	t    reflect.Type
	open bool
}

var validators sync.Map // of typed to *Validator

func compiled(key typed) *Validator {
	if v, ok := validators.Load(key); ok {
		return v.(*Validator)
	}
	s := Reflect(key.t)
	if key.open {
		s.AdditionalProperties = true
	}
	v, err := Compile(s.JSON())
	if err != nil {
		panic(err) // only a change to the type can bring this about
	}
	validators.Store(key, v)
	return v
}

// Pointer is the path as a JSON pointer.
func (v Violation) Pointer() (pointer string) {
	for _, token := range v.Path {
		pointer += document.Pointer(token)
	}
	return pointer
}
