package execution

import "testing"

func TestAssignment(t *testing.T) {
	const (
		cut  = `{"op": "@cut", "inputs": ["onion"], "params": {"shape": "dice"}}`
		oven = `"actor": {"kind": "appliance"}`
	)
	cuts := func(members string) string { return `[{"op": "@cut", ` + members + `}]` }
	runScenarios(t, []scenario{
		{name: "a missing op with nobody there", nodes: `{"op": "@mix"}`, ops: `[]`, want: "missing_capability n1", says: "--human-present"},
		{name: "a missing op that a person may not do", nodes: `{"op": "@mix", "assignment": {"allowed": ["robot"]}}`, ops: `[]`, in: attended, want: "missing_capability n1"},
		{name: "an appliance is no robot", nodes: `{"op": "@mix", "assignment": {"allowed": ["robot", "human"]}}`, device: oven, in: attended, want: "person"},
		{name: "an appliance's step", nodes: `{"op": "@mix", "assignment": {"allowed": ["appliance"]}}`, device: oven, want: "time"},
		{name: "a written step is never the device's", nodes: `{"op": "@legacy_step"}`, want: "missing_capability n1"},
		{name: "a vendor's op", nodes: `{"op": "x-acme.churn"}`, want: "time"},
		{name: "a listed value", nodes: cut, ops: cuts(`"params": {"shape": ["dice"]}`), sensors: "vision", in: attended, want: "vision"},
		{name: "an unlisted value goes to the person", nodes: cut, ops: cuts(`"params": {"shape": ["slice"]}`), in: attended, want: "person"},
		{name: "too heavy", nodes: cut, foods: "onion:900", ops: cuts(`"maxMassG": 500`), want: "missing_capability n1", says: "at most 500 g"},
		{name: "a class that it handles", nodes: cut, foods: "onion", ops: cuts(`"ingredientClasses": ["cw.ing.class.vegetable_firm"]`), in: attended, want: "human"},
		{name: "a class that it does not", nodes: cut, foods: "onion", ops: cuts(`"ingredientClasses": ["cw.ing.class.herb"]`), in: attended, want: "person"},
		{name: "needsHumanFor an unknown food", nodes: `{"op": "@cut", "inputs": ["durian"]}`, foods: "durian", ops: cuts(`"needsHumanFor": ["durian"]`), in: attended, want: "person"},
		{
			name: "a pressure beyond the device", nodes: `{"op": "@pressure_cook", "params": {"pressureKPa": 100}}`,
			ops: `[{"op": "@pressure_cook", "params": {"pressureKPa": {"max": 90}}}]`, in: attended, want: "missing_capability n1",
		},
		{
			name: "an unreadable range is not an open one", nodes: `{"op": "@bake"}`,
			ops: `[{"op": "@bake", "params": {"tempC": {"min": "n/a", "max": 100}}}]`, want: "missing_capability n1", says: "cannot be read",
		},
		{
			name: "beyond both device and envelope is the recipe's fault", nodes: `{"op": "@bake", "params": {"tempC": 300}}`,
			ops: `[{"op": "@bake", "params": {"tempC": {"max": 220}}}]`, want: "envelope_out_of_range n1",
		},
	})
}

func TestAPersonsStep(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "needs no sensor of the device", nodes: `{"op": "@deep_fry"}`, ops: `[]`, in: attended, want: "person", says: "needs a thermometer", readers: "oil_temp:human"},
		{
			name: "even if the recipe allows no fallback", ops: `[]`, in: attended, want: "person",
			nodes: `{"op": "@fry", "until": {"all": [{"sensor": "$core_temp", "gte": 60}], "onSensorMissing": "refuse"}}`,
		},
		{name: "uses a sensor that there is", nodes: `{"op": "@deep_fry"}`, ops: `[]`, sensors: "oil_temp", in: attended, want: "person", readers: "oil_temp:sensor"},
		{name: "is held to the limits", nodes: `{"op": "@fry", "params": {"tempC": 180}}`, ops: `[]`, limits: oilLimit("170"), in: attended, want: "safety_limit n1"},
	})
}

func TestCurrentLimitations(t *testing.T) {
	limited := func(members string) string { return `"currentLimitations": [{"id": "l1", ` + members + `}]` }
	const mix = `{"op": "@mix"}`
	runScenarios(t, []scenario{
		{name: "minor", nodes: mix, device: limited(`"severity": "minor", "affects": ["@mix"], "detail": "worn paddle"`), want: "time", says: "worn paddle"},
		{name: "on the op", nodes: mix, device: limited(`"severity": "severe", "affects": ["@mix"]`), want: "missing_capability n1", says: `"l1"`},
		{name: "on the op, with a person", nodes: mix, device: limited(`"severity": "severe", "affects": ["@mix"]`), in: attended, want: "person"},
		{name: "on another op", nodes: mix, device: limited(`"severity": "blocking", "affects": ["@cut"]`), want: "time"},
		{name: "blocking everything", nodes: mix, device: limited(`"severity": "blocking", "area": "appliance_fault"`), want: "missing_capability n1"},
		{name: "blocking a vendor's op too", nodes: `{"op": "x-acme.churn"}`, device: limited(`"severity": "blocking", "area": "appliance_fault"`), want: "missing_capability n1"},
		{
			name: "on the thermometers", nodes: `{"op": "@deep_fry"}`, sensors: "oil_temp", in: attended,
			device: limited(`"severity": "moderate", "area": "temperature_sensing"`), want: "missing_sensor_no_fallback n1", says: "current limitation",
		},
	})
}
