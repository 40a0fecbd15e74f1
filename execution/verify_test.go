package execution

import (
	"testing"
	"time"
)

func TestLadders(t *testing.T) {
	const (
		simmer, saute, fry = `{"op": "@simmer"}`, `{"op": "@saute"}`, `{"op": "@deep_fry"}`
		dated              = `{"sensor": "$oil_temp", "calibration": {"validUntil": "2026-10-05T00:00:00Z"}}`
	)
	runScenarios(t, []scenario{
		{name: "the first rung", nodes: simmer, sensors: "bubble_vision liquid_temp", want: "liquid_temp", readers: "liquid_temp:sensor"},
		{name: "a cue, with the band on an estimate", nodes: simmer, sensors: "bubble_vision", want: "bubble_vision", readers: "liquid_temp:model"},
		{name: "time", nodes: simmer, in: Conditions{NoModel: true}, want: "time"},
		{name: "a person", nodes: saute, in: noModel, want: "human", says: "needs a thermometer"},
		{name: "nobody vouches for a pot of oil", nodes: fry, in: attended, want: "missing_sensor_no_fallback n1", says: "a device with cw.sense.oil_temp"},
		{name: "warming oil takes no estimate", nodes: heatOil("175"), sensors: "pan_surface_temp", in: attended, want: "human"},
		{name: "calibrated to this instant", nodes: fry, sensors: dated, in: attended, want: "oil_temp"},
		{
			name: "calibration over", nodes: fry, sensors: dated, in: Conditions{HumanPresent: true, Now: today.Add(time.Second)},
			want: "missing_sensor_no_fallback n1", says: "cw.incident.sensor_uncalibrated",
		},
		{name: "a faulty sensor", nodes: simmer, sensors: `{"sensor": "$liquid_temp", "state": "fault"}`, want: "model", says: "does not report itself as ok"},
		{name: "a vendor's twin reads the band", nodes: `{"op": "@fry"}`, sensors: `{"sensor": "x-acme.oil_temp_2"}`, in: attended, want: "model", readers: "x-acme.oil_temp_2:sensor"},
		{name: "an estimate far from any limit", nodes: saute, in: attended, want: "model", readers: "pan_surface_temp:model"},
		{name: "no estimate near a limit", nodes: `{"op": "@sear"}`, in: attended, want: "model", readers: "pan_surface_temp:human", says: "needs a thermometer"},
		{name: "a fryer with no oil", nodes: `{"op": "@deep_fry", "inputs": ["potato"]}`, foods: "potato", sensors: "oil_temp", in: attended, want: "missing_capability n1"},
		{name: "a coil is not oil", nodes: `{"op": "@fry"}`, sensors: `{"sensor": "x-acme.coil_temp"}`, in: attended, want: "model", readers: "oil_temp:human"},
	})
}

const (
	browned = `{"vision": "$browned"}`
	hotCore = `{"sensor": "$core_temp", "gte": 70}`
)

func simmerUntil(members string) string { return `{"op": "@simmer", "until": {` + members + `}}` }

var endings = []scenario{
	{name: "an unread cue ends by the clock", nodes: simmerUntil(`"all": [` + browned + `]`), want: "model", readers: "browned:time liquid_temp:model", says: "by the clock"},
	{name: "a camera's cue", nodes: simmerUntil(`"all": [` + browned + `]`), sensors: `{"sensor": "$vision", "visionCues": ["$browned"]}`, want: "model", readers: "browned:sensor liquid_temp:model"},
	{name: "humanConfirm", nodes: simmerUntil(`"all": [{"vision": "$browned", "humanConfirm": true}]`), in: attended, want: "model", readers: "browned:human liquid_temp:model"},
	{name: "optional is dropped", nodes: simmerUntil(`"all": [{"vision": "$browned", "optional": true}]`), want: "model", readers: "liquid_temp:model"},
	{name: "any drops what is missing", nodes: simmerUntil(`"any": [` + browned + `, ` + hotCore + `]`), sensors: "core_temp", want: "model", readers: "core_temp:sensor liquid_temp:model"},
	{
		name: "but not under a not", nodes: simmerUntil(`"not": {"any": [` + browned + `, ` + hotCore + `]}`), sensors: "core_temp",
		want: "model", readers: "browned:time core_temp:sensor liquid_temp:model",
	},
	{
		name: "an alternative above the band", nodes: simmerUntil(`"any": [{"sensor": "$liquid_temp", "gte": 105}, ` + browned + `]`), sensors: "liquid_temp",
		want: "liquid_temp", readers: "browned:time liquid_temp:sensor",
	},
	{name: "fall back on a person", nodes: simmerUntil(`"all": [` + hotCore + `], "onSensorMissing": "human"`), in: attended, want: "model", readers: "core_temp:human liquid_temp:model"},
	{name: "on a person who is out", nodes: simmerUntil(`"all": [` + hotCore + `], "onSensorMissing": "human"`), want: "missing_sensor_no_fallback n1", says: "--human-present"},
	{name: "refuse", nodes: simmerUntil(`"all": [` + hotCore + `], "onSensorMissing": "refuse"`), sensors: "liquid_temp", in: attended, want: "missing_sensor_no_fallback n1"},
	{name: "refuse further down", nodes: simmerUntil(`"all": [{"all": [` + hotCore + `], "onSensorMissing": "refuse"}]`), want: "missing_sensor_no_fallback n1"},
	{
		name: "refuse is not softened further down", sensors: "liquid_temp", want: "missing_sensor_no_fallback n1",
		nodes: simmerUntil(`"all": [{"all": [` + hotCore + `], "onSensorMissing": "time"}], "onSensorMissing": "refuse"`),
	},
	{name: "refuse rules out the human rung", nodes: `{"op": "@saute", "until": {"onSensorMissing": "refuse"}}`, in: noModel, want: "missing_sensor_no_fallback n1"},
	{name: "a bare check that is dropped", nodes: `{"op": "@heat", "until": {"vision": "$browned", "optional": true}}`, in: attended, want: "model", readers: "pan_surface_temp:model"},
}

func TestEndings(t *testing.T) { runScenarios(t, endings) }

func TestHeatEndsNearItsTarget(t *testing.T) {
	until := scenario{nodes: heatOil("175"), sensors: "oil_temp", in: attended}.method(t).Until
	if len(until.All) != 1 || until.All[0].Sensor != SenseOil || *until.All[0].Gte != 170 {
		t.Errorf("got %+v", until)
	}
}
