package execution

import (
	"math"
	"reflect"
	"testing"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/recipe"
)

func TestPublishedWorkedExamples(t *testing.T) {
	for _, tc := range []struct {
		recipe, device string
		present        bool
		want           string
	}{
		{"shakshuka", "robot-arm", false, "needs_human_present n1"},
		{"shakshuka", "robot-arm", true, "accepted"},
		{"koshari", "demo-hob-robot-basic", true, "missing_sensor_no_fallback n14"},
		{"koshari", "demo-fryer-robot", true, "accepted"},
	} {
		r := decode(t, recipe.Decode, string(standardtest.Read(t, "examples", tc.recipe+".cookwala.json")))
		c := decode(t, device.DecodeCapabilities, string(standardtest.Read(t, "examples", "capabilities", tc.device+".json")))
		plan := DryRun(r, c, Conditions{HumanPresent: tc.present, Now: today})
		got := string(plan.State)
		if plan.State == Refused {
			got = outcome(plan)
		}
		if got != tc.want {
			t.Errorf("%s on %s, person %v: got %s, want %s", tc.recipe, tc.device, tc.present, got, tc.want)
		}
	}
}

var shortfalls = []scenario{
	{
		name: "a person's step has its numbers checked", nodes: `{"op": "@deep_fry", "params": {"oilTempC": 260}}`, ops: `[]`, in: attended,
		want: "envelope_out_of_range n1",
	},
	{name: "a step for a human goes to the person", nodes: `{"op": "@mix", "assignment": {"allowed": ["human"]}}`, in: attended, want: "person"},
	{name: "a step for a human with nobody there", nodes: `{"op": "@mix", "assignment": {"allowed": ["human"]}}`, want: "missing_capability n1"},
	{
		name: "presence_required", nodes: `{"op": "@simmer"}`, safety: `"supervision": {"default": "presence_required"}`,
		want: "needs_human_present", says: "--human-present",
	},
	{name: "onSensorMissing refuse", nodes: `{"op": "@simmer", "until": {"onSensorMissing": "refuse"}}`, in: attended, want: "missing_sensor_no_fallback n1"},
	{
		name: "a control point takes no estimate", nodes: `{"op": "@simmer"}`, safety: coreAt74,
		want: "missing_sensor_no_fallback n1", says: "cannot rest on an estimate",
	},
	{
		name: "boil at 100 at 2400 m", nodes: `{"op": "@boil", "params": {"tempC": 100}}`, in: Conditions{AltitudeM: 2400},
		want: "envelope_out_of_range n1", says: "90 to 94",
	},
	{
		name: "roast to a core target", nodes: `{"op": "@roast", "params": {"target": {"sensor": "$core_temp", "value": 74, "unit": "degC"}}}`,
		sensors: "oven_temp core_temp", want: "oven_temp", readers: "core_temp:sensor oven_temp:sensor",
	},
	{name: "heat to an oil target", nodes: heatOil("175"), sensors: "pan_surface_temp oil_temp", in: attended, want: "oil_temp"},
	{
		name: "max_temp without appliesTo", nodes: `{"op": "@bake", "params": {"tempC": 175}}`,
		limits: `{"id": "site", "kind": "max_temp", "max": 150, "unit": "degC"}`, want: "safety_limit n1", says: "limit site",
	},
	{
		name: "an oil limit under the band", nodes: `{"op": "@deep_fry"}`, sensors: "oil_temp", in: attended,
		limits: oilLimit("150"), want: "safety_limit n1", says: "at least 160",
	},
	{name: "the device lacks equipment", nodes: `{"op": "@bake"}`, has: `"heat": [{"class": "cw.eq.heat.hob"}]`, want: "missing_equipment n1", says: "an oven"},
	{
		name: "the device lacks a parameter range", nodes: `{"op": "@bake", "params": {"tempC": 240}}`,
		ops: `[{"op": "@bake", "params": {"tempC": {"min": 50, "max": 220}}}]`, in: attended, want: "missing_capability n1",
	},
	{name: "the device declares an unknown op", nodes: `{"op": "@flambe"}`, in: attended, want: "missing_capability n1", says: "not an operation"},
	{
		name: "below the level for unattended cooking", nodes: `{"op": "@simmer"}`, recipe: `"verification": {"level": "V1"}`, device: levels,
		want: "needs_human_present", says: "below V2",
	},
	{name: "not among unattendedOps", nodes: `{"op": "@simmer"}`, device: `"safety": {"unattendedOps": ["@boil"]}`, want: "needs_human_present n1"},
}

// The standard's reference implementation gets each of these wrong.
func TestWhereTheReferenceFallsShort(t *testing.T) { runScenarios(t, shortfalls) }

const levels = `"safety": {"minVerificationLevel": {"presence_required": "V1", "unattended": "V2"}}`

