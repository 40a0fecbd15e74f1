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
	Failed       Doubt = "has failed during the run"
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

// Senses sorts the device's sensors by whether they can be trusted now. At the
// zero time the date is unknown, so no calibration with an end is valid.
func (c *Capabilities) Senses(now time.Time) Senses {
	senses := Senses{Trusted: map[string]float64{}, Doubted: map[string]Doubt{}}
	limited := c.limitedSenses()
	for _, sensor := range c.Capabilities.Sensors {
		accuracy := float64(DefaultAccuracy)
		if sensor.Accuracy != nil {
			accuracy = math.Abs(*sensor.Accuracy)
		}
		doubt := sensor.doubt(now)
		if doubt == "" && limited(sensor.Sensor) {
			doubt = Limited
		}
		for _, id := range append([]string{sensor.Sensor}, sensor.VisionCues...) {
			if doubt != "" || limited(id) {
				senses.Doubted[id] = cmp.Or(doubt, Limited)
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
		if end, err := s.Calibration.ValidUntil.Value(); err != nil || now.IsZero() || end.Before(now) {
			return Uncalibrated
		}
	}
	return ""
}

// Limitation returns what keeps the device from using an operation, a sensor
// or a cue, or nil. A minor limitation keeps it from nothing.
func (c *Capabilities) Limitation(id string) *Degradation {
	isOp := strings.Contains(id, ".op.") || slices.ContainsFunc(c.Capabilities.Ops, func(op Op) bool { return op.Op == id })
	for i := range c.CurrentLimitations {
		if d := &c.CurrentLimitations[i]; d.Severity != Minor && d.affects(id, isOp) {
			return d
		}
	}
	return nil
}

// affects falls back on the area when the limitation names nothing.
func (d *Degradation) affects(id string, isOp bool) bool {
	blinds, sensing := sensingAreas[d.Area]
	switch {
	case len(d.Affects) > 0:
		return slices.Contains(d.Affects, id)
	case isOp:
		return d.Severity == Blocking && !sensing && !slices.Contains(sideAreas, d.Area)
	default:
		return sensing && blinds(id)
	}
}

// sensingAreas says which sensors a limitation in each area takes away.
var sensingAreas = map[string]func(id string) bool{
	"vision": isCamera, "low_light": isCamera, "glare": isCamera,
	"temperature_sensing": isThermometer, "calibration": isThermometer,
}

// A limitation in one of sideAreas does not stop a device from cooking.
var sideAreas = []string{"smell_sensing", "audio", "speech", "network", "human_unavailable"}

func isCamera(id string) bool      { return strings.HasSuffix(id, "vision") }
func isThermometer(id string) bool { return strings.Contains(id, "_temp") }

// limitedSenses answers as Limitation does for sensors and cues, without going
// through every limitation for each.
func (c *Capabilities) limitedSenses() func(id string) bool {
	named, areas := map[string]bool{}, map[string]func(string) bool{}
	for _, d := range c.CurrentLimitations {
		if d.Severity == Minor {
			continue
		}
		for _, id := range d.Affects {
			named[id] = true
		}
		if blinds, ok := sensingAreas[d.Area]; ok && len(d.Affects) == 0 {
			areas[d.Area] = blinds
		}
	}
	return func(id string) bool {
		for _, blinds := range areas {
			if blinds(id) {
				return true
			}
		}
		return named[id]
	}
}

// Rung returns the first rung of a sensor ladder that can be used, and false
// if there is none.
func (s Senses) Rung(ladder []string, allowModel, humanPresent bool) (string, bool) {
	// A sensor that calls itself "human" is still no person.
	others := map[string]bool{recipe.RungTime: true, recipe.RungModel: allowModel, recipe.RungHuman: humanPresent}
	for _, rung := range ladder {
		if usable, isOther := others[rung]; usable || !isOther && s.Trusts(rung) {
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

// CrossCheck asks whether every two readings are within their joint accuracy, and
// one degree more, of each other.
func CrossCheck(readings ...Temperature) Plausibility {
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
