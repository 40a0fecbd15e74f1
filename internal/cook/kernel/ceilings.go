package kernel

import (
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A ceiling is a limit in the unit of the gauge that watches it.
type ceiling struct {
	limit *device.Limit
	max   float64
	// coastS is for how many seconds the reading goes on rising at its present
	// rate after the heat is cut, from heat stored in the element and the pan.
	coastS float64
}

// brink is how near a reading has to be for a breach ahead to count as one.
const brink = 2

func (k *Kernel) ceilingsFor(g Gauge) []ceiling {
	var ceilings []ceiling
	op, limits := k.step.Task.Op, slices.Concat(k.limits, k.step.Limits)
	for i := range limits {
		l := &limits[i]
		if l.Max == nil {
			continue
		}
		ownMedium := g.Medium != "" && g.Medium == k.step.Medium
		switch onPressure := l.Kind == device.LimitPressure && l.Covers(op, k.step.Medium); {
		case onPressure && g.Pressure:
			ceilings = append(ceilings, ceiling{l, *l.Max, 15})
		case onPressure && g.Medium == recipe.MediumPressure: // under a sealed lid, heat is pressure
			ceilings = append(ceilings, ceiling{l, recipe.BoilingC(k.step.AltitudeM, *l.Max), 15})
		case l.Kind == device.LimitMaxTemp && (ownMedium || l.AppliesTo.Medium != "") && l.Covers(op, g.Medium):
			ceilings = append(ceilings, ceiling{l, *l.Max, coastS(g.Medium)})
		}
	}
	return ceilings
}

func coastS(medium recipe.Medium) float64 {
	if medium == recipe.MediumPanSurface {
		return 12
	}
	return 25
}

// checkCeilings fires the limits that are broken, and reports whether there is
// room for more heat. Waiting for a reading to reach its limit would be too
// late, so heat is withheld as soon as the coasting would take it there.
func (k *Kernel) checkCeilings() (room bool) {
	room = true
	for i := range k.channels {
		c := &k.channels[i]
		if !c.OK {
			continue
		}
		for _, ceiling := range c.ceilings {
			if c.Value+max(c.rate, 0)*ceiling.coastS <= ceiling.max {
				continue
			}
			room = room && ceiling.limit.Action == device.Alert
			if c.Value > ceiling.max-brink {
				k.fire(Event{
					Limit: ceiling.limit.ID, Action: ceiling.limit.Action, Incident: recipe.IncidentOverheat,
					Detail: fmt.Sprintf("%s reads %.1f against a limit of %.4g", c.Sensor, c.Value, ceiling.max),
				})
			}
		}
	}
	return room
}

// hottestSetting is the top of the hottest envelope, the grill's.
const hottestSetting = 320

// thermostatCeiling keeps an oven within the limits even if nothing reads it.
func (k *Kernel) thermostatCeiling() float64 {
	medium := recipe.MediumAir
	if k.step.Task.Station.Place == device.PlaceGrill {
		medium = recipe.MediumRadiant
	}
	maxC, _ := device.Lowest(k.limits, device.LimitMaxTemp, k.step.Task.Op, medium)
	return min(maxC, hottestSetting)
}
