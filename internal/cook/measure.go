package cook

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A Measure is a reading that a person takes with an instrument of their own.
// It counts for the one answer that it comes with: nothing is ever held to a
// temperature that somebody typed a while ago.
type Measure struct {
	device.Probe
	// Unit is empty for a plain number.
	Unit recipe.Unit `json:"unit,omitzero"`
	// Min and Max bound the readings that are wanted, margins included.
	Min *float64 `json:"min,omitzero"`
	Max *float64 `json:"max,omitzero"`

	// covers are the probes that need no reading of their own.
	covers []device.Probe
}

// Coldest reports whether it is a core temperature, for which the lowest of several places counts.
func (m Measure) Coldest() bool {
	return m.Sensor == execution.SenseCore && m.Min != nil && m.Max == nil
}

// fold asks once where a recipe asks of the same food under several names. If
// the coldest part of all the food clears a floor, so does each thing in it.
func fold(measures []Measure) []Measure {
	i := slices.IndexFunc(measures, func(m Measure) bool { return m.Coldest() && m.Target == "" })
	if i < 0 {
		return measures
	}
	floor := *measures[i].Min
	implied := func(m Measure) bool { return m.Coldest() && m.Target != "" && *m.Min <= floor }
	for _, m := range measures {
		if implied(m) {
			measures[i].covers = append(measures[i].covers, m.Probe)
		}
	}
	return slices.DeleteFunc(measures, implied)
}

// unfold adds the samples that others stand for.
func unfold(measures []Measure, samples []device.Sample) []device.Sample {
	for _, m := range measures {
		if i := m.in(samples); i >= 0 {
			for _, probe := range m.covers {
				samples = append(slices.Clip(samples), device.Sample{Probe: probe, Value: samples[i].Value})
			}
		}
	}
	return samples
}

func (m Measure) in(samples []device.Sample) int {
	return slices.IndexFunc(samples, func(s device.Sample) bool { return s.Probe == m.Probe })
}

// measures are the figures that nothing but a person can read in a stage: every
// temperature, and whatever a control point puts a number on. The rest is left
// to their word.
func (st *stage) measures() (measures []Measure) {
	m := &st.step.Method
	add := func(probe device.Probe, wanted recipe.Band) {
		if m.Readers[probe.Sensor] != execution.ByHuman {
			return
		}
		i := slices.IndexFunc(measures, func(other Measure) bool { return other.Probe == probe })
		if i < 0 {
			i, measures = len(measures), append(measures, Measure{Probe: probe, Unit: unitOf(probe.Sensor)})
		}
		had := measures[i].band()
		if floor := max(had.Min, wanted.Min); floor <= had.Max && wanted.Max >= floor { // else they are alternatives
			measures[i].Min, measures[i].Max = bound(floor), bound(min(had.Max, wanted.Max))
		}
	}
	if m.Band != nil && st.step.By == execution.Human {
		add(st.probeFor(m.Thermometer), *m.Band)
	}
	for check := range m.Until.Checks() {
		if execution.MediumOf(check.Sensor) != "" {
			add(st.probe(check), execution.Passing(check))
		}
	}
	for _, point := range m.Points {
		for check := range point.Check.Checks() {
			_, hasFloor := check.Floor()
			_, hasCeiling := check.Ceiling()
			_, hasFigure := check.Eq.(float64)
			wanted := execution.Passing(check)
			if execution.MediumOf(check.Sensor) == recipe.MediumProduct {
				wanted.Min += device.DefaultAccuracy
			}
			if check.Sensor != "" && (hasFloor || hasCeiling || hasFigure) {
				add(st.probe(check), wanted)
			}
		}
	}
	return fold(measures)
}

func bound(v float64) *float64 {
	if math.IsInf(v, 0) {
		return nil
	}
	return &v
}

func (m Measure) band() recipe.Band {
	band := recipe.Band{Min: math.Inf(-1), Max: math.Inf(1)}
	if m.Min != nil {
		band.Min = *m.Min
	}
	if m.Max != nil {
		band.Max = *m.Max
	}
	return band
}

func unitOf(sensor string) recipe.Unit {
	switch {
	case strings.Contains(sensor, "_temp"):
		return recipe.DegC
	case strings.HasSuffix(sensor, "pressure"):
		return recipe.Kilopascal
	case strings.HasSuffix(sensor, ".mass"):
		return recipe.Gram
	}
	return ""
}

func (m Measure) String() string {
	text := describe(&recipe.Condition{Sensor: m.Sensor, Target: m.Target, Gte: m.Min, Lte: m.Max})
	return strings.TrimSpace(strings.ReplaceAll(text, "_", " ") + " " + strings.Replace(string(m.Unit), "deg", "°", 1))
}

// Fahrenheit is a unit that a temperature may be typed in.
const Fahrenheit recipe.Unit = "degF"

// Take makes a sample of a value, which is in the measure's own unit unless
// another is given. It refuses one that looks like a slip of the hand.
func (m Measure) Take(value float64, unit recipe.Unit) (device.Sample, error) {
	switch {
	case unit == Fahrenheit && m.Unit == recipe.DegC:
		value = round((value-32)/1.8, 6) // 168.8 °F is 76 °C, not a hair under
	case unit != "" && unit != m.Unit:
		return device.Sample{}, fmt.Errorf("%v is not measured in %.20s", m, unit)
	}
	if !Believable(m.Sensor, m.Unit, value, m.band()) {
		return device.Sample{}, fmt.Errorf("%.4g is not a believable reading for %v; check the figure and its unit", value, m)
	}
	return device.Sample{Probe: m.Probe, Value: value}, nil
}

// Parse is Take for a text such as 76, 76,5°C or 169F.
func (m Measure) Parse(text string) (device.Sample, error) {
	figure := strings.TrimRight(text, "°cCfF")
	unit, known := map[string]recipe.Unit{"": "", "c": recipe.DegC, "f": Fahrenheit}[strings.ToLower(strings.TrimPrefix(text[len(figure):], "°"))]
	value, err := strconv.ParseFloat(strings.Replace(figure, ",", ".", 1), 64)
	if err != nil || !known {
		return device.Sample{}, fmt.Errorf("%.20q is not a reading; write it as 76, 76C or 169F", text)
	}
	return m.Take(value, unit)
}

// believable is the most that a kitchen thermometer shows in each medium, in °C.
// It is below the usual figures in °F, which is the slip to be caught.
var believable = map[recipe.Medium]float64{
	recipe.MediumProduct: 100, recipe.MediumWater: 125, recipe.MediumSteam: 125, recipe.MediumAmbient: 60,
	recipe.MediumOil: 300, recipe.MediumPanSurface: 320, recipe.MediumAir: 320, recipe.MediumRadiant: 600,
}

// Believable reports whether any food or pan could give a reading, where those
// in the passing bands are hoped for.
func Believable(sensor string, unit recipe.Unit, value float64, passing ...recipe.Band) bool {
	if unit != recipe.DegC {
		return value >= 0 && value < 1e6
	}
	coldest, hottest := -30.0, 600.0
	if most, known := believable[execution.MediumOf(sensor)]; known {
		hottest = most
	}
	for _, band := range passing {
		hottest = max(hottest, band.Min+25)            // sugar boils far above the rest
		if band.Max >= 0 && !math.IsInf(band.Max, 1) { // 5 °C taken for °F would be frozen solid
			coldest = -3
		}
	}
	return coldest <= value && value <= hottest
}
