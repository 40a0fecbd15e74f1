package execution

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// chooseRung takes the first rung of the step's ladder that can be used.
func (d *dryRun) chooseRung(s *draft) *veto {
	if s.By == Human {
		return nil
	}
	if s.ladder == nil {
		s.ladder = []string{recipe.RungTime}
	}
	rung, ok := d.senses.Rung(s.ladder, !d.NoModel, d.HumanPresent)
	for _, skipped := range s.ladder {
		if skipped == rung {
			break
		}
		d.explainDoubt(s, skipped)
	}
	if !ok {
		return d.cannotRead(s.ladder[0], "nothing else may verify "+s.Op, slices.Contains(s.ladder, recipe.RungHuman))
	}
	s.Rung, s.VerifiedBy = rung, VerifiedBy(rung)
	if strings.Contains(rung, ".") {
		s.VerifiedBy = BySensor
	}
	return nil
}

func (d *dryRun) explainDoubt(s *draft, sensor string) {
	doubt, doubted := d.senses.Doubted[sensor]
	if !doubted {
		return
	}
	warning := Warning{Node: s.Node, Message: fmt.Sprintf("%s is not used, as it %s", sensor, doubt)}
	if doubt == device.Uncalibrated {
		warning.Incident = recipe.IncidentSensorUncalibrated
	}
	d.note(warning)
}

func (d *dryRun) cannotRead(sensor, consequence string, personWouldDo bool) *veto {
	problem, remedy := "the device has no "+sensor, "use a device with "+sensor
	if doubt, doubted := d.senses.Doubted[sensor]; doubted {
		problem, remedy = fmt.Sprintf("%s %s", sensor, doubt), "repair or recalibrate "+sensor
	}
	if personWouldDo {
		remedy += ", or " + bringAPerson
	}
	return refuse(MissingSensorNoFallback, "%s, and %s", problem, consequence).unless("%s", remedy)
}

// chooseThermometer settles what the step's band is judged on: the medium's
// own sensor, or a person's thermometer, or else an estimate.
func (d *dryRun) chooseThermometer(s *draft) *veto {
	m := &s.Method
	if m.Band == nil {
		return nil
	}
	own := func(id string) bool { return strings.HasSuffix(id, "_temp") }
	m.Thermometer = s.ladder[slices.IndexFunc(s.ladder, own)]
	if !d.senses.Trusts(m.Thermometer) {
		m.Thermometer = cmp.Or(d.standIn(m.Thermometer), m.Thermometer)
	}
	switch {
	case d.senses.Trusts(m.Thermometer):
		m.Readers[m.Thermometer] = BySensor
	case s.VerifiedBy == ByHuman:
		m.Readers[m.Thermometer] = ByHuman
		d.needsThermometer(s)
	case s.node.Until != nil && s.node.Until.OnSensorMissing == recipe.FallbackRefuse && s.VerifiedBy != BySensor:
		return d.cannotRead(m.Thermometer, "the recipe allows no fallback", false)
	default:
		m.Readers[m.Thermometer] = ByModel
	}
	return nil
}

// standIn finds a trusted sensor that reads the same thing under another id.
func (d *dryRun) standIn(sensor string) string {
	for _, id := range slices.Sorted(maps.Keys(d.senses.Trusted)) {
		if Twins(id, sensor) || MediumOf(sensor) == recipe.MediumProduct && MediumOf(id) == recipe.MediumProduct {
			return id
		}
	}
	return ""
}

// Twins reports whether id is a second sensor of the same thing as sensor, as
// x-acme.oil_temp_2 is for cw.sense.oil_temp.
func Twins(id, sensor string) bool {
	return id != sensor && strings.Contains(id, sensor[strings.LastIndexByte(sensor, '.')+1:])
}

func (d *dryRun) needsThermometer(s *draft) {
	d.warn(s.Node, "the person needs a thermometer for step %s", s.Node)
}

