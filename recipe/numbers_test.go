package recipe

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func TestCheckNumbers(t *testing.T) {
	for _, tc := range []struct {
		op, params string
		altitudeM  float64
		member     string // that is refused
		unreadable bool
	}{
		{op: "boil", params: `{"tempC": 100}`},
		{op: "boil", params: `{"tempC": 100}`, altitudeM: 2400, member: "tempC"},
		{op: "boil", params: `{"tempC": 94}`, altitudeM: 2400},
		{op: "bake", params: `{"tempC": 250}`, altitudeM: 2400},
		{op: "deep_fry", params: `{"oilTempC": "185"}`, member: "oilTempC", unreadable: true},
		{op: "unheard_of", params: `{"tempC": null}`, member: "tempC", unreadable: true},
		{op: "roast", params: `{"target": {"sensor": "cw.sense.core_temp", "value": 74}}`},
		{op: "roast", params: `{"target": {"value": 74}}`, member: "target/value"},
		{op: "heat", params: `{"target": {"sensor": "cw.sense.oil_temp", "value": 260}}`, member: "target/value"},
		{op: "reduce", params: `{"target": {"value": 400, "unit": "g"}}`},
		{op: "clean", params: `{"target": ["board"]}`},
		{op: "saute", params: `{"heat": "low"}`}, // the bands touch at 150
		{op: "saute", params: `{"heat": "very_low"}`, member: "heat"},
		{op: "simmer", params: `{"heat": "max"}`},
		{op: "pressure_cook", params: `{"pressureKPa": 101}`, member: "pressureKPa"},
	} {
		var params Params
		if err := json.Unmarshal([]byte(tc.params), &params); err != nil {
			t.Fatal(err)
		}
		op, _ := LookupOperation("cw.op." + tc.op)
		var got NumberError
		if err := CheckNumbers(op, params, tc.altitudeM); err != nil {
			got = *err
		}
		if got.Member != tc.member || got.Unreadable != tc.unreadable {
			t.Errorf("%s %s at %v m: got %+v, want %q refused", tc.op, tc.params, tc.altitudeM, got, tc.member)
		}
	}
}
