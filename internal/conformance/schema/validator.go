package schema

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A Validator checks values against one schema. It is safe for concurrent use.
type Validator struct {
	root *jsonschema.Schema

	mu       sync.Mutex
	compiler *jsonschema.Compiler // finds the part of the schema that an error names
}

// A Violation is one way in which a value fails a schema.
type Violation struct {
	// Path leads to the offending value, or to where a missing member would be.
	Path    []string
	Message string
	// Name, if set, may be a misspelling of one of Known.
	Name  string
	Known []string
	// Advice is what to suggest if it is not.
	Advice string
	// Misfit marks a value that the document's Go type may be unable to hold.
	Misfit bool
}

// location is only a name. Under this prefix the library does not check a schema
// against the metaschema, which would take half as long again in every process.
// A test checks ours instead.
const location = "https://json-schema.org/cookwala"

// ValidatorOf returns a function that compiles the schema of a type on first use.
func ValidatorOf[T any]() func() (*Validator, error) {
	return sync.OnceValues(func() (*Validator, error) { return Compile(Reflect(reflect.TypeFor[T]()).JSON()) })
}

// Compile prepares one of our schemas, with its formats asserted. It has to be
// complete in itself: no other is read from a file or fetched.
func Compile(source []byte) (*Validator, error) {
	var tree any
	if err := json.Unmarshal(source, &tree); err != nil {
		return nil, err
	}
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	c.UseLoader(jsonschema.SchemeURLLoader{})
	if err := c.AddResource(location, tree); err != nil {
		return nil, err
	}
	root, err := c.Compile(location)
	if err != nil {
		return nil, err
	}
	return &Validator{root: root, compiler: c}, nil
}

// Check returns every violation in a tree of JSON values, ordered by path.
func (v *Validator) Check(tree any) []Violation {
	if oversize := CheckSize(tree); oversize != nil {
		return []Violation{*oversize}
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](v.root.Validate(tree))
	if !failed {
		return nil
	}
	x := explainer{validator: v, tree: tree}
	x.explain(failure)
	slices.SortStableFunc(x.violations, func(a, b Violation) int {
		return slices.CompareFunc(a.Path, b.Path, func(a, b string) int {
			return cmp.Or(len(a)-len(b), strings.Compare(a, b)) // so that 9 comes before 10
		})
	})
	return x.violations
}

// part returns the part of the schema at url, or an empty schema.
func (v *Validator) part(url string) *jsonschema.Schema {
	v.mu.Lock()
	defer v.mu.Unlock()
	s, err := v.compiler.Compile(url) // a look-up: all parts are compiled already
	if err != nil {
		return new(jsonschema.Schema)
	}
	return s
}
