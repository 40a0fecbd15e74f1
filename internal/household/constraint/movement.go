package constraint

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cookwala/cookwala/internal/household/facet"
)

type closures struct {
	Zones []closure `json:"zones"`
}

type closure struct {
	Zone    facet.Zone `json:"zone"`
	Periods []span     `json:"periods"`
}

// blockMinutes is how coarsely an arrival is told. The blocks are fixed on the
// clock, so that their edges say nothing of where in them it falls.
const blockMinutes = 120

func noMovementZone(facts []*facet.Fact, _ Request) (c closures) {
	closed := map[facet.Zone]day{}
	for _, zone := range gather(facts, (*facet.Bounds).Closed) {
		closed[zone] = allDay
	}
	for f, v := range facet.Saying[facet.Busy](facts) {
		for _, zone := range v.Where(f) {
			closed[zone] |= cmp.Or(touched(v.Busy...), allDay)
		}
	}
	for _, v := range facet.Saying[facet.Schedule](facts) {
		for _, at := range arrivals(v) {
			from := at.Minute() / blockMinutes * blockMinutes
			closed[cmp.Or(v.Zone, facet.Hallway)] |= touched(facet.Period{From: facet.ClockAt(from), To: facet.ClockAt(from + blockMinutes)})
		}
	}
	for _, zone := range slices.Sorted(maps.Keys(closed)) {
		c.Zones = append(c.Zones, closure{zone, closed[zone].spans()})
	}
	return c
}

type guarded struct {
	KeepChildrenOutOf []facet.Zone `json:"keepChildrenOutOf"`
}

func childSafeZones(facts []*facet.Fact, _ Request) guarded {
	zones := gather(facts, func(v *facet.Locks) []facet.Zone { return v.Zones })
	if has(facts, (*facet.Children).Young) {
		zones = append(zones, facet.Kitchen)
	}
	return guarded{set(zones)}
}

type presence struct {
	Required bool `json:"required"`
}

func presenceRequired(facts []*facet.Fact, _ Request) presence {
	return presence{has(facts, (*facet.Children).Young) || senseless(facts) || badlyLit(facts)}
}

func senseless(facts []*facet.Fact) bool {
	return has(facts, func(v *facet.Senses) bool { return len(v.Degraded) > 0 })
}

func badlyLit(facts []*facet.Fact) bool {
	return has(facts, func(v *facet.Lighting) bool { return len(v.Problems) > 0 })
}

type caution struct {
	Level facet.Carefulness `json:"level"`
}

// cautionLevel is the most that anything calls for.
func cautionLevel(facts []*facet.Fact, _ Request) caution {
	called := gather(facts, func(v *facet.Caution) []facet.Carefulness { return []facet.Carefulness{v.Level} })
	switch {
	case senseless(facts):
		return caution{facet.ExtraSlow}
	case badlyLit(facts),
		has(facts, func(v *facet.OutOfUse) bool { return len(v.Unavailable) > 0 }),
		has(facts, func(v *facet.HardNOs) bool { return v.UnattendedHeat || len(v.Operations) > 0 }):
		called = append(called, facet.Careful)
	}
	for _, level := range slices.Backward(facet.Normal.Values()) {
		if slices.Contains(called, level) {
			return caution{level}
		}
	}
	return caution{}
}
