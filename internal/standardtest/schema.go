package standardtest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// schemaBase is the address under which the published schemas refer to each other.
const schemaBase = "https://cookwala.ai/v1/schemas/"

// Schema returns a function that checks JSON against a published schema, with
// formats asserted. The ref is a file in the standard's schemas folder and, if
// need be, a fragment: "core.schema.json#/$defs/ExecutionLog". Compiling is
// slow, so call Schema once and the function often.
func Schema(tb testing.TB, ref string) func(data []byte) error {
	tb.Helper()
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	c.UseLoader(schemaFolder(Path(tb, "schemas")))
	c.UseRegexpEngine(compilePattern)
	schema, err := c.Compile(schemaBase + ref)
	if err != nil {
		tb.Fatal(err)
	}
	return func(data []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}

// A schemaFolder stands in for schemaBase, so that nothing is fetched.
type schemaFolder string

func (dir schemaFolder) Load(url string) (any, error) {
	name, ok := strings.CutPrefix(url, schemaBase)
	if !ok {
		return nil, fmt.Errorf("%s is not a published schema", url)
	}
	data, err := os.ReadFile(filepath.Join(string(dir), name))
	if err != nil {
		return nil, err
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(data))
}

// compilePattern is regexp.Compile, except that it takes the one published
// pattern that looks ahead: the duration's.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	plain := strings.NewReplacer(`^P(?!$)`, `^P`, `(T(?=\d)`, `(T`).Replace(pattern)
	re, err := regexp.Compile(plain)
	if err != nil {
		return nil, err
	}
	if plain != pattern {
		return durationPattern{re}, nil
	}
	return re, nil
}

// A durationPattern does what the lookaheads did: neither P nor T may come last.
type durationPattern struct{ *regexp.Regexp }

func (p durationPattern) MatchString(s string) bool {
	return p.Regexp.MatchString(s) && s != "P" && !strings.HasSuffix(s, "T")
}
