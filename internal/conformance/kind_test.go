package conformance

import (
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	for _, tc := range []struct {
		file, text string
		want       Kind
	}{
		{"a.json", `{"kind": "StopRequest"}`, KindStopRequest},
		{"a.cookwala.json", `{"kind": "Recall"}`, KindRecall},
		{"a.json", `{"kind": "SafetyLimit", "limits": [], "disclaimer": ""}`, KindLimits},
		{"a.json", `{"dish": {}, "process": {}}`, KindRecipe},
		{"a.json", `{"$schema": "https://example.org/recipe.schema.json"}`, KindRecipe},
		{"a.cookwala.json", `[]`, KindRecipe},
		{"a.cookwala.json", `{"actor": {}, "capabilities": {}}`, KindCapabilities},
		{"a.json", `{"principal": "", "scopes": []}`, KindMandate},
		{"a.json", `{"ingredients": []}`, ""},
		{"a.json", `{"kind": "Menu"}`, ""},
		{"a.json", `null`, ""},
	} {
		if got := detect(tc.file, parse(t, []byte(tc.text)).Value()); got != tc.want {
			t.Errorf("%s holding %s: got %q, want %q", tc.file, tc.text, got, tc.want)
		}
	}
}

func TestUnknownKindIsNeverValid(t *testing.T) {
	for text, want := range map[string]string{
		`{"kind": "Menu"}`: `error : this version cannot check documents of the kind "Menu"`,
		`{"name": "x"}`:    `error : this is not a kind of document`,
		`[]`:               `error : this is not a document`,
	} {
		wantProblems(t, Validate(parse(t, []byte(text))), want)
	}
	wantProblems(t, ValidateAs("menu", fixture(t, KindRecipe, nil)), `error : this version cannot check documents of the kind "menu"`)
}

func TestValidateAsIgnoresAppearances(t *testing.T) {
	if report := ValidateAs(KindLimits, fixture(t, KindRecipe, nil)); report.OK() || report.Kind != KindLimits {
		t.Errorf("a recipe as limits: kind %q, OK %v", report.Kind, report.OK())
	}
	wantProblems(t, ValidateAs(KindRecipe, parse(t, []byte(`[]`))), `error : expected an object, found an array`)
}

func TestParseKind(t *testing.T) {
	if kind, err := ParseKind("ExecutionLog"); kind != KindLog || err != nil {
		t.Errorf("got %q, %v", kind, err)
	}
	if _, err := ParseKind("recipes"); err == nil || !strings.Contains(err.Error(), `did you mean "recipe"?`) {
		t.Errorf("got %v", err)
	}
}
