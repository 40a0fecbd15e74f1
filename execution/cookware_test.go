package execution

import (
	"strings"
	"testing"
)

const (
	boilWater = `{"op": "@boil", "inputs": ["water"]}`
	smallPot  = `"vessels": [{"class": "%pot", "capacityMl": 2000}]`
)

var equipment = []scenario{
	{name: "no vessels declared", nodes: boilWater, foods: "water:5000", want: "model", says: "declares no vessels"},
	{name: "declared to have none", nodes: boilWater, foods: "water:500", has: `"vessels": []`, want: "missing_equipment n1"},
	{name: "2 l for 1 l", nodes: boilWater, foods: "water:1000", has: smallPot, want: "model"},
	{name: "2 l for 5 l", nodes: boilWater, foods: "water:5000", has: smallPot, want: "missing_equipment n1", says: "fewer servings"},
	{name: "a person brings a pot", nodes: boilWater, foods: "water:5000", has: smallPot, ops: `[]`, in: attended, want: "person"},
	{
		name: "the pot has to hold what is added later", foods: "water:1000 potato:1500", has: smallPot, want: "missing_equipment n1",
		nodes: `{"op": "@boil", "inputs": ["water"], "output": "hot"}, {"op": "@simmer", "inputs": ["potato"], "into": "hot"}`,
	},
	{
		name: "and what is kept hot in it", nodes: `{"op": "@hold", "inputs": ["soup"], "equipment": ["pot"]}`, foods: "soup:5000",
		recipe: `"equipment": [{"ref": "pot", "class": "%pot"}]`, has: smallPot, want: "missing_equipment n1",
	},
	{
		name: "oil fills only half", nodes: `{"op": "@deep_fry", "inputs": ["oil"]}`, foods: "oil:1200", sensors: "oil_temp", has: smallPot, in: attended,
		want: "missing_equipment n1", says: "2400 ml",
	},
	{
		name: "a hazard's fill", nodes: `{"op": "@boil", "inputs": ["water"], "hazards": ["foam"]}`, foods: "water:1000", has: smallPot,
		safety: `"hazards": [{"id": "foam", "limits": {"maxFillPct": 25}}]`, want: "missing_equipment n1", says: "4000 ml",
	},
	{
		name: "the wrong kind", nodes: `{"op": "@boil", "equipment": ["wok"]}`, recipe: `"equipment": [{"ref": "wok", "class": "%pan.wok"}]`,
		has: smallPot, want: "missing_equipment n1", says: "pan.wok",
	},
	{
		name: "an optional vessel", nodes: `{"op": "@boil", "equipment": ["wok"]}`, recipe: `"equipment": [{"ref": "wok", "class": "%pan.wok", "optional": true}]`,
		has: smallPot, want: "model",
	},
}

func TestCookware(t *testing.T) { runScenarios(t, equipment) }

func TestTheSmallestVesselThatWillDo(t *testing.T) {
	m := scenario{
		nodes: boilWater, foods: "water:2500",
		has: `"vessels": [{"class": "%pot", "capacityMl": 9000}, {"class": "%pot", "capacityMl": 2000}, {"class": "%pot", "capacityMl": 4000, "diameterMm": 210}]`,
	}.method(t)
	if m.Cookware.CapacityMl != 4000 || m.Cookware.DiameterMm != 210 || m.TapWaterG != 0 {
		t.Errorf("got %+v and %g g of tap water", m.Cookware, m.TapWaterG)
	}
}

func TestWaterIsAddedToADryBoil(t *testing.T) {
	plan := scenario{nodes: `{"op": "@boil", "inputs": ["pasta"]}`, foods: "pasta:400", has: smallPot}.plan(t)
	if got := plan.Steps[0].Method.TapWaterG; got != 1200 || !strings.Contains(wording(plan), "1200 ml of water") {
		t.Errorf("got %g g, and:\n%s", got, wording(plan))
	}
}
