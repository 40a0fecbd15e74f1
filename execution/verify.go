package execution

import (
	"cmp"
	"fmt"
	"iter"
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
		no := d.cannotRead(s.ladder[0], "nothing else may verify "+s.Op, slices.Contains(s.ladder, recipe.RungHuman))
		if slices.Contains(s.ladder, recipe.RungModel) {
			no.remedy += ", or allow estimates (leave out --no-model)"
		}
		return no
	}
	s.Rung, s.VerifiedBy = rung, VerifiedBy(rung)
	if isSensor(rung) {
		s.VerifiedBy = BySensor
	}
	return nil
}

func isSensor(rung string) bool {
	return rung != recipe.RungModel && rung != recipe.RungTime && rung != recipe.RungHuman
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
	case s.By == Device && s.until.OnSensorMissing == recipe.FallbackRefuse && s.VerifiedBy != BySensor:
		return d.cannotRead(m.Thermometer, "the recipe allows no fallback", false)
	case s.VerifiedBy == ByHuman:
		m.Readers[m.Thermometer] = ByHuman
		d.needsThermometer(s)
	default:
		m.Readers[m.Thermometer] = ByModel
	}
	return nil
}

// standIn finds a trusted sensor that reads the same thing under another id.
func (d *dryRun) standIn(sensor string) string {
	found, asked := d.standIns[sensor]
	if asked {
		return found
	}
	probe := MediumOf(sensor) == recipe.MediumProduct
	for id := range d.senses.Trusted {
		if (Twins(id, sensor) || probe && MediumOf(id) == recipe.MediumProduct) && (found == "" || id < found) {
			found = id
		}
	}
	d.standIns[sensor] = found
	return found
}

// Twins reports whether id is a second sensor of the same thing as sensor, as
// x-acme.oil_temp_2 is for cw.sense.oil_temp, and x-acme.coil_temp is not.
func Twins(id, sensor string) bool {
	words := func(id string) string { return "_" + id[strings.LastIndexByte(id, '.')+1:] + "_" }
	return id != sensor && strings.Contains(words(id), words(sensor))
}

func (d *dryRun) needsThermometer(s *draft) {
	d.warn(s.Node, "the person needs a thermometer for step %s", s.Node)
}

// setEnding finds a reader for each check in the step's condition.
func (d *dryRun) setEnding(s *draft) *veto {
	until := s.until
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
	s.Method.Until = prune(&until, false, func(check *recipe.Condition) bool {
		return d.canRead(check) || s.Method.Readers[check.Reads()] == ByHuman
	})
	for check, fallback := range fallbacks(s.Method.Until, "") {
		if no := d.findReader(s, check, fallback); no != nil {
			return no
		}
	}
	return nil
}

// fallbacks yields each check of a tree with the onSensorMissing nearest above
// it, except that nothing below a refuse can soften it.
func fallbacks(tree *recipe.Condition, outer recipe.Fallback) iter.Seq2[*recipe.Condition, recipe.Fallback] {
	return func(yield func(*recipe.Condition, recipe.Fallback) bool) {
		var walk func(c *recipe.Condition, fallback recipe.Fallback) bool
		walk = func(c *recipe.Condition, fallback recipe.Fallback) bool {
			if c == nil {
				return true
			}
			if fallback != recipe.FallbackRefuse {
				fallback = cmp.Or(c.OnSensorMissing, fallback)
			}
			if c.IsCheck() {
				return yield(c, fallback)
			}
			for _, branch := range [][]recipe.Condition{c.All, c.Any} {
				for i := range branch {
					if !walk(&branch[i], fallback) {
						return false
					}
				}
			}
			return walk(c.Not, fallback)
		}
		walk(tree, outer)
	}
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
// alternative. Under a not, the members of an any are no alternatives: each has
// to be false. It returns nil for a check that was dropped.
func prune(c *recipe.Condition, negated bool, readable func(*recipe.Condition) bool) *recipe.Condition {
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
			if p := prune(&branch[i], negated, readable); p != nil && !isEmpty(p) {
				kept = append(kept, *p)
			}
		}
		return kept
	}
	pruned := *c
	pruned.All, pruned.Any = each(c.All), each(c.Any)
	if pruned.Not = prune(c.Not, !negated, readable); pruned.Not != nil && isEmpty(pruned.Not) {
		pruned.Not = nil
	}
	if !negated && slices.ContainsFunc(pruned.Any, wholly) {
		pruned.Any = slices.DeleteFunc(pruned.Any, func(c recipe.Condition) bool { return !wholly(c) })
	}
	return &pruned
}

func isEmpty(c *recipe.Condition) bool {
	return !c.IsCheck() && c.All == nil && c.Any == nil && c.Not == nil && c.MinTime == ""
}

func (d *dryRun) findReader(s *draft, check *recipe.Condition, fallback recipe.Fallback) *veto {
	id := check.Reads()
	if d.canRead(check) {
		s.setReader(id, BySensor)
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
	s.setReader(id, reader)
	return nil
}

// setReader never takes a sensor from a person, or gives one that is being read
// to the clock: a control point may depend on it.
func (s *draft) setReader(id string, reader VerifiedBy) {
	if was := s.Method.Readers[id]; was != ByHuman && (was != BySensor || reader == ByHuman) {
		s.Method.Readers[id] = reader
	}
}

// fallBack returns who stands in for a sensor that the device lacks, or "".
func (d *dryRun) fallBack(s *draft, check *recipe.Condition, fallback recipe.Fallback) VerifiedBy {
	ladder := slices.DeleteFunc(slices.Clone(s.ladder), isSensor)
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
