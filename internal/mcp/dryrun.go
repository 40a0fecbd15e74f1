package mcp

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

var dryRun = define("dry_run", "Dry-run a recipe", reads,
	"Find out whether a device can cook a recipe within the safety limits: who does each step and how it is verified, or why not and what would pass. Nothing is heated.",
	(*session).dryRun)

type dryRunCall struct {
	RecipeID       string       `json:"recipe_id" minLength:"1" maxLength:"512"`
	Device         document.Raw `json:"device,omitzero" type:"string,object" doc:"A preset's name, such as kitchen-robot, or a whole capability manifest. By default, the kitchen's own."`
	HumanPresent   bool         `json:"human_present,omitzero" doc:"A person is within reach throughout."`
	AllowModel     *bool        `json:"allow_model_estimates,omitzero" doc:"An estimate may verify a step; true unless given."`
	Servings       float64      `json:"servings,omitzero" exclusiveMinimum:"0"`
	AllergenBlocks []string     `json:"allergen_blocks,omitzero" maxItems:"50" maxLength:"80" doc:"Allergens that the dish must not have."`
}

// preset returns the device's name, if it was given by one.
func (c *dryRunCall) preset() (name string) {
	_ = json.Unmarshal(c.Device, &name)
	return name
}

// manifest returns the device, if it was given whole.
func (c *dryRunCall) manifest() document.Raw {
	if c.Device.Kind() == '{' {
		return c.Device
	}
	return nil
}

type plan struct {
	State    execution.State     `json:"state" enum:"accepted,refused"`
	Refusal  *execution.Refusal  `json:"refusal,omitzero"`
	Remedy   string              `json:"remedy,omitzero"`
	Steps    []document.Raw      `json:"plan" type:"object" doc:"For each step: its node, op, who does it (by) and verifiedBy."`
	Warnings []execution.Warning `json:"warnings,omitzero"`
	Washes   []document.Raw      `json:"washes,omitzero" type:"object"`
	NoInput  []document.Raw      `json:"noInput,omitzero" type:"object"`
	Note     string              `json:"note"`
	Quoted
}

func (s *session) dryRun(ctx context.Context, in *dryRunCall) (*plan, error) {
	recipe, err := s.find(ctx, in.RecipeID, recipeNotFound)
	if err != nil {
		return nil, err
	}
	whole, err := s.recipes.dryRun(ctx, recipe, in)
	if err != nil {
		return nil, err
	}
	out := &plan{Note: "Nothing was heated. A start is judged afresh, and the device's own limits always win."}
	data, err := encode(whole)
	if err == nil {
		err = json.Unmarshal(data, out)
	}
	out.Remedy = asArguments.Replace(out.Remedy)
	out.TextIsData = true // a refusal or a warning can quote the recipe
	return out, err
}
