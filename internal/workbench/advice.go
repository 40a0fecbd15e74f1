package workbench

import (
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// Uses lists the operations of a recipe and the sensors and cues that would
// best verify them: the top of each ladder, and whatever its conditions, targets
// and control points read. A plan adds what limits ask for, such as a core probe.
func Uses(r *recipe.Recipe, plan *execution.Plan) []string {
	var ids []string
	read := func(tree *recipe.Condition) {
		for check := range tree.Checks() {
			ids = append(ids, check.Reads())
		}
	}
	for _, node := range r.Process.Nodes {
		op, known := recipe.LookupOperation(node.Op)
		if known && !op.Executable {
			continue
		}
		ids = append(ids, node.Op)
		target, _ := node.Params.Target()
		aimed := target != nil && target.Sensor != ""
		if aimed {
			ids = append(ids, target.Sensor)
		}
		// The target of a heat step takes the place of its ladder.
		if known && op.Envelope != nil && (!aimed || node.Op != recipe.OpHeat) {
			ids = append(ids, op.Envelope.SensorLadder[0])
		}
		read(node.Until)
	}
	for _, point := range r.Safety.CCPs {
		read(point.Limit)
	}
	for _, step := range plan.Steps {
		if step.Method.Thermometer != "" {
			ids = append(ids, step.Method.Thermometer)
		}
		for _, point := range step.Method.Points {
			read(point.Check)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// suspects are the kinds of part whose lack can be behind a refusal.
var suspects = map[execution.RefusalReason][]Kind{
	execution.MissingCapability:       {Operation, Heater, Setting},
	execution.NeedsHumanPresent:       {Setting},
	execution.MissingSensorNoFallback: {Sensor, Cue, Setting},
	execution.MissingEquipment:        {Heater, Vessel},
}

// Fixes finds the parts of which any one, if ticked, takes a refused plan past
// the step that it stopped at. It guesses nothing: each is tried in a dry run.
func (b Build) Fixes(r *recipe.Recipe, refused *execution.Plan, dryRun func(Build) (*execution.Plan, error)) ([]Part, error) {
	var fixes []Part
	for _, kind := range suspects[refused.Refusal.Reason] {
		for _, part := range b.bench.Of(kind) {
			concerned := func(n recipe.Node) bool { return n.ID == refused.Refusal.Node && n.Op == part.ID }
			if b.Has(part.ID) || kind == Operation && !slices.ContainsFunc(r.Process.Nodes, concerned) {
				continue
			}
			plan, err := dryRun(b.With(part.ID))
			if err != nil {
				return nil, err
			}
			at := len(refused.Steps)
			// The wrong heater only gets a preheating handed to a person.
			dodged := kind == Heater && len(plan.Steps) > at && plan.Steps[at].By == execution.Human
			if plan.Refusal == nil || len(plan.Steps) > at && !dodged {
				fixes = append(fixes, part)
			}
		}
	}
	// Any cue brings the camera, and would seem to help where only that does.
	if slices.ContainsFunc(fixes, func(p Part) bool { return p.ID == Camera }) {
		fixes = slices.DeleteFunc(fixes, func(p Part) bool { return p.Kind == Cue })
	}
	return fixes, nil
}

// DeviceSteps counts those of a plan that are not left to a person.
func DeviceSteps(plan *execution.Plan) (n int) {
	for _, step := range plan.Steps {
		if step.By == execution.Device {
			n++
		}
	}
	return n
}
