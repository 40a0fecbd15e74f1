package execution

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// DryRun decides whether a device can cook a recipe, and how, without heating
// anything. It stops at the first refusal. Either document may be a fragment.
func DryRun(r *recipe.Recipe, c *device.Capabilities, in Conditions) *Plan {
	d := newDryRun(r, c, in)
	if no := d.run(); no != nil {
		no.Detail = document.Clip(no.Detail, 500)
		d.plan.State, d.plan.Refusal, d.plan.Remedy = Refused, &no.Refusal, no.remedy
	}
	return &d.plan
}

type dryRun struct {
	Conditions
	recipe *recipe.Recipe
	device *device.Capabilities
	limits []device.Limit
	// senses are those of ownSenses that reach the step being planned.
	senses, ownSenses device.Senses

	equipment map[string]*recipe.Equipment
	kinds     map[string]recipe.FoodKind
	hazards   hazardLimits
	friedIn   map[string]bool
	// standIns remembers the answers of standIn.
	standIns map[string]string
	// These are indexed like the recipe's nodes.
	moves   []recipe.Move
	vessels []vessel
	points  [][]*recipe.CCP
	risks   []*trail

	plan   Plan
	warned map[string]bool
	// pointCount is how many control points the plan has so far.
	pointCount int
}

// A draft is a step while it is being planned.
type draft struct {
	Step
	index int
	node  *recipe.Node
	op    *recipe.Operation // nil for a vendor's own operation
	// ability is the device's entry for the operation, if the device does it.
	ability *device.Op
	ladder  []string
	// until is the node's condition, always as a tree.
	until     recipe.Condition
	setpoints []recipe.Setpoint
}

func newDraft(index int, node *recipe.Node) *draft {
	s := &draft{index: index, node: node, Step: Step{Node: node.ID, Op: node.Op}}
	s.op, _ = recipe.LookupOperation(node.Op)
	s.setpoints = recipe.Setpoints(s.op, node.Params)
	s.Method.Readers = map[string]VerifiedBy{}
	switch until := node.Until; {
	case until == nil:
	case until.IsCheck():
		s.until = recipe.Condition{
			All: []recipe.Condition{*until}, OnSensorMissing: until.OnSensorMissing,
			MinTime: until.MinTime, NominalTime: until.NominalTime, MaxTime: until.MaxTime,
		}
	default:
		s.until = *until
	}
	return s
}

// A veto is a refusal with its remedy.
type veto struct {
	Refusal
	remedy string
}

func refuse(reason RefusalReason, format string, args ...any) *veto {
	return &veto{Refusal: Refusal{Reason: reason, Detail: fmt.Sprintf(format, args...)}}
}

func (v *veto) unless(format string, args ...any) *veto {
	v.remedy = fmt.Sprintf(format, args...)
	return v
}

const bringAPerson = "have a person present (--human-present)"

func newDryRun(r *recipe.Recipe, c *device.Capabilities, in Conditions) *dryRun {
	d := &dryRun{
		Conditions: in, recipe: r, device: c,
		limits:    device.Enforced(in.Limits...),
		senses:    c.Senses(in.Now),
		equipment: make(map[string]*recipe.Equipment, len(r.Equipment)),
		kinds:     make(map[string]recipe.FoodKind, len(r.Ingredients)),
		hazards:   readHazards(r.Safety.Hazards),
		standIns:  map[string]string{},
		moves:     make([]recipe.Move, len(r.Process.Nodes)),
		plan:      Plan{State: Accepted, Steps: []Step{}},
		warned:    map[string]bool{},
	}
	for _, id := range in.Failed {
		delete(d.senses.Trusted, id)
		d.senses.Doubted[id] = device.Failed
	}
	if d.ownSenses = d.senses; in.Handless {
		d.plan.NoInput = Gaps(c, in)
	}
	for i := range r.Equipment {
		d.equipment[r.Equipment[i].Ref] = &r.Equipment[i]
	}
	for i := range r.Ingredients {
		if food, known := recipe.LookupFood(r.Ingredients[i].IngredientID); known {
			d.kinds[r.Ingredients[i].Ref] = food.Kind
		} else {
			d.warn("", "%s is not a food that we know, so no minimum core temperature is applied to it", r.Ingredients[i].IngredientID)
		}
	}
	flow := r.Flow()
	for _, move := range flow {
		d.moves[move.Node] = move
	}
	d.friedIn = friedIn(r.Process.Nodes, flow)
	d.vessels = d.followVessels(flow)
	d.points = d.pointsByNode()
	d.risks = d.followRisks(flow)
	return d
}

