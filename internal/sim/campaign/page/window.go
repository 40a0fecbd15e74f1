package page

import (
	"slices"

	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

// These are in seconds.
const (
	// lead shows the kitchen as it was, and aftermath where stored heat took it.
	lead, aftermath = 90, 180
	// aWhile is shown of a fault that led to nothing, or before an alarm that nothing led to.
	aWhile = 600
	// tooWide is a window in which a minute can no longer be made out.
	tooWide = 2400
)

// windows chooses what to show of a run: all its events and the worst that came
// of them and, if that takes long, a close-up of the first violation.
func windows(trace []campaign.Point, list []event, whole interval) []interval {
	if len(list) == 0 {
		return []interval{whole}
	}
	wide := interval{list[0].At, list[len(list)-1].At}
	for _, e := range list {
		of := map[referee.Rule]quantity{referee.Oil: mediumC, referee.Pan: panC, referee.Pressure: gaugeKPa}[e.rule]
		if of == nil {
			continue
		}
		if top, ok := peak(trace, of); ok {
			wide = wide.with(top.At.Seconds())
		}
	}
	if list[0].Kind != struck {
		wide.from -= aWhile
	}
	if list[len(list)-1].Kind == struck {
		wide = wide.with(list[len(list)-1].At + aWhile)
	}
	pad := func(i interval) interval {
		room := i.length() / 12
		return interval{max(i.from-max(lead, room), whole.from), min(i.to+max(aftermath, room), whole.to)}
	}
	if wide = pad(wide); wide.length() > 0.8*whole.length() {
		wide = whole
	}
	if i := slices.IndexFunc(list, func(e event) bool { return e.Kind == violated }); i >= 0 && wide.length() > tooWide {
		return []interval{wide, pad(interval{list[i].At - aftermath, list[i].At + lead})}
	}
	return []interval{wide}
}

// within is the part of a trace that a window holds.
func within(trace []campaign.Point, window interval) []campaign.Point {
	return slices.DeleteFunc(slices.Clone(trace), func(p campaign.Point) bool { return !window.holds(p.At.Seconds()) })
}

// A step is a stretch of the trace that one node of the recipe took.
type step struct {
	campaign.Point
	interval
}

func steps(trace []campaign.Point, window interval) []step {
	var list []step
	for i, p := range trace {
		at := p.At.Seconds()
		if i > 0 {
			list[len(list)-1].to = at
		}
		if i == 0 || p.Node != trace[i-1].Node {
			list = append(list, step{p, interval{at, at}})
		}
	}
	return slices.DeleteFunc(list, func(s step) bool { return s.to <= window.from || s.from >= window.to })
}
