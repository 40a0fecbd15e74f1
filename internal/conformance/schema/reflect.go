package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
)

// Reflect returns the schema of the struct type t. It panics on a type or a tag
// that it has no rule for, which only a change to the source can bring about.
func Reflect(t reflect.Type) *Schema {
	r := newReflector()
	s := r.object(t, "")
	s.Title = t.Name()
	return r.root(s)
}

// Components gathers the schemas of an API's bodies, for its OpenAPI document.
type Components struct{ r *reflector }

// NewComponents returns an empty set. Its schemas are named like "recipe.Node",
// as types of several packages meet in it.
func NewComponents() Components {
	r := newReflector()
	r.home = "#/components/schemas/"
	r.nameOf = func(t reflect.Type) string {
		name, _, _ := strings.Cut(t.String(), "[")
		return name
	}
	return Components{r}
}

// Add returns the schema of t, which refers to those in the set.
func (c Components) Add(t reflect.Type) *Schema { return c.r.value(t, "") }

// Schemas returns the set by name.
func (c Components) Schemas() map[string]*Schema { return c.r.defs }

// A reflector collects the definitions that one schema refers to.
type reflector struct {
	defs   map[string]*Schema
	owners map[string]reflect.Type
	// home is where the definitions will stand, and nameOf names a type's.
	home   string
	nameOf func(reflect.Type) string
}

func newReflector() *reflector {
	return &reflector{defs: map[string]*Schema{}, owners: map[string]reflect.Type{}, home: "#/$defs/", nameOf: reflect.Type.Name}
}

func (r *reflector) root(s *Schema) *Schema {
	s.Dialect, s.Defs = dialect, r.defs
	return s
}

// define returns a reference to the named definition, building it on first use.
func (r *reflector) define(name string, owner reflect.Type, build func() *Schema) *Schema {
	switch first, seen := r.owners[name]; {
	case !seen:
		r.owners[name] = owner // before building, as a type may contain itself
		r.defs[name] = build()
	case first != owner:
		panic(fmt.Sprintf("schema: both %v and %v would be defined as %s", first, owner, name))
	}
	return &Schema{Ref: r.home + name}
}

// value returns the schema for a field, or for an element of one.
func (r *reflector) value(t reflect.Type, tag reflect.StructTag) *Schema {
	s := r.typed(t, tag)
	word := tag.Get("or")
	if word == "" {
		return s
	}
	what := "an array"
	switch {
	case s.Minimum != nil:
		what = fmt.Sprintf("a number from %v", *s.Minimum)
	case s.Items == nil:
		what = "a number"
	}
	return &Schema{Description: fmt.Sprintf("%s or %q", what, word), AnyOf: []*Schema{{Type: "string", Const: word}, s}}
}

// typed is like value, without the word that may stand in.
func (r *reflector) typed(t reflect.Type, tag reflect.StructTag) *Schema {
	switch t {
	case reflect.TypeFor[document.Raw](), reflect.TypeFor[any]():
		if types := list(tag, "type"); types != nil {
			return &Schema{Type: types}
		}
		return &Schema{}
	case reflect.TypeFor[document.Duration]():
		return r.form("duration", reflect.String)
	case reflect.TypeFor[document.Timestamp]():
		if name := tag.Get("is"); name != "" {
			s := formatted("date-time")
			s.Pattern = lookup(forms, name).pattern
			return r.define(r.nameOf(t)+"WithOffset", t, func() *Schema { return s })
		}
		return r.define(r.nameOf(t), t, func() *Schema { return formatted("date-time") })
	case reflect.TypeFor[time.Time]():
		return formatted("date-time")
	case reflect.TypeFor[document.LangMap]():
		return r.define(r.nameOf(t), t, func() *Schema { return r.dictionary(t, "language") })
	}
	switch t.Kind() {
	case reflect.Pointer:
		return r.typed(t.Elem(), tag)
	case reflect.Struct:
		return r.structure(t, tag.Get("as"))
	case reflect.Map:
		return r.dictionary(t, tag.Get("keys"))
	case reflect.Slice:
		return r.array(t, tag)
	default:
		return r.scalar(t, tag)
	}
}

// structure refers to one shape of t or, if shape is empty, to any.
func (r *reflector) structure(t reflect.Type, shape string) *Schema {
	return r.define(r.nameOf(t)+shape, t, func() *Schema {
		shapes := shapesOf(t)
		if shape != "" || shapes == nil {
			return r.object(t, shape)
		}
		union := new(Schema)
		for _, shape := range shapes {
			union.AnyOf = append(union.AnyOf, r.structure(t, shape))
		}
		return union
	})
}

func shapesOf(t reflect.Type) []string {
	var shapes []string
	for field := range t.Fields() {
		if shape := field.Tag.Get("shape"); shape != "" && !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func (r *reflector) object(t reflect.Type, shape string) *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}, AdditionalProperties: false}
	for field := range t.Fields() {
		if field.Type == reflect.TypeFor[document.Extensions]() {
			pattern := extensionPattern
			if keys := field.Tag.Get("keys"); keys != "" {
				pattern = lookup(forms, keys).pattern
			}
			s.PatternProperties = map[string]any{pattern: true}
			continue
		}
		if field.Anonymous && field.Type.Kind() == reflect.Struct {
			inner := r.object(field.Type, shape)
			maps.Copy(s.Properties, inner.Properties)
			s.Required, s.AllOf, s.PatternProperties = append(s.Required, inner.Required...), append(s.AllOf, inner.AllOf...), inner.PatternProperties
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if own := field.Tag.Get("shape"); !field.IsExported() || name == "-" || field.Tag.Get("loose") != "" || own != "" && own != shape {
			continue
		}
		if name == "" {
			panic(fmt.Sprintf("schema: %v.%s has no JSON name", t, field.Name))
		}
		s.Properties[name] = r.value(field.Type, field.Tag)
		if !strings.Contains(options, "omitzero") && !strings.Contains(options, "omitempty") {
			if field.Type.Kind() == reflect.Pointer && s.Properties[name].Ref == "" {
				s.Properties[name].Type = []any{s.Properties[name].Type, "null"}
			}
			s.Required = append(s.Required, name)
		}
		s.AllOf = append(s.AllOf, relations(name, field.Tag)...)
	}
	return s
}

