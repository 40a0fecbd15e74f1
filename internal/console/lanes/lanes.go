// Package lanes lays a process graph out as a railway: one row for each step, and
// a lane for each strand of work that is under way. It grows downwards and hardly
// sideways, which keeps it readable on a phone.
package lanes

import (
	"fmt"
	"math/bits"
	"slices"
)

// The largest graph that is drawn. Beyond these a list reads better.
const (
	MostSteps = 64
	MostLanes = 7
)

// The drawing's measures, in its own units.
const (
	width, rowHeight, laneWidth = 300, 46, 24
	margin, labelGap            = 13, 20
)

// A Drawing has a stop for each step, and SVG path data for each link.
type Drawing struct {
	Width, Height int
	Stops         []Stop
	Tracks        []string
}

// A Stop is the middle of a step's mark. Its label starts at LabelX, and has Room to run on.
type Stop struct{ X, Y, LabelX, Room int }

// Draw lays out steps that each wait for the earlier ones that before lists,
// mirrored for right-to-left text. It returns nil for a graph that is too large.
func Draw(before [][]int, mirrored bool) *Drawing {
	if len(before) > MostSteps {
		return nil
	}
	before = direct(before)
	lane := assign(before)
	if slices.ContainsFunc(lane, func(l int) bool { return l >= MostLanes }) {
		return nil
	}
	side := func(x int) int {
		if mirrored {
			return width - x
		}
		return x
	}
	d := &Drawing{Width: width, Height: rowHeight * len(before)}
	for step := range before {
		label := margin + slices.Max(lane)*laneWidth + labelGap
		to := Stop{side(margin + lane[step]*laneWidth), step*rowHeight + rowHeight/2, side(label), width - label}
		d.Stops = append(d.Stops, to)
		for _, earlier := range before[step] {
			from, bend := d.Stops[earlier], to.Y-rowHeight/2
			d.Tracks = append(d.Tracks, fmt.Sprintf("M%d %dV%dC%d %d %d %d %d %d", from.X, from.Y, to.Y-rowHeight, from.X, bend, to.X, bend, to.X, to.Y))
		}
	}
	return d
}

// direct drops each link that a longer path implies.
func direct(before [][]int) [][]int {
	ancestors, kept := make([]uint64, len(before)), make([][]int, len(before))
	for step, links := range before {
		var linked, implied uint64
		for _, earlier := range links {
			linked, implied = linked|1<<earlier, implied|ancestors[earlier]
		}
		ancestors[step] = linked | implied
		for rest := linked &^ implied; rest != 0; rest &= rest - 1 {
			kept[step] = append(kept[step], bits.TrailingZeros64(rest))
		}
	}
	return kept
}

// assign gives each step the first lane that no track passes through.
func assign(before [][]int) (lane []int) {
	lastUse := make([]int, len(before))
	for step, links := range before {
		for _, earlier := range links {
			lastUse[earlier] = step
		}
	}
	var heldUntil []int
	for step := range before {
		free := slices.IndexFunc(heldUntil, func(until int) bool { return until <= step })
		if free < 0 {
			free, heldUntil = len(heldUntil), append(heldUntil, 0)
		}
		lane, heldUntil[free] = append(lane, free), lastUse[step]
	}
	return lane
}
