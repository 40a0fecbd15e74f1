package execution

import (
	"math"
	"testing"
)

func oilLimit(maxC string) string {
	return `{"id": "site.oil", "kind": "max_temp", "unit": "degC", "appliesTo": {"medium": "oil"}, "max": ` + maxC + `}`
}

func heatOil(tempC string) string {
	return `{"op": "@heat", "params": {"target": {"sensor": "$oil_temp", "unit": "degC", "value": ` + tempC + `}}}`
}

func TestNumbers(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "the ends of the band", nodes: `{"op": "@simmer", "params": {"tempC": 85}}, {"op": "@simmer", "params": {"tempC": 96}}`, want: "model model"},
		{name: "just outside", nodes: `{"op": "@simmer", "params": {"tempC": 96.1}}`, want: "envelope_out_of_range n1", says: "params/tempC"},
		{name: "a number in quotes", nodes: `{"op": "@simmer", "params": {"tempC": "90"}}`, want: "envelope_out_of_range n1"},
		{name: "a target beside the params", nodes: `{"op": "@simmer", "target": {"value": 120}}`, want: "envelope_out_of_range n1"},
		{name: "a heat level that misses", nodes: `{"op": "@saute", "params": {"heat": "max"}}`, in: attended, want: "envelope_out_of_range n1"},
		{name: "a heat level that touches", nodes: `{"op": "@saute", "params": {"heat": "high"}}`, in: attended, want: "model"},
		{name: "pressure", nodes: `{"op": "@pressure_cook", "params": {"pressureKPa": 105}}`, want: "envelope_out_of_range n1"},
		{name: "a boil at altitude", nodes: `{"op": "@boil", "params": {"tempC": 92}}`, in: Conditions{AltitudeM: 2400}, want: "model"},
		{name: "altitude leaves an oven alone", nodes: `{"op": "@bake", "params": {"tempC": 250}}`, in: Conditions{AltitudeM: 2400}, want: "model"},
		{
			name: "a target beyond the device", nodes: `{"op": "@bake", "params": {"target": {"value": 130}}}`,
			ops: `[{"op": "@bake", "params": {"tempC": {"min": 150}}}]`, want: "missing_capability n1", says: "leaves out 130",
		},
		{
			name: "an oil range holds for tempC too", nodes: `{"op": "@deep_fry", "params": {"tempC": 185}}`, sensors: "oil_temp", in: attended,
			ops: `[{"op": "@deep_fry", "params": {"oilTempC": {"max": 175}}}]`, want: "missing_capability n1",
		},
	})
}

func TestLimits(t *testing.T) {
	const fry = `{"op": "@deep_fry", "params": {"oilTempC": 180}}`
	pressure := func(kPa string) string {
		return `{"id": "site", "kind": "pressure", "unit": "kPa", "max": ` + kPa + `}`
	}
	scenarios := []scenario{
		{name: "at the limit", nodes: fry, limits: oilLimit("180"), want: "oil_temp"},
		{name: "above it", nodes: fry, limits: oilLimit("179"), want: "safety_limit n1"},
		{name: "on another medium", nodes: `{"op": "@bake", "params": {"tempC": 180}}`, limits: oilLimit("100"), want: "model"},
		{name: "the default pack covers warming oil", nodes: heatOil("230"), want: "safety_limit n1", says: "oil.max_temp"},
		{
			name: "a namesake cannot loosen it", nodes: heatOil("230"), want: "safety_limit n1", says: "200 °C",
			limits: `{"id": "oil.max_temp", "kind": "max_temp", "unit": "degC", "max": 260, "appliesTo": {"medium": "oil"}}`,
		},
		{name: "oil under a vendor's sensor", nodes: `{"op": "@heat", "params": {"target": {"sensor": "x-acme.oil_temp_2", "value": 230}}}`, want: "safety_limit n1"},
		{
			name: "oil behind a pan target", want: "safety_limit n1",
			nodes: `{"op": "@heat", "params": {"oilTempC": 230, "target": {"sensor": "$pan_surface_temp", "value": 230}}}`,
		},
		{name: "a hazard's ceiling", nodes: fry, safety: `"hazards": [{"id": "h1", "limits": {"oilTempMaxC": 190}}, {"id": "h2", "limits": {"oilTempMaxC": 170}}]`, want: "safety_limit n1", says: "limit h2"},
		{name: "a hazard cannot loosen the pack", nodes: heatOil("230"), safety: `"hazards": [{"id": "h1", "limits": {"oilTempMaxC": 250}}]`, want: "safety_limit n1"},
		{name: "a control point's ceiling", nodes: fry, safety: point(`{"sensor": "$oil_temp", "lte": 170}`), want: "safety_limit n1"},
		{name: "a control point's ceiling in a tree", nodes: fry, safety: point(`{"all": [{"sensor": "$oil_temp", "lte": 170}]}`), want: "safety_limit n1"},
		{
			name: "a device that cannot go low enough", nodes: `{"op": "@deep_fry"}`, limits: oilLimit("170"),
			ops: `[{"op": "@deep_fry", "params": {"tempC": {"min": 180}}}]`, want: "safety_limit n1",
		},
		{name: "a stated pressure", nodes: `{"op": "@pressure_cook", "params": {"pressureKPa": 80}}`, limits: pressure("70"), want: "safety_limit n1"},
		{name: "an unstated pressure", nodes: `{"op": "@pressure_cook"}`, limits: pressure("40"), want: "safety_limit n1"},
		{name: "enough pressure at sea level", nodes: `{"op": "@pressure_cook"}`, limits: pressure("60"), want: "time"},
		{name: "too little on a mountain", nodes: `{"op": "@pressure_cook"}`, limits: pressure("60"), in: Conditions{AltitudeM: 3000}, want: "safety_limit n1"},
	}
	for i := range scenarios {
		scenarios[i].sensors, scenarios[i].in.HumanPresent = "oil_temp", true
	}
	runScenarios(t, scenarios)
}

func TestAim(t *testing.T) {
	for _, tc := range []struct {
		scenario
		aimC float64
	}{
		{scenario{name: "as asked", nodes: `{"op": "@bake", "params": {"tempC": 180}}`}, 180},
		{scenario{name: "the middle of the band", nodes: `{"op": "@simmer"}`}, 90.5},
		{scenario{name: "the middle of a heat level", nodes: `{"op": "@saute", "params": {"heat": "medium"}}`}, 180},
		{scenario{name: "away from the band's end", nodes: `{"op": "@fry", "params": {"tempC": 190}}`}, 185},
		{scenario{name: "in the overlap", nodes: `{"op": "@fry", "params": {"target": {"sensor": "$oil_temp", "value": 189, "tolerance": 3}}}`}, 188},
		{scenario{name: "under a limit", nodes: `{"op": "@fry", "params": {"tempC": 180}}`, limits: oilLimit("180")}, 172},
		{scenario{name: "a rolling boil at altitude", nodes: `{"op": "@boil"}`, in: Conditions{AltitudeM: 2400}}, 92.9},
	} {
		tc.in.HumanPresent = true
		if got := tc.method(t).AimC; math.Abs(got-tc.aimC) > 0.1 {
			t.Errorf("%s: aims at %g °C, want %g", tc.name, got, tc.aimC)
		}
	}
}
