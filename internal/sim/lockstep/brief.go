package lockstep

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/recipe"
)

// A run may take slowestPace times its nominal length, and slack besides, which
// is longer than the longest pause and the longest hang together.
const (
	slowestPace = 4
	slack       = 12 * time.Hour
)

// newBrief takes only the number and the job from a case, as the rest is secret.
func newBrief(c campaign.Case) *brief {
	job, order := c.Job, c.Job.Order
	b := &brief{
		Type: "run", Run: c.Number, Servings: job.Recipe.Yield.Servings, AltitudeM: order.AltitudeM, Person: order.HumanPresent,
		LongestMs: slack.Milliseconds(), Sensors: slices.Sorted(maps.Keys(job.Device.Senses(order.Now).Trusted)),
		Limits: device.Enforced(order.Limits...), Recipe: order.Recipe.Canonical(), Manifest: order.Device.Canonical(),
	}
	for _, s := range sim.Pantry(job.Recipe.Ingredients) {
		b.Pantry = append(b.Pantry, stock{s.Lot, s.Grams})
	}
	for _, from := range job.Outline() {
		it := newItem(from)
		b.Outline = append(b.Outline, it)
		b.LongestMs += slowestPace * max(it.MinMs, it.NominalMs)
	}
	return b
}

func newItem(from cook.Item) item {
	t, m := from.Task, &from.Step.Method
	it := item{
		Task: task{
			ID: t.ID, Node: t.Node, Cookware: &t.Cookware, Inputs: t.Inputs, Output: t.Output,
			TapWaterG: t.TapWaterG, Take: t.Take, Piece: t.Piece,
		},
		Op: t.Op, By: from.Step.By, Station: t.Station, Lid: from.Lid, Attended: m.Attended, Limits: m.Limits, Judged: from.Judged,
		NominalMs: from.Nominal.Milliseconds(), MaxMs: from.MaxTime.Milliseconds(),
	}
	if m.Band != nil {
		it.Band = &band{Medium: m.Medium, MinC: m.Band.Min, MaxC: m.Band.Max, AimC: m.AimC, Thermometer: m.Thermometer}
	}
	for _, g := range from.Gauges {
		p := probe{g.Sensor, g.Target}
		it.Gauges = append(it.Gauges, gauge{probe: p, Medium: g.Medium, Accuracy: g.Accuracy, ByHand: g.ByHand})
		if g.ByHand {
			it.Task.Watch, it.Attended = append(it.Task.Watch, p), true
		} else {
			it.Task.Probes = append(it.Task.Probes, p)
		}
	}
	if !from.Judged {
		return it
	}
	it.MinMs, it.Until = from.MinTime.Milliseconds(), newCondition(m.Until, m)
	it.Until.MinMs = 0 // the item has it
	for _, p := range m.Points {
		next := point{ID: p.ID, Check: newCondition(p.Check, m)}
		if p.Check != nil {
			next.WithinMs = milliseconds(p.Check.MaxTime)
		}
		it.Points = append(it.Points, next)
	}
	return it
}

// newCondition spares firmware ISO durations, units and four kinds of comparison.
func newCondition(from *recipe.Condition, m *execution.Method) *condition {
	if from == nil {
		return nil
	}
	c := &condition{MinMs: milliseconds(from.MinTime), Not: newCondition(from.Not, m)}
	for i := range from.All {
		c.All = append(c.All, newCondition(&from.All[i], m))
	}
	for i := range from.Any {
		c.Any = append(c.Any, newCondition(&from.Any[i], m))
	}
	if from.IsCheck() {
		c.Sensor, c.Reader, c.HoldMs = from.Reads(), m.Readers[from.Reads()], milliseconds(from.HoldFor)
		passing := execution.Passing(from)
		c.Min, c.Max, c.Target = unlessOpen(passing.Min), unlessOpen(passing.Max), execution.Probed(from)
	}
	return c
}

func unlessOpen(end float64) *float64 {
	if math.IsInf(end, 0) {
		return nil
	}
	return &end
}

// milliseconds is 0 for a duration that is absent. Validation has refused unreadable ones.
func milliseconds(d document.Duration) int64 {
	value, _ := d.Value()
	return value.Milliseconds()
}