func TestSupervision(t *testing.T) {
	const simmer = `{"op": "@simmer"}`
	level := func(l string) string { return `"verification": {"level": "` + l + `"}` }
	runScenarios(t, []scenario{
		{name: "an attended op alone", nodes: simmer + `, {"op": "@saute"}`, want: "needs_human_present n2"},
		{name: "presence comes before the ladder", nodes: `{"op": "@deep_fry"}`, want: "needs_human_present n1"},
		{name: "numbers come before presence", nodes: `{"op": "@deep_fry", "params": {"oilTempC": 195}}`, want: "envelope_out_of_range n1"},
		{name: "unattended_ok", nodes: simmer, safety: `"supervision": {"default": "unattended_ok"}`, want: "model"},
		{name: "hands_on_required", nodes: simmer, safety: `"supervision": {"default": "hands_on_required"}`, want: "needs_human_present"},
		{name: "neverLeave", nodes: simmer, safety: `"abort": {"neverLeave": ["n1"]}`, want: "needs_human_present n1"},
		{name: "among unattendedOps", nodes: simmer, device: `"safety": {"unattendedOps": ["@simmer"]}`, want: "model"},
		{name: "empty unattendedOps", nodes: simmer, device: `"safety": {"unattendedOps": []}`, want: "needs_human_present n1"},
		{name: "unattendedOps cannot loosen an envelope", nodes: `{"op": "@sear"}`, device: `"safety": {"unattendedOps": ["@sear"]}`, want: "needs_human_present n1"},
		{name: "a pack asks for a person", nodes: simmer, limits: `{"id": "s", "kind": "unattended", "appliesTo": {"medium": "water"}}`, want: "needs_human_present n1"},
		{name: "V2 alone", nodes: simmer, recipe: level("V2"), device: levels, want: "model"},
		{name: "V1 with a person", nodes: simmer, recipe: level("V1"), device: levels, in: attended, want: "model"},
		{name: "V0 with a person", nodes: simmer, recipe: level("V0"), device: levels, in: attended, want: "missing_capability"},
		{name: "no level", nodes: simmer, device: levels, in: attended, want: "missing_capability", says: "unverified"},
		{name: "a made-up level", nodes: simmer, recipe: level("draft"), device: levels, want: "missing_capability", says: "unverified"},
		{name: "V0 done by hand", nodes: `{"op": "@legacy_step"}`, recipe: level("V0"), device: levels, in: attended, want: "person"},
	})
}

func TestUnsoundProcesses(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "no steps", want: "missing_capability", says: "no steps"},
		{name: "a cycle", nodes: `{"op": "@mix", "inputs": ["b"], "output": "a"}, {"op": "@mix", "inputs": ["a"], "output": "b"}`, want: "missing_capability", says: "waits for itself"},
		{name: "two steps of one id", nodes: `{"id": "a", "op": "@mix"}, {"id": "a", "op": "@rest"}`, want: "missing_capability", says: "two steps"},
		{name: "a manifest without operations", nodes: `{"op": "@mix"}`, ops: "null", in: attended, want: "person", says: "no capabilities.ops"},
	})
}

func TestARefusalKeepsTheStepsBeforeIt(t *testing.T) {
	plan := scenario{nodes: `{"op": "@boil"}, {"op": "@mix"}, {"op": "@sear"}, {"op": "@rest"}`, sensors: "liquid_temp"}.plan(t)
	for i := range plan.Steps {
		plan.Steps[i].Method = Method{}
	}
	want := []Step{
		{Node: "n1", Op: "cw.op.boil", By: Device, VerifiedBy: BySensor, Rung: SenseLiquid},
		{Node: "n2", Op: "cw.op.mix", By: Device, VerifiedBy: ByTime, Rung: "time"},
	}
	if plan.State != Refused || !reflect.DeepEqual(plan.Steps, want) {
		t.Errorf("got %s with %+v", plan.State, plan.Steps)
	}
}

// FuzzDryRun also holds every plan to what an executor takes for granted.
func FuzzDryRun(f *testing.F) {
	for _, scenarios := range [][]scenario{shortfalls, controlPoints, foodClasses, endings, equipment} {
		for _, sc := range scenarios {
			if sc.ops == "" {
				sc.ops = `[{"op": "@simmer"}, {"op": "@roast"}, {"op": "@heat"}, {"op": "@deep_fry"}, {"op": "@poach"}, {"op": "@mix"}]`
			}
			recipeText, deviceText := sc.documents()
			f.Add(recipeText, deviceText, sc.in.HumanPresent, sc.in.NoModel, uint16(sc.in.AltitudeM))
		}
	}
	f.Fuzz(func(t *testing.T, recipeText, deviceText string, present, noModel bool, altitude uint16) {
		r, isRecipe := tryDecode(recipe.Decode, recipeText)
		c, isDevice := tryDecode(device.DecodeCapabilities, deviceText)
		if !isRecipe || !isDevice {
			return
		}
		plan := DryRun(r, c, Conditions{HumanPresent: present, NoModel: noModel, AltitudeM: float64(altitude % 6000), Now: today})
		if refused := plan.State == Refused; refused != (plan.Refusal != nil) || refused != (plan.Remedy != "") || !refused && len(plan.Steps) != len(r.Process.Nodes) {
			t.Fatalf("inconsistent plan: %+v", plan)
		}
		if _, err := document.Marshal(plan); err != nil {
			t.Fatal(err)
		}
		for _, step := range plan.Steps {
			m := step.Method
			sum := m.AimC + m.TapWaterG + m.Cookware.CapacityMl + m.Cookware.DiameterMm
			if m.Until == nil || math.IsNaN(sum) || m.Band != nil && !m.Band.Contains(m.AimC) || !present && (m.Attended || step.VerifiedBy == ByHuman) {
				t.Fatalf("unsound step: %+v", step)
			}
			for _, point := range m.Points {
				for check := range point.Check.Checks() {
					if by := m.Readers[check.Reads()]; by != BySensor && (by != ByHuman || !present) {
						t.Fatalf("point %s rests on %q", point.ID, by)
					}
				}
			}
		}
	})
}

func tryDecode[T any](read func(*document.Document) (*T, error), text string) (*T, bool) {
	doc, err := document.Parse("fragment", []byte(text))
	if err != nil {
		return nil, false
	}
	v, err := read(doc)
	return v, err == nil
}
