package execution

import "testing"

const (
	roastChicken = `{"op": "@roast", "inputs": ["chicken"]}`
	poultry      = "core.poultry(core_temp≥74)"
)

var foodClasses = []scenario{
	{name: "poultry gets a point", nodes: roastChicken, foods: "chicken", sensors: "core_temp", want: "core_temp", points: poultry},
	{name: "which needs a witness", nodes: roastChicken, foods: "chicken", sensors: "oven_temp", want: "missing_sensor_no_fallback n1", says: "core.poultry"},
	{name: "stock is no raw poultry", nodes: `{"op": "@simmer", "inputs": ["chicken_stock"]}`, foods: "chicken_stock", want: "model", points: "none"},
	{name: "an unknown food draws a warning", nodes: `{"op": "@roast", "inputs": ["ortolan"]}`, foods: "ortolan", want: "model", points: "none", says: "cw.ing.ortolan"},
	{name: "so does one that no step uses", nodes: `{"op": "@roast"}`, foods: "chicken", want: "model", says: "no step uses chicken"},
	{
		name: "the class follows the graph", foods: "beef_ground onion", sensors: "core_temp", want: "time time core_temp", points: "core.ground_meat(core_temp≥71)",
		nodes: `{"op": "@mix", "inputs": ["beef_ground", "onion"], "output": "a"}, {"op": "@form", "inputs": ["a"], "output": "b"}, {"op": "@bake", "inputs": ["b"]}`,
	},
	{
		name: "once, by however many ways", foods: "chicken", sensors: "core_temp", want: "time time core_temp", points: poultry,
		nodes: `{"op": "@mix", "inputs": ["chicken"], "output": "a"}, {"op": "@mix", "inputs": ["chicken"], "output": "b"}, {"op": "@roast", "inputs": ["a", "b"]}`,
	},
	{
		name: "the last step to cook it answers", foods: "chicken", want: "missing_sensor_no_fallback n2",
		nodes: `{"op": "@boil", "inputs": ["chicken"], "output": "a"}, {"op": "@roast", "inputs": ["a"]}`,
	},
	{
		name: "unless an earlier one checks the core", foods: "chicken", sensors: "core_temp", safety: coreAt74, want: "model core_temp", points: "none",
		nodes: `{"op": "@boil", "inputs": ["chicken"], "output": "a"}, {"op": "@roast", "inputs": ["a"]}`,
	},
	{name: "never cooked", nodes: `{"op": "@whisk", "inputs": ["egg"]}`, foods: "egg", in: attended, want: "safety_limit n1", says: "never cooked"},
	{name: "only kept warm", nodes: `{"op": "@hold", "inputs": ["chicken"]}`, foods: "chicken", in: attended, want: "safety_limit n1"},
	{name: "part of it never cooked", nodes: roastChicken + `, {"op": "@garnish", "inputs": ["chicken"]}`, foods: "chicken", in: attended, want: "safety_limit n2"},
	{name: "pasteurised", nodes: `{"op": "@whisk", "inputs": ["egg_pasteurised"]}`, foods: "egg_pasteurised", want: "time"},
	{name: "written steps", nodes: `{"op": "@legacy_step"}, {"op": "@legacy_step"}`, foods: "chicken", in: attended, want: "person person", points: poultry},
	{name: "a band too cool", nodes: `{"op": "@poach", "inputs": ["chicken"]}`, foods: "chicken", in: Conditions{HumanPresent: true, AltitudeM: 4000}, want: "safety_limit n1"},
	{
		name: "a ceiling too low", nodes: `{"op": "@poach", "inputs": ["chicken"]}`, foods: "chicken", in: attended,
		limits: `{"id": "site", "kind": "max_temp", "max": 72}`, want: "safety_limit n1", says: "under 72",
	},
	{
		name: "a pack cannot lower the figure", nodes: roastChicken, foods: "chicken", sensors: "core_temp", want: "core_temp",
		limits: `{"id": "core.poultry", "kind": "min_core_temp", "min": 60, "appliesTo": {"foodClass": "poultry"}}`, points: poultry + " core.poultry(core_temp≥60)",
	},
	{
		name: "a pack can add a class", nodes: `{"op": "@steam", "inputs": ["cod"]}`, foods: "cod", sensors: "core_temp", want: "model",
		limits: `{"id": "fish", "kind": "min_core_temp", "min": 63, "appliesTo": {"foodClass": "fish"}}`, points: "fish(core_temp≥63)",
	},
}

func TestFoodClasses(t *testing.T) { runScenarios(t, foodClasses) }
