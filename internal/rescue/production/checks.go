package production

import (
	"math"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/recipe"
)

// points returns what has to be shown of every batch before it is served.
func (d *Dish) points() (points []fleet.Point) {
	cooked, cooled, chilled := false, false, d.Kept == humanitarian.Chilled
	for _, i := range d.order {
		node := &d.Process.Nodes[i]
		cooked, cooled, chilled = cooked || heats(node), cooled || cooked && cools(node), chilled || chills(node)
	}
	if cooked {
		points = append(points, fleet.CookCore)
	}
	if cooled && d.Kept == humanitarian.Chilled {
		points = append(points, fleet.CoolingOne, fleet.CoolingTwo)
	}
	if chilled {
		points = append(points, fleet.ChilledTemp)
	}
	if d.Kept == humanitarian.HotHeld {
		points = append(points, fleet.HotHolding)
	}
	return points
}

// coreFloor is the highest core temperature that the recipe asks for in cooking,
// or 0. What it asks for in holding is another matter.
func (d *Dish) coreFloor() (floorC float64) {
	raise := func(c *recipe.Condition) {
		for check := range c.Checks() {
			if least, ok := check.Floor(); ok && check.Sensor == execution.SenseCore {
				floorC = max(floorC, least)
			}
		}
	}
	for i := range d.Process.Nodes {
		if node := &d.Process.Nodes[i]; heats(node) {
			raise(node.Until)
		}
	}
	for _, point := range d.Safety.CCPs {
		if node := d.Node(point.Node); node != nil && node.Op != opHold && node.Op != opServe {
			raise(point.Limit)
		}
	}
	return floorC
}

// limits says how strict each kind of check is in one run.
type limits struct {
	kitchen   *fleet.Kitchen
	rules     *pack.Set
	audiences []humanitarian.Audience
}

// of returns the strictest of the standard's limit, the packs', the kitchen's
// and the recipe's, in °C or minutes. The dish may be nil.
func (l limits) of(kind fleet.Point, d *Dish) float64 {
	limit := kind.Loosest()
	tighten := func(other *float64) {
		if other != nil {
			limit = kind.Stricter(limit, *other)
		}
	}
	switch {
	case kind == fleet.ChilledTemp:
		_, limit = l.rules.Holding(humanitarian.Chilled, l.audiences, math.Inf(-1), limit)
	case kind == fleet.HotHolding:
		limit, _ = l.rules.Holding(humanitarian.HotHeld, l.audiences, limit, math.Inf(1))
		if l.kitchen.HotHold != nil {
			tighten(l.kitchen.HotHold.MinTempC)
		}
		if d != nil {
			tighten(new(d.holdFloor()))
		}
	case d == nil:
	case kind == fleet.ReheatCore:
		tighten(d.Storage.Reheat.MinCoreC)
	case kind == fleet.CookCore:
		tighten(new(d.coreFloor()))
		for _, own := range device.DefaultLimits().Limits {
			soft := own.AppliesTo.FoodClass == string(recipe.ClassEggDish) && d.softEggs() && !vulnerable(l.audiences)
			if own.Kind == device.LimitMinCoreTemp && !soft && slices.ContainsFunc(d.Ingredients, func(i recipe.Ingredient) bool {
				return string(i.Food().Class) == own.AppliesTo.FoodClass
			}) {
				tighten(own.Min)
			}
		}
	}
	return limit
}

// holdFloor is the highest temperature that the recipe asks for in holding, or 0.
func (d *Dish) holdFloor() (floorC float64) {
	for i := range d.Process.Nodes {
		node := &d.Process.Nodes[i]
		if least, _, err := node.Params.Object("keepHot").Number("gte"); err == nil {
			floorC = max(floorC, least)
		}
		for check := range node.Until.Checks() {
			if least, ok := check.Floor(); ok && node.Op == opHold && check.Sensor == execution.SenseCore {
				floorC = max(floorC, least)
			}
		}
	}
	return floorC
}

func unitOf(kind fleet.Point) string {
	if kind.Timed() || kind == fleet.Segregation { // which has none, though the schema wants one
		return "min"
	}
	return "degC"
}

// A Standing is where a check on a batch stands.
type Standing string

// Only Passed and Corrected let food be served.
const (
	Missing   Standing = "missing"
	Passed    Standing = "passed"
	Corrected Standing = "corrected"
	// NeedsAction is a failure of which nobody has said what was done, and
	// NeedsRecheck one whose correction has not been shown to work.
	NeedsAction  Standing = "needs_action"
	NeedsRecheck Standing = "needs_recheck"
	// Spoiled is food that cooled too slowly, which nothing undoes.
	Spoiled Standing = "spoiled"
)

// OK reports whether the check lets food be served.
func (s Standing) OK() bool { return s == Passed || s == Corrected }

// A Check is one kind of control point on one batch, or on the whole run.
type Check struct {
	Kind     fleet.Point `json:"kind"`
	Limit    float64     `json:"limit"`
	Unit     string      `json:"unit"`
	Standing Standing    `json:"standing"`
	// Optional is a check that was recorded though the recipe does not need it.
	Optional bool        `json:"optional,omitzero"`
	Records  []fleet.CCP `json:"records,omitzero"`
	// leftovers is set for cooling that came after the meal.
	leftovers bool
}

// Recheck is the kind of record that shows a failure of this one put right. Food
// that has gone lukewarm needs heating through, and not only a better reading.
func (c *Check) Recheck() fleet.Point {
	if c.Kind == fleet.HotHolding {
		return fleet.ReheatCore
	}
	return c.Kind
}

// judge goes through a batch's records in the order in which they were made.
func judge(kind fleet.Point, records []fleet.CCP, limit func(fleet.Point) float64) Check {
	c := Check{Kind: kind, Limit: limit(kind), Unit: unitOf(kind), Standing: Missing}
	unexplained := false
	for _, r := range records {
		verdict := r.Against(limit(r.Kind))
		if r.Kind == kind {
			c.Records = append(c.Records, r)
		}
		switch {
		case r.Kind == kind && verdict == fleet.Failed:
			c.Standing, unexplained = NeedsRecheck, unexplained || r.Action == ""
		case verdict != fleet.Passed:
		case r.Kind == kind && c.Standing == Missing:
			c.Standing = Passed
		case r.Kind == c.Recheck() && c.Standing == NeedsRecheck && !kind.Timed():
			c.Standing = Corrected
		}
	}
	switch {
	case unexplained:
		c.Standing = NeedsAction
	case c.Standing == NeedsRecheck && kind.Timed():
		c.Standing = Spoiled
	}
	return c
}

// clears reports whether the check lets its batch be served.
func (c *Check) clears() bool {
	return c.Standing.OK() || c.Optional && c.Standing == Missing || c.leftovers && c.Standing == Spoiled
}

// ofLeftovers reports whether cooling that a recipe does not need has no bearing
// on the meal. Food that is reheated after it, or checked for serving, is the meal.
func ofLeftovers(cooling fleet.Point, records []fleet.CCP, needed []fleet.Point) bool {
	first := slices.IndexFunc(records, func(r fleet.CCP) bool { return r.Kind == cooling })
	return !slices.ContainsFunc(records[first:], func(r fleet.CCP) bool {
		return r.Kind == fleet.ReheatCore || r.Kind == fleet.HotHolding || slices.Contains(needed, r.Kind)
	})
}
