package vectors

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/report"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// published returns every vector of the standard.
func published(t *testing.T) (all []vector) {
	for _, file := range must(list(standardtest.Path(t))) {
		all = append(all, must(decodeSuite(must(document.Parse(file.path, must(os.ReadFile(file.path))))))...)
	}
	return all
}

func suiteOf(t *testing.T, text string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "suite.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestPublishedVectors(t *testing.T) {
	got := must(must(Run(standardtest.Path(t))).Summary())
	for _, suite := range got.Suites {
		for _, c := range suite.Cases {
			if c.Outcome != report.Passed {
				t.Errorf("%s %s: %s: %s", suite.Suite, c.ID, c.Outcome, c.Detail)
			}
		}
	}
	if got.Total != 140 || got.VectorsHash != "sha256:a063d1a34f5c69f30aa35cbe8a9b83bbe9d6d4922457d1ec54f4f4aeafaeebbf" {
		t.Errorf("%d vectors with the hash %s are not the published ones", got.Total, got.VectorsHash)
	}
	// The published hash does not cover the inputs.
	if got.FilesHash != "sha256:cdba5d25f5cc945507a0f58b0372f6599352a3eeb11d74cf3251418d0acd97b3" {
		t.Errorf("the files have changed: their hash is %s", got.FilesHash)
	}
}

func TestEveryChangeToAnExpectedValueFails(t *testing.T) {
	tried := map[string]bool{}
	for _, v := range published(t) {
		if kinds[v.Kind] == nil {
			continue
		}
		tried[v.Kind] = true
		expected := must(document.Parse("", v.Expected))
		changes := []map[string]document.Raw{{"/extra": document.Raw(`null`)}}
		for name, value := range expected.Value().(object) {
			other := document.Raw(`false`)
			if value == false {
				other = document.Raw(`true`)
			}
			changes = append(changes, map[string]document.Raw{"/" + name: other}, map[string]document.Raw{"/" + name: nil})
		}
		for _, change := range changes {
			v.Expected = must(expected.Edit(change)).Bytes()
			if outcome, _ := v.run(); outcome != report.Failed {
				t.Errorf("%s with %s expected: %s", v.ID, v.Expected, outcome)
			}
		}
	}
	if len(tried) != len(kinds) {
		t.Errorf("only these kinds have vectors: %v", tried)
	}
}

func TestBrokenInputIsNoCrash(t *testing.T) {
	for _, v := range published(t) {
		input := must(document.Parse("", v.Input))
		for name := range input.Value().(object) {
			for _, value := range []document.Raw{nil, document.Raw(`null`), document.Raw(`{}`), document.Raw(`[null]`), document.Raw(`"cw.op.serve"`)} {
				v.Input = must(input.Edit(map[string]document.Raw{document.Pointer(name): value})).Bytes()
				if outcome, detail := v.run(); (outcome == report.Passed) != (detail == "") {
					t.Errorf("%s with %s as %s: %s, %q", v.ID, value, name, outcome, detail)
				}
			}
		}
	}
}

func TestChangedInputShowsInTheFilesHashAlone(t *testing.T) {
	const suite = `[{"id": "a", "kind": "units", "description": "", "input": {"value": 2, "unit": "tbsp", "to": "ml"}, "expected": {"value": 30.0}}]`
	before := must(must(Run(suiteOf(t, suite))).Summary())
	after := must(must(Run(suiteOf(t, strings.Replace(suite, `2, "unit": "tbsp"`, `30, "unit": "ml"`, 1)))).Summary())
	if before.Passed != 1 || after.Passed != 1 || before.VectorsHash != after.VectorsHash || before.FilesHash == after.FilesHash {
		t.Errorf("before %+v\nafter %+v", before, after)
	}
}

func TestWhatIsNoSuiteIsRefused(t *testing.T) {
	const sound = `{"id": "a", "kind": "hash", "description": "", "input": 1, "expected": 1}`
	for text, want := range map[string]string{
		`{}`:                            "not a suite",
		`[]`:                            "not a suite",
		`[1]`:                           "not a vector",
		`[{"id": "a", "kind": "hash"}]`: "not a vector",
		`[` + sound + `,` + sound + `]`: "an earlier vector has this id",
	} {
		if _, err := Run(suiteOf(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if _, err := Run(suiteOf(t, "["+sound+"]"), "other"); !errors.Is(err, ErrUnknownSuite) {
		t.Errorf("got %v", err)
	}
}
