package structure

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

func outputOf(action string) string { return "made_in_" + action }

func (a *Action) inputs() (lots []string) {
	for _, id := range a.From {
		lots = append(lots, outputOf(id))
	}
	return append(lots, a.Ingredients...)
}

// node is the action, but for its equipment, hazards and control points.
func (a *Action) node(step int, foods larder) recipe.Node {
	n := recipe.Node{ID: a.ID, Op: a.Op, Inputs: a.inputs(), Output: outputOf(a.ID), SourceSteps: []int{step}, Params: a.params(foods)}
	if op, _ := recipe.LookupOperation(a.Op); op.Envelope != nil {
		n.Attention = op.Envelope.Attention
	}
	if a.ByPerson {
		n.Assignment.Allowed = []string{"human"}
	}
	timeout := a.CallAfter()
	if timeout == 0 {
		return n
	}
	n.OnTimeout = recipe.ActionAskHuman
	n.Until = &recipe.Condition{MinTime: a.Time, NominalTime: cmp.Or(a.UpTo, a.Time), MaxTime: document.DurationOf(timeout)}
	if hold, ok := a.hold(); ok {
		n.Until.All = append(n.Until.All, hold)
	}
	if a.Cue != "" {
		n.Until.All = append(n.Until.All, recipe.Condition{Vision: a.Cue, HumanConfirm: true})
	}
	return n
}

// CallAfter is when a person is called to a step that is not done. It is 0 for
// handling that ends by itself.
func (a *Action) CallAfter() time.Duration { return cmp.Or(length(a.Timeout), a.RuleTimeout()) }

// RuleTimeout is the timeout unless a person sets another.
func (a *Action) RuleTimeout() time.Duration {
	switch written := max(length(a.Time), length(a.UpTo)); {
	case written > 0 && (a.inWater() || a.medium() == recipe.MediumAir):
		return max(2*written, written+30*time.Minute) // these may start from cold
	case written > 0:
		return max(2*written, written+10*time.Minute)
	case a.onHob() || a.preheats() || a.medium() == recipe.MediumRadiant:
		return 30 * time.Minute
	case a.Envelope() != nil || a.needsEnd() || a.Cue != "":
		return 2 * time.Hour
	}
	return 0
}

// hold makes "boil for 10 minutes" count from when it is hot. A step's minTime
// counts from its start, which may be a cold pot or oven.
func (a *Action) hold() (recipe.Condition, bool) {
	const (
		// Water boils this much cooler at 2,400 m.
		altitudeC = 8
		// An oven loses about this much when its door is opened.
		doorC = 25
	)
	check := recipe.Condition{Unit: recipe.DegC, HoldFor: a.Time, Optional: true}
	switch e := a.Envelope(); {
	case a.Time == "" || a.ByPerson:
		return check, false
	case a.is("steam"):
		check.Sensor, check.Gte = e.SensorLadder[0], new(e.TempC.Min-altitudeC)
	case a.inWater():
		check.Sensor, check.Gte = execution.SenseLiquid, new(e.TempC.Min-altitudeC)
	case a.is("bake", "roast") && a.TempC != nil:
		check.Sensor, check.Gte = execution.SenseOven, new(*a.TempC-doorC)
	}
	return check, check.Sensor != ""
}

func (a *Action) usesHeatLevel() bool {
	level, ok := recipe.HeatBand(a.Heat)
	return ok && a.medium() == recipe.MediumPanSurface && level.Max >= a.Envelope().TempC.Min && level.Min <= a.Envelope().TempC.Max
}

func (a *Action) params(foods larder) recipe.Params {
	params := recipe.Params{}
	set := func(name string, v any) { params[name], _ = document.Marshal(v) } // plain values, all finite
	switch {
	case a.TempC == nil || a.Envelope() == nil:
	case a.is("heat"):
		set("target", recipe.Target{Sensor: a.heated(foods), Value: *a.TempC, Unit: recipe.DegC})
	default:
		set("tempC", *a.TempC)
	}
	if a.TempC == nil && a.usesHeatLevel() {
		set("heat", a.Heat)
	}
	if e := a.Envelope(); a.Covered && a.onHob() && e.Lid != "off" {
		set("lid", "on")
	}
	if a.Shape != "" && a.is("cut", "form") {
		set("shape", a.Shape)
	}
	if a.KeepLiquid && a.is("drain") {
		set("keepLiquid", true)
	}
	return params
}

// heated is the sensor for what a heat step heats.
func (a *Action) heated(foods larder) string {
	switch {
	case a.preheats():
		return map[Place]string{Oven: execution.SenseOven, Grill: execution.SenseGrill}[a.Where]
	case foods.wet():
		return execution.SenseLiquid
	case foods.grams(recipe.KindFat) >= 80 || slices.ContainsFunc(foods, func(f *food) bool { return f.is(recipe.KindFat) && f.grams == 0 }):
		return execution.SenseOil
	}
	return execution.SensePan
}
