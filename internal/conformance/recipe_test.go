package conformance

import "testing"

// The nodes of the fixture.
const (
	parboil = "/process/nodes/0"
	fry     = "/process/nodes/1"
	roast   = "/process/nodes/2"
	serve   = "/process/nodes/3"
)

func TestPlaceholders(t *testing.T) {
	runExamples(t, KindRecipe, []example{
		{"in params", edits{parboil + "/params/tempC": `"{temp}"`}, []string{
			`error ` + parboil + `/params/tempC: "{temp}" is a template's placeholder`,
		}},
		{"as a bound, which the schema allows", edits{roast + "/until/all/0/gte": `"{core_temp}"`, fry + "/params/oilTempC": `100`}, []string{
			`error ` + fry + `/params/oilTempC: 100 °C is outside`,
			`error ` + roast + `/until/all/0/gte: "{core_temp}" is a template's placeholder`,
		}},
		{"in a critical limit", edits{"/safety/ccps/0/limit": `{"sensor": "cw.sense.core_temp", "between": [70, "{top}"]}`}, []string{
			`error /safety/ccps/0/limit/between/1: "{top}" is a template's placeholder`,
		}},
		{"within longer text, or in the prose", edits{fry + "/skill": `"use {oil}"`, "/text/en/title": `"{title}"`}, nil},
	})
}

func TestOperations(t *testing.T) {
	runExamples(t, KindRecipe, []example{
		{"misspelt", edits{parboil + "/op": `"cw.op.simer"`}, []string{
			`error ` + parboil + `/op: "cw.op.simer" is not an operation of the standard (did you mean "cw.op.simmer"?)`,
		}},
		{"without its prefix", edits{parboil + "/op": `"simmer"`}, []string{
			`error ` + parboil + `/op: expected a lower-case id that starts with cw. or x-VENDOR., found "simmer" (did you mean "cw.op.simmer"?)`,
		}},
		{"a vendor's, whose other checks are skipped", edits{parboil + "/op": `"x-acme.zap"`, parboil + "/params/tempC": `900`}, []string{
			`error ` + parboil + `/op: "x-acme.zap" is not an operation`,
		}},
		{"too little attention", edits{fry + "/attention": `"monitor"`, parboil + "/attention": `"continuous"`}, []string{
			`warning ` + fry + `/attention: cw.op.deep_fry needs the attention "continuous", and node fry has only "monitor"`,
		}},
	})
}

func TestParams(t *testing.T) {
	legacy := `"cw.op.legacy_step"`
	runExamples(t, KindRecipe, []example{
		{"a wrong choice", edits{parboil + "/params/stir": `{"style": "gentel"}`}, []string{
			`error ` + parboil + `/params/stir/style: "gentel" is not one of the choices here (did you mean "gentle"?)`,
		}},
		{"a number in quotes", edits{fry + "/params/oilTempC": `"185"`}, []string{
			`error ` + fry + `/params/oilTempC: expected a number, found "185" (remove the quotes)`,
		}},
		{"an undefined temperature in quotes", edits{parboil + "/params/oilTempC": `"90"`}, []string{
			`error ` + parboil + `/params/oilTempC: oilTempC must be a number`,
		}},
		{"half a target", edits{parboil + "/params/target": `{"sensor": "cw.sense.liquid_temp", "unit": "degC"}`}, []string{
			`error ` + parboil + `/params/target/value: the required member "value" is missing`,
		}},
		{"one's own", edits{parboil + "/params/salted": `true`}, nil},
		{"one's own by mistake", edits{roast + "/params": `{"temp_c": 400}`}, []string{
			`warning ` + roast + `/params/temp_c: cw.op.roast has no parameter "temp_c", so it will be ignored (did you mean "tempC"?)`,
		}},
		{"closed for a written step", edits{serve + "/op": legacy, serve + "/params": `{"sourceStep": 0, "x-note": 1}`}, []string{
			`error ` + serve + `/params/sourceStep: expected 1 or more, found 0`,
			`error ` + serve + `/params/x-note: unknown member "x-note" (remove it)`,
		}},
	})
}