// checkProcess refuses a process for which no plan would mean anything.
func (d *dryRun) checkProcess() *veto {
	nodes := d.recipe.Process.Nodes
	if len(nodes) == 0 {
		return refuse(MissingCapability, "the recipe has no steps").unless("give a recipe that has process.nodes")
	}
	seen := make(map[string]bool, len(nodes))
	for i := range nodes {
		if seen[nodes[i].ID] {
			return refuse(MissingCapability, "two steps have the id %s", nodes[i].ID).unless("give each step an id of its own")
		}
		seen[nodes[i].ID] = nodes[i].ID != ""
	}
	if cycle := recipe.NewGraph(d.recipe).Cycle(); cycle != nil {
		return refuse(MissingCapability, "step %s waits for itself", nodes[cycle[0]].ID).unless("break the cycle in the recipe")
	}
	return nil
}

func (d *dryRun) run() *veto {
	if no := d.checkProcess(); no != nil {
		return no
	}
	if d.device.Capabilities.Ops == nil {
		d.warn("", "the manifest has no capabilities.ops, so the device can do no step")
	}
	for i := range d.recipe.Process.Nodes {
		s := newDraft(i, &d.recipe.Process.Nodes[i])
		if slices.Contains(d.Done, s.Node) {
			d.plan.Steps = append(d.plan.Steps, s.Step)
			continue
		}
		for _, check := range []func(*draft) *veto{
			d.assign, d.checkNumbers, d.reachSensors, d.checkLimits, d.checkAttendance, d.chooseRung,
			d.chooseStation, d.chooseCookware, d.addWater, d.checkOil,
			d.chooseThermometer, d.checkHandlessHeat, d.setPoints, d.setEnding, d.setAim, d.watchNearLimits,
		} {
			if no := check(s); no != nil {
				no.Node = s.Node
				return no
			}
		}
		d.plan.Steps = append(d.plan.Steps, s.Step)
	}
	if len(d.recipe.Prep.AdvanceTasks) > 0 {
		d.warn("", "the tasks under prep.advanceTasks have to be done beforehand")
	}
	for _, limitation := range d.device.CurrentLimitations {
		d.warn("", "the device reports a %s limitation: %s", limitation.Severity, cmp.Or(limitation.Detail, limitation.Area))
	}
	return cmp.Or(d.checkSupervision(), d.checkLevel())
}

func (d *dryRun) checkAttendance(s *draft) *veto {
	listed := d.device.Safety.UnattendedOps
	var why string
	switch {
	case s.By == Human:
		why = "is a person's step"
	case s.op != nil && s.op.Envelope != nil && !s.op.Envelope.Unattended:
		why = "may not run unattended"
	case listed != nil && !slices.Contains(listed, s.Op):
		if why = "is not among the device's unattendedOps"; d.Handless && !detects(d.ownSenses, "smoke") {
			why += ", and the device cannot sense smoke"
		}
	case slices.Contains(d.recipe.Safety.Abort.NeverLeave, s.Node):
		why = "is a step that the recipe says never to leave"
	case slices.ContainsFunc(d.limits, func(l device.Limit) bool { return demandsPresence(l, s) }):
		why = "may not run unattended under these limits"
	default:
		return nil
	}
	s.Method.Attended = true
	if d.HumanPresent {
		return nil
	}
	return refuse(NeedsHumanPresent, "%s %s", s.Op, why).unless(bringAPerson)
}

// demandsPresence lets a pack add to the operations that need a person. With
// no appliesTo, such a limit only restates the envelopes.
func demandsPresence(l device.Limit, s *draft) bool {
	narrowed := len(l.AppliesTo.Ops) > 0 || l.AppliesTo.Medium != ""
	return l.Kind == device.LimitUnattended && narrowed && l.Covers(s.Op, s.Method.Medium)
}

func (d *dryRun) checkSupervision() *veto {
	level := d.recipe.Safety.Supervision.Default
	if d.HumanPresent || level == "" || level == recipe.UnattendedOK {
		return nil
	}
	return refuse(NeedsHumanPresent, "the recipe's supervision is %s", level).unless(bringAPerson)
}

func (d *dryRun) checkLevel() *veto {
	level, least := d.recipe.Verification.Level, d.device.Safety.MinVerificationLevel
	if !slices.ContainsFunc(d.plan.Steps, func(s Step) bool { return s.By == Device }) {
		return nil
	}
	if !slices.Contains(level.Values(), level) {
		level = "" // or "draft" would sort above V3
	}
	stated := cmp.Or(string(level), "unverified")
	switch {
	case level < least.PresenceRequired:
		return refuse(MissingCapability, "the recipe is %s, and the device cooks nothing below %s", stated, least.PresenceRequired).
			unless("use a recipe verified to %s", least.PresenceRequired)
	case level < least.Unattended && !d.HumanPresent:
		return refuse(NeedsHumanPresent, "the recipe is %s, and the device cooks nothing below %s unattended", stated, least.Unattended).
			unless(bringAPerson)
	}
	return nil
}

// warn says each thing once, at the first node that it concerns.
func (d *dryRun) warn(node, format string, args ...any) {
	d.note(Warning{Node: node, Message: fmt.Sprintf(format, args...)})
}

func (d *dryRun) note(w Warning) {
	if !d.warned[w.Message] {
		d.warned[w.Message] = true
		d.plan.Warnings = append(d.plan.Warnings, w)
	}
}
