package document

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// checked spares the decoder a search for the duplicates that Parse has ruled out.
var checked = jsontext.AllowDuplicateNames(true)

// Value returns a new tree of map[string]any, []any, string, float64, bool and nil.
func (d *Document) Value() any {
	var v any
	// With checked, the decoder would leave its fast path for an any.
	_ = json.Unmarshal(d.canonical, &v) // whatever parses fits an any
	return v
}

// maxObjects bounds the memory that decoding takes: the three bytes of "{}," can
// ask for a struct of hundreds.
const maxObjects = 250_000

// Decode stores the document in v, which is a pointer. Names match by exact
// case, and members that v has no field for are dropped, unless it has a field
// of [Extensions]. A value of the wrong type gives a *[Problem], and so do more
// than 250,000 objects and nulls outside x- members.
//
// JSON Schema counts 4.0 as an integer, so v receives it as 4.
func (d *Document) Decode(v any) error {
	if string(d.canonical) == "null" { // which would leave v empty, and say nothing
		return new(d.Problem("", "expected a document, and found null"))
	}
	if d.hasTooManyObjects() {
		return new(d.Problem("", "the document has more than the limit of 250,000 values"))
	}
	err := json.Unmarshal(d.withPlainIntegers(), v, checked)
	if err == nil {
		return nil
	}
	var pointer jsontext.Pointer
	message := err.Error()
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		pointer, message = semantic.JSONPointer, explainMismatch(semantic)
	}
	return new(d.Problem(string(pointer), message))
}

// hasTooManyObjects counts nulls too, since each decodes as an empty struct.
func (d *Document) hasTooManyObjects() bool {
	// Counting bytes can only give too many, and settles it for nearly every document.
	if bytes.Count(d.canonical, []byte("{"))+bytes.Count(d.canonical, []byte("null")) <= maxObjects {
		return false
	}
	dec := newDecoder(d.canonical)
	for count := 0; count <= maxObjects; {
		token, err := dec.ReadToken()
		if err != nil {
			return false // the text has been parsed before, so this is its end
		}
		switch token.Kind() {
		case '{', 'n':
			count++
		case '"':
			if in, length := dec.StackIndex(dec.StackDepth()); in == '{' && length%2 == 1 && strings.HasPrefix(token.String(), "x-") {
				_ = dec.SkipValue()
			}
		}
	}
	return true
}

func (d *Document) withPlainIntegers() []byte {
	if len(d.wholes) == 0 {
		return d.text
	}
	text := make([]byte, 0, len(d.text))
	done := 0
	for _, whole := range d.wholes {
		f, _ := strconv.ParseFloat(string(d.text[whole.start:whole.end]), 64) // parsed once before
		text = append(text, d.text[done:whole.start]...)
		text = strconv.AppendInt(text, int64(f), 10)
		done = whole.end
	}
	return append(text, d.text[done:]...)
}

// explainMismatch speaks of JSON, where the decoder would speak of Go types.
func explainMismatch(e *json.SemanticError) string {
	found := describeKind(e.JSONKind)
	if len(e.JSONValue) > 0 {
		found = clip(string(e.JSONValue))
	}
	switch {
	case errors.Is(e.Err, strconv.ErrRange):
		return found + " is out of range"
	case e.Err != nil && !errors.Is(e.Err, strconv.ErrSyntax):
		return e.Err.Error() // a type's own UnmarshalJSON knows best
	}
	return fmt.Sprintf("expected %s, found %s", describeType(e.GoType), found)
}

func describeKind(k jsontext.Kind) string {
	switch k {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case '0':
		return "a number"
	default:
		return k.String() // true, false or null
	}
}

func describeType(t reflect.Type) string {
	if t == nil {
		return "another kind of value"
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return "a whole number"
	case zero.CanUint():
		return "a whole number from 0 up"
	case zero.CanFloat():
		return "a number"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice, reflect.Array:
		return "an array"
	default:
		return "an object"
	}
}
