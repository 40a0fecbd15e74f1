package conformance

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// rounds is enough samples to take every value of the longest enumeration.
const rounds = 21

// ownSamples returns documents that have every member our schema knows of.
func ownSamples(tb testing.TB, kind Kind) []any {
	tb.Helper()
	return ownSampler(tb, kind).docs
}

func ownSampler(tb testing.TB, kind Kind) *sampler {
	tb.Helper()
	source, err := schema.Source(string(kind))
	if err != nil {
		tb.Fatal(err)
	}
	tree := parse(tb, source).Value()
	return sample(tb, "", func(string) any { return tree })
}

// sample makes documents that satisfy the schema at ref. Published examples
// use only some of the members, and these use all.
func sample(tb testing.TB, ref string, load func(file string) any) *sampler {
	tb.Helper()
	s := &sampler{tb: tb, load: load, random: rand.New(rand.NewPCG(1, 2)), open: map[string]int{}, texts: map[string]string{}}
	for s.round = range rounds {
		s.docs = append(s.docs, s.follow("", ref))
	}
	return s
}

// A breach is a change to one of the samples that just breaks one constraint.
type breach struct {
	doc   int
	path  path
	value any // nil to remove the member
}

func (b breach) apply(tb testing.TB, doc any) []byte {
	tb.Helper()
	tree := parse(tb, encode(tb, doc)).Value()
	if b.value == nil {
		remove(tree, b.path)
	} else {
		put(tree, b.path, b.value)
	}
	return encode(tb, tree)
}

// noteBreaches records how to break each constraint on the current value.
func (s *sampler) noteBreaches(def object) {
	note := func(value any, member ...string) {
		s.breaches = append(s.breaches, breach{s.round, slices.Concat(s.path, member), value})
	}
	for _, name := range listAt(def, "required") {
		note(nil, name.(string))
	}
	for _, keyword := range slices.Sorted(maps.Keys(def)) {
		switch n, _ := def[keyword].(float64); keyword {
		case "minimum":
			note(n - 1)
		case "exclusiveMinimum":
			note(n)
		case "maximum":
			note(n + 1)
		case "minLength":
			note(strings.Repeat("a", int(n)-1))
		case "maxLength":
			note(strings.Repeat("a", int(n)+1))
		case "minItems":
			note([]any{})
		case "enum", "const", "pattern", "format":
			note("? ?")
		}
	}
	if def["type"] == "integer" {
		note(1.5)
	}
}

// child samples the value that token leads to.
func (s *sampler) child(token, file string, definition any) any {
	s.path = append(s.path, token)
	defer func() { s.path = s.path[:len(s.path)-1] }()
	return s.value(file, definition)
}

type object = map[string]any

type sampler struct {
	docs     []any
	breaches []breach

	tb     testing.TB
	path   path
	load   func(file string) any
	random *rand.Rand
	round  int
	open   map[string]int    // how many times each definition has been entered
	deep   bool              // within a definition that contains itself
	texts  map[string]string // a match for each pattern met so far
}

func (s *sampler) follow(from, ref string) any {
	file, pointer, _ := strings.Cut(ref, "#")
	if file == "" {
		file = from
	}
	s.open[file+pointer]++
	defer func(deep bool) { s.open[file+pointer]--; s.deep = deep }(s.deep)
	s.deep = s.deep || s.open[file+pointer] > 1
	return s.value(file, schema.At(s.load(file), slices.Collect(jsontext.Pointer(pointer).Tokens())))
}

