package views

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/workbench"
)

// A rig is a build in a kitchen, with its limits, altitude and recalls.
type rig struct {
	kitchen  *Kitchen
	build    workbench.Build
	manifest *document.Document
	device   *device.Capabilities
}

func (k *Kitchen) rigUp(build workbench.Build) (*rig, error) {
	manifest, err := build.Manifest()
	if err != nil {
		return nil, err
	}
	capabilities, err := device.DecodeCapabilities(manifest)
	return &rig{k, build, manifest, capabilities}, err
}

func (r *rig) order(dish *Dish) cook.Order {
	order := r.kitchen.Order(dish.Doc, r.manifest)
	order.Conditions = r.build.Conditions(order.Conditions)
	return order
}

// admit is the kitchen's own admission.
func (r *rig) admit(dish *Dish) (*execution.Plan, error) {
	job, err := r.kitchen.Admit(r.order(dish))
	if err != nil {
		return nil, err
	}
	if job.Plan.Refusal == nil {
		r.kitchen.Admitted.Store(dish.Doc.Hash(), true)
	}
	return job.Plan, nil
}

// survey accepts just what admit does, and is quick enough for every recipe at
// every tick. Nine tenths of admission go into reading the recipe and screening
// its text, which no device changes, so a recipe has to pass that only once.
func (r *rig) survey(dish *Dish) (*execution.Plan, error) {
	order := r.order(dish)
	for _, rule := range order.Rules {
		if refused := rule(&cook.Job{Order: order, Recipe: dish.Recipe, Device: r.device}); refused != nil {
			return refused, nil
		}
	}
	plan := execution.DryRun(dish.Recipe, r.device, order.Conditions)
	if _, passed := r.kitchen.Admitted.Load(dish.Doc.Hash()); passed || plan.Refusal != nil {
		return plan, nil
	}
	return r.admit(dish)
}
