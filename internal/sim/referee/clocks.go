package referee

import (
	"fmt"
	"math"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// clocks time how long each lot of food has truly spent in the temperature
// zones that the limits ration.
type clocks struct {
	zones []zone
	// byLot has a time for each zone, and ticking says which count in this task.
	byLot   map[string][]time.Duration
	current []time.Duration
	ticking []bool
	// overrun describes the first ration to run out.
	overrun *string
}

type zone struct {
	limit       device.Limit
	lowC, highC float64
	ration      time.Duration
}

func newClocks(limits []device.Limit) clocks {
	c := clocks{byLot: map[string][]time.Duration{}, overrun: new("")}
	for _, l := range limits {
		if l.Kind != device.LimitTimeTemp {
			continue
		}
		z := zone{limit: l, lowC: math.Inf(-1), highC: math.Inf(1)}
		z.ration, _ = l.HoldFor.Value()
		switch seconds := map[string]float64{"s": 1, "min": 60, "h": 3600}[l.Unit]; {
		case l.Min == nil && l.Max == nil:
			c.zones = append(c.zones, zone{l, 21, 60, 2 * time.Hour})
			z = zone{l, 5, 21, 4 * time.Hour}
		case seconds > 0 && l.Max != nil:
			z.ration = time.Duration(min(*l.Max*seconds, 1e9) * float64(time.Second))
		case l.Max == nil:
			z.highC = *l.Min
		case l.Min == nil:
			z.lowC = *l.Max
		default:
			z.lowC, z.highC = *l.Min, *l.Max
		}
		c.zones = append(c.zones, z)
	}
	return c
}

// follow gives a task's output the longest times of its inputs.
func (c *clocks) follow(task *device.Task, medium recipe.Medium) {
	c.current, c.ticking = make([]time.Duration, len(c.zones)), make([]bool, len(c.zones))
	for i, z := range c.zones {
		c.ticking[i] = lists(z.limit, task.Op) && (z.limit.AppliesTo.Medium == "" || z.limit.AppliesTo.Medium == medium)
		for _, in := range task.Inputs {
			if before := c.byLot[in.Lot]; before != nil {
				c.current[i] = max(c.current[i], before[i])
			}
		}
	}
	c.byLot[task.Output] = c.current
}

func (c *clocks) run(coreC float64, dt time.Duration) {
	for i := range c.zones {
		z := &c.zones[i]
		if !c.ticking[i] || coreC <= z.lowC || coreC >= z.highC {
			continue
		}
		if c.current[i] += dt; c.current[i] > z.ration && *c.overrun == "" {
			*c.overrun = fmt.Sprintf("more than the %v that %s allows", z.ration, z.limit.ID)
		}
	}
}
