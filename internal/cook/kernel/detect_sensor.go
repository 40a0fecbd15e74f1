package kernel

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// The ids under which detectors appear among a log's safety events.
const (
	DetectorRange        = "detector.range"
	DetectorAge          = "detector.age"
	DetectorStuck        = "detector.stuck"
	DetectorJump         = "detector.jump"
	DetectorDisagreement = "detector.disagreement"
	DetectorOverpressure = "detector.overpressure"
	DetectorNoRise       = "detector.no_rise"
	DetectorShortfall    = "detector.shortfall"
	DetectorRiseWhileOff = "detector.rise_while_off"
	DetectorDrawWhileOff = "detector.draw_while_off"
	DetectorNoDraw       = "detector.no_draw"
	DetectorBoiledDry    = "detector.boiled_dry"
	DetectorRunaway      = "detector.runaway"
	DetectorControlGap   = "detector.control_gap"
	DetectorPowerLost    = "detector.power_lost"
	DetectorIntruder     = "detector.intruder"
)

const (
	silentFor = 5 * time.Second
	// A step's first moments are unsettled: food goes in, a door opens.
	unsettledFor = 30 * time.Second
)

// fail stops trusting a sensor. Heat stays off until the executor begins the
// step again without it.
func (k *Kernel) fail(c *channel, detector, format string, args ...any) {
	if c.sensor.failed || c.ByHand { // a person's readings can only go missing
		return
	}
	incident := recipe.IncidentSensorFailure
	if detector == DetectorDisagreement {
		incident = recipe.IncidentSensorImplausible
	}
	c.sensor.failed, k.lost = true, append(k.lost, c.Gauge)
	k.pending = append(k.pending, Event{
		Limit: detector, Action: device.CutHeat, Incident: incident, Sensor: c.Sensor,
		Detail: c.Sensor + " " + fmt.Sprintf(format, args...),
	})
}

// vet holds one raw sample, which may be nil, against what a working sensor gives.
func (k *Kernel) vet(c *channel, s *device.Sample, fresh bool, dt time.Duration) {
	switch {
	case s != nil && !usable(s):
		k.fail(c, DetectorRange, "sends something that is no temperature or number")
	case c.quiet >= silentFor:
		k.fail(c, DetectorAge, "has sent nothing new for %v", silentFor)
	case !fresh || !c.guards():
	case !k.possible(c.Gauge).Contains(s.Value):
		k.fail(c, DetectorRange, "reads %.4g, which cannot be", s.Value)
	case k.stuck(c, s.Value, dt):
		k.fail(c, DetectorStuck, "has read exactly %.4g for %v", s.Value, c.still)
	case k.jumps(c):
		k.fail(c, DetectorJump, "moves by %.0f a second, faster than food can", c.slope)
	}
}

// possible is the span of readings that a kitchen can give a gauge.
func (k *Kernel) possible(g Gauge) recipe.Band {
	switch {
	case g.Pressure:
		return recipe.Band{Min: -20, Max: 400}
	case k.inOvenFood(g): // moist food stops near the boil, and the air round it does not
		return recipe.Band{Min: -60, Max: 115}
	default:
		return PossibleC()
	}
}

// PossibleC is the span of temperatures beyond which any probe is taken to have failed.
func PossibleC() recipe.Band { return recipe.Band{Min: -60, Max: 500} }

// inOvenFood is a probe that would read high, and so pass raw food, if it fell out.
func (k *Kernel) inOvenFood(g Gauge) bool {
	return g.Medium == recipe.MediumProduct && k.step.Task.Station.Place.Heated() && !k.onHob()
}

// movement is how a channel's raw value has been changing.
type movement struct {
	raw, step float64
	// still is the time for which it has not, and powerThen the power before that.
	still     time.Duration
	powerThen float64
	// changes counts those in a row, and turns the reversals among them.
	changes, turns int
}

