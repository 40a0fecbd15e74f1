package recipe

import "testing"

func TestChecksAreTheLeavesInOrder(t *testing.T) {
	tree := &Condition{
		All: []Condition{{Sensor: "a"}, {MinTime: "PT1M"}, {Any: []Condition{{Vision: "b"}}}},
		Any: []Condition{{Sensor: "c"}},
		Not: &Condition{All: []Condition{{Sensor: "d"}, {Sensor: "e"}}},
	}
	got := ""
	for check := range tree.Checks() {
		if got += check.Reads(); check.Sensor == "d" {
			break
		}
	}
	for check := range (*Condition)(nil).Checks() {
		got += check.Reads()
	}
	if got != "abcd" {
		t.Errorf("got %q", got)
	}
}

func TestFloorAndCeiling(t *testing.T) {
	for _, tc := range []struct {
		check          Condition
		floor, ceiling float64 // 0 for none
	}{
		{Condition{Gte: new(74.0)}, 74, 0},
		{Condition{Lte: new(5.0)}, 0, 5},
		{Condition{Between: []float64{60, 85}}, 60, 85},
		{Condition{Between: []float64{60}}, 0, 0},
		{Condition{Gte: new(50.0), Lte: new(90.0), Between: []float64{60, 85}}, 60, 85},
		{Condition{Gte: new(70.0), Lte: new(80.0), Between: []float64{60, 85}}, 70, 80},
	} {
		floor, hasFloor := tc.check.Floor()
		ceiling, hasCeiling := tc.check.Ceiling()
		if floor != tc.floor || ceiling != tc.ceiling || hasFloor != (floor != 0) || hasCeiling != (ceiling != 0) {
			t.Errorf("got %g (%v) to %g (%v), want %g to %g", floor, hasFloor, ceiling, hasCeiling, tc.floor, tc.ceiling)
		}
	}
}
