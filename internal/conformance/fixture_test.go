package conformance

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// edits maps JSON pointers to the JSON to put there, or to "" to remove a member.
type edits map[string]string

// An example is a change to the valid fixture of some kind, and its problems.
// Each is written "severity pointer: message (suggestion)", and may stop short.
type example struct {
	name  string
	edits edits
	want  []string
}

func runExamples(t *testing.T, kind Kind, examples []example) {
	t.Helper()
	for _, ex := range examples {
		t.Run(ex.name, func(t *testing.T) {
			report := Validate(fixture(t, kind, ex.edits))
			if report.Kind != kind {
				t.Fatalf("kind %q, want %q", report.Kind, kind)
			}
			wantProblems(t, report, ex.want...)
		})
	}
}

func wantProblems(t *testing.T, report Report, want ...string) {
	t.Helper()
	var got []string
	for _, p := range report.Problems {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s: %s (%s)", p.Severity, p.Pointer, p.Message, p.Suggestion), " ()"))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("problems:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
	valid := !slices.ContainsFunc(want, func(p string) bool { return strings.HasPrefix(p, "error") })
	if report.OK() != valid {
		t.Errorf("OK() = %v, want %v", report.OK(), valid)
	}
}

// fixture returns the edited fixture of a kind, with its keys in order.
func fixture(tb testing.TB, kind Kind, changes edits) *document.Document {
	tb.Helper()
	tree := parse(tb, readFile(tb, "testdata/"+string(kind)+".json")).Value()
	for pointer, text := range changes {
		p := slices.Collect(jsontext.Pointer(pointer).Tokens())
		if text == "" {
			remove(tree, p)
		} else {
			put(tree, p, jsontext.Value(text))
		}
	}
	return parse(tb, encode(tb, tree))
}

func remove(tree any, p path) {
	delete(schema.At(tree, p[:len(p)-1]).(map[string]any), p[len(p)-1])
}

func put(tree any, p path, value any) {
	last := p[len(p)-1]
	switch parent := schema.At(tree, p[:len(p)-1]).(type) {
	case map[string]any:
		parent[last] = value
	case []any:
		i, _ := strconv.Atoi(last)
		parent[i] = value
	default:
		panic("nothing holds " + p.pointer())
	}
}

func readFile(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func parse(tb testing.TB, data []byte) *document.Document {
	tb.Helper()
	doc, err := document.Parse("test.json", data)
	if err != nil {
		tb.Fatal(err)
	}
	return doc
}

func encode(tb testing.TB, v any) []byte {
	tb.Helper()
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// repeat returns a JSON array of n elements, in each of which # is its index.
func repeat(n int, element string) string {
	elements := make([]string, n)
	for i := range elements {
		elements[i] = strings.ReplaceAll(element, "#", strconv.Itoa(i))
	}
	return "[" + strings.Join(elements, ",") + "]"
}
