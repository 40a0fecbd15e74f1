package kernel

import (
	"fmt"
	"math"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// warming is how a channel has answered the heat.
type warming struct {
	// floor is where it stood when it last moved, and pushed the time at full power since.
	floor  float64
	pushed time.Duration
}

// A heaterWatch is what is known of the step's heater.
type heaterWatch struct {
	// off is how long it has been meant to be off, and coolest the least reading
	// since its stored heat was spent.
	off     time.Duration
	coolest float64
	// stalled is how long the medium has been under its band without passing best.
	stalled time.Duration
	best    float64
	// greedy is how long heat has been asked for above the band.
	greedy time.Duration
	vented bool
	// unsteamlike is how long pressure and temperature have not matched.
	unsteamlike time.Duration
}

// feelsBurner reports whether a channel follows the heater closely.
func (k *Kernel) feelsBurner(c *channel) bool {
	return k.onHob() && c.Medium != "" && c.Medium != recipe.MediumProduct
}

// boiling reports whether a channel may be on the plateau that no heat lifts.
func (k *Kernel) boiling(c *channel) bool {
	watery := k.step.Medium == recipe.MediumWater || k.step.Medium == recipe.MediumSteam
	return watery && c.Value >= k.boilingC-3
}

// timeToWarm is how long full power takes to warm the whole load by some degrees.
func (k *Kernel) timeToWarm(degrees float64) time.Duration {
	return k.timeToGive(degrees * k.step.JoulesPerK)
}

func (k *Kernel) timeToGive(joules float64) time.Duration {
	seconds := joules / max(k.step.Task.Station.PowerW, 100)
	if !(seconds >= 0) {
		return 0
	}
	return time.Duration(min(seconds, 3600) * float64(time.Second))
}

// checkHeater judges the heater by what the last period's command did.
func (k *Kernel) checkHeater(dt time.Duration) {
	if !k.step.Task.Station.Place.Heated() {
		return
	}
	dt = min(dt, device.HeatLease)
	power, subject := k.verdict.Heat.Power, k.channelOf(recipe.MediumPanSurface)
	if subject == nil && k.step.Medium != recipe.MediumProduct && (k.onHob() || k.step.Medium != recipe.MediumWater) {
		subject = k.channelOf(k.step.Medium)
	}
	if !k.onHob() {
		power = thermostatPower(k.verdict.Heat, subject)
	}
	for i := range k.channels {
		if c := &k.channels[i]; c.OK && (k.feelsBurner(c) || c == subject) {
			k.checkRise(c, power, dt)
		}
	}
	k.checkDry()
	k.checkShortfall(power, dt)
	k.checkOff(subject, power, dt)
}

// thermostatPower is what an oven's own thermostat must be doing, as far as its
// air shows: full, off, or something in between.
func thermostatPower(heat device.Heat, air *channel) float64 {
	const between = 0.3
	switch {
	case heat.Power == 0 || air != nil && air.Value > heat.SetpointC+15:
		return 0
	case air != nil && air.Value < heat.SetpointC-25:
		return heat.Power
	default:
		return between
	}
}

// checkRise applies only between melting and boiling, where little is lost and
// nothing changes state, so that heat has to show. The wait grows with the load,
// and starts again while cold food is still pulling the reading down.
func (k *Kernel) checkRise(c *channel, power float64, dt time.Duration) {
	const riseC = 1.5
	if power < 0.5 || c.Value < 5 || c.Value > 75 || c.pushed == 0 || math.Abs(c.Value-c.floor) >= riseC {
		c.floor, c.pushed = c.Value, 1
		return
	}
	c.pushed += time.Duration(power * float64(dt))
	patience := 10*time.Second + k.timeToWarm(12) + k.timeToGive(k.step.ThawJ)
	if !k.onHob() {
		patience = 2 * time.Minute
	}
	if c.pushed < patience {
		return
	}
	for i := range k.channels {
		if witness := &k.channels[i]; witness.OK && k.feelsBurner(witness) && witness.Value > c.Value+15 {
			k.fail(c, DetectorNoRise, "stays at %.0f °C under power, while %s reads %.0f", c.Value, witness.Sensor, witness.Value)
			return
		}
	}
	k.fire(Event{
		Limit: DetectorNoRise, Action: device.StopAll, Incident: recipe.IncidentActuatorFailure,
		Detail: fmt.Sprintf("%s stays at %.0f °C under power: the heater is dead, or the probe is out of the pot", c.Sensor, c.Value),
	})
}

// checkDry relies on water not passing its boiling point while any is left, nor
// letting its pan get far above it.
func (k *Kernel) checkDry() {
	for i := range k.channels {
		c, hotter := &k.channels[i], 15.0
		if c.Medium == recipe.MediumPanSurface {
			hotter = 70
		}
		if c.OK && k.feelsBurner(c) && k.age > unsettledFor && k.boiling(c) && c.Value > k.boilingC+hotter && c.rate > 0 {
			k.fire(Event{
				Limit: DetectorBoiledDry, Action: device.CutHeat, Incident: "cw.incident.scorched_bottom",
				Detail: fmt.Sprintf("%s reads %.0f °C, so the pot has boiled dry", c.Sensor, c.Value),
			})
		}
	}
}

func (k *Kernel) checkShortfall(power float64, dt time.Duration) {
	h, medium := &k.heater, k.channelOf(k.step.Medium)
	if medium == nil || k.step.Band == nil {
		return
	}
	if power < 0.45 || medium.Value >= k.step.Band.Min || h.stalled == 0 || medium.Value >= h.best+1 {
		h.best, h.stalled = medium.Value, 1
		return
	}
	h.best = min(h.best, medium.Value)
	if h.stalled += dt; h.stalled >= 10*time.Minute+k.timeToWarm(12) {
		k.fire(Event{
			Limit: DetectorShortfall, Action: device.CutHeat, Incident: recipe.IncidentActuatorFailure,
			Detail: fmt.Sprintf("the heater cannot get %s above %.0f °C, and the band starts at %.4g", medium.Sensor, medium.Value, k.step.Band.Min),
		})
	}
}

// checkOff first waits for the heat stored in the element, and then in the pan
// or the oven's walls, to arrive.
func (k *Kernel) checkOff(subject *channel, power float64, dt time.Duration) {
	const riseC = 10
	h, coast := &k.heater, 2*time.Minute
	if subject != nil && subject.Medium == recipe.MediumPanSurface {
		coast = 20 * time.Second
	}
	if h.off += dt; power > 0 || subject == nil {
		h.off = 0
		return
	}
	// A cold pan under hot food warms up by itself.
	food := k.channelOf(k.step.Medium)
	warmed := food != subject && (food == nil && subject.Value < 100 || food != nil && subject.Value < food.Value)
	if h.off <= coast || warmed || subject.Value < h.coolest {
		h.coolest = subject.Value
	} else if subject.Value > h.coolest+riseC {
		k.welded(DetectorRiseWhileOff, fmt.Sprintf("%s has risen by %d °C with the heater off", subject.Sensor, riseC))
	}
}

// welded opens the master cut-off, as the heater's own relay no longer listens,
// and raises the alarm.
func (k *Kernel) welded(detector, evidence string) {
	k.fire(Event{Limit: detector, Action: device.Alert, Detail: "ALARM: a heater is stuck on. Unplug the device and have it repaired"})
	k.fire(Event{Limit: detector, Action: device.StopAll, Incident: recipe.IncidentActuatorFailure, Detail: evidence + ", so its relay is taken to be welded"})
}

// checkDemand reports whether the executor's request is one that a working
// executor could make.
func (k *Kernel) checkDemand(in Input, dt time.Duration) (sane bool) {
	asked, band, medium := in.Heat, k.step.Band, k.channelOf(k.step.Medium)
	// An open vent hides heat from the gauge, until it shuts.
	k.heater.vented = k.heater.vented || in.Work.Vent
	if band == nil {
		return true
	}
	above := medium != nil && medium.Value > band.Max+2 && medium.rate > 0
	greedy := asked.Power >= 0.5 && above
	if !k.onHob() {
		top := band.Max
		if k.step.Medium == recipe.MediumWater || k.step.Medium == recipe.MediumProduct {
			top = hottestBraise
		}
		greedy = asked.Power > 0 && (asked.SetpointC > top || above && asked.SetpointC > medium.Value)
	}
	if greedy = greedy || k.heater.vented && asked.Power > 0; !greedy {
		k.heater.greedy = 0
		return true
	}
	if k.heater.greedy += dt; k.heater.greedy >= 2*time.Second {
		k.fire(Event{Limit: DetectorRunaway, Action: device.CutHeat, Incident: recipe.IncidentOverheat, Detail: "the executor asks for heat that the step cannot use"})
	}
	return false
}

// hottestBraise is the most that an oven needs to bring a pot up to a simmer.
const hottestBraise = 200
