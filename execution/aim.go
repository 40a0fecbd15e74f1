package execution

import (
	"cmp"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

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
	if target, _ := s.node.Params.Target(); target != nil && s.Method.Medium == recipe.MediumWater && MediumOf(target.Sensor) == recipe.MediumAir {
		d.warn(s.Node, "the oven target of step %s is not used: the oven is set to keep the liquid in its band", s.Node)
	}
	if !s.Method.Station.Place.Heated() && s.Method.Medium != recipe.MediumWater && s.Op != recipe.OpCool {
		s.Method.Station.ColdC = s.Method.AimC
	}
	if until := s.Method.Until; s.Op == recipe.OpHeat && until.MinTime == "" && isEmpty(until) {
		// The band of heat starts at room temperature, so being in it says nothing.
		until.All = []recipe.Condition{{Sensor: s.Method.Thermometer, Gte: new(s.Method.AimC - 5)}}
	}
	return nil
}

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
	for check := range s.Method.Checks() {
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
