package api

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/denial"
)

type dryRunCall struct {
	Recipe   document.Raw `json:"recipe,omitzero" xor:"recipeId"`
	RecipeID string       `json:"recipeId,omitzero"`
	// With neither Device nor DeviceID, the device is the hub's own.
	Device         document.Raw `json:"device,omitzero"`
	DeviceID       string       `json:"deviceId,omitzero"`
	HumanPresent   bool         `json:"humanPresent,omitzero"`
	AllowModel     *bool        `json:"allowModel,omitzero"`
	Servings       float64      `json:"servings,omitzero"`
	AllergenBlocks []string     `json:"allergenBlocks,omitzero"`
}

func given(raw document.Raw) bool { return raw != nil && raw.Kind() != 'n' }

func (s *Server) dryRunTool(c *call, in *dryRunCall) (_ *execution.Plan, err error) {
	ctx := c.Context()
	order := s.Hub.Order(nil, s.Hub.Default().Manifest)
	switch {
	case given(in.Recipe):
		order.Recipe, err = member("recipe", in.Recipe)
	case in.RecipeID != "":
		order.Recipe, err = s.heldRecipe(ctx, in.RecipeID)
	default:
		err = missing("recipeId")
	}
	switch {
	case err != nil:
	case given(in.Device):
		order.Device, err = member("device", in.Device)
	case in.DeviceID != "":
		order.Device, err = s.Hub.Manifest(ctx, in.DeviceID)
	}
	if denial.Is(err, denial.NotFound) {
		return nil, invalid(err)
	} else if err != nil {
		return nil, err
	}
	order.HumanPresent, order.NoModel = in.HumanPresent, in.AllowModel != nil && !*in.AllowModel
	order.Servings, order.AllergenBlocks = in.Servings, in.AllergenBlocks
	// With documents of their own, a stranger could ask the household anything, any number of times.
	admit, unbound := s.Hub.House.Hear(c.Member).Admit, ""
	switch {
	case c.Member != "":
	case given(in.Recipe):
		admit, unbound = cook.Admit, "no household's rules were applied, since the recipe came with the call; a start would apply any"
	case given(in.Device):
		admit, unbound = s.Hub.House.Hear("").AdmitByHand, "no household's rules on machines were applied, since the manifest came with the call; a start would apply any"
	}
	job, err := s.Hub.AdmitBy(admit, order)
	if err != nil {
		return nil, invalid(err)
	}
	if unbound != "" {
		job.Plan.Warnings = append(job.Plan.Warnings, execution.Warning{Message: unbound})
	}
	return job.Plan, nil
}
