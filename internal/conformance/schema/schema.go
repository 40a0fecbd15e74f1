// Package schema generates JSON Schemas from the Go types of the documents,
// holds the generated files, and says in plain words why a value fails one.
//
// A struct is an object. A member is required unless it is omitzero, and other
// members are refused, but for x- members where there is a field of
// [document.Extensions]. A type with a Values method is an enumeration. These
// tags say the rest; on a slice, all but the first two rows apply to its elements:
//
//	minItems, maxItems    as in JSON Schema
//	unique:"true"         no element comes twice
//	minLength, maxLength  as in JSON Schema
//	minimum, maximum      as in JSON Schema, and so is exclusiveMinimum
//	format:"date"         date, date-time, email or uri
//	is:"hash"             a string of a named form; see forms.go
//	keys:"language"       a map, or extensions, whose keys have a named form
//	enum:"a,b"            one of these strings
//	open:"true"           any string, although its type is an enumeration
//	const:"a"             this string, or true
//	not:"a"               any string but this
//	type:"string,object"  the JSON types that a [document.Raw] may hold
//	or:"a"                this string may stand in for the whole value
//	xor:"b"               either this member or b must be present
//	excludes:"b,c=x"      this member rules out b, and c having the value x
//	requiredIf:"b=x,c=y"  this member is required if b is x, and if c is y
//	shape:"Tree"          the member belongs to one of a struct's alternatives
//	as:"Tree"             only this alternative of the field's struct will do
//	loose:"true"          an x- member of ours, which the standard lets be anything
package schema

import (
	"embed"

	"github.com/cookwala/cookwala/document"
)

//go:generate go run ./generate

// Suffix ends the name of every generated file.
const Suffix = ".schema.json"

//go:embed *.schema.json
var files embed.FS

// Source returns the generated schema for a kind of document, such as "recipe".
func Source(kind string) ([]byte, error) { return files.ReadFile(kind + Suffix) }

const dialect = "https://json-schema.org/draft/2020-12/schema"

// A Schema is the part of JSON Schema that the documents need.
type Schema struct {
	Dialect string `json:"$schema,omitzero"`
	Title   string `json:"title,omitzero"`
	// Description is worded to serve in a message as well: for a value it
	// follows "expected", and for a rule between members it stands alone.
	Description string `json:"description,omitzero"`
	Ref         string `json:"$ref,omitzero"`
	// Type is the name of a type, or a list of names.
	Type  any      `json:"type,omitzero"`
	Const any      `json:"const,omitzero"`
	Enum  []string `json:"enum,omitzero"`

	Format    string   `json:"format,omitzero"`
	Pattern   string   `json:"pattern,omitzero"`
	MinLength *float64 `json:"minLength,omitzero"`
	MaxLength *float64 `json:"maxLength,omitzero"`

	Minimum          *float64 `json:"minimum,omitzero"`
	ExclusiveMinimum *float64 `json:"exclusiveMinimum,omitzero"`
	Maximum          *float64 `json:"maximum,omitzero"`

	Items    *Schema  `json:"items,omitzero"`
	MinItems *float64 `json:"minItems,omitzero"`
	MaxItems *float64 `json:"maxItems,omitzero"`
	Unique   bool     `json:"uniqueItems,omitzero"`

	Required   []string           `json:"required,omitzero"`
	Properties map[string]*Schema `json:"properties,omitzero"`
	// The values of the next two are each a *Schema or a bool.
	PatternProperties    map[string]any `json:"patternProperties,omitzero"`
	AdditionalProperties any            `json:"additionalProperties,omitzero"`

	Not   *Schema   `json:"not,omitzero"`
	AllOf []*Schema `json:"allOf,omitzero"`
	AnyOf []*Schema `json:"anyOf,omitzero"`
	OneOf []*Schema `json:"oneOf,omitzero"`

	Defs map[string]*Schema `json:"$defs,omitempty"`
}

// JSON returns s as the generated files hold it.
func (s *Schema) JSON() []byte {
	data, err := document.Marshal(s)
	if err != nil {
		panic(err) // a Schema holds nothing that JSON cannot
	}
	return data
}
