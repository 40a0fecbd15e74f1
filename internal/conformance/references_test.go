package conformance

import "testing"

func TestDuplicateNames(t *testing.T) {
	runExamples(t, KindRecipe, []example{
		{"node id", edits{serve + "/id": `"fry"`}, []string{
			`error ` + serve + `/id: duplicate name "fry", first used at ` + fry + `/id`,
		}},
		{"output", edits{parboil + "/output": `"chicken"`, fry + "/inputs": `["chicken"]`}, []string{
			`error ` + parboil + `/output: duplicate name "chicken", first used at /ingredients/1/ref`,
		}},
		{"variant", edits{fry + "/variants": `[{"id": "pale"}, {"id": "pale"}]`}, []string{`error ` + fry + `/variants/1/id: duplicate name`}},
		{"one name for things of two sorts", edits{serve + "/id": `"chips"`}, nil},
	})
}

func TestDanglingReferences(t *testing.T) {
	runExamples(t, KindRecipe, []example{
		{"from a node", edits{fry + "/inputs": `["sfot"]`, fry + "/into": `"bowl"`, fry + "/equipment": `["frier"]`, fry + "/hazards": `["hot-oil"]`, fry + "/ccp": `"coked"`}, []string{
			`error ` + fry + `/ccp: no critical control point is called "coked" (did you mean "cooked"?)`,
			`error ` + fry + `/equipment/0: no equipment is called "frier" (did you mean "fryer"?)`,
			`error ` + fry + `/hazards/0: no hazard is called "hot-oil" (did you mean "hot_oil"?)`,
			`error ` + fry + `/inputs/0: no ingredient or output is called "sfot" (did you mean "soft"?)`,
			`error ` + fry + `/into: no ingredient or output is called "bowl"`,
		}},
		{"to a node", edits{
			"/process/edges":           `[{"from": "fry", "to": "rost"}]`,
			"/process/parallelGroups":  `[["fry", "bake"]]`,
			"/safety/ccps/0/node":      `"grill"`,
			"/safety/abort/neverLeave": `["Fry"]`,
		}, []string{
			`error /process/edges/0/to: no node is called "rost" (did you mean "roast"?)`,
			`error /process/parallelGroups/0/1: no node is called "bake"`,
			`error /safety/abort/neverLeave/0: no node is called "Fry" (did you mean "fry"?)`,
			`error /safety/ccps/0/node: no node is called "grill"`,
		}},
		{"from the formula", edits{"/formula": `{"base": "flour", "ratios": [{"ref": "salt", "ratio": 1}]}`}, []string{
			`error /formula/base: no ingredient`, `error /formula/ratios/0/ref: no ingredient`,
		}},
		{"from what only people read", edits{"/text/en/steps/rest": `"Wait."`, "/dish/images": `[{"url": "a.png", "node": "rest"}]`, "/prep": `{"tools": [{"ref": "tongs"}]}`}, []string{
			`warning /dish/images/0/node: no node`, `warning /prep/tools/0/ref: no equipment`, `warning /text/en/steps/rest: no node`,
		}},
		{"into equipment", edits{fry + "/into": `"fryer"`}, nil},
		{"not for every input when the ingredients are missing", edits{"/ingredients": ""}, []string{`error /ingredients: the required member`}},
	})
}

func TestOrder(t *testing.T) {
	brine := func(input string) string {
		return `{"advanceTasks": [{"node": {"id": "brine", "op": "cw.op.soak", "inputs": ["` + input + `"], "output": "brined"}}]}`
	}
	runExamples(t, KindRecipe, []example{
		{"a cycle of inputs", edits{parboil + "/inputs": `["chips"]`}, []string{
			`error ` + parboil + `: a cycle in the process can never start: parboil waits for fry waits for parboil`,
		}},
		{"two cycles of edges", edits{"/process/edges": `[{"from": "fry", "to": "parboil"}, {"from": "roast", "to": "roast"}]`}, []string{
			`error ` + parboil + `: a cycle`,
			`error ` + roast + `: a cycle in the process can never start: roast waits for roast`,
		}},
		{"an output from further down", edits{parboil + "/into": `"meat"`}, []string{
			`warning ` + parboil + `/into: "meat" comes from a node further down`,
		}},
		{"an advance task's output", edits{"/prep": brine("chicken"), roast + "/inputs": `["brined"]`}, nil},
		{"an advance task that needs the process", edits{"/prep": brine("meat")}, []string{
			`error /prep/advanceTasks/0/node/inputs/0: "meat" is not made until after this advance task`,
		}},
	})
}
