// Package estimate says what a dish's steps will take, in two ways that share no
// evidence: from physics, and from runs that have been measured.
package estimate

import (
	"crypto/sha256"
	"fmt"
	"math"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// Topics are those that both methods answer.
var Topics = []string{wire.Duration, wire.RobotEnergy}

var units = map[string]string{wire.Duration: "min", wire.RobotEnergy: "pct"}

// untimedMinutes stands for a step whose recipe gives it no time.
const untimedMinutes = 2

func minutesOf(s wire.Step) float64 {
	if s.Minutes == 0 {
		return untimedMinutes
	}
	return s.Minutes
}

func check(v *wire.EstimateView) error {
	if flaw := facet.Conform(*v); flaw != nil {
		return mission.Failuref("invalid_input", "%v", flaw)
	} else if units[v.Topic] == "" {
		return mission.Failuref("invalid_input", "there is no estimate of %q here; ask for one of %q", v.Topic, Topics)
	}
	return nil
}

// assessment fills in what both methods share. Its confidence falls as the interval widens.
func assessment(v *wire.EstimateView, method string, p10, p50, p90 float64) mission.Assessment {
	p10, p50, p90 = tenths(p10), tenths(p50), tenths(p90)
	return mission.Assessment{
		Topic: v.Topic, Value: mission.RawOf(p50), Unit: units[v.Topic], Distribution: &mission.Distribution{P10: &p10, P50: &p50, P90: &p90},
		Method: method, Confidence: math.Round(100*min(0.9, max(0.1, 1-(p90-p10)/(2*max(p50, 0.1))))) / 100,
		InputsHash: fmt.Sprintf("sha256:%x", sha256.Sum256(mission.RawOf([]any{v.Topic, v.Steps, v.Constraints}))),
		RespondsTo: v.RespondsTo, Stance: "independent",
	}
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }
