package execution

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// softEggC is the least that the default pack accepts for eggs with set whites.
const softEggC = 63

// A risk is an ingredient whose food class has a minimum core temperature.
type risk struct {
	lot   string
	class recipe.FoodClass
	// raw is set where the ingredient leaves the process without being cooked.
	raw bool
}

// pointsByNode goes by both ends of the link between a step and its control point.
func pointsByNode(r *recipe.Recipe) [][]*recipe.CCP {
	byNode, byID := map[string][]*recipe.CCP{}, map[string]*recipe.CCP{}
	for i := range r.Safety.CCPs {
		ccp := &r.Safety.CCPs[i]
		byNode[ccp.Node], byID[ccp.ID] = append(byNode[ccp.Node], ccp), ccp
	}
	points := make([][]*recipe.CCP, len(r.Process.Nodes))
	for i := range points {
		node := &r.Process.Nodes[i]
		points[i] = byNode[node.ID]
		if ccp := byID[node.CCP]; node.CCP != "" && !slices.Contains(points[i], ccp) {
			points[i] = append(slices.Clip(points[i]), cmp.Or(ccp, &recipe.CCP{ID: node.CCP}))
		}
	}
	return points
}

// followRisks finds the step that has to make each risky ingredient safe: the
// first to cook it under a control point on its core, or else the last to cook it.
func (d *dryRun) followRisks(flow []recipe.Move) [][]risk {
	nodes := d.recipe.Process.Nodes
	// cookedLater holds the lots that are used, and says whether all of each gets cooked.
	cookedLater := map[string]bool{}
	for _, move := range slices.Backward(flow) {
		for _, draw := range move.Draws {
			sofar, used := cookedLater[draw.Lot]
			cookedLater[draw.Lot] = (sofar || !used) && (cooks(&nodes[move.Node]) || cookedLater[move.Output])
		}
	}

	risks := make([][]risk, len(nodes))
	pending := map[string][]risk{}
	for i := range d.recipe.Ingredients {
		ingredient := &d.recipe.Ingredients[i]
		r := risk{lot: ingredient.Ref, class: ingredient.Food().Class}
		if r.class == "" || !slices.ContainsFunc(d.limits, r.isBoundBy) {
			continue
		}
		pending[r.lot] = []risk{r}
		if _, used := cookedLater[r.lot]; !used && len(flow) > 0 && nodes[len(nodes)-1].Op == recipe.OpLegacyStep {
			risks[len(nodes)-1] = append(risks[len(nodes)-1], r) // written steps do not say what they use
		}
	}
	for _, move := range flow {
		var carried []risk
		for _, draw := range move.Draws {
			carried = append(carried, pending[draw.Lot]...)
		}
		slices.SortFunc(carried, func(a, b risk) int { return strings.Compare(a.lot, b.lot) })
		carried = slices.Compact(carried)

		_, used := cookedLater[move.Output]
		switch {
		case cooks(&nodes[move.Node]) && (!cookedLater[move.Output] || d.checksCore(move.Node)):
			risks[move.Node] = append(risks[move.Node], carried...)
		case used:
			pending[move.Output] = carried
		default:
			for _, r := range carried {
				r.raw = true
				risks[move.Node] = append(risks[move.Node], r)
			}
		}
	}
	return risks
}

func (r risk) isBoundBy(l device.Limit) bool {
	class := l.AppliesTo.FoodClass
	return l.Kind == device.LimitMinCoreTemp && l.Min != nil && (class == "" || class == string(r.class))
}

func cooks(n *recipe.Node) bool {
	op, ok := recipe.LookupOperation(n.Op)
	return ok && (op.Family == recipe.FamilyHeat && n.Op != opHold && n.Op != "cw.op.melt" || n.Op == recipe.OpLegacyStep)
}

const opHold = "cw.op.hold"

func (d *dryRun) checksCore(index int) bool {
	for _, ccp := range d.points[index] {
		if _, ok := coreFloor(cmp.Or(ccp.Limit, d.recipe.Process.Nodes[index].Until)); ok {
			return true
		}
	}
	return false
}

// coreFloor is the highest core temperature that a condition asks for.
func coreFloor(tree *recipe.Condition) (floorC float64, found bool) {
	for check := range tree.Checks() {
		if floor, ok := check.Floor(); ok && MediumOf(check.Sensor) == recipe.MediumProduct {
			floorC, found = max(floorC, floor), true
		}
	}
	return floorC, found
}

