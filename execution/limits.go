package execution

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// checkLimits refuses a step that could only be done by breaking a limit.
func (d *dryRun) checkLimits(s *draft) *veto {
	const remedy = "lower the recipe's figure, or cook under limits that allow it"
	medium := s.Method.Medium
	s.Method.Limits = d.ownLimits(s)
	for _, point := range s.setpoints {
		// A step may name the temperature of something besides its medium, such as the oil in a pan.
		for _, of := range []recipe.Medium{medium, cmp.Or(MediumOf(point.Sensor), medium)} {
			if maxC, id := d.ceiling(s, of); point.TempC > maxC {
				return refuse(SafetyLimit, "%g °C is above the %g °C of limit %s", point.TempC, maxC, id).unless(remedy)
			}
		}
	}
	maxC, id := d.ceiling(s, medium)
	if band := s.Method.Band; band != nil && band.Min > maxC {
		return refuse(SafetyLimit, "%s needs at least %.4g °C, above the %g °C of limit %s", s.Op, band.Min, maxC, id).unless(remedy)
	}

	maxKPa, id := device.Lowest(d.limits, device.LimitPressure, s.Op, medium)
	kPa, stated, _ := s.node.Params.Number("pressureKPa")
	if envelope := s.envelope(); !stated && envelope != nil && envelope.PressureKPa != nil {
		kPa = envelope.PressureKPa.Min
	}
	if kPa > max(maxKPa, 0) {
		return refuse(SafetyLimit, "%g kPa is above the %g kPa of limit %s", kPa, maxKPa, id).unless(remedy)
	}
	if medium == recipe.MediumPressure && recipe.BoilingC(d.AltitudeM, min(maxKPa, 1000)) < s.Method.Band.Min {
		return refuse(SafetyLimit, "at %g m, the %g kPa of limit %s is too little to reach %g °C", d.AltitudeM, maxKPa, id, s.Method.Band.Min).
			unless("cook it by another method, or under limits that allow more pressure")
	}
	return nil
}

// ceiling is the hottest that a medium may be in the step, and the limit that says so.
func (d *dryRun) ceiling(s *draft, medium recipe.Medium) (float64, string) {
	maxC, id := device.Lowest(d.limits, device.LimitMaxTemp, s.Op, medium)
	if ownC, ownID := device.Lowest(s.Method.Limits, device.LimitMaxTemp, s.Op, medium); ownC < maxC {
		return ownC, ownID
	}
	return maxC, id
}

// hazardLimits are the figures in a recipe's hazards that a plan acts on.
type hazardLimits struct {
	// oilMaxC is the lowest ceiling on oil, and oilID the hazard that sets it.
	oilMaxC *float64
	oilID   string
	// fill is the share of a vessel that may be used, by hazard.
	fill map[string]float64
}

func readHazards(hazards []recipe.Hazard) hazardLimits {
	h := hazardLimits{fill: map[string]float64{}}
	for _, hazard := range hazards {
		if maxC, stated, err := hazard.Limits.Number("oilTempMaxC"); stated && err == nil && (h.oilMaxC == nil || maxC < *h.oilMaxC) {
			h.oilMaxC, h.oilID = &maxC, hazard.ID
		}
		if pct, stated, err := hazard.Limits.Number("maxFillPct"); stated && err == nil && pct >= 1 {
			h.fill[hazard.ID] = min(pct/100, cmp.Or(h.fill[hazard.ID], 1))
		}
	}
	return h
}

// ownLimits are the ceilings that a recipe's hazards and control points put on
// a heated step. They are enforced like a pack's.
func (d *dryRun) ownLimits(s *draft) []device.Limit {
	if s.op == nil || s.op.Family != recipe.FamilyHeat {
		return nil
	}
	var limits []device.Limit
	add := func(id string, medium recipe.Medium, maxC float64) {
		limits = append(limits, device.Limit{
			ID: id, Kind: device.LimitMaxTemp, AppliesTo: device.AppliesTo{Medium: medium},
			Max: &maxC, Unit: string(recipe.DegC), Action: device.CutHeat,
		})
	}
	if s.Method.Medium == recipe.MediumOil && d.hazards.oilMaxC != nil {
		add(d.hazards.oilID, recipe.MediumOil, *d.hazards.oilMaxC)
	}
	if s.Method.Medium == recipe.MediumPanSurface && d.moves[s.index].Load.FatG > 0 {
		limits = append(limits, d.oilLimitsOnThePan(s)...)
	}
	// Only what the point always requires is a ceiling: not one choice of an any.
	var visit func(id string, c *recipe.Condition)
	visit = func(id string, c *recipe.Condition) {
		if maxC, ok := c.Ceiling(); ok && s.Method.Medium.Measures(c.Sensor) {
			add(id, s.Method.Medium, maxC)
		}
		for i := range c.All {
			visit(id, &c.All[i])
		}
	}
	for _, point := range d.points[s.index] {
		if point.Limit != nil {
			visit(point.ID, point.Limit)
		}
	}
	return limits
}

// potOfOilG is more fat than any pan is merely greased with.
const potOfOilG = 200

// oilLimitsOnThePan keeps the oil in a pan within its limits by holding the pan
// to them, as the oil can be no hotter. The limits for frying apply to heating
// oil that is to be fried in.
func (d *dryRun) oilLimitsOnThePan(s *draft) []device.Limit {
	move := d.moves[s.index]
	frying := s.Op == recipe.OpHeat && (move.Load.FatG >= potOfOilG || d.friedIn[move.Output] || reads(&s.until, SenseOil))

	var limits []device.Limit
	for _, limit := range d.limits {
		listed := len(limit.AppliesTo.Ops) == 0 || slices.Contains(limit.AppliesTo.Ops, s.Op)
		if limit.Kind == device.LimitMaxTemp && limit.AppliesTo.Medium == recipe.MediumOil && (listed || frying) {
			limits = append(limits, limit)
		}
	}
	if frying && d.hazards.oilMaxC != nil {
		limits = append(limits, device.Limit{ID: d.hazards.oilID, Kind: device.LimitMaxTemp, Max: d.hazards.oilMaxC, Action: device.CutHeat})
	}
	for i := range limits {
		limits[i].AppliesTo = device.AppliesTo{Medium: recipe.MediumPanSurface}
	}
	return limits
}

// friedIn returns the lots that go into a step whose medium is oil.
func friedIn(nodes []recipe.Node, flow []recipe.Move) map[string]bool {
	lots := map[string]bool{}
	for _, move := range flow {
		if op, ok := recipe.LookupOperation(nodes[move.Node].Op); ok && op.Envelope != nil && op.Envelope.Medium == recipe.MediumOil {
			for _, draw := range move.Draws {
				lots[draw.Lot] = true
			}
		}
	}
	return lots
}

// estimateErrorC is how far a real pan has been seen to run above the estimate.
const estimateErrorC = 80

// watchNearLimits has the person measure a pan or oil that would otherwise be
// estimated, where the estimate's error could take it past a limit.
func (d *dryRun) watchNearLimits(s *draft) *veto {
	m := &s.Method
	if m.Medium != recipe.MediumPanSurface && m.Medium != recipe.MediumOil || m.Readers[m.Thermometer] != ByModel {
		return nil
	}
	// Every operation on a pan or in oil is attended, so there is a person.
	if maxC, _ := d.ceiling(s, m.Medium); m.AimC >= maxC-estimateErrorC {
		m.Readers[m.Thermometer] = ByHuman
		d.needsThermometer(s)
	}
	return nil
}
