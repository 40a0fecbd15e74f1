package kernel

import (
	"fmt"
	"math"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A budget is the time that food may spend between two temperatures.
type budget struct {
	limit         *device.Limit
	fromC, toC    float64
	allowed, used time.Duration
}

// budgetsOf reads a time_temp limit. One with no figures of its own is the
// two-stage cooling rule, which the standard gives only in words.
func budgetsOf(l *device.Limit) []budget {
	anyC := math.Inf(1)
	if longest, ok := l.MaxTime(); ok {
		return []budget{{limit: l, fromC: -anyC, toC: anyC, allowed: longest}}
	}
	if l.Min == nil && l.Max == nil {
		return []budget{
			{limit: l, fromC: 21, toC: 60, allowed: 2 * time.Hour},
			{limit: l, fromC: 5, toC: 21, allowed: 4 * time.Hour},
		}
	}
	allowed, _ := l.HoldFor.Value()
	switch {
	case l.Min != nil && l.Max != nil:
		return []budget{{limit: l, fromC: *l.Min, toC: *l.Max, allowed: allowed}}
	case l.Min != nil:
		return []budget{{limit: l, fromC: -anyC, toC: *l.Min, allowed: allowed}}
	default:
		return []budget{{limit: l, fromC: *l.Max, toC: anyC, allowed: allowed}}
	}
}

// openBudgets starts each budget from the most that any input has used.
func (k *Kernel) openBudgets() {
	k.budgets, k.cooling = nil, false
	for i := range k.limits {
		if k.limits[i].Kind == device.LimitTimeTemp {
			k.budgets = append(k.budgets, budgetsOf(&k.limits[i])...)
		}
	}
	for _, input := range k.step.Task.Inputs {
		for i, before := range k.tally.spent[input.Lot] {
			if before.used > 0 { // nothing shows that it left the zone while it waited
				before.used += k.step.Stood
			}
			k.budgets[i].used = max(k.budgets[i].used, before.used)
			k.cooling = k.cooling || before.used > 0 && before.limit.Covers(recipe.OpCool, recipe.MediumProduct)
		}
	}
	k.tally.spent[k.step.Task.Output] = k.budgets
}

// spends counts time with no reading against every budget of the step. Cooling
// that has begun also goes on in the fridge, for as long as a probe shows it.
func (k *Kernel) spends(b *budget) bool {
	op := k.step.Task.Op
	food := k.channelOf(k.step.Medium)
	if !b.limit.Covers(op, k.step.Medium) {
		food = k.channelOf(recipe.MediumProduct)
		if op != "cw.op.chill" || !k.cooling || food == nil || !b.limit.Covers(recipe.OpCool, recipe.MediumProduct) {
			return false
		}
	}
	return food == nil || b.fromC <= food.Value && food.Value <= b.toC
}

func (k *Kernel) checkBudgets(dt time.Duration) {
	for i := range k.budgets {
		b := &k.budgets[i]
		if !k.spends(b) {
			continue
		}
		// A minute is kept back for what lags the thermometer.
		if b.used += dt; b.used > max(b.allowed-time.Minute, b.allowed/2, freshFor) {
			k.end(Event{
				Limit: b.limit.ID, Action: b.limit.Action, Incident: recipe.IncidentTimeTempAbuse,
				Detail: fmt.Sprintf("the food has used up its %v %s, and is not fit to serve", b.allowed, b.span()),
			})
		}
	}
}

func (b *budget) span() string {
	switch low, high := finite(b.fromC), finite(b.toC); {
	case low && high:
		return fmt.Sprintf("between %g and %g °C", b.toC, b.fromC)
	case high:
		return fmt.Sprintf("below %g °C", b.toC)
	case low:
		return fmt.Sprintf("above %g °C", b.fromC)
	default:
		return "in this operation"
	}
}
