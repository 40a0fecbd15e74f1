package device

import (
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/recipe"
)

// Enforced returns every limit that holds when packs are added to the default
// one. Nothing is replaced, even a limit with the same id, so the stricter of
// two always decides and no pack can loosen another. Nil packs are skipped.
func Enforced(packs ...*Limits) []Limit {
	limits := DefaultLimits().Limits
	for _, pack := range packs {
		if pack == nil {
			continue
		}
		for _, limit := range pack.Limits {
			if !slices.ContainsFunc(limits[:defaultCount], limit.repeats) {
				limits = append(limits, limit)
			}
		}
	}
	return limits
}

var defaultCount = len(DefaultLimits().Limits)

// repeats keeps a copy of the default pack from reporting everything twice.
func (l Limit) repeats(other Limit) bool {
	same := func(a, b *float64) bool { return a == b || a != nil && b != nil && *a == *b }
	return l.ID == other.ID && l.Kind == other.Kind && l.Action == other.Action &&
		same(l.Min, other.Min) && same(l.Max, other.Max) && l.Unit == other.Unit && l.HoldFor == other.HoldFor &&
		l.AppliesTo.Medium == other.AppliesTo.Medium && l.AppliesTo.FoodClass == other.AppliesTo.FoodClass &&
		slices.Equal(l.AppliesTo.Ops, other.AppliesTo.Ops)
}

// Covers reports whether a limit applies to a medium during an operation. A
// limit on oil also covers heating the oil up beforehand, whatever operations
// it lists: that is when a pot of oil is most likely to be forgotten.
func (l Limit) Covers(op string, medium recipe.Medium) bool {
	to := l.AppliesTo
	if to.Medium != "" && to.Medium != medium {
		return false
	}
	return len(to.Ops) == 0 || slices.Contains(to.Ops, op) ||
		op == recipe.OpHeat && medium == recipe.MediumOil && (to.Medium != "" || slices.Contains(to.Ops, recipe.OpDeepFry))
}

// Lowest returns the strictest maximum among the limits of a kind that cover a
// medium during an operation, and that limit's id. With none it is +Inf.
func Lowest(limits []Limit, kind LimitKind, op string, medium recipe.Medium) (value float64, id string) {
	value = math.Inf(1)
	for _, l := range limits {
		if l.Kind == kind && l.Max != nil && *l.Max < value && l.Covers(op, medium) {
			value, id = *l.Max, l.ID
		}
	}
	return value, id
}

// MaxTime returns the maximum of a limit whose unit is one of time.
func (l Limit) MaxTime() (time.Duration, bool) {
	unit, isTime := timeUnits[l.Unit]
	if !isTime || l.Max == nil {
		return 0, false
	}
	return time.Duration(min(max(*l.Max*float64(unit), 0), math.MaxInt64/2)), true
}

var timeUnits = map[string]time.Duration{"s": time.Second, "min": time.Minute, "h": time.Hour}
