package conformance

import (
	"testing"

	"github.com/cookwala/cookwala/device"
)

func TestLimits(t *testing.T) {
	const oil, birds = "/limits/0", "/limits/1"
	runExamples(t, KindLimits, []example{
		{"an id twice", edits{birds + "/id": `"oil"`}, []string{`error ` + birds + `/id: duplicate name "oil"`}},
		{"no number", edits{oil + "/max": "", birds + "/min": "", birds + "/max": `80`}, []string{
			`error ` + oil + `/max: a max_temp limit needs a "max"`,
			`error ` + birds + `/min: a min_core_temp limit needs a "min"`,
		}},
		{"a number in quotes is not also missing", edits{oil + "/max": `"180"`}, []string{`error ` + oil + `/max: expected a number`}},
		{"no unit", edits{oil + "/unit": ""}, []string{`error ` + oil + `/unit: a max_temp limit needs a "unit" for its number: degC`}},
		{"the wrong unit", edits{oil + "/kind": `"pressure"`}, []string{`error ` + oil + `/unit: a pressure limit is in kPa, not degC`}},
		{"min above max", edits{oil + "/min": `190`}, []string{`error ` + oil + `/min: min 190 is above max 180`}},
		{"a stop in no time", edits{oil + "/kind": `"stop"`, oil + "/unit": `"s"`, oil + "/max": `0`}, []string{`error ` + oil + `/max: expected more than 0`}},
		{"applying to nothing", edits{oil + "/appliesTo": `{"medium": "oli", "ops": ["cw.op.frie", "x-acme.fry"]}`, birds + "/appliesTo/foodClass": `"poultrey"`}, []string{
			`error ` + oil + `/appliesTo/medium: no operation has the medium "oli", so the limit would never apply (did you mean "oil"?)`,
			`error ` + oil + `/appliesTo/ops/0: "cw.op.frie" is not an operation`,
			`warning ` + birds + `/appliesTo/foodClass: this version puts no food in the class "poultrey", so the limit would never apply (did you mean "poultry"?)`,
		}},
	})
}

func TestDefaultLimitsAreValid(t *testing.T) {
	wantProblems(t, ValidateAs(KindLimits, parse(t, encode(t, device.DefaultLimits()))))
}
