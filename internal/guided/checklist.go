package guided

import (
	"cmp"
	"math"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A checklist turns the dry run's control points, which are trees and overlap,
// into questions that a person can answer one by one. It may ask for more than
// a point does, and never for less.
type checklist struct {
	recipe     *recipe.Recipe
	vulnerable bool
	checks     []Check
}

func (l *checklist) add(step int, point execution.ControlPoint, suggested bool) {
	asked := []Check{{}}
	if point.Check != nil {
		asked = questions(point.Check, false)
	}
	for _, check := range asked {
		check.Step, check.Points, check.Suggested = step, []string{point.ID}, suggested
		if check.Measured() {
			check.Grounds, check.Within = []Ground{BySight}, point.Check.MaxTime
		}
		if i := slices.IndexFunc(l.recipe.Ingredients, func(i recipe.Ingredient) bool { return i.Ref == point.Lot }); i >= 0 {
			check.Foods, check.Classes = []int{i}, []recipe.FoodClass{l.recipe.Ingredients[i].Food().Class}
			check.Grounds = append(check.Grounds, l.grounds(&l.recipe.Ingredients[i], suggested)...)
		}
		l.fold(check)
	}
}

// grounds are the honest reasons that a food might not need measuring.
func (l *checklist) grounds(food *recipe.Ingredient, suggested bool) (grounds []Ground) {
	if suggested && food.Food().Class != recipe.ClassLeftovers {
		grounds = append(grounds, BoughtReady)
	}
	if suggested && isEgg(*food) && !l.vulnerable {
		grounds = append(grounds, RawByDesign)
	}
	if food.Optional {
		grounds = append(grounds, LeftOut)
	}
	return grounds
}

// questions lists what has to be shown for a condition to be true, or false if it is negated.
func questions(c *recipe.Condition, negated bool) (all []Check) {
	if c.IsCheck() {
		return []Check{question(c, negated)}
	}
	var parts [][]Check
	if c.MinTime != "" && !negated {
		parts = append(parts, []Check{{After: c.MinTime}})
	}
	for i := range c.All {
		parts = append(parts, questions(&c.All[i], negated))
	}
	if c.Any != nil {
		var options [][]Check
		for i := range c.Any {
			options = append(options, questions(&c.Any[i], negated))
		}
		parts = append(parts, join(options, negated))
	}
	if c.Not != nil {
		parts = append(parts, questions(c.Not, !negated))
	}
	return join(parts, !negated)
}

// join asks for every part, or else for one: a reading, if any part has one.
// Parts that are single readings of the same thing become its alternatives.
func join(parts [][]Check, every bool) []Check {
	parts = slices.DeleteFunc(parts, func(part []Check) bool { return len(part) == 0 })
	if every || len(parts) == 0 {
		return slices.Concat(parts...)
	}
	first := max(slices.IndexFunc(parts, func(part []Check) bool { return slices.ContainsFunc(part, Check.Measured) }), 0)
	chosen := parts[first]
	for _, other := range parts[first+1:] {
		if len(chosen) != 1 || len(other) != 1 {
			continue
		}
		switch a, b := &chosen[0], &other[0]; {
		case a.Measured() && a.Sensor == b.Sensor && a.Unit == b.Unit:
			a.Passing = append(a.Passing, b.Passing...)
		case a.Cue != nil && b.Cue != nil:
			a.Cue = &recipe.Condition{Any: []recipe.Condition{*a.Cue, *b.Cue}}
		}
	}
	return chosen
}

func question(leaf *recipe.Condition, negated bool) Check {
	_, hasFloor := leaf.Floor()
	_, hasCeiling := leaf.Ceiling()
	if _, exact := leaf.Eq.(float64); leaf.Vision != "" || !hasFloor && !hasCeiling && !exact {
		cue := &recipe.Condition{Sensor: leaf.Sensor, Vision: leaf.Vision, Eq: leaf.Eq, HoldFor: leaf.HoldFor}
		if negated {
			cue = &recipe.Condition{Not: cue}
		}
		return Check{Cue: cue}
	}
	check := Check{Sensor: leaf.Sensor, Unit: leaf.Unit}
	if execution.MediumOf(leaf.Sensor) != "" {
		check.Unit = recipe.DegC
	}
	asWritten := *leaf
	asWritten.Unit = "" // a person reads in the recipe's unit, not a sensor's
	band := execution.Passing(&asWritten)
	if !negated {
		check.Passing = []Range{{Min: finite(band.Min), Max: finite(band.Max), Hold: leaf.HoldFor}}
		return check
	}
	const finest = 0.1 // that a kitchen's instruments show
	if below := finite(band.Min - finest); below != nil {
		check.Passing = append(check.Passing, Range{Max: below})
	}
	if above := finite(band.Max + finest); above != nil {
		check.Passing = append(check.Passing, Range{Min: above})
	}
	return check
}

func finite(v float64) *float64 {
	if math.IsInf(v, 0) {
		return nil
	}
	return &v
}

// fold adds a check, unless one of its step asks the same. Nobody should have to
// probe a chicken once for the recipe and again for each pack of limits.
func (l *checklist) fold(check Check) {
	for i := range slices.Backward(l.checks) {
		held := &l.checks[i]
		if held.Step != check.Step {
			break
		}
		switch {
		case check.Cue != nil && held.Cue != nil && sameCue(held.Cue, check.Cue):
			return
		case sameReading(held, &check):
			held.Passing[0], held.Within = held.Passing[0].and(check.Passing[0]), cmp.Or(held.Within, check.Within)
			held.Points, held.Foods, held.Classes = union(held.Points, check.Points), union(held.Foods, check.Foods), union(held.Classes, check.Classes)
			held.Grounds = slices.DeleteFunc(held.Grounds, func(g Ground) bool { return !slices.Contains(check.Grounds, g) })
			return
		}
	}
	l.checks = append(l.checks, check)
}

func sameCue(a, b *recipe.Condition) bool {
	return a.IsCheck() && a.Reads() == b.Reads() && a.HoldFor == b.HoldFor && a.Eq == nil && b.Eq == nil
}

// sameReading keeps foods apart if their limits differ, and suggested ones
// always: they may be in different pans.
func sameReading(a, b *Check) bool {
	if len(a.Passing) != 1 || len(b.Passing) != 1 || a.Sensor != b.Sensor || a.Unit != b.Unit || a.Suggested != b.Suggested ||
		a.Within != "" && b.Within != "" && a.Within != b.Within {
		return false
	}
	x, y := a.Passing[0].band(), b.Passing[0].band()
	switch {
	case x.Min > y.Max || y.Min > x.Max:
		return false
	case b.Classes == nil:
		return x == y
	default:
		return a.Classes == nil || slices.Contains(a.Classes, b.Classes[0]) || x == y && !a.Suggested
	}
}

// and is the range of the readings that are in both.
func (r Range) and(other Range) Range {
	x, y := r.band(), other.band()
	if length(other.Hold) > length(r.Hold) {
		r.Hold = other.Hold
	}
	return Range{Min: finite(max(x.Min, y.Min)), Max: finite(min(x.Max, y.Max)), Hold: r.Hold}
}

func union[T comparable](list, more []T) []T {
	for _, v := range more {
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}
