package cook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// A truth has three values, ordered so that min is "and", max is "or" and
// negation is "not". What nothing has read is unknown, and its opposite too.
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A condition is a recipe's condition, wired to the gauges of a stage.
type condition struct {
	all, any []*condition
	not      *condition
	minTime  time.Duration

	// The rest is for a leaf.
	check  *recipe.Condition
	probe  device.Probe
	reader execution.VerifiedBy
	gauge  int
	// wanted is the truth that brings the whole tree nearer to yes.
	wanted        truth
	passing       recipe.Band
	latest        kernel.Reading
	holdFor, held time.Duration
	// seenSince is when a person's unbroken run of passing measurements began.
	seenSince *time.Duration
}

// compile starts the step's conditions afresh for a stage.
func (s *step) compile(st *stage) {
	s.points = nil
	until := *s.Method.Until
	until.MinTime = "" // the step's own business
	s.until = s.wire(st, &until, yes, false)
	for _, p := range s.Method.Points {
		switch {
		case p.Limit != nil: // the kernel's to judge
		case p.Check == nil:
			s.points = append(s.points, point{id: p.ID})
		default:
			s.points = append(s.points, point{id: p.ID, check: s.wire(st, p.Check, yes, true), within: length(p.Check.MaxTime)})
		}
	}
}

func (s *step) wire(st *stage, from *recipe.Condition, wanted truth, critical bool) *condition {
	c := &condition{minTime: length(from.MinTime)}
	if from.IsCheck() {
		c.check, c.probe, c.reader, c.wanted = from, st.probe(from), s.Method.Readers[from.Reads()], wanted
		c.gauge, c.holdFor = st.gauge(c.probe), length(from.HoldFor)
		c.passing = execution.Passing(from)
		if critical && execution.MediumOf(from.Sensor) == recipe.MediumProduct {
			// The food has to clear the floor, not just the thermometer.
			accuracy := float64(device.DefaultAccuracy)
			if c.gauge != none {
				accuracy = st.gauges[c.gauge].Accuracy
			}
			c.passing.Min += accuracy
		}
		s.leaves = append(s.leaves, c)
		return c
	}
	for i := range from.All {
		c.all = append(c.all, s.wire(st, &from.All[i], wanted, critical))
	}
	for i := range from.Any {
		c.any = append(c.any, s.wire(st, &from.Any[i], wanted, critical))
	}
	if from.Not != nil {
		c.not = s.wire(st, from.Not, -wanted, critical)
	}
	return c
}

// follow gives a leaf its reading, and times how long it has passed.
func (c *condition) follow(st *stage, readings []kernel.Reading, dt time.Duration) {
	switch {
	case c.reader == execution.ByModel:
		c.latest = st.medium
	case c.gauge != none:
		c.latest = readings[c.gauge]
	}
	if c.latest.OK && c.passes(c.latest.Value) {
		c.held += dt
	} else {
		c.held = 0
	}
}

// A testimony is what a person measured.
type testimony struct {
	samples []device.Sample
	// overrules puts it above the device's own sensors and clock.
	overrules bool
	// vouches takes their word for whatever they were not asked to measure.
	vouches bool
}

func (c *condition) truth(s *step, person *testimony) truth {
	if c.check != nil {
		return c.leafTruth(s, person)
	}
	t := truthOf(s.timer >= c.minTime)
	for _, branch := range c.all {
		t = min(t, branch.truth(s, person))
	}
	if c.any != nil {
		best := no
		for _, branch := range c.any {
			best = max(best, branch.truth(s, person))
		}
		t = min(t, best)
	}
	if c.not != nil {
		t = min(t, -c.not.truth(s, person))
	}
	return t
}

func (c *condition) measuredIn(samples []device.Sample) (passes, measured bool) {
	i := slices.IndexFunc(samples, func(sample device.Sample) bool { return sample.Probe == c.probe })
	return i >= 0 && c.passes(samples[i].Value), i >= 0
}

// hear remembers a person's measurement, for a check that has to hold.
func (c *condition) hear(samples []device.Sample, at time.Duration) {
	if passes, _ := c.measuredIn(samples); passes {
		c.seenSince = cmp.Or(c.seenSince, &at)
	} else {
		c.seenSince = nil
	}
}

func (c *condition) leafTruth(s *step, person *testimony) truth {
	if person != nil && (person.overrules || c.reader == execution.ByHuman) {
		passes, measured := c.measuredIn(person.samples)
		if !measured && person.vouches {
			return c.wanted
		} else if !measured {
			return unknown
		}
		// No single glance shows that something has held.
		held := c.held >= c.holdFor || c.seenSince != nil && s.timer-*c.seenSince >= c.holdFor
		return truthOf(passes && held)
	}
	switch {
	case c.reader == execution.ByTime:
		return c.wanted * truthOf(s.timer >= s.nominal && s.envelope.inside >= c.holdFor)
	case c.reader == execution.ByHuman && c.gauge == none:
		return unknown
	case !c.latest.OK:
		return -c.wanted
	default:
		return truthOf(c.passes(c.latest.Value) && c.held >= c.holdFor)
	}
}

func (c *condition) passes(value float64) bool { return c.passing.Contains(value) }

// unmet appends what the condition is still waiting for.
func (c *condition) unmet(s *step, missing []string) []string {
	if c.check != nil {
		text := describe(c.check) + " is not met"
		if c.latest.OK && c.check.Sensor != "" {
			text += fmt.Sprintf(" (it reads %.3g)", c.latest.Value)
		}
		if c.truth(s, nil) != c.wanted {
			missing = append(missing, text)
		}
		return missing
	}
	if c.truth(s, nil) == yes {
		return missing
	}
	for _, branch := range slices.Concat(c.all, c.any, []*condition{c.not}) {
		if branch != nil {
			missing = branch.unmet(s, missing)
		}
	}
	return missing
}

// describe puts a check in words for a person.
func describe(check *recipe.Condition) string {
	text := strings.TrimPrefix(check.Reads(), "cw.sense.")
	if check.Target != "" {
		text += " of " + check.Target
	}
	if floor, ok := check.Floor(); ok {
		text += fmt.Sprintf(" ≥ %g", floor)
	}
	if ceiling, ok := check.Ceiling(); ok {
		text += fmt.Sprintf(" ≤ %g", ceiling)
	}
	if check.Eq != nil {
		text += fmt.Sprintf(" = %v", check.Eq)
	}
	if hold := length(check.HoldFor); hold > 0 {
		text += fmt.Sprintf(" for %v", hold)
	}
	return text
}
