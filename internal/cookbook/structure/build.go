package structure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

const reviewNote = "Its user reviewed each step and the allergens in the Cookwala console. " +
	"The operations were proposed by rules from the written steps, which are kept under legacySteps."

// build makes the V1 recipe that the review would come to. Only Finish lets it out of the package.
func (r *Review) build(controls []Control) *recipe.Recipe {
	v1, _ := recipe.Decode(r.source) // a copy of base, which was decoded from the same
	v1.Revision++
	for i := range v1.Ingredients {
		v1.Ingredients[i].IngredientID = r.base.Ingredients[i].IngredientID // see asCooked
	}
	// These describe the V0 revision, or its nodes.
	v1.Hash, v1.Signature, v1.Updated = "", nil, ""
	v1.Requires, v1.TextSidecars, v1.Layers = recipe.Requirements{}, recipe.TextSidecars{}, recipe.Layers{}
	for i := range v1.Dish.Images {
		v1.Dish.Images[i].Node = ""
	}
	v1.Verification = recipe.Verification{Level: recipe.V1, GeneratedBy: "cookwala structure", Notes: reviewNote}
	r.Basics.apply(v1)
	r.setText(v1)

	equipment, used := r.equipment()
	v1.Equipment = slices.Concat(equipment, slices.DeleteFunc(v1.Equipment, func(own recipe.Equipment) bool {
		return slices.ContainsFunc(equipment, func(e recipe.Equipment) bool { return e.Ref == own.Ref })
	}))
	v1.Process = recipe.Process{Edges: recipe.Edges{}, Extensions: v1.Process.Extensions}
	safety := &v1.Safety
	safety.CCPs, safety.Supervision = nil, recipe.Supervision{Default: recipe.PresenceRequired}
	safety.Abort = recipe.Abort{Steps: []string{"heat_off", "stop_motion", "alert_user"}}
	contents, larder := r.contents(), larderOf(v1)
	for step, a := range r.Actions() {
		node := a.node(step, larder.among(contents[a.ID]))
		node.Equipment = used[a.ID]
		for _, kind := range a.hazards(larder.among(a.Ingredients)) {
			node.Hazards = append(node.Hazards, declareHazard(safety, kind))
		}
		for _, c := range controls {
			if c.Action == a.ID {
				declareControl(safety, &node, c)
			}
		}
		v1.Process.Nodes = append(v1.Process.Nodes, node)
	}
	return v1
}

var pathogens = map[recipe.FoodClass]string{
	recipe.ClassPoultry: "raw_poultry", recipe.ClassGroundMeat: "raw_meat", recipe.ClassWholeMeat: "raw_meat",
	recipe.ClassEggDish: "raw_egg", recipe.ClassFish: "raw_fish",
}

// hazards are those of the operation, and of the raw food that comes in with it.
func (a *Action) hazards(raw larder) (kinds []string) {
	if op, _ := recipe.LookupOperation(a.Op); op.Envelope != nil {
		kinds = slices.Clone(op.Envelope.Hazards)
	}
	for _, f := range raw {
		if name := pathogens[f.Class]; name != "" {
			kinds = append(kinds, "cw.hz.pathogen."+name)
		}
	}
	return unique(kinds)
}

func declareHazard(safety *recipe.Safety, kind string) (id string) {
	id = "hz_" + strings.ReplaceAll(strings.TrimPrefix(kind, "cw.hz."), ".", "_")
	if !slices.ContainsFunc(safety.Hazards, func(h recipe.Hazard) bool { return h.ID == id }) {
		severity := document.HarmLevel("medium")
		if slices.ContainsFunc([]string{"fire", "hot_oil", "pathogen", "pressure"}, func(word string) bool { return strings.Contains(kind, word) }) {
			severity = "high"
		}
		safety.Hazards = append(safety.Hazards, recipe.Hazard{ID: id, Type: kind, Severity: severity})
	}
	return id
}

func declareControl(safety *recipe.Safety, node *recipe.Node, c Control) {
	ccp := recipe.CCP{
		ID: fmt.Sprintf("ccp_%d", len(safety.CCPs)+1), Hazard: "undercooking", Node: node.ID, Limit: c.Check(),
		Monitoring: []string{execution.SenseCore}, Corrective: "Go on cooking, and measure again with a clean probe.",
	}
	ccp.CriticalLimit, _ = document.Marshal(fmt.Sprintf("The core reaches %g °C", c.CoreC))
	safety.CCPs, node.CCP = append(safety.CCPs, ccp), cmp.Or(node.CCP, ccp.ID)
	node.Until.All = append(node.Until.All, *c.Check()) // a step that heats has a timeout, and so a condition
}

// setText keeps every written step, and gives each node its share of one.
func (r *Review) setText(v1 *recipe.Recipe) {
	for lang, text := range v1.Text {
		written := make([]string, len(r.Steps))
		for i := range written {
			written[i] = writtenStep(text, &r.base.Process.Nodes[i])
		}
		text.Steps = nil
		if strings.Join(written, "") != "" {
			text.LegacySteps, text.Steps = written, map[string]string{}
		}
		for step, a := range r.Actions() {
			if lang == r.Lang && a.Words != "" {
				text.Steps[a.ID] = a.Words
			} else if written[step-1] != "" {
				text.Steps[a.ID] = written[step-1]
			}
		}
		r.moveHeadings(text.Extensions)
		v1.Text[lang] = text
	}
}

// moveHeadings puts each section's heading over the first node of that section.
func (r *Review) moveHeadings(extensions document.Extensions) {
	const member = "x-headings"
	var old map[string]string
	if json.Unmarshal(extensions[member], &old) != nil {
		return
	}
	moved, heading := map[string]string{}, ""
	for i, step := range r.Steps {
		if heading = cmp.Or(old[r.base.Process.Nodes[i].ID], heading); heading != "" && len(step.Actions) > 0 {
			moved[step.Actions[0].ID], heading = heading, ""
		}
	}
	extensions[member], _ = document.Marshal(moved)
}
