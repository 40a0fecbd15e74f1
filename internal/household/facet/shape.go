package facet

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// The standard gives no value a schema, so the shapes are ours. A member that a
// shape lacks is kept at home and never read.

// Shape returns the schema of the members that we read, or nil if we read none.
func (t *Type) Shape() *schema.Schema {
	if t.shape == nil {
		return nil
	}
	return schema.Reflect(t.shape)
}

// Members lists the names of those members, in the order to ask for them.
func (t *Type) Members() (names []string) {
	if t.shape == nil {
		return nil
	}
	for field := range t.shape.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

var validators sync.Map // of reflect.Type to *schema.Validator

func (t *Type) validator() *schema.Validator {
	if v, ok := validators.Load(t.shape); ok {
		return v.(*schema.Validator) //nolint:errcheck // nothing else is stored
	}
	s := t.Shape()
	s.AdditionalProperties = true
	v, err := schema.Compile(s.JSON())
	if err != nil {
		panic(err) // a test compiles every shape
	}
	validators.Store(t.shape, v)
	return v
}

// A checked value has rules that a schema cannot state.
type checked interface{ check() *Flaw }

// read is strict with a type that restricts: a rule that was not understood
// would otherwise be taken for no rule.
func (t *Type) read(value document.Raw) (any, *Flaw) {
	if t.shape == nil {
		return nil, nil
	}
	var given map[string]any
	doc, err := document.Parse("value", value)
	if err == nil {
		given, _ = doc.Value().(map[string]any)
	}
	members, understood := t.Members(), false
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if slices.Contains(members, name) {
			understood = true
		} else if near, ok := document.Nearest(name, members); ok && t.Restricts && given[near] == nil {
			return nil, flaw(document.Pointer(name), "this member would not be read").near(name, members)
		}
	}
	switch {
	case !understood && t.Restricts:
		return nil, flaw("", "nothing in this value can be read, so it would protect nobody").advise("give an object with " + strings.Join(members, " or "))
	case !understood:
		return nil, nil
	}

	if violations := t.validator().Check(given); len(violations) > 0 {
		v := violations[0]
		return nil, flaw(pointerOf(v.Path), "%s", v.Message).advise(v.Advice).near(v.Name, v.Known)
	}
	says := reflect.New(t.shape).Interface()
	if err := doc.Decode(says); err != nil {
		return nil, flaw("", "%v", err)
	}
	if c, ok := says.(checked); ok {
		if wrong := c.check(); wrong != nil {
			return nil, wrong
		}
	}
	return says, nil
}

func pointerOf(path []string) (pointer string) {
	for _, token := range path {
		pointer += document.Pointer(token)
	}
	return pointer
}
