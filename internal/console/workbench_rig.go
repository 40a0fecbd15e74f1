package console

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/workbench"
)

// A rig is a build in this hub's kitchen, with its limits, altitude and recalls.
type rig struct {
	console  *Console
	build    workbench.Build
	manifest *document.Document
	device   *device.Capabilities
}

func (c *Console) rigUp(build workbench.Build) (*rig, error) {
	manifest, err := build.Manifest()
	if err != nil {
		return nil, err
	}
	capabilities, err := device.DecodeCapabilities(manifest)
	return &rig{c, build, manifest, capabilities}, err
}

func (r *rig) order(entry *cookbook.Entry) cook.Order {
	order := r.console.Hub.Order(entry.Doc, r.manifest)
	order.Conditions = r.build.Conditions(order.Conditions)
	return order
}

// admit is the hub's own admission.
func (r *rig) admit(entry *cookbook.Entry) (*execution.Plan, error) {
	job, err := r.console.Hub.AdmitBy(cook.Admit, r.order(entry))
	if err != nil {
		return nil, err
	}
	if job.Plan.Refusal == nil {
		r.console.admitted.Store(entry.Doc.Hash(), true)
	}
	return job.Plan, nil
}

// survey accepts just what admit does, and is quick enough for every recipe at
// every tick. Nine tenths of admission go into reading the recipe and screening
// its text, which no device changes, so a recipe has to pass that only once.
func (r *rig) survey(entry *cookbook.Entry) (*execution.Plan, error) {
	order := r.order(entry)
	for _, rule := range order.Rules {
		if refused := rule(&cook.Job{Order: order, Recipe: entry.Recipe(), Device: r.device}); refused != nil {
			return refused, nil
		}
	}
	plan := execution.DryRun(entry.Recipe(), r.device, order.Conditions)
	if _, passed := r.console.admitted.Load(entry.Doc.Hash()); passed || plan.Refusal != nil {
		return plan, nil
	}
	return r.admit(entry)
}
