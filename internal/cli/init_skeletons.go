package cli

import (
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// recipeSkeleton boils rice. It leaves the allergens and the licence unstated,
// because whatever it said would outlive the edits that make it untrue.
func recipeSkeleton(name string) *recipe.Recipe {
	title := titleOf(name)
	cookware := []string{"pot", "hob"}
	return &recipe.Recipe{
		Cookwala: document.CoreVersion,
		ID:       name,
		Revision: 1,
		Verification: recipe.Verification{
			Level:       recipe.V1,
			GeneratedBy: "cookwala init",
			Notes:       "A skeleton: nobody has reviewed or cooked it. State the allergens and a licence before sharing it.",
		},
		Dish:  recipe.Dish{Names: document.LangMap{"en": title}},
		Yield: recipe.Yield{Servings: 2},
		Ingredients: []recipe.Ingredient{
			{Ref: "water", IngredientID: "cw.ing.water", Qty: recipe.Quantity{Value: 600, Unit: recipe.Millilitre}},
			{Ref: "rice", IngredientID: "cw.ing.rice", Qty: recipe.Quantity{Value: 150, Unit: recipe.Gram}},
		},
		Equipment: []recipe.Equipment{
			{Ref: "pot", Class: "cw.eq.vessel.pot"},
			{Ref: "hob", Class: "cw.eq.heat.hob"},
		},
		Process: recipe.Process{
			Nodes: []recipe.Node{
				{
					ID: "n1", Op: "cw.op.boil", Inputs: []string{"water"}, Output: "boiling_water", Equipment: cookware,
					Until:     &recipe.Condition{MinTime: "PT2M", MaxTime: "PT15M"},
					OnTimeout: recipe.ActionExtend, Hazards: []string{"steam"},
				},
				{
					ID: "n2", Op: "cw.op.simmer", Inputs: []string{"boiling_water", "rice"}, Output: "cooked_rice", Equipment: cookware,
					Params:    recipe.Params{"tempC": document.Raw(`92`), "lid": document.Raw(`"on"`)},
					Until:     &recipe.Condition{MinTime: "PT15M", MaxTime: "PT25M"},
					OnTimeout: recipe.ActionAskHuman, Hazards: []string{"steam"},
				},
				{ID: "n3", Op: "cw.op.serve", Inputs: []string{"cooked_rice"}},
			},
			Edges: recipe.Edges{},
		},
		Safety: recipe.Safety{
			Hazards:     []recipe.Hazard{{ID: "steam", Type: "cw.hz.burn.steam", Severity: document.HarmMedium}},
			Supervision: recipe.Supervision{Default: recipe.PresenceRequired},
			Abort:       recipe.Abort{Steps: []string{"heat_off", "alert_user"}},
		},
		Text: map[string]recipe.Text{"en": {Title: title, Steps: map[string]string{
			"n1": "Boil the water.",
			"n2": "Add the rice, cover and simmer for 15 minutes.",
			"n3": "Serve.",
		}}},
		License: "NOASSERTION",
	}
}

// deviceSkeleton is a hob that can cook the recipe skeleton. It claims no
// safeguard: those are for its maker to add.
func deviceSkeleton(name string) *device.Capabilities {
	return &device.Capabilities{
		Cookwala: document.CoreVersion,
		Actor:    document.Actor{Kind: "appliance", ID: "appliance:" + name, Name: titleOf(name)},
		Roles:    []string{"executor", "appliance"},
		Capabilities: device.Abilities{
			Ops:     []device.Op{{Op: "cw.op.boil"}, {Op: "cw.op.simmer"}},
			Heat:    []device.HeatSource{{ID: "hob", Class: "cw.eq.heat.hob", PowerW: new(2000.0)}},
			Vessels: []device.Vessel{{Class: "cw.eq.vessel.pot", CapacityMl: new(3000.0), Count: new(1)}},
			Sensors: []device.Sensor{{Sensor: "cw.sense.liquid_temp", Accuracy: new(1.0), Unit: recipe.DegC}},
		},
		Safety: device.Safety{EmergencyStop: "none"},
	}
}

// titleOf turns lentil-stew into Lentil stew.
func titleOf(name string) string {
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "-", " ")
}