func (s *sampler) value(file string, definition any) any {
	def, _ := definition.(object)
	if ref, ok := def["$ref"].(string); ok && def["properties"] == nil { // beside members, it only admits x- ones
		return s.follow(file, ref)
	}
	s.noteBreaches(def)
	if v, ok := def["const"]; ok {
		return v
	}
	if values := listAt(def, "enum"); values != nil {
		return values[s.round%len(values)]
	}
	jsonType := def["type"]
	if types := listAt(def, "type"); types != nil {
		jsonType = types[0]
	}
	switch jsonType {
	case "object":
		return s.object(file, def)
	case "array":
		elements := make([]any, int(numberAt(def, "minItems", 1)))
		for i := range elements {
			elements[i] = s.child(strconv.Itoa(i), file, def["items"])
		}
		return elements
	case "string":
		return s.text(def)
	case "null":
		return nil
	case "number", "integer":
		return numberAt(def, "maximum", numberAt(def, "minimum", 0)+1)
	}
	if choices := append(listAt(def, "anyOf"), listAt(def, "oneOf")...); choices != nil {
		return s.value(file, pick(s.random, choices))
	}
	return true
}

func (s *sampler) object(file string, def object) object {
	obj := object{}
	fill := func(def any) {
		properties, _ := schema.At(def, at("properties")).(object)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			// A check stays whole, as it needs a member that it does not require.
			if !s.deep || slices.Contains(listAt(def, "required"), any(name)) || properties["sensor"] != nil {
				obj[name] = s.child(name, file, properties[name])
			}
		}
	}
	fill(def)

	patterns, _ := def["patternProperties"].(object)
	for pattern, values := range patterns { // one at most
		name := s.match(pattern)
		obj[name] = s.child(name, file, values)
	}
	if names, ok := def["propertyNames"].(object); ok {
		name := s.text(names)
		obj[name] = s.child(name, file, def["additionalProperties"])
	} else if values, ok := def["additionalProperties"].(object); ok {
		obj["key"] = s.child("key", file, values)
	}

	for _, rule := range append([]any{def}, listAt(def, "allOf")...) {
		fill(schema.At(rule, at("then")))
		if choices := listAt(rule, "oneOf"); choices != nil { // of two members
			delete(obj, listAt(pick(s.random, choices), "required")[0].(string))
		}
		clash := slices.DeleteFunc(slices.Clone(listAt(rule, "not", "required")), func(name any) bool {
			return slices.Contains(listAt(def, "required"), name)
		})
		if len(clash) > 0 {
			delete(obj, pick(s.random, clash).(string))
		}
	}
	return obj
}

var sampleFormats = map[any]string{"date": "2026-03-01", "date-time": "2026-03-01T12:00:00Z", "uri": "https://example.org/a", "email": "a@example.org"}

// sampleTexts has a match for every pattern.
var sampleTexts = []string{
	"x-sample", "en", "cw.op.boil", "PT5M", "0.2.0", "EG", "EUR", "Q42", "12345678", "vegan", "{amount}", "0.1.0", "verifier",
	"sha256:" + strings.Repeat("0", 64), "2026-03-01T12:00:00Z", "2026-03-01", "org:a.b", "1234567890123", "06:30", "a@0.1.0",
	"cw.facet.a", "cw.ing.class.a",
	"48x48", "example.kitchen/soups", strings.Repeat("ab", 32), "https://a.example/",
}

func (s *sampler) text(def object) string {
	if pattern, ok := def["pattern"].(string); ok {
		return s.match(pattern)
	}
	if text, ok := sampleFormats[def["format"]]; ok {
		return text
	}
	return strings.Repeat("é", int(numberAt(def, "maxLength", max(numberAt(def, "minLength", 0), 4))))
}

func (s *sampler) match(pattern string) string {
	if s.texts[pattern] == "" {
		re := regexp.MustCompile(lookahead.ReplaceAllString(pattern, ""))
		i := slices.IndexFunc(sampleTexts, re.MatchString)
		if i < 0 {
			s.tb.Fatalf("sampleTexts needs a match for %s", pattern)
		}
		s.texts[pattern] = sampleTexts[i]
	}
	return s.texts[pattern]
}

var lookahead = regexp.MustCompile(`\(\?[=!][^)]*\)`)

func listAt(tree any, names ...string) []any {
	list, _ := schema.At(tree, names).([]any)
	return slices.Clip(list)
}

func numberAt(def object, keyword string, otherwise float64) float64 {
	if n, ok := def[keyword].(float64); ok {
		return n
	}
	return otherwise
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