const extensionPattern = "^x-"

// relations returns the rules that tie the named member to its siblings.
func relations(name string, tag reflect.StructTag) []*Schema {
	var rules []*Schema
	if other := tag.Get("xor"); other != "" {
		rules = append(rules, &Schema{
			Description: fmt.Sprintf("needs either %q or %q, and not both", name, other),
			OneOf:       []*Schema{{Required: []string{name}}, {Required: []string{other}}},
		})
	}
	for _, excluded := range list(tag, "excludes") {
		other, value, byValue := strings.Cut(excluded, "=")
		rule := &Schema{
			Description: fmt.Sprintf("cannot have both %q and %q", name, other),
			Not:         &Schema{Required: []string{name, other}},
		}
		if byValue {
			rule.Description = fmt.Sprintf("cannot have %q when %q is %q", name, other, value)
			rule.Not.Properties = map[string]*Schema{other: {Const: value}}
		}
		rules = append(rules, rule)
	}
	for _, condition := range list(tag, "requiredIf") {
		other, value, _ := strings.Cut(condition, "=")
		rules = append(rules, &Schema{
			Description: fmt.Sprintf("needs %q when %q is %q", name, other, value),
			Not: &Schema{
				Required:   []string{other},
				Properties: map[string]*Schema{other: {Const: value}},
				Not:        &Schema{Required: []string{name}},
			},
		})
	}
	return rules
}

func (r *reflector) dictionary(t reflect.Type, keys string) *Schema {
	var values any = true
	if t.Elem() != reflect.TypeFor[document.Raw]() {
		values = r.value(t.Elem(), "")
	}
	if keys == "" {
		return &Schema{Type: "object", AdditionalProperties: values}
	}
	key := lookup(forms, keys)
	return &Schema{
		Description:          "an object whose every key is " + key.description,
		Type:                 "object",
		PatternProperties:    map[string]any{key.pattern: values},
		AdditionalProperties: false,
	}
}

func (r *reflector) array(t reflect.Type, tag reflect.StructTag) *Schema {
	return &Schema{
		Type:     "array",
		Items:    r.typed(t.Elem(), tag),
		MinItems: number(tag, "minItems"),
		MaxItems: number(tag, "maxItems"),
		Unique:   tag.Get("unique") != "",
	}
}

var scalarTypes = map[reflect.Kind]string{
	reflect.Bool:    "boolean",
	reflect.Int:     "integer",
	reflect.Int64:   "integer",
	reflect.Float64: "number",
	reflect.String:  "string",
}

func (r *reflector) scalar(t reflect.Type, tag reflect.StructTag) *Schema {
	s := &Schema{Type: lookup(scalarTypes, t.Kind())}
	values := reflect.Zero(t).MethodByName("Values")
	switch {
	case tag.Get("is") != "":
		s = r.form(tag.Get("is"), t.Kind())
		s.Format = tag.Get("format")
	case tag.Get("format") != "":
		s = formatted(tag.Get("format"))
	case tag.Get("enum") != "":
		s.Enum = list(tag, "enum")
	case tag.Get("const") != "" && t.Kind() == reflect.Bool:
		s.Const = tag.Get("const") == "true"
	case tag.Get("const") != "":
		s.Const = tag.Get("const")
	case values.IsValid() && tag.Get("open") == "":
		s = r.define(r.nameOf(t), t, func() *Schema { return enumeration(values.Call(nil)[0]) })
	}
	if banned := tag.Get("not"); banned != "" {
		s.Description, s.Not = fmt.Sprintf("%q is not allowed here", banned), &Schema{Const: banned}
	}
	s.MinLength, s.MaxLength = number(tag, "minLength"), number(tag, "maxLength")
	s.Minimum, s.Maximum = number(tag, "minimum"), number(tag, "maximum")
	s.ExclusiveMinimum = number(tag, "exclusiveMinimum")
	return s
}

// form refers to a named form. For a numeric field, a string of that form is
// what may stand in for the number.
func (r *reflector) form(name string, kind reflect.Kind) *Schema {
	return r.define(strings.ToUpper(name[:1])+name[1:], nil, func() *Schema {
		f := lookup(forms, name)
		s := &Schema{Description: f.description, Type: "string", Pattern: f.pattern}
		if kind != reflect.String {
			s.Type = []string{lookup(scalarTypes, kind), "string"}
		}
		return s
	})
}

func formatted(format string) *Schema {
	return &Schema{Description: lookup(formats, format), Type: "string", Format: format}
}

func enumeration(values reflect.Value) *Schema {
	s := &Schema{Type: "string"}
	for _, v := range values.Seq2() {
		s.Enum = append(s.Enum, v.String())
	}
	return s
}

func list(tag reflect.StructTag, key string) []string {
	if text := tag.Get(key); text != "" {
		return strings.Split(text, ",")
	}
	return nil
}

func number(tag reflect.StructTag, key string) *float64 {
	text, ok := tag.Lookup(key)
	if !ok {
		return nil
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("schema: tag %s: %v", key, err))
	}
	return &n
}

func lookup[K comparable, V any](table map[K]V, key K) V {
	v, ok := table[key]
	if !ok {
		panic(fmt.Sprintf("schema: no rule for %v", key))
	}
	return v
}
