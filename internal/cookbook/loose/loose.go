// Package loose reads the JSON of recipe sites and apps, in which any member may
// be missing, null, a list of what it should be, or spelled another way.
package loose

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// mostValues bounds memory: in a tree, each takes hundreds of times its text.
const mostValues = 100_000

// ErrTooMany is for JSON that is too large to be one recipe.
var ErrTooMany = errors.New("the JSON is over the limit of 100,000 values")

// A Value is any JSON value. The zero Value is null, and all its methods work.
type Value struct{ v any }

// Of wraps a tree of map[string]any, []any, string, float64 and bool.
func Of(tree any) Value { return Value{plainNames(tree)} }

// Parse also takes what templates get wrong: raw line breaks in strings, unknown
// escapes, commas before a closing bracket, comments, and repeated members.
func Parse(text string) (Value, error) {
	data, values := mended(text)
	if values > mostValues {
		return Value{}, ErrTooMany
	}
	var tree any
	if err := json.Unmarshal(data, &tree, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return Value{}, err
	}
	return Of(tree), nil
}

// mended also counts the values, near enough.
func mended(text string) (out []byte, values int) {
	out = make([]byte, 0, len(text))
	inString, comma := false, -1
	for i := 0; i < len(text); i++ {
		c, rest := text[i], text[i+1:]
		switch {
		case inString && c == '\\' && rest != "" && strings.IndexByte(`"\/bfnrtu`, rest[0]) >= 0:
			out, i = append(out, c, rest[0]), i+1
		case inString && c == '\\':
		case inString && c == '\n':
			out = append(out, `\n`...)
		case inString && c < ' ':
			out = append(out, ' ')
		case inString:
			out, inString = append(out, c), c != '"'
		case c == '/' && strings.HasPrefix(rest, "/"):
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment)
		case c == '/' && strings.HasPrefix(rest, "*"):
			comment, _, _ := strings.Cut(rest, "*/")
			i += len(comment) + 2
		case c <= ' ':
			out = append(out, ' ')
		default:
			if comma >= 0 && (c == ']' || c == '}') {
				out[comma] = ' '
			}
			if comma = -1; c == ',' {
				comma = len(out)
			}
			if c == ',' || c == '[' || c == '{' {
				values++
			}
			out, inString = append(out, c), c == '"'
		}
	}
	return out, values
}

// Name is the same for "recipeYield", "recipe_yield" and "https://schema.org/recipeYield".
func Name(name string) string {
	name = name[strings.LastIndexAny(name, "/:#")+1:]
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

func plainNames(tree any) any {
	switch tree := tree.(type) {
	case []any:
		for i, item := range tree {
			tree[i] = plainNames(item)
		}
	case map[string]any:
		plain := make(map[string]any, len(tree))
		// In order, so that the same one wins each time where two names become one.
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			if plain[Name(name)] == nil {
				plain[Name(name)] = plainNames(tree[name])
			}
		}
		return plain
	}
	return tree
}

// Get returns the first of these members that is not null.
func (v Value) Get(names ...string) Value {
	object, _ := v.v.(map[string]any)
	for _, name := range names {
		if member := object[Name(name)]; member != nil {
			return Value{member}
		}
	}
	return Value{}
}

// Exists is false for null and for what is missing.
func (v Value) Exists() bool { return v.v != nil }

// IsObject reports whether v has members.
func (v Value) IsObject() bool {
	_, is := v.v.(map[string]any)
	return is
}

// IsTrue is false for anything but true.
func (v Value) IsTrue() bool {
	is, _ := v.v.(bool)
	return is
}

// Items flattens lists, drops nulls, and takes any other value for a list of one.
func (v Value) Items() []Value { return v.appendItems(nil) }

func (v Value) appendItems(items []Value) []Value {
	list, isList := v.v.([]any)
	if wrapped := v.Get("@list", "@set"); wrapped.Exists() {
		return wrapped.appendItems(items)
	}
	if !isList && v.Exists() {
		return append(items, v)
	}
	for _, item := range list {
		items = Value{item}.appendItems(items)
	}
	return items
}

// Text is a string, a number, or the first of them in a list.
func (v Value) Text() string {
	switch value := v.v.(type) {
	case string:
		return strings.TrimSpace(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		for _, item := range value {
			if text := (Value{item}).Text(); text != "" {
				return text
			}
		}
	case map[string]any:
		return v.Get("@value").Text()
	}
	return ""
}

// Label is the text of v or, if it is an object, of its name.
func (v Value) Label() string {
	if v.IsObject() {
		return v.Get("name", "@value").Text()
	}
	return v.Text()
}

// Number is 0 for anything but a number, which may be in quotes.
func (v Value) Number() float64 {
	if n, err := strconv.ParseFloat(v.Text(), 64); err == nil && -1e15 < n && n < 1e15 {
		return n
	}
	return 0
}

// Objects yields every object in v, the outer ones first.
func (v Value) Objects() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for queue := []any{v.v}; len(queue) > 0; queue = queue[1:] {
			switch value := queue[0].(type) {
			case []any:
				queue = append(queue, value...)
			case map[string]any:
				if !yield(Value{value}) {
					return
				}
				for _, name := range slices.Sorted(maps.Keys(value)) {
					queue = append(queue, value[name])
				}
			}
		}
	}
}
