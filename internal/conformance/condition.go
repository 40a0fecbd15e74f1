package conformance

import (
	"cmp"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// checkTiming checks the conditions and durations of a node and its variants.
func (c *checker) checkTiming(s step) {
	c.checkCondition(s.path.to("until"), s.Until)
	c.checkStates(s.path, "pre", s.Pre)
	c.checkStates(s.path, "post", s.Post)
	c.checkStates(s.path.to("pause"), "resumeCheck", s.Pause.ResumeCheck)
	for i, mode := range s.FailureModes {
		c.checkConditions(s.path.item("failureModes", i), "detect", mode.Detect)
	}
	c.duration(s.path, s.Retry.ExtendBy, "retry", "extendBy")
	c.duration(s.path, s.Timing.StartAfter, "timing", "startAfter")
	c.duration(s.path, s.Timing.NextWithin, "timing", "nextWithin")
	c.duration(s.path, s.Pause.MaxPause, "pause", "maxPause")

	for i, variant := range s.Variants {
		p := s.path.item("variants", i)
		c.checkCondition(p.to("until"), variant.Until)
		longest, limited := c.duration(p, variant.MaxTime, "maxTime")
		if until := cmp.Or(variant.Until, s.Until); limited && until != nil {
			if shortest, err := until.MinTime.Value(); err == nil && shortest > longest {
				c.errorf(p.to("maxTime"), "maxTime %.40s is shorter than minTime %.40s", variant.MaxTime, until.MinTime)
			}
		}
	}
}

func (c *checker) checkStates(p path, member string, states []recipe.FoodState) {
	for i, state := range states {
		c.checkConditions(p.item(member, i), "checks", state.Checks)
	}
}

func (c *checker) checkConditions(p path, member string, conditions []recipe.Condition) {
	for i := range conditions {
		c.checkCondition(p.item(member, i), &conditions[i])
	}
}

// checkCondition looks, at any depth, for a condition that could never be met.
func (c *checker) checkCondition(p path, cond *recipe.Condition) {
	if cond == nil {
		return
	}
	c.checkWindow(p, cond)
	c.duration(p, cond.HoldFor, "holdFor")
	if cond.Gte != nil && cond.Lte != nil && *cond.Gte > *cond.Lte {
		c.errorf(p.to("gte"), "no reading is both %v or more and %v or less", *cond.Gte, *cond.Lte)
	}
	if b := cond.Between; len(b) == 2 && b[0] > b[1] && !c.isBlanked(p.item("between", 1).pointer()) {
		c.errorf(p.item("between", 0), "the lower end %v is above the upper end %v", b[0], b[1]).advise("swap them")
	}

	c.checkConditions(p, "all", cond.All)
	c.checkConditions(p, "any", cond.Any)
	if cond.Not != nil {
		c.checkCondition(p.to("not"), cond.Not)
	}
}

func (c *checker) checkWindow(p path, cond *recipe.Condition) {
	shortest, hasMin := c.duration(p, cond.MinTime, "minTime")
	longest, hasMax := c.duration(p, cond.MaxTime, "maxTime")
	nominal, hasNominal := c.duration(p, cond.NominalTime, "nominalTime")
	switch {
	case hasMin && hasMax && shortest > longest:
		c.errorf(p.to("minTime"), "minTime %.40s is longer than maxTime %.40s", cond.MinTime, cond.MaxTime)
	case hasNominal && hasMin && nominal < shortest:
		c.errorf(p.to("nominalTime"), "nominalTime %.40s is shorter than minTime %.40s", cond.NominalTime, cond.MinTime)
	case hasNominal && hasMax && nominal > longest:
		c.errorf(p.to("nominalTime"), "nominalTime %.40s is longer than maxTime %.40s", cond.NominalTime, cond.MaxTime)
	}
}

// duration reads the optional duration d, which is the given member of p.
func (c *checker) duration(p path, d document.Duration, member ...string) (time.Duration, bool) {
	if d == "" {
		return 0, false
	}
	length, err := d.Value()
	if err != nil {
		c.errorf(p.to(member...), "%v", err)
	}
	return length, err == nil
}
