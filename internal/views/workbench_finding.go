package views

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/views/chart"
	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

// An envelopeResult is a finding in words and as a picture.
type envelopeResult struct {
	*workbench.Finding
	// Verdict is in a few words, and Reasons say where and by how much.
	Verdict string
	Reasons []string
	Chart   *Chart
	// TopLeft and BottomRight are in the trace's own seconds, and in °C.
	TopLeft, BottomRight recipe.TracePoint
	Target               *chart.Box
	Mark                 *chart.Spot
	Handles              []traceHandle
	Readings, Drawn      int
	// origin is the time that is shown as 0:00.
	origin float64
}

// A traceHandle is a reading that can be moved.
type traceHandle struct {
	recipe.TracePoint
	chart.Spot
	Text    string
	Outside bool
}

func (l *Locale) envelopeResult(trial workbench.Trial, finding *workbench.Finding) *envelopeResult {
	r := &envelopeResult{Finding: finding, Readings: len(trial.Readings)}
	first, last := math.Inf(1), math.Inf(-1)
	for _, p := range trial.Readings {
		first, last = min(first, p.T), max(last, p.T)
	}
	if first < 0 || first > 86400 { // a logger's own clock
		r.origin = first
	}
	r.explain(l, trial)
	r.draw(l, trial, first, last)
	return r
}

func (r *envelopeResult) at(l *Locale, p recipe.TracePoint) string {
	return l.Isolate(Clock(time.Duration((p.T - r.origin) * float64(time.Second))))
}

// tempsApart writes two temperatures with as many decimals as it takes to tell them apart.
func (l *Locale) tempsApart(aC, bC float64) (a, b string) {
	a, b = l.Temp(aC), l.Temp(bC)
	for decimals := 2; a == b && decimals <= 15; decimals++ {
		write := func(c float64) string {
			digits := strconv.FormatFloat(l.Degrees(c), 'f', decimals, 64)
			return l.Isolate(strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + "\u00a0" + l.Unit())
		}
		a, b = write(aC), write(bC)
	}
	return a, b
}

func (r *envelopeResult) explain(l *Locale, trial workbench.Trial) {
	say := func(text string) { r.Reasons = append(r.Reasons, text) }
	switch r.Reason {
	case recipe.TraceTargetOutsideEnvelope:
		r.Verdict = l.T("The target is outside the band.")
	case recipe.TraceNeverReachedEnvelope:
		r.Verdict = l.T("The trace never reaches the band.")
	case recipe.TraceLeftEnvelope:
		r.Verdict = l.T("The trace leaves the band.")
	case recipe.TraceMissedTarget:
		r.Verdict = l.T("The trace keeps to the band, but misses the target.")
	default:
		r.Verdict = l.T("The trace keeps to the band.")
	}
	switch {
	case r.Exit >= 0:
		p := trial.Readings[r.Exit]
		text, edgeC := msg("At %s (reading %d) it is %s, above the band's top of %s."), r.Band.Max
		if p.TempC < r.Band.Min {
			text, edgeC = msg("At %s (reading %d) it is %s, below the band's bottom of %s."), r.Band.Min
		}
		temp, edge := l.tempsApart(p.TempC, edgeC)
		if say(l.T(text, r.at(l, p), r.Exit+1, temp, edge)); r.Exit < r.Entry {
			say(l.T("It has jumped right over the band, which counts as leaving it."))
		}
	case r.Entry >= 0:
		say(l.T("It is in the band from %s to the end.", r.at(l, trial.Readings[r.Entry])))
	}
	if target := trial.Target; target != nil && r.Entry >= 0 && r.Reason != recipe.TraceTargetOutsideEnvelope {
		text := msg("It ends at %s, which misses the target of %s.")
		if *r.TargetOK {
			text = msg("It ends at %s, which meets the target of %s.")
		}
		end, aim := l.tempsApart(trial.Readings[len(trial.Readings)-1].TempC, target.Value)
		say(l.T(text, end, aim))
	}
	if r.Breach >= 0 {
		temp, limit := l.tempsApart(trial.Readings[r.Breach].TempC, *r.LimitC)
		say(l.T("At %s it is %s, past the safety limit of %s.", r.at(l, trial.Readings[r.Breach]), temp, limit))
	}
}

func (r *envelopeResult) draw(l *Locale, trial workbench.Trial, first, last float64) {
	points := make([]chart.Point, len(trial.Readings))
	for i, p := range trial.Readings {
		points[i] = chart.Point{Seconds: p.T - r.origin, Degrees: l.Degrees(p.TempC)}
	}
	stretch := chart.Stretch{
		From: first - r.origin, To: max(last, first+60) - r.origin,
		Points: chart.Thin(points, mostDrawn, r.Exit-1, r.Exit, r.Entry, r.Breach),
		Band:   &[2]float64{l.Degrees(r.Band.Min), l.Degrees(r.Band.Max)},
	}
	if r.LimitC != nil {
		stretch.Limit, stretch.Label = new(l.Degrees(*r.LimitC)), l.Temp(*r.LimitC)
	}
	c := chart.New([]chart.Stretch{stretch})
	c.Last = nil
	r.Chart, r.Drawn = &Chart{Chart: c, Summary: strings.Join(append([]string{r.Verdict}, r.Reasons...), " ")}, len(stretch.Points)

	reading := func(p chart.Point) recipe.TracePoint {
		return recipe.TracePoint{T: p.Seconds + r.origin, TempC: l.Celsius(p.Degrees)}
	}
	topLeft, bottomRight := c.Corners()
	r.TopLeft, r.BottomRight = reading(topLeft), reading(bottomRight)
	if t := trial.Target; t != nil && r.Band.Contains(t.Value) {
		r.Target = new(c.Across(l.Degrees(t.Value-t.Tolerance), l.Degrees(t.Value+t.Tolerance)))
	}
	if r.Exit >= 0 {
		r.Mark = new(c.At(points[r.Exit]))
	}
	if len(points) > mostHandles {
		return
	}
	for i, p := range trial.Readings {
		outside := r.Exit >= 0 && i >= r.Exit && !r.Band.Contains(p.TempC)
		r.Handles = append(r.Handles, traceHandle{p, c.At(points[i]), l.List([]string{r.at(l, p), l.Temp(p.TempC)}), outside})
	}
}
