package conformance

import (
	"bytes"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/recipe"
)

// ownDocuments returns the fixtures and all that is bundled.
func ownDocuments(tb testing.TB) map[string]*document.Document {
	tb.Helper()
	docs := map[string]*document.Document{}
	files, _ := filepath.Glob("testdata/*.json")
	bundled, _ := filepath.Glob("../cookbook/*/*.json") // that package imports this one
	if len(bundled) == 0 {
		tb.Fatal("found no bundled documents")
	}
	for _, name := range append(files, bundled...) {
		docs[name] = parse(tb, readFile(tb, name))
	}
	return docs
}

func TestOwnDocumentsHaveNoProblems(t *testing.T) {
	for name, doc := range ownDocuments(t) {
		t.Run(name, func(t *testing.T) { wantProblems(t, Validate(doc)) })
	}
}

func TestProblemsHavePlaces(t *testing.T) {
	text := strings.NewReplacer(`"revision": 1`, `"revision": 0`, `"tempC": 92`, `"tempC": 29`).Replace(string(readFile(t, "testdata/recipe.json")))
	want := []document.Problem{
		{File: "test.json", Line: 4, Column: 3, Pointer: "/revision", Severity: "error", Message: "expected 1 or more, found 0"},
		{File: "test.json", Line: 18, Column: 20, Pointer: parboil + "/params/tempC", Severity: "error", Message: "29 °C is outside the 85 to 96 °C of cw.op.simmer"},
	}
	if got := Validate(parse(t, []byte(text))).Problems; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestSchemaMessages(t *testing.T) {
	const qty, check = "/ingredients/0/qty", roast + "/until/all/0"
	runExamples(t, KindRecipe, []example{
		{"extensions", edits{"/x-a": `1`, fry + "/x-b": `null`, check + "/x-c": `{}`}, nil},
		{"a misspelt member", edits{fry + "/onTimout": `"extend"`}, []string{`error ` + fry + `/onTimout: unknown member "onTimout" (did you mean "onTimeout"?)`}},
		{"a foreign member", edits{"/a~1b": `1`}, []string{`error /a~1b: unknown member "a/b" (remove it, or start its name with x-)`}},
		{"missing members", edits{qty: `{}`}, []string{`error ` + qty + `/unit: the required member "unit" is missing`, `error ` + qty + `/value: the required`}},
		{"a misspelt choice", edits{qty + "/unit": `"Kg"`}, []string{`error ` + qty + `/unit: "Kg" is not one of the choices here (did you mean "kg"?)`}},
		{"a foreign choice", edits{qty + "/unit": `"ounce"`}, []string{`error ` + qty + `/unit: "ounce" is not one of the choices here (choose from g, kg, `}},
		{"null", edits{"/license": `null`}, []string{`error /license: expected a string, found null (give it a value, or leave it out)`}},
		{"no list", edits{fry + "/inputs": `"soft"`}, []string{`error ` + fry + `/inputs: expected an array, found "soft" (put it in [ ])`}},
		{"a truth in quotes", edits{fry + "/optional": `"true"`}, []string{`error ` + fry + `/optional: expected true or false, found "true" (remove the quotes)`}},
		{"no servings", edits{"/yield/servings": `0`}, []string{`error /yield/servings: expected more than 0, found 0`}},
		{"no such day", edits{"/updated": `"2026-02-30"`}, []string{`error /updated: expected a date such as 2026-10-04, found "2026-02-30"`}},
		{"a whole number with a point", edits{"/revision": `2.0`}, nil},
		{"too large a whole number", edits{"/revision": `1e30`}, []string{`error /revision: `}},
		{"a bad key", edits{"/dish/names/English": `"Chips"`}, []string{
			`error /dish/names/English: expected an object whose every key is a language tag such as en or ar-EG, found the key "English"`,
		}},
		{"a node that is no object", edits{serve: `7`}, []string{`error ` + serve + `: expected an object, found 7`}},
		{"two tolerances", edits{qty + "/tolerance": `0.1`, qty + "/toleranceAbs": `5`}, []string{`error ` + qty + `: cannot have both "tolerance" and "toleranceAbs"`}},
		{"a share of a temperature", edits{qty + "/tolerance": `0.1`, qty + "/unit": `"degC"`}, []string{`error ` + qty + `: cannot have "tolerance" when "unit" is "degC"`}},

		{"a check with two sources", edits{check + "/vision": `"cw.sense.browned"`}, []string{`error ` + check + `: needs either "sensor" or "vision", and not both`}},
		{"a check with none", edits{check + "/sensor": ""}, []string{`error ` + check + `: needs either "sensor" or "vision"`}},
		{"a slip in a check", edits{check + "/holdfor": `"PT1M"`}, []string{`error ` + check + `/holdfor: unknown member "holdfor" (did you mean "holdFor"?)`}},
		{"a bound in quotes", edits{check + "/gte": `"74"`}, []string{`error ` + check + `/gte: expected a number, found "74" (remove the quotes)`}},
		{"a time in a check", edits{check + "/maxTime": `"PT1M"`}, []string{`error ` + check + `/maxTime: "maxTime" belongs in a tree of checks`}},
		{"a check for a tree", edits{parboil + "/until/vision": `"cw.sense.soft"`}, []string{`error ` + parboil + `/until/vision: "vision" belongs in a check`}},
		{"a slip in an edge", edits{"/process/edges": `[{"from": "fry", "to": "serve", "lag": 5}]`}, []string{`error /process/edges/0/lag: expected a duration`}},
		{"a slip in the word for none", edits{"/process/edges": `"implicit"`}, []string{`error /process/edges: expected "implicit-from-inputs", found "implicit"`}},
		{"edges of neither type", edits{"/process/edges": `{}`}, []string{`error /process/edges: expected an array or "implicit-from-inputs", found an object`}},
	})
}

func TestSizeLimits(t *testing.T) {
	nodes := func(n int) edits {
		return edits{"/process/nodes": repeat(n, `{"id": "n#", "op": "cw.op.wait"}`), "/safety/ccps": "", "/text": `{}`}
	}
	runExamples(t, KindRecipe, []example{
		{"the most nodes", nodes(recipe.MaxNodes), nil},
		{"one more", nodes(recipe.MaxNodes + 1), []string{`error /process/nodes: the process has 2001 nodes, and the limit is 2,000 nodes`}},
		{"too many values", edits{"/dish/tags": repeat(schema.MaxValues, `0`)}, []string{`error : the document has more than the limit of 250,000 values`}},
		{"fewer but deeper", edits{parboil + "/until": strings.Repeat(`{"not": `, 50) + repeat(schema.MaxValues/4, `0`) + strings.Repeat(`}`, 50)}, []string{
			`error : the document has more than the limit`,
		}},
		{"as many in an extension", edits{"/x-trace": repeat(schema.MaxValues, `0`)}, nil},
	})
}

func TestReportIsBounded(t *testing.T) {
	language := "en" + strings.Repeat("-aa", 1<<18)
	report := Validate(fixture(t, KindRecipe, edits{"/text/" + language: `{"tips": ` + repeat(5000, `0`) + `}`}))
	last := report.Problems[len(report.Problems)-1]
	if report.OK() || len(report.Problems) > 20 || !strings.Contains(last.Message, "limit of 8 MiB") {
		t.Errorf("%d problems, the last being %q", len(report.Problems), last.Message)
	}
}

func TestSearchForNearMissesIsBounded(t *testing.T) {
	const n = 1000
	report := Validate(fixture(t, KindRecipe, edits{
		"/equipment":       repeat(n, `{"ref": "pan#", "class": "cw.eq.vessel.pan"}`),
		fry + "/equipment": repeat(n, `"pann#"`),
	}))
	if len(report.Problems) != n {
		t.Fatalf("%d problems, want %d", len(report.Problems), n)
	}
	if first, last := report.Problems[0].Suggestion, report.Problems[n-1].Suggestion; first != `did you mean "pan0"?` || last != "" {
		t.Errorf("the first suggestion is %q and the last %q", first, last)
	}
}

func TestEveryMemberSurvivesDecodingAndEncoding(t *testing.T) {
	for _, kind := range Kinds() {
		for _, tree := range ownSamples(t, kind) {
			before := parse(t, encode(t, tree))
			closed := kind == KindStopRequest || kind == KindRulePack || kind == KindManifest
			if !closed && !bytes.Contains(before.Bytes(), []byte(`"x-sample"`)) {
				t.Fatalf("the %s has no x- member to lose", kind)
			}
			v := reflect.New(kind.GoType()).Interface()
			if err := before.Decode(v); err != nil {
				t.Fatal(err)
			}
			if after := parse(t, encode(t, v)); !bytes.Equal(before.Canonical(), after.Canonical()) {
				t.Fatalf("a %s changed:\n%s\nbecame\n%s", kind, before.Canonical(), after.Canonical())
			}
		}
	}
}

// checkReport holds a report to what is promised of every one.
func checkReport(t *testing.T, doc *document.Document, report Report) {
	t.Helper()
	for _, p := range report.Problems {
		if p.File != doc.Name() || p.Line < 1 || p.Message == "" || strings.Contains(p.Message, "not allowed here") && !strings.Contains(p.Message, `"`) {
			t.Errorf("incomplete problem %+v", p)
		}
	}
	if again := ValidateAs(report.Kind, doc); !reflect.DeepEqual(report, again) {
		t.Errorf("two reports differ:\n%v\n%v", report, again)
	}
	if !report.OK() {
		return
	}
	if violations := report.Kind.definition().validator().Check(doc.Value()); violations != nil {
		t.Errorf("valid despite %v", violations)
	}
	if err := doc.Decode(reflect.New(report.Kind.GoType()).Interface()); err != nil {
		t.Errorf("valid, but cannot be decoded: %v", err)
	}
}

func TestMutantsGetSoundReports(t *testing.T) {
	m := newMutator()
	for _, kind := range Kinds() {
		samples := ownSamples(t, kind)
		for i := range 20 {
			data, _ := m.mutate(t, encode(t, samples[i%len(samples)]))
			doc := parse(t, data)
			checkReport(t, doc, ValidateAs(kind, doc))
		}
	}
}

func FuzzValidate(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.json")
	for _, name := range files {
		f.Add(readFile(f, name))
	}
	for _, kind := range Kinds() {
		f.Add(encode(f, ownSamples(f, kind)[0]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if doc, err := document.Parse("fuzz.json", data); err == nil {
			checkReport(t, doc, Validate(doc))
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	for _, kind := range []Kind{KindRecipe, KindCapabilities, KindLog} {
		b.Run(string(kind), func(b *testing.B) {
			for b.Loop() {
				compileLazily(func() ([]byte, error) { return schema.Source(string(kind)) })()
			}
		})
	}
}
