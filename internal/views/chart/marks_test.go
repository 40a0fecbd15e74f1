package chart

import (
	"cmp"
	"slices"
	"testing"
)

func TestThinKeepsSpikesEndsAndWhatIsAskedFor(t *testing.T) {
	points := make([]Point, 10_000)
	for i := range points {
		points[i] = Point{float64(i), float64(90 + i%3)}
	}
	points[4321].Degrees, points[4322].Degrees = 150, 10
	thinned := Thin(points, 100, 7777, -1)
	for _, i := range []int{0, 4321, 4322, 7777, 9999} {
		if !slices.Contains(thinned, points[i]) {
			t.Errorf("%v was lost", points[i])
		}
	}
	if len(thinned) > 103 || !slices.IsSortedFunc(thinned, func(a, b Point) int { return cmp.Compare(a.Seconds, b.Seconds) }) {
		t.Errorf("got %v", thinned)
	}
}