func TestNumbers(t *testing.T) {
	target := func(sensor, value string) string {
		return `{"sensor": "cw.sense.` + sensor + `", "unit": "degC", "tolerance": 9, "value": ` + value + `}`
	}
	runExamples(t, KindRecipe, []example{
		{"at the ends of the band", edits{parboil + "/params/tempC": `96`, fry + "/params/oilTempC": `160`}, nil},
		{"beyond both band and schema, once", edits{fry + "/params/oilTempC": `260`}, []string{
			`error ` + fry + `/params/oilTempC: 260 °C is outside the 160 to 190 °C of cw.op.deep_fry`,
		}},
		{"two in one step", edits{parboil + "/params/tempC": `100`, parboil + "/params/target": target("liquid_temp", "80")}, []string{
			`error ` + parboil + `/params/target/value: 80 °C is outside`,
			`error ` + parboil + `/params/tempC: 100 °C is outside`,
		}},
		{"a tolerance that crosses the band", edits{parboil + "/params/target": target("liquid_temp", "95")}, nil},
		{"roast with a core target", edits{roast + "/params/target": target("core_temp", "74")}, nil},
		{"roast with as low an oven target", edits{roast + "/params/target": target("oven_temp", "74")}, []string{
			`error ` + roast + `/params/target/value: 74 °C is outside the 160 to 250 °C`,
		}},
		{"heat level", edits{fry + "/op": `"cw.op.sear"`, fry + "/params": `{"heat": "low"}`}, []string{
			`error ` + fry + `/params/heat: heat low is 120 to 150 °C, outside`,
		}},
		{"pressure", edits{fry + "/op": `"cw.op.pressure_cook"`, fry + "/params": `{"pressureKPa": 150}`}, []string{
			`error ` + fry + `/params/pressureKPa: 150 kPa is outside the 50 to 100 kPa`,
		}},
		{"in a variant", edits{fry + "/variants": `[{"id": "dark", "params": {"oilTempC": 195}}]`}, []string{
			`error ` + fry + `/variants/0/params/oilTempC: 195 °C is outside`,
		}},
		{"in an alternative", edits{fry + "/alternatives": `[{"id": "oven", "op": "cw.op.bake", "params": {"tempC": 300}}, {"id": "air", "op": "cw.op.air_blast"}]`}, []string{
			`error ` + fry + `/alternatives/0/params/tempC: 300 °C is outside the 120 to 250 °C of cw.op.bake`,
			`error ` + fry + `/alternatives/1/op: "cw.op.air_blast" is not an operation`,
		}},
		{"in an advance task", edits{"/prep": `{"advanceTasks": [{"node": {"id": "brine", "op": "cw.op.marinate", "params": {"tempC": 25}}}]}`}, []string{
			`error /prep/advanceTasks/0/node/params/tempC: 25 °C is outside the 0 to 5 °C`,
		}},
		{"ranges upside down", edits{"/yield/scaling": `{"minScale": 3, "maxScale": 2}`, "/equipment/0/constraints": `{"capacityMl": {"min": 5, "max": 4}}`}, []string{
			`error /equipment/0/constraints/capacityMl/min: min 5 is above max 4`,
			`error /yield/scaling/minScale: minScale 3 is above maxScale 2`,
		}},
	})
}

