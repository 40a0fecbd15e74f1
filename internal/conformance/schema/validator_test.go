package schema

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/cookwala/cookwala/recipe"
)

func TestSchemasSatisfyTheMetaschema(t *testing.T) {
	sources := map[string][]byte{}
	names, _ := fs.Glob(files, "*"+Suffix)
	for _, name := range names {
		sources[name], _ = files.ReadFile(name)
	}
	for _, op := range recipe.Operations() {
		sources[op.ID] = Params(op).JSON()
	}
	metaschema := jsonschema.NewCompiler().MustCompile(dialect) // built into the library
	for name, source := range sources {
		tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
		if err == nil {
			err = metaschema.Validate(tree)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCompileReadsNoOtherSchema(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(other, []byte(`{"type": "string"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Compile([]byte(`{"$ref": "file://` + filepath.ToSlash(other) + `"}`)); err == nil {
		t.Error("a schema that refers to a file compiled")
	}
}

func TestEveryOperationRefusesAWrongTypeForEachParam(t *testing.T) {
	for _, op := range recipe.Operations() {
		v, err := Compile(Params(op).JSON())
		if err != nil {
			t.Fatalf("%s: %v", op.ID, err)
		}
		params := map[string]any{}
		for _, p := range op.Params {
			params[p.Name] = nil
		}
		if got := v.Check(params); len(got) != len(op.Params) {
			t.Errorf("%s: %d violations for %d nulls: %v", op.ID, len(got), len(op.Params), got)
		}
	}
}

func TestViolationsAreInOrder(t *testing.T) {
	v, err := Compile(Reflect(reflect.TypeFor[struct {
		Code string   `json:"code" minLength:"2"`
		Tags []string `json:"tags" maxLength:"1" maxItems:"3"`
	}]()).JSON())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, violation := range v.Check(map[string]any{"code": "a", "tags": []any{"", "", "éé", "", "", "", "", "", "", "", 1.5}}) {
		got = append(got, strings.Join(violation.Path, "/")+": "+violation.Message)
	}
	want := []string{
		"code: expected at least 2 characters, found 1",
		"tags: expected at most 3 entries, found 11",
		"tags/2: expected at most 1 characters, found 2",
		"tags/10: expected a string, found 1.5",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
