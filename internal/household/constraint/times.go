package constraint

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/internal/household/facet"
)

type periods struct {
	Periods []span `json:"periods"`
}

func quietHours(facts []*facet.Fact, _ Request) periods { return periods{paused(facts).spans()} }

// paused is when any of the facts says not to.
func paused(facts []*facet.Fact) (d day) {
	for _, v := range facet.Saying[facet.Pauses](facts) {
		d |= touched(v.Periods...)
	}
	for _, v := range facet.Saying[facet.Hours](facts) {
		if d |= touched(v.Quiet...); len(v.Cooking) > 0 {
			d |= allDay &^ touched(v.Cooking...)
		}
	}
	for _, v := range facet.Saying[facet.Busy](facts) {
		d |= touched(v.Busy...)
	}
	return d
}

type windows struct {
	Windows []span `json:"windows"`
}

// A schedule only chooses between these, and so gives away one bit.
var (
	earlyDinner = facet.Period{From: "18:00", To: "21:00"}
	lateDinner  = facet.Period{From: "20:00", To: "23:00"}
)

func serveWindow(facts []*facet.Fact, _ Request) windows {
	var wanted day
	for _, v := range facet.Saying[facet.Mealtimes](facts) {
		wanted |= touched(v.Meals...)
	}
	home := gather(facts, arrivals)
	switch {
	case wanted != 0:
	case home == nil:
		wanted = allDay
	case slices.Max(home) > "19:00":
		wanted = touched(lateDinner)
	default:
		wanted = touched(earlyDinner)
	}
	// With every mealtime ruled out, as by a fast, to say nothing would allow any time.
	free := allDay &^ paused(facts)
	if wanted = cmp.Or(wanted&free, free); wanted == allDay {
		return windows{}
	}
	return windows{wanted.spans()}
}

func arrivals(s *facet.Schedule) []facet.Clock {
	return set([]facet.Clock{s.Weekday.Adults, s.Weekday.Children, s.Weekend.Adults, s.Weekend.Children})
}