func TestConditions(t *testing.T) {
	until := parboil + "/until"
	runExamples(t, KindRecipe, []example{
		{"a window of one instant", edits{until: `{"minTime": "PT1M", "nominalTime": "PT60S", "maxTime": "PT1M"}`}, nil},
		{"min above max, deep down", edits{until + "/any": `[{"not": {"minTime": "PT2H", "maxTime": "PT90M"}}]`}, []string{
			`error ` + until + `/any/0/not/minTime: minTime PT2H is longer than maxTime PT90M`,
		}},
		{"nominal too short", edits{until + "/nominalTime": `"PT1M"`}, []string{`error ` + until + `/nominalTime: nominalTime PT1M is shorter`}},
		{"nominal too long", edits{until + "/nominalTime": `"PT1H"`}, []string{`error ` + until + `/nominalTime: nominalTime PT1H is longer`}},
		{"not a duration", edits{until + "/minTime": `"5 min"`}, []string{
			`error ` + until + `/minTime: expected a duration such as PT90S, PT1H30M or P2D, found "5 min"`,
		}},
		{"too long a duration", edits{until + "/maxTime": `"P999999D"`}, []string{`error ` + until + `/maxTime: duration "P999999D" is longer than the limit`}},
		{"bounds that nothing meets", edits{roast + "/until/all/0/lte": `70`, "/acceptance": `[{"checks": [{"sensor": "cw.sense.mass", "between": [9, 1]}]}]`}, []string{
			`error /acceptance/0/checks/0/between/0: the lower end 9 is above the upper end 1`,
			`error ` + roast + `/until/all/0/gte: no reading is both 74 or more and 70 or less`,
		}},
		{"a variant that times out first", edits{parboil + "/variants": `[{"id": "firm", "maxTime": "PT4M"}]`}, []string{
			`error ` + parboil + `/variants/0/maxTime: maxTime PT4M is shorter than minTime PT5M`,
		}},
	})
}

func TestV0HasOnlyWrittenSteps(t *testing.T) {
	written := edits{"/verification/level": `"V0"`}
	for _, node := range []string{parboil, fry, roast} {
		written[node+"/op"], written[node+"/params"] = `"cw.op.legacy_step"`, `{"sourceStep": 1}`
	}
	wantProblems(t, Validate(fixture(t, KindRecipe, written)), `error `+serve+`/op: a V0 recipe has only cw.op.legacy_step nodes`)

	written[serve+"/op"] = `"cw.op.legacy_step"`
	wantProblems(t, Validate(fixture(t, KindRecipe, written)))
}

func TestAllRulesRunOnEveryRecipe(t *testing.T) {
	runExamples(t, KindRecipe, []example{{
		"a V0 recipe from a catalog that also fails the schema",
		edits{
			"/verification/level": `"V0"`,
			"/meta":               `{"catalog": "example.org"}`,
			"/revision":           `"one"`,
			"/safety/ccps":        `[]`,
			"/text":               `{}`,
			"/process/nodes": `[
				{"id": "a", "op": "cw.op.boil", "params": {"lid": 1, "tempC": 20}, "skill": "{how}", "until": {"minTime": "PT2S", "maxTime": "PT1S"}},
				{"id": "b", "op": "cw.op.levitate"}]`,
		},
		[]string{
			`error /process/nodes/0/op: a V0 recipe`,
			`error /process/nodes/0/params/lid: 1 is not one of the choices here (choose from on, off, ajar)`,
			`error /process/nodes/0/params/tempC: 20 °C is outside`,
			`error /process/nodes/0/skill: "{how}" is a template's placeholder`,
			`error /process/nodes/0/until/minTime: minTime PT2S is longer`,
			`error /process/nodes/1/op: "cw.op.levitate" is not an operation`,
			`error /revision: expected a whole number, found "one"`,
		},
	}})
}

func TestUnknownFood(t *testing.T) {
	runExamples(t, KindRecipe, []example{
		{"draws a warning", edits{"/ingredients/0/ingredientId": `"cw.ing.zzyzx"`}, []string{
			`warning /ingredients/0/ingredientId: "cw.ing.zzyzx" is not a food that this version knows`,
		}},
		{"unless it is no id at all", edits{"/ingredients/0/ingredientId": `"Zzyzx"`}, []string{
			`error /ingredients/0/ingredientId: expected a lower-case id`,
		}},
	})
}
