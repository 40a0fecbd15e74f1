package facet

import (
	"maps"
	"reflect"
	"slices"
	"strings"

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

// A checked value has rules that a schema cannot state.
type checked interface{ check() *Flaw }

// An assumed value is of a type that calls for care by being there at all.
type assumed interface{ assume() }

// read reports whether it understood any member. With a type that restricts it
// refuses a misspelt one, which would otherwise be taken for no rule. An allergy
// is not understood while it has a list that is not read, which may be of foods.
func (t *Type) read(value document.Raw) (says any, understood bool, wrong *Flaw) {
	var given map[string]any
	doc, err := document.Parse("value", value)
	if err == nil {
		given, _ = doc.Value().(map[string]any)
	}
	members, isAllergy, listSkipped := t.Members(), t.shape == reflect.TypeFor[Allergies](), false
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if slices.Contains(members, name) {
			understood = true
		} else if near, ok := document.Nearest(name, members); ok && t.Restricts && (isAllergy || given[near] == nil) {
			return nil, false, flaw(document.Pointer(name), "this member would not be read").near(name, members)
		} else if list, _ := given[name].([]any); isAllergy && len(list) > 0 && !strings.HasPrefix(name, "x-") {
			listSkipped = true
		}
	}

	says = reflect.New(t.shape).Interface()
	if !understood {
		switch v := says.(type) {
		case *Allergies:
			return nil, false, flaw("", "this allergy cannot be read, so it would protect nobody").advise(`write it as {"allergens": ["peanuts"]}`)
		case assumed:
			v.assume()
			return v, false, nil
		}
		return nil, false, nil
	}
	if wrong := conform(given, t.validator()); wrong != nil {
		return nil, false, wrong
	}
	if err := doc.Decode(says); err != nil {
		return nil, false, flaw("", "%v", err)
	}
	if pets, ok := says.(*Animals); ok && *pets == (Animals{}) && countsMore(given) {
		pets.assume()
		return pets, false, nil
	}
	if c, ok := says.(checked); ok {
		wrong = c.check()
	}
	return says, !listSkipped, wrong
}

func (t *Type) validator() *schema.Validator {
	return schema.Admitting(t.shape)
}

// countsMore reports whether any member is a number above 0, as for a species that we have no name for.
func countsMore(given map[string]any) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(given)), func(v any) bool { n, _ := v.(float64); return n > 0 })
}
