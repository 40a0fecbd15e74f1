package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
)

// An expect is a type of message that may come next, and where to put it.
type expect struct {
	kind string
	into any
}

// decode is strict, since a misspelt cutOff must not pass in silence.
func decode(line []byte, expected []expect) (string, error) {
	var head struct {
		Type string `json:"type"`
	}
	if err := json.Unmarshal(line, &head); err != nil {
		return "", explain(line, err)
	}
	kinds := make([]string, 0, 2)
	for _, e := range expected {
		if e.kind == head.Type {
			return e.kind, explain(line, json.Unmarshal(line, e.into, json.RejectUnknownMembers(true)))
		}
		kinds = append(kinds, e.kind)
	}
	return "", oneOf("/type", head.Type, kinds...)
}

// explain puts a decoder's error in terms of JSON, for an author who has no Go.
func explain(line []byte, err error) error {
	if err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = fmt.Errorf("%w at byte %d", broken.Err, broken.ByteOffset+1)
		}
		return fmt.Errorf("%s is not JSON: %w", quote(strings.TrimSpace(string(line))), err)
	}
	place := document.Printable(document.Clip(cmp.Or(string(wrong.JSONPointer), "the line"), longestQuote))
	if errors.Is(err, json.ErrUnknownName) {
		return fmt.Errorf("%s is not a member of this message", place)
	}
	return fmt.Errorf("%s has to be %s", place, jsonKind(wrong.GoType))
}

func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "an integer, with no point or exponent"
	case reflect.Float64:
		return "a finite number"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}

const longestQuote = 80

// quote makes a controller's text fit to print.
func quote(text string) string { return strconv.Quote(document.Clip(text, longestQuote)) }

func oneOf[S ~string](place string, value S, allowed ...S) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %s, and has to be one of %q", place, quote(string(value)), allowed)
}

func between[N int | int64 | float64](place string, value, least, most N) error {
	if least <= value && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v, and has to be from %v to %v", place, value, least, most)
}

// ifGiven is between for a member whose absence reads as 0.
func ifGiven(place string, value, least, most float64) error {
	if value == 0 {
		return nil
	}
	return between(place, value, least, most)
}
