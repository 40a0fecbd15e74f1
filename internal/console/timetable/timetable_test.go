package timetable_test

import (
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/console/timetable"
	"github.com/cookwala/cookwala/internal/cook/meal"
)

func TestBarsLieWhereTheirTimesDo(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2026, 10, 4, 18, minute, 0, 0, time.Local) }
	s := &meal.Schedule{
		Start: at(0), End: at(40), PowerCapW: 3000, PeakW: 1500,
		Leases: []meal.Lease{
			{Resource: "a/hob", Kind: meal.Heater, Start: at(0), End: at(10)},
			{Resource: "a/hob", Kind: meal.Heater, Start: at(20), End: at(40)},
			{Resource: "a/pot", Kind: meal.Vessel, Start: at(0), End: at(40)},
			{Resource: "person", Kind: meal.Person, Start: at(40), End: at(40)},
		},
		Power: []meal.Draw{{From: at(0), PowerW: 1500}, {From: at(10)}},
	}
	for mirrored, want := range map[bool][]timetable.Span{false: {{0, 25}, {50, 50}, {99.2, 0.8}}, true: {{75, 25}, {0, 50}, {0, 0.8}}} {
		d := timetable.Draw(s, mirrored)
		var got []timetable.Span
		for _, row := range d.Rows {
			for _, bar := range row.Bars {
				got = append(got, bar.Span)
			}
		}
		if len(d.Rows) != 2 || !slices.Equal(got, want) {
			t.Errorf("mirrored %v: %d rows with the bars %v, want 2 with %v", mirrored, len(d.Rows), got, want)
		}
		if len(d.Power) != 1 || d.Power[0].Span != want[0] || int(2*d.Power[0].Height) != int(100-d.CapY) {
			t.Errorf("half the cap, at %v, is drawn as %+v", d.CapY, d.Power)
		}
		if len(d.Ticks) != 3 || !d.Ticks[0].At.Equal(at(10)) || d.Ticks[1].X != 50 {
			t.Errorf("the ticks are %v", d.Ticks)
		}
	}
}
