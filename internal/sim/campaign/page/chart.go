package page

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A chart is some quantities over a window of time. It is laid out in percent,
// so that it takes any width while its text keeps one size.
type chart struct {
	Class, Unit string
	// Alt is the chart in words.
	Alt     string
	Ticks   []tick
	Bands   []box
	Borders []percent
	Limits  []limitLine
	Lines   []line
	Marks   []mark
}

type percent float64

func (p percent) String() string { return number(float64(p), 1) + "%" }

func across(x interval, v float64) percent { return percent(100 * x.place(v)) }
func down(y interval, v float64) percent   { return 100 - across(y, v) }

type box struct{ X, Y, W, H percent }

func boxOf(x, y, during, values interval) box {
	left, top := across(x, during.from), down(y, values.to)
	return box{left, top, across(x, during.to) - left, down(y, values.from) - top}
}

type tick struct {
	At    percent
	Label string
}

// A limitLine lies at Y over each of its Margins, which stand on it.
type limitLine struct {
	Y       percent
	Label   string
	Margins []box
	// Right puts the label there, to be by its line or clear of another label.
	Right bool
}

// Right is where the box ends.
func (b box) Right() percent { return b.X + b.W }

type line struct{ Class, Path string }

type mark struct {
	event
	X percent
}

// Late says that the mark's label has more room on its left.
func (m mark) Late() bool { return m.X > 50 }

// A plot says what goes on a chart.
type plot struct {
	class, unit string
	series      []series
	ceilings    []ceiling
	banded      bool
	// shares is how finely a line is drawn, and ticks about how many the scale has.
	shares, ticks int
}

type series struct {
	name string
	of   quantity
}

func (p plot) draw(trace []campaign.Point, list []event, x interval) chart {
	points, shown := within(trace, x), steps(trace, x)
	limits := slices.DeleteFunc(slices.Clone(p.ceilings), func(c ceiling) bool { return len(c.spans(shown, x)) == 0 })
	y, tickStep := p.scale(points, shown, limits)

	c := chart{Class: p.class, Unit: p.unit, Marks: marks(list, x)}
	for _, v := range y.multiples(tickStep) {
		c.Ticks = append(c.Ticks, tick{down(y, v), number(v, 0)})
	}
	alt := []string{fmt.Sprintf("Chart from %s to %s", clock(x.from), clock(x.to))}
	for _, s := range p.series {
		c.Lines = append(c.Lines, line{s.name, path(thin(points, s.of, p.shares), s.of, x, y)})
		if top, ok := peak(points, s.of); ok {
			alt = append(alt, fmt.Sprintf("%s peaks at %s %s at %s", s.name, number(s.of(top), 1), p.unit, clock(top.At.Seconds())))
		}
	}
	for i, s := range shown {
		if i > 0 {
			c.Borders = append(c.Borders, across(x, s.from))
		}
		if band, ok := s.band(); ok && p.banded {
			c.Bands = append(c.Bands, boxOf(x, y, s.interval, band))
			alt = append(alt, fmt.Sprintf("the envelope of step %s is %s to %s %s", s.Node, number(band.from, 1), number(band.to, 1), p.unit))
		}
	}
	for i, l := range limits {
		drawn := limitLine{Y: down(y, l.value), Label: l.String()}
		for _, during := range l.spans(shown, x) {
			drawn.Margins = append(drawn.Margins, boxOf(x, y, during, interval{l.value, l.value + l.margin}))
		}
		drawn.Right = drawn.Margins[0].X > 100-drawn.Margins[len(drawn.Margins)-1].Right()
		if i > 0 && math.Abs(float64(drawn.Y-c.Limits[i-1].Y)) < 8 {
			drawn.Right = !c.Limits[i-1].Right
		}
		c.Limits, alt = append(c.Limits, drawn), append(alt, l.String())
	}
	c.Alt = strings.Join(alt, "; ") + "."
	return c
}

// scale holds 0 to 100, every value, band and limit, and room for a label above.
func (p plot) scale(points []campaign.Point, shown []step, limits []ceiling) (y interval, tickStep float64) {
	y = interval{0, 100}
	for _, point := range points {
		for _, s := range p.series {
			y = y.with(s.of(point))
		}
	}
	for _, s := range shown {
		if band, ok := s.band(); ok && p.banded {
			y = y.with(band.from, band.to)
		}
	}
	for _, l := range limits {
		y = y.with(l.value, l.value+l.margin)
	}
	y.to += y.length() / float64(2*p.ticks)
	return y, roundStep(y.length() / float64(p.ticks))
}

func (s step) band() (interval, bool) {
	if s.Band == nil {
		return interval{}, false
	}
	return interval{s.Band.Min, s.Band.Max}, s.Band.Min <= s.Band.Max
}

// spans are the times in a window at which the ceiling holds.
func (c ceiling) spans(shown []step, window interval) []interval {
	if c.during == "" {
		return []interval{window}
	}
	var list []interval
	for _, s := range shown {
		if s.Medium == c.during {
			list = append(list, s.interval)
		}
	}
	return list
}

func marks(list []event, x interval) []mark {
	var shown []mark
	for _, e := range list {
		if x.holds(e.At) {
			shown = append(shown, mark{e, across(x, e.At)})
		}
	}
	return shown
}
