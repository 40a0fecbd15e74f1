package schema

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// An explainer turns the validator's tree of errors, which follows the schema,
// into a list of violations that speak of the document.
type explainer struct {
	validator  *Validator
	tree       any
	violations []Violation
}

func (x *explainer) explain(e *jsonschema.ValidationError) {
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			x.explain(cause)
		}
	case *kind.AnyOf:
		x.explainAlternatives(e)
	case *kind.AdditionalProperties:
		x.explainUnknown(e, k.Properties)
	case *kind.Required:
		for _, name := range k.Missing {
			x.add(Violation{Message: fmt.Sprintf("the required member %q is missing", name)}, e, name)
		}
	default:
		x.add(explainValue(e.ErrorKind, x.validator.part(e.SchemaURL), At(x.tree, e.InstanceLocation)), e)
	}
}

// add records v at the place of e, or at a member of it.
func (x *explainer) add(v Violation, e *jsonschema.ValidationError, member ...string) {
	v.Path = append(slices.Clip(e.InstanceLocation), member...)
	x.violations = append(x.violations, v)
}

// explainAlternatives reports only on the alternative that the author seems to
// have meant. The complaints of the others would mislead.
func (x *explainer) explainAlternatives(e *jsonschema.ValidationError) {
	depth := len(e.InstanceLocation)
	meant := slices.MinFunc(e.Causes, func(a, b *jsonschema.ValidationError) int {
		return cmp.Compare(foreignness(a, depth), foreignness(b, depth))
	})
	if wanted := x.validator.part(e.SchemaURL).Description; wanted != "" && foreignness(meant, depth) == wrongType {
		x.add(Violation{Message: expected(wanted, At(x.tree, e.InstanceLocation)), Misfit: true}, e)
		return
	}
	x.explain(meant)
}

const wrongType = math.MaxInt32

// foreignness counts the members that an alternative has no place for in the
// value at the given depth. What is wrong further in has no say.
func foreignness(e *jsonschema.ValidationError, depth int) int {
	if len(e.InstanceLocation) > depth {
		return 0
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Type:
		return wrongType
	case *kind.AdditionalProperties:
		return len(k.Properties)
	}
	n := 0
	for _, cause := range e.Causes {
		n = max(n, foreignness(cause, depth))
	}
	return n
}

// mixups explain a member of one shape of a condition that turns up in the
// other, since calling it unknown would puzzle whoever has seen it work.
var mixups = map[string]struct{ other, message, advice string }{
	"ConditionTree": {
		"ConditionCheck", "%q belongs in a check, and this is a tree of checks",
		`put the check in a list: "all": [{…}]`,
	},
	"ConditionCheck": {
		"ConditionTree", "%q belongs in a tree of checks, and this is a single check",
		`put the check in a list, "all": [{…}], and this member beside "all"`,
	},
}

func (x *explainer) explainUnknown(e *jsonschema.ValidationError, names []string) {
	s := x.validator.part(e.SchemaURL)
	known := slices.Sorted(maps.Keys(s.Properties))
	advice := "remove it"
	if len(s.PatternProperties) > 0 {
		advice = "remove it, or start its name with x-"
	}
	var misplaced map[string]*jsonschema.Schema
	definitions, definition := path.Split(e.SchemaURL)
	mixup, ok := mixups[definition]
	if ok {
		misplaced = x.validator.part(definitions + mixup.other).Properties
	}

	for _, name := range names {
		v := Violation{Misfit: true}
		switch {
		case misplaced[name] != nil:
			v.Message, v.Advice = fmt.Sprintf(mixup.message, name), mixup.advice
		case s.Description != "":
			v.Message = fmt.Sprintf("expected %s, found the key %.80q", s.Description, name)
		default:
			v.Message = fmt.Sprintf("unknown member %.80q", name)
			v.Name, v.Known, v.Advice = name, known, advice
		}
		x.add(v, e, name)
	}
}

