package estimate

import (
	"fmt"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A view does not describe the kitchen, so these are round figures for a home's.
const (
	roomC, boilingC = 20, 100
	heaterW         = 2000
	// efficiency is the share of a heater's power that reaches the pot.
	efficiency = 0.7
	foodJPerGK = 3.8
	// vesselJPerK is for a kilogram and a half of steel.
	vesselJPerK = 750
	// coolingMinutes is how long a pot takes to lose two thirds of its heat.
	coolingMinutes = 30
	// A step ends when its food is done, which may well be this much before or after its time.
	early, late = 0.7, 1.15
)

// drain is the percent of a nominal battery that a minute takes, as in the standard's simulator.
var drain = map[string]float64{"handling": 0.26, "watching": 0.14, "idle": 0.04}

const (
	walkingDrain = 0.36
	// fetchMinutes of walking come before each step.
	fetchMinutes = 0.5
)

// Drain is the percent of a nominal battery that some steps take, if each lasts as long as it says.
func Drain(steps []wire.Step) (pct float64) {
	for _, s := range steps {
		pct += minutesOf(s)*drain[s.Effort] + fetchMinutes*walkingDrain
	}
	return pct
}

// warmUps returns the minutes that each step needs to come up to its heat. What
// was heated before is taken to go on into it, less what it has cooled.
func warmUps(steps []wire.Step) []float64 {
	minutes := make([]float64, len(steps))
	var heldJ float64
	for i, s := range steps {
		if s.TargetC == nil || *s.TargetC <= roomC {
			heldJ *= math.Exp(-minutesOf(s) / coolingMinutes)
			continue
		}
		// Food is mostly water, and gets no hotter than that does.
		needJ := s.MassG*foodJPerGK*(min(*s.TargetC, boilingC)-roomC) + vesselJPerK*(*s.TargetC-roomC)
		minutes[i], heldJ = max(0, needJ-heldJ)/(heaterW*efficiency)/60, needJ
	}
	return minutes
}

// Physics holds a recipe's times against those of heating its food, and for the battery weighs each minute by its effort.
func Physics(v *wire.EstimateView) (mission.Assessment, error) {
	if err := check(v); err != nil {
		return mission.Assessment{}, err
	}
	capacity, told, err := capacityOf(v.Constraints)
	if err != nil {
		return mission.Assessment{}, err
	}
	var timed, usual, slow float64
	for i, warmUp := range warmUps(v.Steps) {
		s := v.Steps[i]
		cost := func(minutes float64) float64 {
			if s.Minutes = minutes; v.Topic == wire.Duration {
				return minutes
			}
			return Drain([]wire.Step{s}) / capacity
		}
		planned := minutesOf(s)
		timed, usual, slow = timed+cost(planned), usual+cost(max(planned, warmUp)), slow+cost(planned+warmUp)
	}
	a := assessment(v, "physics_model", early*usual, usual, max(slow, late*usual))
	a.Reason = fmt.Sprintf("%.1f as the steps are timed, %.1f if none ends before its food is hot, and %.1f if no time includes the heating.", timed, usual, slow)
	a.Assumptions = []string{fmt.Sprintf("a heater of %d W, of which %.0f%% reaches the pot", heaterW, 100*efficiency), "one step at a time"}
	a.Evidence = []mission.Evidence{{Kind: "spec", Note: "typical heat capacities of food and cookware"}}
	if v.Topic == wire.RobotEnergy {
		a.Assumptions = append(a.Assumptions, fmt.Sprintf("a battery that holds %.0f%% of a nominal one's charge", 100*capacity))
		a.Evidence = append(a.Evidence, mission.Evidence{Kind: "spec", Note: "a nominal battery's use a minute, by effort"})
	}
	switch {
	case told && v.Topic == wire.RobotEnergy:
		a.Evidence = append(a.Evidence, mission.Evidence{Kind: "facet", Ref: string(facet.RobotRuntime)})
		if v.RespondsTo != "" {
			a.Stance, a.Reason = "refine", "Now with the robot's own battery: "+a.Reason
		}
	case v.RespondsTo != "":
		a.Stance, a.Reason = "disagree", "Nothing new was shown, so it stands: "+a.Reason
	}
	return a, nil
}

// capacityOf is 1 for a nominal battery. Of several it takes the smallest.
func capacityOf(constraints []wire.Constraint) (capacity float64, told bool, _ error) {
	capacity = 1
	for _, c := range constraints {
		var runtime struct {
			Pct *float64 `json:"capacityPct"`
		}
		if c.Type != string(facet.RobotRuntime) {
			continue
		}
		if json.Unmarshal(c.Value, &runtime) != nil || runtime.Pct != nil && *runtime.Pct < 1 {
			return 0, false, mission.Failuref("invalid_input", "%s: capacityPct has to be a number, and at least 1", c.Type)
		} else if runtime.Pct != nil && (!told || *runtime.Pct/100 < capacity) {
			capacity, told = *runtime.Pct/100, true
		}
	}
	return capacity, told, nil
}