// setPoints lists what has to be verified before the step can end, and who does it.
func (d *dryRun) setPoints(s *draft) *veto {
	for _, ccp := range d.points[s.index] {
		s.Method.Points = append(s.Method.Points, ControlPoint{ID: ccp.ID, Check: d.criticalLimit(s, ccp)})
	}
	for _, r := range d.risks[s.index] {
		for _, limit := range d.limits {
			if !r.isBoundBy(limit) {
				continue
			}
			if r.raw {
				return refuse(SafetyLimit, "%s is never cooked, and limit %s requires %g °C at its core", r.lot, limit.ID, *limit.Min).
					unless("cook it, or name an ingredient that is sold cooked or pasteurised")
			}
			if d.allowsSoftEggs(s, limit) {
				limit.Min = new(float64(softEggC))
			}
			if band := s.Method.Band; band != nil && *limit.Min > band.Max {
				return refuse(SafetyLimit, "%s stays under %.4g °C, and limit %s requires %g °C at the core", s.Op, band.Max, limit.ID, *limit.Min).
					unless("cook it by a hotter method")
			}
			check := &recipe.Condition{Sensor: SenseCore, Target: r.lot, Gte: limit.Min, HoldFor: limit.HoldFor}
			s.Method.Points = append(s.Method.Points, ControlPoint{ID: limit.ID, Check: check, Limit: &limit, Lot: r.lot})
		}
	}
	for _, point := range s.Method.Points {
		if no := d.findWitness(s, point); no != nil {
			return no
		}
	}
	return nil
}

// criticalLimit is a point's own limit. Without one, it is the step's condition
// if that has a number, and for hot holding the pack's temperature too.
func (d *dryRun) criticalLimit(s *draft, ccp *recipe.CCP) *recipe.Condition {
	if ccp.Limit != nil {
		return ccp.Limit
	}
	var all []recipe.Condition
	for check := range s.node.Until.Checks() {
		_, hasFloor := check.Floor()
		if _, hasCeiling := check.Ceiling(); hasFloor || hasCeiling {
			until := s.node.Until
			all = append(all, recipe.Condition{All: until.All, Any: until.Any, Not: until.Not})
			break
		}
	}
	for _, limit := range d.limits {
		if limit.Kind == device.LimitTimeTemp && limit.Min != nil && s.Op == opHold && limit.Covers(s.Op, s.Method.Medium) {
			all = append(all, recipe.Condition{Sensor: SenseCore, Gte: limit.Min})
		}
	}
	if all == nil {
		return nil
	}
	return &recipe.Condition{All: all}
}

// allowsSoftEggs makes the one exception that the default pack words but cannot
// state: a recipe may ask for set whites and less heat, unless a diner is at risk.
func (d *dryRun) allowsSoftEggs(s *draft, limit device.Limit) bool {
	if d.Vulnerable || limit.ID != "core.egg_dishes" || *limit.Min != 71 {
		return false
	}
	asked := &recipe.Condition{}
	if s.node.Until != nil {
		asked.All = append(asked.All, *s.node.Until)
	}
	for _, ccp := range d.points[s.index] {
		if ccp.Limit != nil {
			asked.All = append(asked.All, *ccp.Limit)
		}
	}
	_, hasFloor := coreFloor(asked)
	return hasFloor && len(d.points[s.index]) > 0 && reads(asked, "cw.sense.egg_whites_set")
}

// findWitness accepts only a trusted sensor or a person for a control point.
func (d *dryRun) findWitness(s *draft, point ControlPoint) *veto {
	if point.Check == nil && !d.HumanPresent {
		return refuse(NeedsHumanPresent, "control point %s has no limit that a machine can check, so a person has to confirm it", point.ID).
			unless("%s, or give the point a limit", bringAPerson)
	}
	for check := range point.Check.Checks() {
		id := check.Reads()
		switch {
		case d.canRead(check):
			s.Method.Readers[id] = BySensor
		case d.HumanPresent && (s.By == Human || s.node.Until == nil || s.node.Until.OnSensorMissing != recipe.FallbackRefuse):
			d.explainDoubt(s, id)
			s.Method.Readers[id] = ByHuman
			if MediumOf(id) != "" {
				d.needsThermometer(s)
			}
		default:
			return d.cannotRead(id, "control point "+point.ID+" cannot rest on an estimate", !d.HumanPresent)
		}
	}
	return nil
}