// explainValue words a failure of got itself, as opposed to one of its members.
func explainValue(failure jsonschema.ErrorKind, s *jsonschema.Schema, got any) Violation {
	var message string
	switch k := failure.(type) {
	case *kind.Type:
		return explainType(k, s, got)
	case *kind.Enum:
		return explainChoice(k.Want, got)
	case *kind.Const:
		return Violation{Message: expected(describe(k.Want), got), Misfit: true}
	case *kind.Format:
		message = expected(cmp.Or(s.Description, "the format "+k.Want), got)
	case *kind.Pattern:
		if s.Types != nil && len(s.Types.ToStrings()) > 1 { // text where a number is usual
			return Violation{Message: expected(s.Description, got), Advice: unquote(got), Misfit: true}
		}
		message = expected(cmp.Or(s.Description, "text that matches "+k.Want), got)
	case *kind.Minimum:
		message = expected(figure(k.Want)+" or more", got)
	case *kind.ExclusiveMinimum:
		message = expected("more than "+figure(k.Want), got)
	case *kind.Maximum:
		message = expected(figure(k.Want)+" or less", got)
	case *kind.MinLength:
		message = fmt.Sprintf("expected at least %d characters, found %d", k.Want, k.Got)
	case *kind.MaxLength:
		message = fmt.Sprintf("expected at most %d characters, found %d", k.Want, k.Got)
	case *kind.MinItems:
		message = fmt.Sprintf("expected %d or more entries, found %d", k.Want, k.Got)
	case *kind.MaxItems:
		message = fmt.Sprintf("expected at most %d entries, found %d", k.Want, k.Got)
	case *kind.UniqueItems:
		message = fmt.Sprintf("entries %d and %d are the same", k.Duplicates[0]+1, k.Duplicates[1]+1)
	default: // not and oneOf, which the reflector describes
		message = cmp.Or(s.Description, "this value is not allowed here")
	}
	return Violation{Message: message}
}

var typeNames = map[string]string{
	"array":   "an array",
	"boolean": "true or false",
	"integer": "a whole number",
	"number":  "a number",
	"object":  "an object",
	"string":  "a string",
}

func explainType(k *kind.Type, s *jsonschema.Schema, got any) Violation {
	if s.Enum != nil {
		return explainChoice(s.Enum.Values, got)
	}
	names := make([]string, len(k.Want))
	for i, name := range k.Want {
		names[i] = typeNames[name]
	}
	v := Violation{Message: expected(cmp.Or(s.Description, strings.Join(names, " or ")), got), Misfit: true}
	switch want := k.Want[0]; {
	case got == nil:
		v.Advice = "give it a value, or leave it out"
	case want == "array":
		v.Advice = "put it in [ ]"
	case want == "boolean" && (got == "true" || got == "false"):
		v.Advice = dropQuotes
	case want == "number" || want == "integer":
		v.Advice = unquote(got)
	}
	return v
}

const dropQuotes = "remove the quotes"

// unquote gives the advice for a number that was written as a string.
func unquote(got any) string {
	if text, ok := got.(string); ok && strings.Trim(text, "-.0123456789") == "" {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return dropQuotes
		}
	}
	return ""
}

func explainChoice(choices []any, got any) Violation {
	known := make([]string, len(choices))
	for i, choice := range choices {
		known[i] = fmt.Sprint(choice)
	}
	name, isText := got.(string)
	return Violation{
		Message: describe(got) + " is not one of the choices here",
		Name:    name,
		Known:   known,
		Advice:  "choose from " + strings.Join(known, ", "),
		Misfit:  !isText,
	}
}

func expected(wanted string, got any) string {
	return "expected " + wanted + ", found " + describe(got)
}

func describe(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%.80q", value)
	case []any:
		return typeNames["array"]
	case map[string]any:
		return typeNames["object"]
	default:
		return fmt.Sprint(value)
	}
}

func figure(n *big.Rat) string {
	f, _ := n.Float64()
	return fmt.Sprint(f)
}

// At returns what path leads to in a tree of JSON values, or nil.
func At(tree any, path []string) any {
	for _, token := range path {
		switch parent := tree.(type) {
		case map[string]any:
			tree = parent[token]
		case []any:
			i, err := strconv.Atoi(token)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			tree = parent[i]
		default:
			return nil
		}
	}
	return tree
}
