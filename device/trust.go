package device

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/recipe"
)

// DefaultAccuracy is assumed of a sensor that states none.
const DefaultAccuracy = 2

// Doubt is a reason not to trust a sensor.
type Doubt string

// The reasons not to trust a sensor.
const (
	Unhealthy    Doubt = "does not report itself as ok"
	Uncalibrated Doubt = "has no valid calibration"
	Limited      Doubt = "is affected by a current limitation"
)

// Senses is what a device can read at some moment. Its keys are the ids of
// sensors and vision cues.
type Senses struct {
	// Trusted gives the accuracy of each that can be relied on.
	Trusted map[string]float64
	// Doubted has those that the device has, but may not use.
	Doubted map[string]Doubt
}

// Senses sorts the device's sensors by whether they can be trusted now.
func (c *Capabilities) Senses(now time.Time) Senses {
	senses := Senses{Trusted: map[string]float64{}, Doubted: map[string]Doubt{}}
	for _, sensor := range c.Capabilities.Sensors {
		accuracy := float64(DefaultAccuracy)
		if sensor.Accuracy != nil {
			accuracy = math.Abs(*sensor.Accuracy)
		}
		doubt := sensor.doubt(now)
		for _, id := range append([]string{sensor.Sensor}, sensor.VisionCues...) {
			if c.Limitation(id) != nil || c.Limitation(sensor.Sensor) != nil {
				senses.Doubted[id] = cmp.Or(doubt, Limited)
			} else if doubt != "" {
				senses.Doubted[id] = doubt
			} else {
				senses.Trusted[id] = max(accuracy, senses.Trusted[id])
			}
		}
	}
	for id := range senses.Trusted {
		delete(senses.Doubted, id)
	}
	return senses
}

// Trusts reports whether a sensor or cue can be relied on.
func (s Senses) Trusts(id string) bool {
	_, ok := s.Trusted[id]
	return ok
}

func (s Sensor) doubt(now time.Time) Doubt {
	if s.State != "" && s.State != SensorOK {
		return Unhealthy
	}
	if s.Calibration.ValidUntil != nil {
		if end, err := s.Calibration.ValidUntil.Value(); err != nil || end.Before(now) {
			return Uncalibrated
		}
	}
	return ""
}

// Limitation returns what keeps the device from using an operation, a sensor
// or a cue, or nil. A minor limitation keeps it from nothing.
func (c *Capabilities) Limitation(id string) *Degradation {
	for i := range c.CurrentLimitations {
		if d := &c.CurrentLimitations[i]; d.Severity != Minor && d.affects(id) {
			return d
		}
	}
	return nil
}

// affects falls back on the area when the limitation names nothing.
func (d *Degradation) affects(id string) bool {
	if len(d.Affects) > 0 {
		return slices.Contains(d.Affects, id)
	}
	switch d.Area {
	case "vision", "low_light", "glare":
		return strings.HasSuffix(id, "vision")
	case "temperature_sensing", "calibration":
		return strings.Contains(id, "_temp")
	case "smell_sensing", "audio", "speech", "network", "human_unavailable":
		return false
	default:
		return d.Severity == Blocking && strings.Contains(id, ".op.")
	}
}

// Rung returns the first rung of a sensor ladder that can be used, and false
// if there is none.
func (s Senses) Rung(ladder []string, allowModel, humanPresent bool) (string, bool) {
	for _, rung := range ladder {
		if s.Trusts(rung) || rung == recipe.RungTime || rung == recipe.RungModel && allowModel || rung == recipe.RungHuman && humanPresent {
			return rung, true
		}
	}
	return "", false
}

// A Temperature is one thermometer's reading and its accuracy, both in °C.
type Temperature struct {
	C, Accuracy float64
}

// Plausibility is the verdict on several readings of one medium.
type Plausibility string

// The verdicts.
const (
	Plausible   Plausibility = "ok"
	Implausible Plausibility = "implausible"
	NonNumeric  Plausibility = "non_numeric_reading"
)

// Compare checks that every two readings are within their joint accuracy, and
// one degree more, of each other.
func Compare(readings ...Temperature) Plausibility {
	floor, ceiling := math.Inf(-1), math.Inf(1)
	for _, r := range readings {
		if math.IsNaN(r.C) || math.IsInf(r.C, 0) {
			return NonNumeric
		}
		floor, ceiling = max(floor, r.C-r.Accuracy), min(ceiling, r.C+r.Accuracy)
	}
	if floor-ceiling > 1 {
		return Implausible
	}
	return Plausible
}
