package execution

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// The default pack's limit on eggs, its figure, and the least that it accepts
// when the whites are set.
const (
	eggLimit = "core.egg_dishes"
	firmEggC = 71
	softEggC = 63
)

// maxPoints bounds a plan, which could otherwise have a point for every
// ingredient at every step.
const maxPoints = 50_000

// pointsByNode goes by both ends of the link between a step and its control point.
func (d *dryRun) pointsByNode() [][]*recipe.CCP {
	r := d.recipe
	byNode, byID := map[string][]*recipe.CCP{}, map[string]*recipe.CCP{}
	for i := range r.Safety.CCPs {
		ccp := &r.Safety.CCPs[i]
		byNode[ccp.Node], byID[ccp.ID] = append(byNode[ccp.Node], ccp), ccp
	}
	delete(byNode, "")
	points, placed := make([][]*recipe.CCP, len(r.Process.Nodes)), map[*recipe.CCP]bool{}
	for i := range points {
		node := &r.Process.Nodes[i]
		points[i] = byNode[node.ID]
		delete(byNode, node.ID)
		if ccp := byID[node.CCP]; node.CCP != "" && !slices.Contains(points[i], ccp) {
			points[i] = append(points[i], cmp.Or(ccp, &recipe.CCP{ID: node.CCP}))
		}
		for _, ccp := range points[i] {
			placed[ccp] = true
		}
	}
	for i := range r.Safety.CCPs {
		if ccp := &r.Safety.CCPs[i]; !placed[ccp] {
			d.warn("", "control point %s belongs to no step, so nothing verifies it", ccp.ID)
		}
	}
	return points
}

// hasCoreFloor reports whether a condition asks for a least core temperature.
func hasCoreFloor(tree *recipe.Condition) bool {
	for check := range tree.Checks() {
		if _, ok := check.Floor(); ok && MediumOf(check.Sensor) == recipe.MediumProduct {
			return true
		}
	}
	return false
}

// setPoints lists what has to be verified before the step can end, and who does it.
func (d *dryRun) setPoints(s *draft) *veto {
	fromPacks, no := d.packPoints(s)
	if no != nil {
		return no
	}
	var standing *recipe.Condition
	if len(d.points[s.index]) > 0 {
		standing = d.standingLimit(s, fromPacks)
	}
	for _, ccp := range d.points[s.index] {
		if ccp.Limit != nil {
			s.Method.Points = append(s.Method.Points, ControlPoint{ID: ccp.ID, Check: ccp.Limit})
		}
		if !isMeasured(ccp.Limit) {
			s.Method.Points = append(s.Method.Points, ControlPoint{ID: ccp.ID, Check: standing})
		}
	}
	s.Method.Points = append(s.Method.Points, fromPacks...)
	if d.pointCount += len(s.Method.Points); d.pointCount > maxPoints {
		return tooManyPoints()
	}
	witnessed := map[*recipe.Condition]bool{}
	for _, point := range s.Method.Points {
		if witnessed[point.Check] {
			continue
		}
		witnessed[point.Check] = true
		if no := d.findWitness(s, point); no != nil {
			return no
		}
	}
	return nil
}

func tooManyPoints() *veto {
	return refuse(MissingCapability, "the plan has more than the limit of 50,000 control points").unless("split the recipe")
}

// packPoints are the minimum core temperatures that fall due in a step.
func (d *dryRun) packPoints(s *draft) ([]ControlPoint, *veto) {
	trail := d.risks[s.index]
	if trail == nil {
		return nil, nil
	}
	hottestC, _ := d.ceiling(s, s.Method.Medium)
	if band := s.Method.Band; band != nil {
		hottestC = min(hottestC, band.Max)
	}
	whites := d.softEggWhites(s)

	var points []ControlPoint
	softened := false
	for _, r := range trail.risks() {
		for _, limit := range d.limits {
			if !r.isBoundBy(limit) {
				continue
			}
			if trail.raw {
				return nil, refuse(SafetyLimit, "%s is never cooked, and limit %s requires %g °C at its core", r.lot, limit.ID, *limit.Min).
					unless("cook it, or name an ingredient that is sold cooked or pasteurised")
			}
			if whites != nil && limit.ID == eggLimit && *limit.Min == firmEggC {
				limit.Min, softened = new(float64(softEggC)), true
			}
			if *limit.Min > hottestC {
				return nil, refuse(SafetyLimit, "%s stays under %.4g °C, and limit %s requires %g °C at the core", s.Op, hottestC, limit.ID, *limit.Min).
					unless("cook it by a hotter method")
			}
			check := &recipe.Condition{Sensor: SenseCore, Target: r.lot, Gte: limit.Min, HoldFor: limit.HoldFor}
			points = append(points, ControlPoint{ID: limit.ID, Check: check, Limit: &limit, Lot: r.lot})
		}
		if len(points) > maxPoints {
			return nil, tooManyPoints()
		}
	}
	if softened { // the lower figure holds only together with set whites
		points = append(points, ControlPoint{ID: eggLimit, Check: whites})
	}
	return points, nil
}

// isMeasured reports whether a condition needs a reading to come true, or
// whether waiting could be enough.
func isMeasured(c *recipe.Condition) bool {
	if c == nil {
		return false
	}
	measured := func(c recipe.Condition) bool { return isMeasured(&c) }
	timed := func(c recipe.Condition) bool { return !isMeasured(&c) }
	return c.IsCheck() || slices.ContainsFunc(c.All, measured) || len(c.Any) > 0 && !slices.ContainsFunc(c.Any, timed) || isMeasured(c.Not)
}

// standingLimit is for a point with no measurable limit of its own: the step's
// condition if that has a number, and the packs' temperatures. It is nil if
// there is no number anywhere.
func (d *dryRun) standingLimit(s *draft, fromPacks []ControlPoint) *recipe.Condition {
	var all []recipe.Condition
	if until := (recipe.Condition{All: s.until.All, Any: s.until.Any, Not: s.until.Not}); isMeasured(&until) && hasNumber(&until) {
		all = append(all, until)
	}
	for _, limit := range d.limits {
		inDegrees := limit.Unit == "" || limit.Unit == string(recipe.DegC)
		if limit.Kind == device.LimitTimeTemp && limit.Min != nil && inDegrees && s.Op == opHold && limit.Covers(s.Op, s.Method.Medium) {
			all = append(all, recipe.Condition{Sensor: SenseCore, Gte: limit.Min})
		}
	}
	if all == nil { // otherwise these are points beside it, which comes to the same
		for _, point := range fromPacks {
			all = append(all, *point.Check)
		}
	}
	if all == nil {
		return nil
	}
	return &recipe.Condition{All: all}
}

func hasNumber(tree *recipe.Condition) bool {
	for check := range tree.Checks() {
		_, hasFloor := check.Floor()
		if _, hasCeiling := check.Ceiling(); hasFloor || hasCeiling {
			return true
		}
	}
	return false
}

// softEggWhites makes the one exception that the default pack words but cannot
// state: a recipe may ask for set whites and less heat, unless a diner is at
// risk. It returns the check on the whites, or nil if there is no exception.
func (d *dryRun) softEggWhites(s *draft) *recipe.Condition {
	if d.Vulnerable || len(d.points[s.index]) == 0 {
		return nil
	}
	asked := &recipe.Condition{All: []recipe.Condition{s.until}}
	for _, ccp := range d.points[s.index] {
		if ccp.Limit != nil {
			asked.All = append(asked.All, *ccp.Limit)
		}
	}
	if !hasCoreFloor(asked) {
		return nil
	}
	for check := range asked.Checks() {
		if check.Reads() == "cw.sense.egg_whites_set" {
			return &recipe.Condition{Sensor: check.Sensor, Vision: check.Vision, Target: check.Target, Confidence: check.Confidence}
		}
	}
	return nil
}

// findWitness accepts only a trusted sensor or a person for a control point.
func (d *dryRun) findWitness(s *draft, point ControlPoint) *veto {
	if point.Check == nil && !d.HumanPresent {
		return refuse(NeedsHumanPresent, "control point %s has no limit that a machine can check, so a person has to confirm it", point.ID).
			unless("%s, or give the point a limit", bringAPerson)
	}
	for check, fallback := range fallbacks(point.Check, s.until.OnSensorMissing) {
		id := check.Reads()
		switch {
		case d.canRead(check):
			s.setReader(id, BySensor)
		case d.HumanPresent && (s.By == Human || fallback != recipe.FallbackRefuse):
			d.explainDoubt(s, id)
			s.setReader(id, ByHuman)
			if MediumOf(id) != "" {
				d.needsThermometer(s)
			}
		default:
			return d.cannotRead(id, "control point "+point.ID+" cannot rest on an estimate", !d.HumanPresent && fallback != recipe.FallbackRefuse)
		}
	}
	return nil
}
