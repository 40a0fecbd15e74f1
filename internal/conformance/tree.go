package conformance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// A path leads to a value in a document. It becomes a JSON pointer only when
// there is something to report.
type path []string

func at(names ...string) path { return names }

func (p path) to(names ...string) path { return append(slices.Clip(p), names...) }

// item leads to element i of the array that is the named member of p.
func (p path) item(name string, i int) path { return p.to(name, strconv.Itoa(i)) }

func (p path) pointer() string {
	var b strings.Builder
	for _, token := range p {
		b.WriteString(string(jsontext.Pointer("").AppendToken(token)))
	}
	return b.String()
}

// blank replaces the value at p with null, which every Go type can decode.
func blank(tree *any, p path) {
	if len(p) == 0 {
		*tree = nil
		return
	}
	last := p[len(p)-1]
	switch parent := schema.At(*tree, p[:len(p)-1]).(type) {
	case map[string]any:
		parent[last] = nil
	case []any:
		i, _ := strconv.Atoi(last) // paths into arrays come from walking them
		parent[i] = nil
	}
}

// eachString visits the strings in tree, which is at p. The path that visit is
// given is valid only during the call.
func eachString(tree any, p path, visit func(path, string)) {
	switch tree := tree.(type) {
	case string:
		visit(p, tree)
	case map[string]any:
		p = slices.Grow(p, 1)
		for name, member := range tree {
			eachString(member, append(p, name), visit)
		}
	case []any:
		p = slices.Grow(p, 1)
		for i, element := range tree {
			eachString(element, append(p, strconv.Itoa(i)), visit)
		}
	}
}
