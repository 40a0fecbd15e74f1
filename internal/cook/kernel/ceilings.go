package kernel

import (
	"fmt"
	"slices"
	"time"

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
	// perK is how far a degree in the pot moves the reading, if heat that has
	// been granted is to be reckoned with before it shows.
	perK float64
}

// brink is how near a reading has to be for a breach ahead to count as one.
const brink = 2

// Steam's pressure climbs this steeply near the limit, and ever faster on the
// way there, so its present rate understates what is coming.
const kPaPerK = 7

// unspentLag is how long granted heat takes to reach the food.
const unspentLag = 15 * time.Second

// spend follows the heat that has been granted and has not yet arrived.
func (k *Kernel) spend(dt time.Duration) {
	k.unspentJ += k.verdict.Heat.Power * k.ratingW * min(dt, device.HeatLease).Seconds()
	k.unspentJ *= float64(unspentLag) / float64(unspentLag+dt)
}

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
			ceilings = append(ceilings, ceiling{l, *l.Max, 15, kPaPerK})
		case onPressure && g.Medium == recipe.MediumPressure: // under a sealed lid, heat is pressure
			ceilings = append(ceilings, ceiling{l, recipe.BoilingC(k.step.AltitudeM, *l.Max), 15, 1})
		case l.Kind == device.LimitMaxTemp && (ownMedium || l.AppliesTo.Medium != "") && l.Covers(op, g.Medium):
			ceilings = append(ceilings, ceiling{l, *l.Max, coastS(g.Medium), 0})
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
			coming := max(c.rate, 0) * ceiling.coastS
			if k.step.JoulesPerK > 0 {
				// A relay that welds now would add what the meter takes to notice.
				coming = max(coming, ceiling.perK*(k.unspentJ+1.5*surplusJ)/k.step.JoulesPerK)
			}
			if c.Value+coming <= ceiling.max {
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