// stuck tells a frozen sensor from a steady pot. A sensor whose noise always
// shows is stuck once that stops. A coarse one may repeat itself for hours,
// and is stuck only if it ignores the heat.
func (k *Kernel) stuck(c *channel, value float64, dt time.Duration) bool {
	if step := value - c.raw; step != 0 {
		if c.changes++; step*c.step < 0 {
			c.turns++
		}
		c.sensor.lively = c.sensor.lively || c.changes >= 40 && c.turns >= 10
		c.raw, c.step, c.still, c.powerThen = value, step, 0, k.verdict.Heat.Power
		return false
	}
	c.still, c.changes, c.turns = c.still+min(dt, freshFor), 0, 0
	if c.sensor.lively {
		return c.still >= 3*time.Second && (!c.Pressure || value != 0) // a gauge may rest on its stop
	}
	power := k.verdict.Heat.Power
	provoked := power >= 0.95 || math.Abs(power-c.powerThen) > 0.3
	soleGuard := c.Pressure && value != 0 && k.channelOf(recipe.MediumPressure) == nil
	return provoked && (k.feelsBurner(c) && !k.boiling(c) || soleGuard) && c.still >= 20*time.Second+k.timeToWarm(5)
}

// jumps reports a change too quick for the thing measured, as when a probe
// falls out. The rates are in degrees a second.
func (k *Kernel) jumps(c *channel) bool {
	switch {
	case c.Pressure:
		return false
	case k.inOvenFood(c.Gauge) && c.slope > 5:
		return true
	case k.age < unsettledFor:
		return false
	case c.Medium == recipe.MediumProduct:
		return c.slope < -3
	default:
		return c.slope < -8 || c.slope > 20
	}
}

// compare holds each thermometer against the others.
func (k *Kernel) compare(dt time.Duration) {
	for i := range k.channels {
		c := &k.channels[i]
		other, patience := k.contradiction(i)
		if other == nil {
			c.apart = 0
			continue
		}
		if c.apart += min(dt, freshFor); c.apart < patience {
			continue
		}
		k.fail(c, DetectorDisagreement, "reads %.1f where %s reads %.1f", c.Value, other.Sensor, other.Value)
		if other.Medium == c.Medium { // there is no telling which of two is right
			k.fail(other, DetectorDisagreement, "reads %.1f where %s reads %.1f", other.Value, c.Sensor, c.Value)
		}
	}
}

// contradiction returns a channel that channel i cannot both be right with, and
// for how long to put up with that.
func (k *Kernel) contradiction(i int) (*channel, time.Duration) {
	c := &k.channels[i]
	if !c.OK || c.Medium == "" || c.Medium == recipe.MediumProduct {
		return nil, 0 // two probes in solid food are never in the same place
	}
	for j := range k.channels {
		other := &k.channels[j]
		switch {
		case j == i || !other.OK || other.sensor.failed:
		case other.Medium == c.Medium:
			if device.CrossCheck(device.Temperature{C: c.Value, Accuracy: c.Accuracy}, device.Temperature{C: other.Value, Accuracy: other.Accuracy}) != device.Plausible {
				return other, 2 * time.Second
			}
		case c.Medium == recipe.MediumPanSurface && other.Medium == k.step.Medium && other.Medium != recipe.MediumProduct:
			if c.Value < other.Value-25 { // a liquid gets its heat from its pan
				return other, 20 * time.Second
			}
		}
	}
	return nil, 0
}

// checkSteam holds a cooker's pressure against its temperature, which for steam
// fixes it. Whether the valve or a sensor is at fault, a person has to look.
func (k *Kernel) checkSteam(dt time.Duration) {
	water := k.channelOf(recipe.MediumPressure)
	if water == nil {
		return
	}
	i := slices.IndexFunc(k.channels, func(c channel) bool { return c.Pressure && c.OK })
	if i < 0 {
		return
	}
	gauge := &k.channels[i]
	if math.Abs(recipe.BoilingC(k.step.AltitudeM, gauge.Value)-max(water.Value, k.boilingC)) <= 3 {
		k.heater.unsteamlike = 0
	} else if k.heater.unsteamlike += min(dt, freshFor); k.heater.unsteamlike >= 20*time.Second {
		k.fire(Event{
			Limit: DetectorOverpressure, Action: device.CutHeat, Incident: recipe.IncidentSensorImplausible,
			Detail: fmt.Sprintf("%.0f kPa is not the pressure of steam at %.1f °C", gauge.Value, water.Value),
		})
	}
}
