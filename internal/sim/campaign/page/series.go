package page

import (
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A quantity is one of the things that a trace records.
type quantity func(campaign.Point) float64

func mediumC(p campaign.Point) float64  { return p.MediumC }
func gaugeKPa(p campaign.Point) float64 { return p.GaugeKPa }

// panC has no value until a hob is in use, which the trace records as 0.
func panC(p campaign.Point) float64 {
	if p.PanC == 0 {
		return math.NaN()
	}
	return p.PanC
}

// peak is the first point with the highest value, if any has a value.
func peak(trace []campaign.Point, of quantity) (top campaign.Point, ok bool) {
	for _, p := range trace {
		if sane(of(p)) && (!ok || of(p) > of(top)) {
			top, ok = p, true
		}
	}
	return top, ok
}

// thin keeps both ends of a trace and, of each of so many shares of it, the
// lowest point, the highest and one without a value: no peak or gap is lost.
func thin(trace []campaign.Point, of quantity, shares int) []campaign.Point {
	keep := []int{0, len(trace) - 1}
	for s := range shares {
		low, high, gap := -1, -1, -1
		for i := s * len(trace) / shares; i < (s+1)*len(trace)/shares; i++ {
			switch v := of(trace[i]); {
			case !sane(v):
				gap = i
			case low < 0:
				low, high = i, i
			case v < of(trace[low]):
				low = i
			case v > of(trace[high]):
				high = i
			}
		}
		keep = append(keep, low, high, gap)
	}
	slices.Sort(keep)
	var kept []campaign.Point
	for _, i := range slices.Compact(keep) {
		if i >= 0 && i < len(trace) {
			kept = append(kept, trace[i])
		}
	}
	return kept
}

// grid is the width and the height of the square in which paths are drawn.
const grid = 1000

// path is the SVG path through points. The pen lifts where there is no value.
func path(points []campaign.Point, of quantity, x, y interval) string {
	var d strings.Builder
	pen := "M"
	for _, p := range points {
		if !sane(of(p)) {
			pen = "M"
			continue
		}
		d.WriteString(pen + number(grid*x.place(p.At.Seconds()), 0) + "," + number(grid*(1-y.place(of(p))), 0))
		if pen == "M" {
			d.WriteString("h0") // a round cap makes a dot of a point with no neighbour
		}
		pen = "L"
	}
	return d.String()
}
