package hwlabtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/gateway"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/recipe"
)

// gatewayVariable makes this test program a controller, so that it can be killed.
const gatewayVariable = "HWLABTEST_GATEWAY"

// control cooks porridge with the executor and the kernel, and prints how that ended.
func control(ctx context.Context, gatewayURL string) error {
	wiring, err := document.Of("wiring", bench.Wiring(gatewayURL))
	if err != nil {
		return err
	}
	appliance, err := gateway.New(wiring, link.Client{})
	if err != nil {
		return err
	}
	defer appliance.Close()
	manifest, err := appliance.Manifest(ctx)
	if err != nil {
		return err
	}
	oats, _ := cookbook.Recipe("steel-cut-oats")
	job, err := cook.Admit(cook.Order{ID: "bench", Recipe: oats, Device: manifest, Conditions: execution.Conditions{HumanPresent: true, Now: time.Now()}})
	if err != nil {
		return err
	}
	session, err := appliance.Open(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	p := &person{Session: session, gatewayURL: gatewayURL, ingredients: job.Recipe.Ingredients}
	result := cook.Run(ctx, job, cook.Kitchen{Driver: p, Clock: session, Kernel: kernel.New(), Person: p})
	fmt.Printf("%s; heat unknown: %v; %s\n", result.Log.Outcome, result.HeatUnknown, result.Why)
	return nil
}

// A person does every step that they are asked to, and puts in the plant's pot
// what each task on the hob calls for.
type person struct {
	hardware.Session
	gatewayURL  string
	ingredients []recipe.Ingredient
	task        int
	filled      bool
	asked       cook.Question
}

func (p *person) Work(ctx context.Context, work device.Work) error {
	if t := work.Task; t != nil && t.ID > p.task && t.Station.Place.Heated() {
		p.task = t.ID
		for _, op := range p.load(t, work.Lid) {
			op.ResourceID = bench.Plant + ".simulator"
			if err := (link.Client{}).Call(ctx, patience, p.gatewayURL+"/invoke", op, nil); err != nil {
				return err
			}
		}
	}
	return p.Session.Work(ctx, work)
}

func (p *person) load(t *device.Task, lid device.Lid) (ops []hwlab.Operation) {
	for _, in := range p.ingredients {
		if slices.ContainsFunc(t.Inputs, func(part device.Portion) bool { return part.Lot == in.Ref }) {
			op := hwlab.Operation{Value: map[string]any{"ingredientId": in.IngredientID, "grams": in.EstimatedGrams()}}
			if op.CapabilityID = "pot.add"; !p.filled {
				op.CapabilityID, p.filled = "pot.fill", true
			}
			ops = append(ops, op)
		}
	}
	return append(ops, hwlab.Operation{Binding: hwlab.Binding{CapabilityID: "pot.lid"}, Value: lid})
}

func (*person) Present() bool                                    { return true }
func (*person) Watch(int, []device.Probe)                        {}
func (*person) Readings(samples []device.Sample) []device.Sample { return samples }
func (*person) Tell(string)                                      {}
func (p *person) Ask(q cook.Question)                            { p.asked = q }
func (p *person) Answer() (cook.Answer, bool) {
	return cook.Answer{Yes: p.asked.Kind == cook.DoStep}, true
}
