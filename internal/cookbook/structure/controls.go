package structure

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A Control is a critical control point: a least core temperature at the end of an action.
type Control struct {
	Action string `json:"action"`
	// Ingredient is empty where the probe goes into the dish as a whole.
	Ingredient string            `json:"ingredient,omitzero"`
	CoreC      float64           `json:"coreC"`
	HoldFor    document.Duration `json:"holdFor,omitzero"`
	// Limit is the id of the limit that requires it, if one does.
	Limit string `json:"limit,omitzero"`
}

// Check is the control as a condition.
func (c Control) Check() *recipe.Condition {
	return &recipe.Condition{Sensor: execution.SenseCore, Target: c.Ingredient, Gte: &c.CoreC, Unit: recipe.DegC, HoldFor: c.HoldFor}
}

// controls finds where the limits' core temperatures fall due, and adds those
// that the actions state. Of two figures the higher holds.
func (r *Review) controls() (all []Control, open []Point) {
	required := r.required()
	reached := map[string]bool{}
	contents := r.contents()
	for n, a := range r.Actions() {
		for _, c := range required[a.ID] {
			if reached[c.Ingredient] = true; a.CoreC != nil && *a.CoreC < c.CoreC {
				open = append(open, Point{Kind: CoreRaised, Step: n, Action: a.ID, Ingredient: c.Ingredient, TempC: c.CoreC})
			} else if a.CoreC != nil {
				c.CoreC = *a.CoreC
			}
			all = append(all, c)
		}
		if a.CoreC != nil && a.Heats() && len(required[a.ID]) == 0 {
			all = append(all, Control{Action: a.ID, Ingredient: r.flesh(contents[a.ID]), CoreC: *a.CoreC})
		}
	}
	for i := range r.base.Ingredients {
		ref := r.base.Ingredients[i].Ref
		leastC, bound := r.leastCoreC(&r.base.Ingredients[i])
		if !bound {
			continue
		}
		point := Point{Kind: NeverCooked, Ingredient: ref, TempC: leastC, Blocks: true}
		if n, id := r.escapes(ref, required); id != "" || !reached[ref] {
			point.Step, point.Action = n, id
			open = append(open, point)
		}
	}
	return all, open
}

func (r *Review) leastCoreC(i *recipe.Ingredient) (leastC float64, bound bool) {
	class := i.Food().Class
	for _, l := range device.Enforced(r.limits...) {
		if l.Kind == device.LimitMinCoreTemp && l.Min != nil && class != "" && cmp.Or(l.AppliesTo.FoodClass, string(class)) == string(class) {
			leastC, bound = max(leastC, *l.Min), true
		}
	}
	return leastC, bound
}

// escapes finds where some of an ingredient leaves the process without having
// passed a control point.
func (r *Review) escapes(ref string, required map[string][]Control) (step int, action string) {
	raw, taken := map[string]bool{}, r.taken()
	for n, a := range r.Actions() {
		holds := slices.Contains(a.Ingredients, ref) || slices.ContainsFunc(a.From, func(id string) bool { return raw[id] })
		raw[a.ID] = holds && !slices.ContainsFunc(required[a.ID], func(c Control) bool { return c.Ingredient == ref })
		if raw[a.ID] && !taken[a.ID] {
			return n, a.ID
		}
	}
	return 0, ""
}

// required asks the dry run, so that the review and the kitchen agree on the step.
// It is given the bare flow of food, for a person to do, so that no mistake in a
// temperature or gap in a device hides a point.
func (r *Review) required() map[string][]Control {
	outline := &recipe.Recipe{Ingredients: r.base.Ingredients}
	for _, a := range r.Actions() {
		node := recipe.Node{ID: a.ID, Op: a.Op, Inputs: a.inputs(), Output: outputOf(a.ID)}
		if a.is("deep_fry") {
			node.Op = opPrefix + "saute" // which is not refused for want of oil
		}
		if a.CoreC != nil && a.Heats() {
			outline.Safety.CCPs = append(outline.Safety.CCPs, recipe.CCP{ID: a.ID, Node: a.ID, Limit: Control{CoreC: *a.CoreC}.Check()})
		}
		outline.Process.Nodes = append(outline.Process.Nodes, node)
	}
	plan, _, _ := everyRefusal(func(skip []string) (*execution.Plan, error) {
		return execution.DryRun(outline, new(device.Capabilities), execution.Conditions{HumanPresent: true, Limits: r.limits, Done: skip}), nil
	})
	required := map[string][]Control{}
	for _, step := range plan.Steps {
		for _, p := range step.Method.Points {
			if p.Limit != nil {
				required[step.Node] = append(required[step.Node], Control{step.Node, p.Lot, *p.Limit.Min, p.Limit.HoldFor, p.Limit.ID})
			}
		}
	}
	return required
}

// everyRefusal goes past each step at which a dry run stops, and returns the last plan.
func everyRefusal(dryRun func(skip []string) (*execution.Plan, error)) (plan *execution.Plan, refusals []execution.Refusal, err error) {
	var skip []string
	for {
		if plan, err = dryRun(skip); err != nil || plan.Refusal == nil {
			return plan, refusals, err
		}
		node := plan.Refusal.Node
		if refusals = append(refusals, *plan.Refusal); node == "" || slices.Contains(skip, node) {
			return plan, refusals, nil
		}
		skip = append(skip, node)
	}
}

// flesh is the meat or fish among some ingredients, which is where a probe belongs.
func (r *Review) flesh(refs []string) string {
	if found := r.larder.among(refs).where(func(f *food) bool { return f.is(recipe.KindMeat, recipe.KindMince, recipe.KindFish) }); len(found) > 0 {
		return found[0].ref
	}
	return ""
}

// contents gives the ingredients that have gone into each action, by whatever way.
func (d *Draft) contents() map[string][]string {
	contents := map[string][]string{}
	for _, a := range d.Actions() {
		refs := slices.Clone(a.Ingredients)
		for _, id := range a.From {
			refs = append(refs, contents[id]...)
		}
		slices.Sort(refs)
		contents[a.ID] = slices.Compact(refs)
	}
	return contents
}

// FirstFood is the ref of an ingredient by which to know an action's result, or "".
func (d *Draft) FirstFood(action string) string {
	first := map[string]string{}
	for _, a := range d.Actions() {
		for _, id := range a.From {
			first[a.ID] = cmp.Or(first[a.ID], first[id])
		}
		if len(a.Ingredients) > 0 {
			first[a.ID] = a.Ingredients[0]
		}
	}
	return first[action]
}

// taken has the actions whose result another uses.
func (d *Draft) taken() map[string]bool {
	taken := map[string]bool{}
	for _, a := range d.Actions() {
		for _, id := range a.From {
			taken[id] = true
		}
	}
	return taken
}