// setEnding finds a reader for each check in the step's condition.
func (d *dryRun) setEnding(s *draft) *veto {
	until := recipe.Condition{}
	if s.node.Until != nil {
		until = *s.node.Until
	}
	// A target on the food, rather than the medium, is where the step is going.
	if target, _ := s.node.Params.Target(); target != nil && s.Method.Band != nil && s.Method.Medium != recipe.MediumProduct &&
		MediumOf(target.Sensor) == recipe.MediumProduct && !reads(&until, target.Sensor) {
		until.All = append(slices.Clip(until.All), recipe.Condition{Sensor: target.Sensor, Target: target.Target, Gte: &target.Value})
	}
	// An alternative that the band rules out must not be the one that is relied on.
	if band := s.Method.Band; band != nil && len(until.Any) > 1 {
		possible := slices.DeleteFunc(slices.Clone(until.Any), func(c recipe.Condition) bool {
			floor, ok := c.Floor()
			return ok && c.Sensor == s.Method.Thermometer && floor > band.Max
		})
		if len(possible) > 0 {
			until.Any = possible
		}
	}
	s.Method.Until = d.prune(&until, func(check *recipe.Condition) bool {
		return d.canRead(check) || s.Method.Readers[check.Reads()] == ByHuman
	})
	for check := range s.Method.Until.Checks() {
		if no := d.findReader(s, check, until.OnSensorMissing); no != nil {
			return no
		}
	}
	return nil
}

func reads(tree *recipe.Condition, sensor string) bool {
	for check := range tree.Checks() {
		if check.Reads() == sensor {
			return true
		}
	}
	return false
}

func (d *dryRun) canRead(check *recipe.Condition) bool {
	switch check.Eq.(type) {
	case nil, float64, bool:
		return d.senses.Trusts(check.Reads())
	default: // sensors give numbers
		return false
	}
}

// prune drops the unreadable checks that are optional, or that have a readable
// alternative. It returns nil for a check that was dropped.
func (d *dryRun) prune(c *recipe.Condition, readable func(*recipe.Condition) bool) *recipe.Condition {
	if c == nil || c.IsCheck() && c.Optional && !readable(c) {
		return nil
	}
	wholly := func(c recipe.Condition) bool {
		for check := range c.Checks() {
			if !readable(check) {
				return false
			}
		}
		return true
	}
	each := func(branch []recipe.Condition) (kept []recipe.Condition) {
		for i := range branch {
			if p := d.prune(&branch[i], readable); p != nil && !isEmpty(p) {
				kept = append(kept, *p)
			}
		}
		return kept
	}
	pruned := *c
	pruned.All, pruned.Any = each(c.All), each(c.Any)
	if pruned.Not = d.prune(c.Not, readable); pruned.Not != nil && isEmpty(pruned.Not) {
		pruned.Not = nil
	}
	if slices.ContainsFunc(pruned.Any, wholly) {
		pruned.Any = slices.DeleteFunc(pruned.Any, func(c recipe.Condition) bool { return !wholly(c) })
	}
	return &pruned
}

func isEmpty(c *recipe.Condition) bool {
	return !c.IsCheck() && c.All == nil && c.Any == nil && c.Not == nil && c.MinTime == ""
}

func (d *dryRun) findReader(s *draft, check *recipe.Condition, fallback recipe.Fallback) *veto {
	id, readers := check.Reads(), s.Method.Readers
	if d.canRead(check) {
		readers[id] = BySensor
		return nil
	}
	d.explainDoubt(s, id)
	reader := d.fallBack(s, check, fallback)
	switch {
	case reader == "":
		return d.cannotRead(id, "the step has no other way to tell when it is done", fallback != recipe.FallbackRefuse && !d.HumanPresent)
	case reader == ByHuman && MediumOf(id) != "":
		d.needsThermometer(s)
	case reader != ByHuman && id != s.Method.Thermometer:
		d.warn(s.Node, "nothing can read %s, so step %s ends by the clock", id, s.Node)
		reader = ByTime
	}
	if readers[id] != ByHuman {
		readers[id] = reader
	}
	return nil
}

// fallBack returns who stands in for a sensor that the device lacks, or "".
func (d *dryRun) fallBack(s *draft, check *recipe.Condition, fallback recipe.Fallback) VerifiedBy {
	ladder := slices.DeleteFunc(slices.Clone(s.ladder), func(rung string) bool { return strings.Contains(rung, ".") })
	switch {
	case s.By == Human:
		return ByHuman
	case fallback == recipe.FallbackRefuse:
		return ""
	case fallback == recipe.FallbackTime:
		return ByTime
	case fallback == recipe.FallbackHuman:
		ladder = []string{recipe.RungHuman}
	case check.HumanConfirm || s.Method.Readers[check.Reads()] == ByHuman:
		ladder = slices.Insert(ladder, 0, recipe.RungHuman)
	default:
		ladder = append(ladder, recipe.RungHuman)
	}
	rung, _ := d.senses.Rung(ladder, !d.NoModel, d.HumanPresent)
	return VerifiedBy(rung)
}
