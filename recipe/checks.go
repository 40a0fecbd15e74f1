package recipe

import (
	"cmp"
	"iter"
	"math"
)

// Reads returns the id of the sensor or vision cue that a check looks at.
func (c *Condition) Reads() string { return cmp.Or(c.Sensor, c.Vision) }

// Checks yields the leaves of a tree, at any depth. A nil tree has none.
func (c *Condition) Checks() iter.Seq[*Condition] {
	return func(yield func(*Condition) bool) { c.walk(yield) }
}

func (c *Condition) walk(yield func(*Condition) bool) bool {
	if c == nil {
		return true
	}
	if c.IsCheck() {
		return yield(c)
	}
	for _, branch := range [][]Condition{c.All, c.Any} {
		for i := range branch {
			if !branch[i].walk(yield) {
				return false
			}
		}
	}
	return c.Not.walk(yield)
}

// Floor returns the least reading that passes a check, if there is one.
func (c *Condition) Floor() (float64, bool) { return c.bound(c.Gte, 0, math.Max) }

// Ceiling returns the greatest reading that passes a check, if there is one.
func (c *Condition) Ceiling() (float64, bool) { return c.bound(c.Lte, 1, math.Min) }

func (c *Condition) bound(stated *float64, end int, stricter func(a, b float64) float64) (float64, bool) {
	switch {
	case stated != nil && len(c.Between) == 2:
		return stricter(*stated, c.Between[end]), true
	case stated != nil:
		return *stated, true
	case len(c.Between) == 2:
		return c.Between[end], true
	default:
		return 0, false
	}
}
