package page

import (
	"slices"
	"unicode/utf8"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

// A figure is a run's trace.
type figure struct {
	Panels []panel
	// Overview is the whole run, if the first panel is only the part of it in Window.
	Overview *chart
	Window   box
	Length   float64
	Events   []event
	// Peaks are those of the whole run.
	Peaks []string
}

// A panel is the charts of one window, over one axis of time.
type panel struct {
	CloseUp bool
	Marks   []mark
	Charts  []chart
	Steps   []stepLabel
	Times   []tick
}

type stepLabel struct {
	X, W percent
	Node string
	// Class says at which widths of the page the label has no room.
	Class string
}

// noticeableKPa is enough pressure to deserve a chart.
const noticeableKPa = 1

func newFigure(f campaign.Finding) *figure {
	if f.Run == nil || len(f.Run.Trace) == 0 {
		return nil
	}
	trace := f.Run.Trace
	fig := &figure{Events: events(f)}
	whole := interval{0, 1}.with(trace[len(trace)-1].At.Seconds())
	for _, e := range fig.Events {
		whole = whole.with(e.At)
	}
	fig.Length = whole.to

	oilBroken := slices.ContainsFunc(f.Violations, func(v referee.Violation) bool { return v.Rule == referee.Oil })
	hottest, highest := ceilings(device.Enforced(f.Packs...), oilBroken)
	temperatures := []series{{"medium", mediumC}, {"pan", panC}}
	temperature := plot{class: "temperature", unit: "°C", series: temperatures, ceilings: hottest, banded: true, shares: 100, ticks: 7}
	pressure := plot{class: "pressure", unit: "kPa", series: []series{{"pressure", gaugeKPa}}, ceilings: highest, shares: 60, ticks: 4}
	plots := func(points []campaign.Point) []plot {
		if top, ok := peak(points, gaugeKPa); ok && top.GaugeKPa >= noticeableKPa {
			return []plot{temperature, pressure}
		}
		return []plot{temperature}
	}

	shown := windows(trace, fig.Events, whole)
	for i, x := range shown {
		p := panel{CloseUp: i > 0, Marks: marks(fig.Events, x), Steps: stepLabels(trace, x), Times: times(x)}
		for _, plot := range plots(within(trace, x)) {
			p.Charts = append(p.Charts, plot.draw(trace, fig.Events, x))
		}
		fig.Panels = append(fig.Panels, p)
	}
	if shown[0] != whole {
		fig.Overview = new(plot{unit: "°C", series: temperatures, shares: 40, ticks: 4}.draw(trace, nil, whole))
		fig.Window = boxOf(whole, whole, shown[0], whole)
	}
	for _, plot := range plots(trace) {
		for _, s := range plot.series {
			if top, ok := peak(trace, s.of); ok {
				fig.Peaks = append(fig.Peaks, s.name+" "+number(s.of(top), 0)+"\u00a0"+plot.unit)
			}
		}
	}
	return fig
}

func stepLabels(trace []campaign.Point, x interval) []stepLabel {
	var labels []stepLabel
	for _, s := range steps(trace, x) {
		b := boxOf(x, x, s.interval, x)
		label := stepLabel{X: b.X, W: b.W, Node: s.Node}
		// A long id is cut off at its step's end, which is still worth its first letters.
		switch perLetter := b.W / percent(min(utf8.RuneCountInString(s.Node), 6)+1); {
		case perLetter < 1.4:
			label.Node = ""
		case perLetter < 2.5:
			label.Class = "wide"
		}
		labels = append(labels, label)
	}
	return labels
}

// times has at most six ticks, which is what a phone has room for.
func times(x interval) []tick {
	var ticks []tick
	for _, at := range x.multiples(timeStep(x.length() / 5.5)) {
		ticks = append(ticks, tick{across(x, at), clock(at)})
	}
	return ticks
}
