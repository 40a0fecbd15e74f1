package cook

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// minutes are what is noted during a step, for its entry in the log.
type minutes struct {
	leaves    []*condition
	summaries []summary
	// slots gives the summary for each of the present stage's gauges.
	slots []int

	deviations []execution.Deviation
	// firstAsked is when a person was first needed, and attention how long in all.
	firstAsked, attention time.Duration
	vouched, takenOver    bool
}

type summary struct {
	sensor, target string
	estimated      bool
	min, max, end  float64
	seen           bool
}

// record takes in one period's readings.
func (s *step) record(st *stage, readings []kernel.Reading, dt time.Duration) {
	if st.medium.OK || s.Method.Band == nil {
		s.envelope.see(st.medium.Value, min(dt, device.HeatLease))
	}
	for i, slot := range s.slots {
		reading := st.medium
		if i < len(readings) {
			reading = readings[i]
		}
		if reading.OK {
			s.summaries[slot].add(reading.Value)
		}
	}
	for _, leaf := range s.leaves {
		leaf.follow(st, readings, min(dt, device.HeatLease))
	}
}

// rewire points the step's summaries and conditions at a stage's gauges.
func (s *step) rewire(st *stage) {
	s.slots, s.leaves = s.slots[:0], nil
	for _, gauge := range st.gauges {
		s.slots = append(s.slots, s.slot(gauge.Sensor, gauge.Target, false))
	}
	if s.Method.Band != nil && st.thermometer == none {
		s.slots = append(s.slots, s.slot(s.Method.Thermometer, "", true))
	}
	if st.thermometer != none && st.gauges[st.thermometer].ByHand && s.VerifiedBy != execution.BySensor {
		s.VerifiedBy = execution.ByHuman
	}
	if st.judged {
		s.compile(st)
	}
}

func (s *step) slot(sensor, target string, estimated bool) int {
	i := slices.IndexFunc(s.summaries, func(other summary) bool {
		return other.sensor == sensor && other.target == target && other.estimated == estimated
	})
	if i < 0 {
		i, s.summaries = len(s.summaries), append(s.summaries, summary{sensor: sensor, target: target, estimated: estimated})
	}
	return i
}

func (s *summary) add(value float64) {
	if !s.seen {
		s.seen, s.min, s.max = true, value, value
	}
	s.min, s.max, s.end = min(s.min, value), max(s.max, value), value
}

// entry returns false for a vision cue, which has no unit.
func (s *summary) entry() (execution.SensorSummary, bool) {
	unit, scale := recipe.DegC, 1.0
	switch {
	case strings.Contains(s.sensor, "_temp"):
	case strings.HasSuffix(s.sensor, "pressure"):
		unit = recipe.Kilopascal
	case strings.HasSuffix(s.sensor, "_ratio"):
		unit, scale = recipe.Percent, 100
	case strings.HasSuffix(s.sensor, ".mass"):
		unit = recipe.Gram
	default:
		return execution.SensorSummary{}, false
	}
	figure := func(v float64) *float64 { return new(round(v*scale, 1)) }
	return execution.SensorSummary{
		Sensor: s.sensor, Unit: unit, Estimated: s.estimated,
		Min: figure(s.min), Max: figure(s.max), End: figure(s.end),
	}, s.seen
}

func round(v float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(v*scale)/scale + 0 // adding zero turns -0 into 0
}

func (s *step) attend(kind QuestionKind, at, took time.Duration) {
	if kind == DoStep || kind == FinishStep || kind == Confirm {
		return
	}
	if s.attention == 0 {
		s.firstAsked = at
	}
	s.attention += took
}

func (s *step) deviate(kind execution.DeviationKind, format string, args ...any) {
	if d := (execution.Deviation{Kind: kind, Detail: fmt.Sprintf(format, args...)}); !slices.Contains(s.deviations, d) {
		s.deviations = append(s.deviations, d)
	}
}

// deviation folds all that went otherwise than planned into the one that a log
// has room for. A change of temperature names it, if there was one.
func (s *step) deviation() *execution.Deviation {
	all, e := s.deviations, &s.envelope
	excursion := func(format string, args ...any) {
		all = slices.Insert(slices.Clone(all), 0, execution.Deviation{Kind: execution.TemperatureExcursion, Detail: fmt.Sprintf(format, args...)})
	}
	switch {
	case e.band == nil:
	case e.highest > e.band.Max:
		excursion("rose to %.1f °C, above its band", e.highest)
	case e.left:
		excursion("fell to %.1f °C, below its band", e.lowest)
	case e.dipped:
		excursion("dipped to %.1f °C as food went in", e.lowest)
	}
	if all == nil {
		return nil
	}
	details := make([]string, len(all))
	for i, d := range all {
		details[i] = d.Detail
	}
	return &execution.Deviation{Kind: all[0].Kind, Detail: document.Clip(strings.Join(details, "; "), 300)}
}

// verifiedBy is what really ended the step, which may be less than was planned.
func (s *step) verifiedBy() execution.VerifiedBy {
	readers := slices.Collect(maps.Values(s.Method.Readers))
	numberless := slices.ContainsFunc(s.Method.Points, func(p execution.ControlPoint) bool { return p.Check == nil })
	switch {
	case s.vouched || numberless || s.VerifiedBy == execution.ByHuman || slices.Contains(readers, execution.ByHuman):
		return execution.ByHuman
	case slices.Contains(readers, execution.ByTime) && (s.VerifiedBy == execution.BySensor || s.Method.Points != nil):
		return execution.ByTime
	case s.Method.Points != nil: // and no person read it
		return execution.BySensor
	default:
		return s.VerifiedBy
	}
}
