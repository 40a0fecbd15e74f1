// Package cook takes an order through admission and cooks it: it follows the
// plan step by step, controls each medium into its band, asks a person where it
// has to, and writes down what happened. Its every command goes through the
// kernel, and it cannot tell a simulated device from a real one.
package cook

import (
	"cmp"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/recipe"
)

// An Order is what to cook, on what, and for whom.
type Order struct {
	// ID becomes that of the log.
	ID     string
	Recipe *document.Document
	Device *document.Document
	// RecipeHash, if set, is the only revision that may be cooked.
	RecipeHash string
	// Rules are asked in turn, before the recipe's steps are looked at.
	Rules []Rule
	// Servings is the recipe's own yield if 0.
	Servings       float64
	AllergenBlocks []string
	Oversight      Oversight
	// Soil is what the device's vessels and tools have touched.
	Soil wash.Rack
	execution.Conditions
}

// A Rule is a reason to refuse that lies outside the recipe and the device, such
// as a recall or a mandate. It returns nil if it has no objection.
type Rule func(*Job) *execution.Plan

// A Job is an order that has been through admission. It is not changed by
// being run.
type Job struct {
	Order Order
	// Recipe is scaled to the servings ordered.
	Recipe *recipe.Recipe
	Device *device.Capabilities
	// Plan says whether the order was accepted.
	Plan *execution.Plan
	// Soiling is what it does to the device's vessels and tools.
	Soiling wash.Course

	limits []device.Limit
	// fired are the limits that admission itself enforced.
	fired     []device.Limit
	incidents []Incident
}

// longestRun bounds a run, so that a recipe cannot hold a device for ever.
const longestRun = 14 * 24 * time.Hour

// Admit decides whether an order may start. A refusal is in the job's plan; an
// error means that a document could not be read.
func Admit(order Order) (*Job, error) {
	r, err := recipe.Decode(order.Recipe)
	if err != nil {
		return nil, err
	}
	c, err := device.DecodeCapabilities(order.Device)
	if err != nil {
		return nil, err
	}
	job := &Job{Order: order, Recipe: r, Device: c, limits: device.Enforced(order.Limits...)}
	for _, check := range []func() *execution.Plan{job.checkHash, job.checkRules, job.screenText, job.checkAllergens, job.scale, job.checkTimes} {
		if job.Plan = check(); job.Plan != nil {
			return job, nil
		}
	}
	job.Plan = execution.DryRun(job.Recipe, c, order.Conditions)
	if refusal := job.Plan.Refusal; refusal != nil && refusal.Reason == execution.NeedsHumanPresent {
		job.fire(device.LimitUnattended)
	}
	job.planWashes()
	if r.Hash != "" && r.Hash != order.Recipe.Hash() {
		job.Plan.Warnings = append(job.Plan.Warnings, execution.Warning{Message: "the recipe has been edited since the hash in it was taken"})
	}
	for _, warning := range job.Plan.Warnings {
		if warning.Incident != "" {
			job.incidents = append(job.incidents, Incident{Type: warning.Incident, Node: warning.Node, Detail: warning.Message})
		}
	}
	return job, nil
}

// Refuse returns a plan that says no, why, and what would get past it.
func Refuse(reason execution.RefusalReason, detail, remedy string) *execution.Plan {
	return &execution.Plan{
		State: execution.Refused, Refusal: &execution.Refusal{Reason: reason, Detail: document.Clip(detail, 500)},
		Remedy: remedy, Steps: []execution.Step{},
	}
}

// fire notes every limit of a kind as enforced, and reports whether one of them
// does more than alert.
func (j *Job) fire(kind device.LimitKind) (blocks bool) {
	for _, limit := range j.limits {
		if limit.Kind == kind {
			j.fired, blocks = append(j.fired, limit), blocks || limit.Action != device.Alert
		}
	}
	return blocks
}

func (j *Job) checkHash() *execution.Plan {
	if want, have := j.Order.RecipeHash, j.Order.Recipe.Hash(); want != "" && want != have {
		return Refuse(execution.RecipeHashMismatch, "the revision held here is "+have, "ask for that revision, or give this kitchen the one you mean")
	}
	return nil
}

func (j *Job) checkRules() *execution.Plan {
	for _, rule := range j.Order.Rules {
		if plan := rule(j); plan != nil {
			return plan
		}
	}
	return nil
}

func (j *Job) checkAllergens() *execution.Plan {
	present, unstated := j.Recipe.Allergens()
	for _, name := range j.Order.AllergenBlocks {
		blocked, known := recipe.ParseAllergen(name)
		var detail, remedy string
		switch {
		case !known:
			detail = fmt.Sprintf("%q is not an allergen that recipes declare, so it cannot be ruled out", name)
			remedy = "name one of " + recipe.AllergenSet(1<<14-1).String()
		case blocked&present != 0:
			detail, remedy = fmt.Sprintf("the recipe holds, or may hold, %s", blocked&present), "choose another recipe; nothing is substituted"
		case blocked&unstated != 0:
			detail = fmt.Sprintf("the recipe does not rule out %s", blocked&unstated)
			remedy = "use a recipe of V1 or above that has a safety.allergens.eu14 list, and no allergen name that we cannot read"
		default:
			continue
		}
		j.fire(device.LimitAllergenBlock)
		return Refuse(execution.AllergenBlock, detail, remedy)
	}
	return nil
}

func (j *Job) scale() *execution.Plan {
	if j.Order.Servings == 0 {
		return nil
	}
	scaled, err := j.Recipe.Scaled(j.Order.Servings)
	if err != nil {
		return Refuse(execution.EnvelopeOutOfRange, err.Error(), "order a number in that range, and cook more than once if need be")
	}
	j.Recipe = scaled
	return nil
}

// checkTimes refuses what this executor is too slow, or not patient enough, for.
func (j *Job) checkTimes() *execution.Plan {
	for _, limit := range j.limits {
		if within, ok := limit.MaxTime(); ok && limit.Kind == device.LimitStop && within < Period {
			return Refuse(execution.SafetyLimit, fmt.Sprintf("limit %s asks for a stop within %v, and the control period is %v", limit.ID, within, Period),
				"leave so quick a stop to hardware")
		}
	}
	var total time.Duration
	for _, node := range j.Recipe.Process.Nodes {
		until := cmp.Or(node.Until, &recipe.Condition{})
		if total += min(length(until.MinTime), longestRun+1); total > longestRun {
			return Refuse(execution.MissingCapability, "the steps take more than the limit of 14 days", "split the recipe where it is left to stand")
		}
	}
	return nil
}

// length is 0 for a duration that is absent. Validation reports unreadable ones.
func length(d document.Duration) time.Duration {
	value, _ := d.Value()
	return min(value, 2*longestRun)
}
