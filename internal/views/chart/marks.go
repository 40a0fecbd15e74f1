package chart

import (
	"cmp"
	"slices"
)

// Thin keeps about most points of a trace: the ends, those at the indexes in
// keep, and the hottest and coldest of each stretch, so that no spike is lost.
func Thin(points []Point, most int, keep ...int) []Point {
	if len(points) <= most {
		return points
	}
	kept := slices.DeleteFunc(slices.Clone(keep), func(i int) bool { return i < 0 || i >= len(points) })
	kept = append(kept, 0, len(points)-1)
	byDegrees := func(a, b Point) int { return cmp.Compare(a.Degrees, b.Degrees) }
	start := 0
	for stretch := range slices.Chunk(points, 2*len(points)/most+1) {
		kept = append(kept, start+slices.Index(stretch, slices.MinFunc(stretch, byDegrees)), start+slices.Index(stretch, slices.MaxFunc(stretch, byDegrees)))
		start += len(stretch)
	}
	slices.Sort(kept)
	var thinned []Point
	for _, i := range slices.Compact(kept) {
		thinned = append(thinned, points[i])
	}
	return thinned
}

// Corners are the points at the top left and bottom right of the plot, from
// which a script can tell what a position stands for.
func (c *Chart) Corners() (topLeft, bottomRight Point) {
	return Point{c.seconds.from, c.degrees.to}, Point{c.seconds.to, c.degrees.from}
}

// Across is a range of temperatures over the whole width, cut to the plot.
func (c *Chart) Across(low, high float64) Box {
	y := func(degrees float64) float64 { return min(max(c.At(Point{Degrees: degrees}).Y, 0), 100) }
	return Box{Y: y(high), Width: 100, Height: round(y(low) - y(high))}
}
