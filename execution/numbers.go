package execution

import (
	"cmp"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// checkNumbers holds a step to its envelope, and notes its medium and band.
func (d *dryRun) checkNumbers(s *draft) *veto {
	if err := recipe.CheckNumbers(s.op, s.node.Params, d.AltitudeM); err != nil {
		return refuse(EnvelopeOutOfRange, "%v", err).unless("change params/%s in the recipe", err.Member)
	}
	if band, ok := s.envelope().Band(d.AltitudeM); ok {
		s.Method.Band, s.Method.Medium = &band, s.op.Envelope.Medium
	}
	if s.envelope() != nil {
		s.ladder = s.op.Envelope.SensorLadder
	}
	if s.Op == recipe.OpHeat {
		d.pointHeat(s)
	}
	return nil
}

// pointHeat settles what a heat step heats: a pan, unless its target or its
// equipment says otherwise.
func (d *dryRun) pointHeat(s *draft) {
	sensor := SensePan
	if place, named := d.namedPlace(s.node); named && place != device.PlaceHob {
		sensor = map[device.Place]string{device.PlaceOven: SenseOven, device.PlaceGrill: SenseGrill}[place]
	}
	for _, point := range s.setpoints {
		sensor = cmp.Or(point.Sensor, sensor)
	}
	if Twins(sensor, SenseOil) && MediumOf(sensor) == "" {
		sensor = SenseOil // oil is oil, whatever reads it
	}
	medium := MediumOf(sensor)
	if medium == "" {
		return
	}
	s.Method.Medium, s.ladder = medium, []string{sensor, recipe.RungModel, recipe.RungHuman}
	if medium == recipe.MediumOil { // no safer to guess at than deep-frying is
		s.ladder = []string{sensor, recipe.RungHuman}
	}
}

// MediumOf returns what a thermometer measures, or "" for any other sensor.
func MediumOf(sensor string) recipe.Medium {
	for _, medium := range []recipe.Medium{
		recipe.MediumPanSurface, recipe.MediumOil, recipe.MediumWater, recipe.MediumSteam,
		recipe.MediumAir, recipe.MediumRadiant, recipe.MediumProduct, recipe.MediumAmbient,
	} {
		if medium.Measures(sensor) {
			return medium
		}
	}
	return ""
}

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

// Room to leave under a ceiling, so that control's own wander does not reach it.
const (
	headroomC   = 8
	headroomKPa = 12
)

// setAim chooses the temperature to hold: what the recipe asks for, moved away
// from the ends of the band and from every ceiling.
func (d *dryRun) setAim(s *draft) *veto {
	if s.Method.Band == nil {
		return nil
	}
	band := *s.Method.Band
	reach, no := d.reach(s)
	if no != nil {
		return no
	}
	margin := min((band.Max-band.Min)/6, 7)
	aim := min(max(d.wanted(s, band), band.Min+margin), band.Max-margin)
	if target, _ := s.node.Params.Target(); target != nil && target.Tolerance > 0 && s.Method.Medium.Measures(target.Sensor) {
		overlap := recipe.Band{Min: max(band.Min, target.Value-target.Tolerance), Max: min(band.Max, target.Value+target.Tolerance)}
		if !overlap.Contains(aim) {
			aim = (overlap.Min + overlap.Max) / 2
		}
	}
	maxC, id := d.ceiling(s, s.Method.Medium)
	if reach.Min > maxC {
		return refuse(SafetyLimit, "the device does %s at no less than %g °C, above the %g °C of limit %s", s.Op, reach.Min, maxC, id).
			unless("use a device with a wider range, or cook under limits that allow it")
	}
	aim = min(aim, max(maxC-headroomC, (band.Min+maxC)/2))
	if s.Method.Medium == recipe.MediumPressure {
		maxKPa, _ := device.Lowest(d.limits, device.LimitPressure, s.Op, s.Method.Medium)
		aim = min(aim, recipe.BoilingC(d.AltitudeM, min(maxKPa, 1000)-headroomKPa))
	}
	s.Method.AimC = min(max(aim, reach.Min), reach.Max)
	if !s.Method.Station.Place.Heated() && s.Method.Medium != recipe.MediumWater && s.Op != opCool {
		s.Method.Station.ColdC = s.Method.AimC
	}
	if until := s.Method.Until; s.Op == recipe.OpHeat && until.MinTime == "" && isEmpty(until) {
		// The band of heat starts at room temperature, so being in it says nothing.
		until.All = []recipe.Condition{{Sensor: s.Method.Thermometer, Gte: new(s.Method.AimC - 5)}}
	}
	return nil
}

const opCool = "cw.op.cool"

// wanted is the temperature that the recipe's numbers add up to.
func (d *dryRun) wanted(s *draft, band recipe.Band) float64 {
	medium, params := s.Method.Medium, s.node.Params
	wanted := math.NaN()
	for _, point := range s.setpoints {
		wanted = point.TempC
	}
	level, hasLevel := recipe.HeatBand(params.Text("heat"))
	boilingC := recipe.BoilingC(d.AltitudeM, 0)

	switch watery := medium == recipe.MediumWater || medium == recipe.MediumSteam; {
	case medium == recipe.MediumPressure:
		if kPa, stated, _ := params.Number("pressureKPa"); stated || math.IsNaN(wanted) {
			wanted = recipe.BoilingC(d.AltitudeM, cmp.Or(kPa, 80))
		}
	case watery && band.Max > boilingC && !(wanted < boilingC-1.5):
		// Water cannot pass its boiling point, so aiming above it keeps it rolling.
		return boilingC + 1
	case !math.IsNaN(wanted):
	case hasLevel && !watery && medium != recipe.MediumProduct:
		wanted = (level.Min + level.Max) / 2
	default:
		wanted = (band.Min + band.Max) / 2
	}
	for check := range s.Method.Until.Checks() {
		if floor, ok := check.Floor(); ok && check.Sensor == s.Method.Thermometer {
			wanted = max(wanted, floor+2)
		}
	}
	return wanted
}

// needs gives the step's hottest and coolest demands: a device has to get up to
// Max and down to Min. With no setpoint, any part of the band will do.
func (s *draft) needs() recipe.Band {
	needs := recipe.Band{Min: math.Inf(1), Max: math.Inf(-1)}
	if band := s.Method.Band; band != nil {
		needs = recipe.Band{Min: band.Max, Max: band.Min}
	}
	for _, point := range s.setpoints {
		needs = recipe.Band{Min: min(needs.Min, point.TempC), Max: max(needs.Max, point.TempC)}
	}
	return needs
}

// reach is the span of temperatures that the device can hold in this step.
func (d *dryRun) reach(s *draft) (recipe.Band, *veto) {
	reach := recipe.Band{Min: math.Inf(-1), Max: math.Inf(1)}
	if s.By == Human {
		return reach, nil
	}
	needs := s.needs()
	for _, name := range []string{"tempC", "oilTempC"} {
		var declared span
		raw, ok := s.ability.Params[name]
		if !ok || name == "oilTempC" && s.Method.Medium != recipe.MediumOil || json.Unmarshal(raw, &declared) != nil {
			continue
		}
		if declared.Min != nil {
			reach.Min = max(reach.Min, *declared.Min)
		}
		if declared.Max != nil {
			reach.Max = min(reach.Max, *declared.Max)
		}
		if needs.Max > reach.Max || needs.Min < reach.Min {
			missed := needs.Min
			if needs.Max > reach.Max {
				missed = needs.Max
			}
			return reach, refuse(MissingCapability, "the device does %s at %s °C, which leaves out %.4g °C", s.Op, compact(raw), missed).
				unless("use a device with a wider range")
		}
	}
	if source := d.heatSource(s); source != nil && source.MaxTempC != nil {
		reach.Max = min(reach.Max, *source.MaxTempC)
		if needs.Max > reach.Max {
			return reach, refuse(MissingEquipment, "the step needs %.4g °C, and %s reaches %g °C", needs.Max, source.ID, reach.Max).
				unless("use a device with a hotter %s", s.Method.Station.Place)
		}
	}
	return reach, nil
}
