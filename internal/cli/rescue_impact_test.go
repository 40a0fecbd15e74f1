package cli

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestPublishedFlowsThroughTheCommands(t *testing.T) {
	fits := standardtest.Schema(t, "humanitarian.schema.json#/$defs/ImpactSummary")
	for flow, exit := range map[string]int{"food-bank-cairo": exitOK, "school-meals": exitRefused, "disaster-kitchen": exitRefused} {
		dir := standardtest.Path(t, "examples", "humanitarian", "flows", flow)
		var out, diagnostics strings.Builder
		code := Run(t.Context(), []string{"humanitarian", "--pack", "all", "--json", dir}, nil, &out, &diagnostics)
		if text := out.String(); code != exit || strings.Contains(text, `"mismatch"`) || strings.Contains(text, `"unchecked"`) || strings.Contains(text, `"pointer"`) {
			t.Errorf("%s: exit %d\n%s%s", flow, code, text, &diagnostics)
		}

		var got, want map[string]any
		if err := json.Unmarshal(standardtest.Read(t, "examples", "humanitarian", "flows", flow, "impact-summary.json"), &want); err != nil {
			t.Fatal(err)
		}
		out.Reset()
		Run(t.Context(), []string{"rescue", "impact", dir, "--json", "--from", "2026-11-01", "--to", "2026-11-30", "--org", want["org"].(string)}, nil, &out, &diagnostics)
		if err := json.Unmarshal([]byte(out.String()), &got); err != nil {
			t.Fatal(err, &diagnostics)
		}
		if err := fits([]byte(out.String())); err != nil {
			t.Error(err)
		}

		// The differences that docs/standard.md lists.
		measure := func(name string) map[string]any { return want["measures"].(map[string]any)[name].(map[string]any) }
		measure("safetyBlockFindings")["source"] = "findings of block severity on handovers"
		measure("nutritionPassRate")["source"] = "menus that met the nutrition rules / menus recorded"
		copy(want["unknowns"].([]any), []any{"Volunteers' time is not part of the cost.", "Nutrition is known only where a menu was recorded."})
		if flow == "school-meals" {
			measure("safetyBlockFindings")["value"] = 2.0
			minutes := measure("volunteerMinutesPer100Kg")
			minutes["value"], minutes["method"], minutes["n"] = nil, "not_recorded", 0.0
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", flow, got, want)
		}
	}
}

func TestASummaryCanBeSavedBesideItsRecords(t *testing.T) {
	dir := t.TempDir()
	out, err := os.Create(filepath.Join(dir, "summary.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	var diagnostics strings.Builder
	if code := Run(t.Context(), []string{"rescue", "impact", dir, "--json", "--from", "2026-11-01"}, nil, out, &diagnostics); code != exitOK {
		t.Errorf("exit %d: %s", code, &diagnostics)
	}
}
