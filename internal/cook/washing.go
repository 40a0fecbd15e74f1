package cook

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/recipe"
)

// dedication is the member of a manifest that lists the classes kept for halal food.
const dedication = "x-halalDedicated"

// planWashes is the last of admission. A meal plans them stint by stint.
func (j *Job) planWashes() {
	if j.Plan.Refusal == nil && j.Order.Done == nil {
		*j = *j.Washing(wash.Follow(j.Recipe, j.Plan.Steps), j.Order.Soil, 0)
	}
}

// Washing takes a dish through the steps of an accepted job, on a device with this
// rack. It returns the job with its washes, which follow so many earlier ones, or refused.
func (j *Job) Washing(dish *wash.Dish, rack wash.Rack, earlier int) *Job {
	job, plan := *j, *j.Plan
	job.Plan = &plan
	var dedicated []string
	if raw, stated := j.Device.Extensions[dedication]; stated && json.Unmarshal(raw, &dedicated) != nil {
		job.Plan = Refuse(execution.MissingCapability, "the manifest's "+dedication+" cannot be read", "make it a list of classes, such as cw.eq.tool.knife")
		return &job
	}
	for i, class := range dedicated {
		dedicated[i] = wash.KindOf(class)
	}
	if job.Soiling = dish.Plan(rack, dedicated, j.includes); job.Soiling.Barred != "" {
		job.Plan = Refuse(execution.MissingEquipment,
			fmt.Sprintf("the device keeps its %s for halal food, and this step's is not known to be halal", job.Soiling.Barred),
			"cook it on another device, or choose another recipe")
		job.Plan.Refusal.Node = job.Soiling.BarredAt
		return &job
	}

	plan.Washes = slices.Clone(job.Soiling.Washes)
	for i := range plan.Washes {
		w := &plan.Washes[i]
		for w.Node = fmt.Sprint("wash-", earlier+i+1); slices.ContainsFunc(j.Recipe.Process.Nodes, func(n recipe.Node) bool { return n.ID == w.Node }); {
			w.Node += "-x"
		}
		if w.By = j.washer(); w.By == "" {
			job.Plan = refuseUnwashed(w)
			break
		}
	}
	return &job
}

func refuseUnwashed(w *execution.Wash) *execution.Plan {
	remedy := "have a person present (--human-present), or use a device that can do " + recipe.OpClean
	if !slices.ContainsFunc(w.Tools, func(t device.Tool) bool { return t.ID != "" }) {
		remedy = "wash them and say so (cookwala washed), or " + remedy
	}
	plan := Refuse(execution.NeedsHumanPresent, fmt.Sprintf("somebody has to %s; the device cannot, and nobody is there", w), remedy)
	plan.Refusal.Node = w.Before
	return plan
}

// washer is empty if there is nobody to wash.
func (j *Job) washer() execution.Doer {
	able := slices.ContainsFunc(j.Device.Capabilities.Ops, func(op device.Op) bool { return op.Op == recipe.OpClean })
	switch {
	case able && !j.Order.Handless && j.Device.Limitation(recipe.OpClean) == nil:
		return execution.Device
	case j.Order.HumanPresent:
		return execution.Human
	default:
		return ""
	}
}

// SoilIfServed is how the device's rack stands once the job has been served.
func (j *Job) SoilIfServed() wash.Rack {
	return j.Order.Soil.Washed(j.Soiling.Kinds...).With(j.Soiling.Left)
}

// washBefore does any wash that is planned before a step, as a step of its own at
// the sink, and then waits for that step's turn again.
func (r *run) washBefore(next *step, links []recipe.Link) *ending {
	i := slices.IndexFunc(r.job.Plan.Washes, func(w execution.Wash) bool { return w.Before == next.Node })
	if i < 0 {
		return nil
	}
	s := newWash(&r.job.Plan.Washes[i])
	r.step, s.startedAt = s, r.elapsed
	r.progress.Step, r.progress.Known, r.progress.Share, r.progress.Handled = &s.Step, false, 0, false
	end := r.do(s)
	s.endedAt = r.elapsed
	if r.logStep(s, end); end != nil {
		return end
	}
	r.result.Washes = append(r.result.Washes, *s.wash)
	r.result.Explain()
	*next = *newStep(r.job.Recipe, r.plan, next.move) // a sensor may have failed meanwhile
	return r.awaitTurn(next, links)
}

func newWash(w *execution.Wash) *step {
	planned := execution.Step{Node: w.Node, Op: recipe.OpClean, By: w.By, VerifiedBy: execution.ByTime, Method: execution.Method{
		Station:  device.Station{ID: string(device.PlaceCounter), Place: device.PlaceCounter},
		Cookware: device.Cookware{ID: "#sink", Class: "cw.eq.tool.bowl", CapacityMl: 10_000, DiameterMm: 350},
		Until:    new(recipe.Condition),
	}}
	if w.By == execution.Human {
		planned.VerifiedBy = execution.ByHuman
	}
	node := recipe.Node{ID: w.Node, Op: recipe.OpClean}
	s := newStep(&recipe.Recipe{Process: recipe.Process{Nodes: []recipe.Node{node}}}, &execution.Plan{Steps: []execution.Step{planned}}, recipe.Move{Output: "#" + w.Node})
	s.wash, s.tools, s.loaded = w, w.Tools, true
	return s
}
