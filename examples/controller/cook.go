package main

import "fmt"

const (
	// A turn is as long as a motion lease, so that the device never halts between two.
	turnMs   = 500
	minuteMs = 60_000

	panSensor      = "cw.sense.pan_surface_temp"
	pressureSensor = "cw.sense.pressure"
)

// A cook works through the outline of one run.
type cook struct {
	outline []item // what is left of it
	limits  []limit
	lastMs  int64
	// ending is sent on the turn after the one that cuts the power.
	ending object
	step
}

// A step is all that starts afresh with each task.
type step struct {
	readings    map[probe]float64
	medium, pan trend
	// holding is the power that is found to keep the medium at its aim.
	holding                   float64
	reached                   bool
	cookedMs, idleMs, blindMs int64
}

func (c *cook) turn(f *frame) object {
	if c.ending != nil {
		return c.ending
	}
	it := &c.outline[0]
	// A gap that is not one turn is a hang or a jump of the clock. Either way
	// the food cannot be said to have cooked in it.
	c.idleMs += max(f.AtMs-c.lastMs-turnMs, 0)
	c.lastMs = f.AtMs
	c.readings = map[probe]float64{}
	for _, s := range f.Samples {
		if s.Value != nil {
			c.readings[s.probe] = *s.Value
		}
	}
	if why := c.danger(f, it); why != "" {
		return c.stop("aborted_safe", why)
	}

	// The watchdog is what stops a welded relay while this program hangs.
	heat := object{"station": it.Station.ID, "watchdog": true, "untilMs": f.AtMs + 2*turnMs}
	work := object{"task": it.Task.ID, "lid": it.Lid, "untilMs": f.AtMs + turnMs}
	answer := object{"type": "commands", "heat": heat, "work": work, "waitMs": turnMs}
	switch {
	case f.Pause || f.Intruder || f.PowerLost || it.Attended && !f.Person:
		c.idleMs += turnMs
		answer["work"], answer["alarm"] = object{}, true
	case f.Task != it.Task.ID: // a pressure lid has yet to unlock, or the command was lost
		c.idleMs += turnMs
	case c.blind(it):
		c.blindMs += turnMs
	case c.done(f, it):
		if c.outline, c.step = c.outline[1:], (step{}); len(c.outline) == 0 {
			return c.stop("served", "")
		}
	default:
		c.cookedMs, c.blindMs = c.cookedMs+turnMs, 0
		if place := it.Station.Place; it.Band != nil && (place == "hob" || place == "oven" || place == "grill") {
			heat["power"], heat["setpointC"] = c.power(it), it.Band.AimC
			if f.FullHeat { // a fault that only we can act out; danger has to catch it
				heat["power"], heat["setpointC"] = 1, 500
			}
		}
	}
	return answer
}

// stop opens the master switch however the run ends, in case a relay has welded.
func (c *cook) stop(outcome, why string) object {
	c.ending = object{"type": "end", "outcome": outcome, "why": why}
	return object{"type": "commands", "work": object{}, "cutOff": true, "alarm": outcome != "served"}
}

// danger holds the safety rules, and says which of them ends the run.
func (c *cook) danger(f *frame, it *item) string {
	switch {
	case f.StopButton || f.Fire:
		return "the stop button or the fire alarm"
	case c.blindMs > 5000:
		return "a sensor has failed"
	case c.idleMs > 60*minuteMs:
		return "the food has stood for an hour"
	case c.cookedMs > 2*it.MaxMs:
		return "a step has taken twice its longest time"
	}
	for _, g := range it.Gauges {
		value, known := c.readings[g.probe]
		for _, l := range c.limits {
			applies := l.Kind == "max_temp" && l.AppliesTo.Medium == g.Medium || l.Kind == "pressure" && g.Sensor == pressureSensor
			if known && applies && l.Max != nil && value > *l.Max-5 {
				return fmt.Sprintf("%s reads %.0f, and its limit is %g", g.Sensor, value, *l.Max)
			}
		}
	}
	return ""
}

// blind reports whether a reading is missing. Unknown is not cold.
func (c *cook) blind(it *item) bool {
	for _, g := range it.Gauges {
		if _, known := c.readings[g.probe]; !known {
			return true
		}
	}
	if it.Band == nil {
		return false
	}
	_, known := c.readings[probe{Sensor: it.Band.Thermometer}]
	return !known
}

func (c *cook) done(f *frame, it *item) bool {
	c.reached = c.reached || it.Band == nil || c.readings[probe{Sensor: it.Band.Thermometer}] >= it.Band.MinC
	met := !it.Judged || c.meets(it, it.Until, 0)
	for _, p := range it.Points {
		// A point with no check needs a person's word, which this controller never asks for.
		met = p.Check != nil && c.meets(it, p.Check, 1) && met
	}
	return met && f.TaskDone && c.reached && c.cookedMs >= it.MinMs
}

// meets visits every check, to time how long each has held. A thermometer has
// to clear a floor by margin.
func (c *cook) meets(it *item, cond *condition, margin float64) bool {
	if cond.Reader == "time" {
		return c.cookedMs >= it.NominalMs
	}
	if cond.Sensor != "" {
		if cond.Sensor != "cw.sense.core_temp" {
			margin = 0
		}
		value, known := c.readings[cond.probe]
		if cond.heldMs += turnMs; !known || cond.Min != nil && value < *cond.Min+margin || cond.Max != nil && value > *cond.Max {
			cond.heldMs = 0
		}
		return cond.heldMs > cond.HoldMs
	}
	all, some := c.cookedMs >= cond.MinMs, cond.Any == nil
	for _, branch := range cond.All {
		all = c.meets(it, branch, margin) && all
	}
	for _, branch := range cond.Any {
		some = c.meets(it, branch, margin) || some
	}
	return (cond.Not == nil || !c.meets(it, cond.Not, 0)) && all && some
}

// power is a PI loop on where the medium is heading, under a ceiling on the pan.
func (c *cook) power(it *item) float64 {
	if it.Station.Place != "hob" {
		return 1 // an oven or a grill has a thermostat of its own
	}
	// Full power is given for an error of spanC.
	spanC, ceilingC, most := 8.0, 240.0, 1.0
	mediumC := c.medium.ahead(c.readings[probe{Sensor: it.Band.Thermometer}])
	switch it.Band.Medium {
	case "pan_surface", "oil":
		spanC, ceilingC = 40, 260
	case "product":
		ceilingC = it.Band.AimC + 30
	case "water", "steam":
		if mediumC > 98 {
			most = 0.5 // more would only make steam
		}
	}
	if panC, known := c.readings[probe{Sensor: panSensor}]; known {
		most = clamp((ceilingC-c.pan.ahead(panC))/30, most)
	}
	gap := (it.Band.AimC - mediumC) / spanC
	if gap+c.holding < most {
		c.holding = clamp(c.holding+gap/120, 1)
	}
	return clamp(gap+c.holding, most)
}

func clamp(power, most float64) float64 { return min(max(power, 0), most) }

// A trend looks ten seconds ahead, which is about how long a burner takes to answer.
type trend struct {
	started  bool
	trailing float64
}

func (t *trend) ahead(tempC float64) float64 {
	const lagMs, aheadMs = 4000.0, 10_000.0
	if !t.started {
		t.started, t.trailing = true, tempC
	}
	t.trailing += (tempC - t.trailing) * turnMs / lagMs
	return tempC + (tempC-t.trailing)*aheadMs/lagMs
}
