package execution

import "testing"

func TestHeatSources(t *testing.T) {
	const bake = `{"op": "@bake", "params": {"tempC": 220}}`
	runScenarios(t, []scenario{
		{name: "none declared", nodes: bake, want: "model", says: "declares no heat sources"},
		{name: "declared to have none", nodes: bake, has: `"heat": []`, want: "missing_equipment n1"},
		{name: "too cool", nodes: bake, has: `"heat": [{"id": "oven", "class": "cw.eq.heat.oven", "maxTempC": 200}]`, want: "missing_equipment n1", says: "reaches 200"},
		{
			name: "too weak", nodes: `{"op": "@boil", "equipment": ["hob"]}`, has: `"heat": [{"class": "cw.eq.heat.hob", "powerW": 1000}]`,
			recipe: `"equipment": [{"ref": "hob", "class": "cw.eq.heat.hob", "constraints": {"powerW": {"min": 1800}}}]`, want: "missing_equipment n1", says: "1800 W",
		},
		{name: "an oven leaves a pan to the person", nodes: `{"op": "@heat"}`, has: `"heat": [{"class": "cw.eq.heat.oven"}]`, in: attended, want: "person"},
	})
}

func TestStations(t *testing.T) {
	for _, tc := range []struct{ nodes, heat, want string }{
		{`{"op": "@mix"}`, ``, "counter"},
		{`{"op": "@chill"}`, ``, "fridge"},
		{`{"op": "@braise"}`, `{"id": "o", "class": "cw.eq.heat.oven"}, {"id": "h", "class": "cw.eq.heat.hob"}`, "h"},
		{`{"op": "@braise"}`, `{"id": "o", "class": "cw.eq.heat.oven"}`, "o"},
		{
			`{"op": "@bake", "params": {"tempC": 220}}`,
			`{"id": "drawer", "class": "cw.eq.heat.oven", "maxTempC": 130}, {"id": "main", "class": "cw.eq.heat.oven", "maxTempC": 250}`, "main",
		},
	} {
		if got := (scenario{nodes: tc.nodes, has: `"heat": [` + tc.heat + `]`}).method(t).Station.ID; got != tc.want {
			t.Errorf("%s: at %q, want %q", tc.nodes, got, tc.want)
		}
	}
}
