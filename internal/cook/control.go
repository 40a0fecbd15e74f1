package cook

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

const (
	// efficiency is the share of a hob's rating that is assumed to reach the pan.
	efficiency = 0.88
	// rollingPower keeps water at the boil without throwing it all away.
	rollingPower = 0.5
	// warmC is where food is kept during a pause that holds the heat low.
	warmC = 70
	// A pot in an oven goes on warming for ovenLagS after the oven is turned down.
	ovenLagS       = 600
	hottestBraiseC = 180
)

// A heater works out what to ask of the step's heat source. A hob has two
// loops, and the one that wants less wins: the medium's, and a ceiling on the pan.
type heater struct {
	medium, pan loop
	// trend follows a pot in an oven.
	trend trend
}

func (h *heater) begin(st, before *stage) {
	m := &st.step.Method
	pan := metalPerK(m.Cookware) + st.load.FatG*fatPerK
	next := heater{pan: loop{capacity: pan, lagS: 9}, medium: loop{capacity: pan, lagS: 9}}
	switch m.Medium {
	case recipe.MediumPanSurface:
	case recipe.MediumOil:
		next.medium.lagS = 12 + min(st.load.FatG/60, 14)
	case recipe.MediumProduct:
		next.medium = loop{capacity: st.joulesPerK(), lagS: 25}
	default:
		next.medium = loop{capacity: st.joulesPerK(), lagS: 14}
	}
	if before != nil && before.task.Station == st.task.Station && before.task.Cookware == st.task.Cookware {
		// The heat is still on its way, and the pot goes on losing what it did.
		next.pan.arrivingW, next.medium.arrivingW = h.pan.arrivingW, h.medium.arrivingW
		if before.step.Method.Medium == m.Medium && st.task.Take == "" && (m.Medium == recipe.MediumPanSurface || m.Medium == recipe.MediumOil) {
			next.pan.lossW, next.medium.lossW = h.pan.lossW, h.medium.lossW
		}
	}
	*h = next
}

// panCeiling is the hottest that the pan may get on the way to the medium's aim.
func panCeiling(m *execution.Method, limitC float64) float64 {
	ceiling := min(250, limitC-15)
	switch m.Medium {
	case recipe.MediumPanSurface:
		return max(ceiling, m.AimC)
	case recipe.MediumProduct: // food cannot get hotter than its pan
		return min(ceiling, m.AimC+30, (m.AimC+2*m.Band.Max)/3)
	default:
		return ceiling
	}
}

func (h *heater) observe(st *stage, power, dt float64) {
	if station := st.task.Station; station.Place == device.PlaceHob {
		watts := power * station.PowerW * efficiency
		h.medium.observe(st.medium.Value, st.medium.OK, watts, dt)
		h.pan.observe(st.pan.Value, st.pan.OK, watts, dt)
	} else if st.medium.OK {
		h.trend.observe(st.medium.Value, dt)
	}
}

func (h *heater) demand(st *stage, e effort) device.Heat {
	m := &st.step.Method
	heat := device.Heat{Station: m.Station.ID}
	if !m.Station.Place.Heated() || !st.medium.OK || !st.pan.OK {
		return heat
	}
	aimC := m.AimC
	if e == warm {
		aimC = min(aimC, warmC)
	}
	if m.Station.Place != device.PlaceHob {
		heat.Power, heat.SetpointC = 1, aimC
		if m.Medium == recipe.MediumWater || m.Medium == recipe.MediumProduct {
			// The oven's thermostat holds the air, and the air is set to pull the pot along.
			// An oven is slow to cool, so that goes by where the pot is heading.
			heat.SetpointC = min(max(aimC+10*(aimC-h.trend.in(ovenLagS)), 0), hottestBraiseC)
		}
		return heat
	}

	watts := min(h.medium.watts(aimC), h.pan.watts(st.panCeilingC))
	if m.Medium != recipe.MediumPanSurface && m.Medium != recipe.MediumOil && st.pan.Value > aimC+60 && h.medium.lossW < 0 {
		watts = 0 // a pan still hot from frying is doing the heating
	}
	if m.Medium == recipe.MediumPanSurface {
		// Should the last water boil off now, the heat on its way must fit in the band.
		watts = min(watts, h.medium.capacity*(m.Band.Max-st.medium.Value)/h.medium.lagS)
	}
	heat.Power = min(max(watts/(m.Station.PowerW*efficiency), 0), 1)
	if watery := m.Medium == recipe.MediumWater || m.Medium == recipe.MediumSteam; watery && m.Band.Max-aimC <= 1.5 && st.medium.Value > aimC-1.8 {
		heat.Power = min(heat.Power, rollingPower)
	}
	return heat
}

// A loop holds one temperature. It learns what the pot loses by watching how
// the temperature answers the heat, supplies that, and adds what would close
// the gap once the heat already on its way has arrived. So it needs no tuning
// for the recipe, and the capacity may be wrong by half.
type loop struct {
	capacity float64 // J/K
	lagS     float64

	started          bool
	tempC            float64
	arrivingW, lossW float64
}

func (l *loop) observe(tempC float64, known bool, watts, dt float64) {
	l.arrivingW += (watts - l.arrivingW) * dt / (l.lagS + dt)
	if !known {
		return
	}
	if !l.started {
		l.started, l.tempC = true, tempC
	}
	surprise, settleS := tempC-l.tempC, 0.8*l.lagS
	l.tempC += ((l.arrivingW-l.lossW)/l.capacity + 2*surprise/settleS) * dt
	l.lossW -= l.capacity * surprise / (settleS * settleS) * dt
}

func (l *loop) watts(aimC float64) float64 {
	missingJ := l.capacity*(aimC-l.tempC) - (l.arrivingW-l.lossW)*l.lagS
	return l.lossW + missingJ/(1.5*l.lagS)
}

// A trend extrapolates a temperature that changes slowly.
type trend struct {
	started          bool
	tempC, perSecond float64
}

func (t *trend) observe(tempC, dt float64) {
	const settleS = 90
	if !t.started {
		t.started, t.tempC = true, tempC
	}
	surprise := tempC - t.tempC
	t.tempC += (t.perSecond + 2*surprise/settleS) * dt
	t.perSecond += surprise / (settleS * settleS) * dt
}

func (t *trend) in(seconds float64) float64 { return t.tempC + t.perSecond*seconds }
