// Package chart lays out temperatures over time. Every position is a percentage
// of the plot, so a chart fills any width and its text keeps its size.
package chart

import (
	"fmt"
	"math"
	"strings"
)

// A Point is a temperature, in the scale on display, so many seconds in.
type Point struct{ Seconds, Degrees float64 }

// A Stretch is one step of a trace.
type Stretch struct {
	From, To float64
	Points   []Point
	// Band is the lowest and highest temperature that the step should keep.
	Band      *[2]float64
	Limit     *float64
	Estimated bool
	Label     string
}

// A Chart is ready to be drawn.
type Chart struct {
	Times, Temperatures []Tick
	Bands               []Box
	// Limits have no height.
	Limits []Box
	Lines  []Line
	// Last is the latest point, if there is one.
	Last *Spot

	seconds, degrees axis
}

// A Tick is a round value on an axis.
type Tick struct{ At, Value float64 }

// A Box is measured from the top left.
type Box struct {
	X, Y, Width, Height float64
	Label               string
}

// A Line is an SVG path in a box of 100 by 100.
type Line struct {
	Path      string
	Estimated bool
}

// A Spot is a position.
type Spot struct{ X, Y float64 }

// New lays out finite figures. It returns nil if there is no temperature to show.
func New(stretches []Stretch) *Chart {
	c := &Chart{seconds: emptyAxis, degrees: emptyAxis}
	measured := false
	for _, s := range stretches {
		c.seconds.hold(s.From, s.To)
		for _, p := range s.Points {
			c.seconds.hold(p.Seconds)
			c.degrees.hold(p.Degrees)
			measured = true
		}
		if s.Band != nil {
			c.degrees.hold(s.Band[:]...)
		}
		if s.Limit != nil {
			c.degrees.hold(*s.Limit)
		}
	}
	if !measured {
		return nil
	}
	c.scale()
	for _, s := range stretches {
		c.draw(s)
	}
	return c
}

func (c *Chart) scale() {
	c.seconds.hold(c.seconds.from + 60)
	c.degrees.hold(c.degrees.from-2, c.degrees.to+2)
	step := roundStep(c.degrees.length() / 5)
	c.degrees = axis{math.Floor(c.degrees.from/step) * step, math.Ceil(c.degrees.to/step) * step}
	for _, v := range c.degrees.multiples(step) {
		c.Temperatures = append(c.Temperatures, Tick{c.At(Point{Degrees: v}).Y, v})
	}
	for _, v := range c.seconds.multiples(timeStep(c.seconds.length() / 4)) {
		c.Times = append(c.Times, Tick{c.At(Point{Seconds: v}).X, v})
	}
}

// At is where a point lies.
func (c *Chart) At(p Point) Spot {
	return Spot{round(c.seconds.percent(p.Seconds)), round(100 - c.degrees.percent(p.Degrees))}
}

func (c *Chart) draw(s Stretch) {
	box := func(low, high float64) Box {
		a, b := c.At(Point{s.From, high}), c.At(Point{s.To, low})
		return Box{a.X, a.Y, round(b.X - a.X), round(b.Y - a.Y), s.Label}
	}
	if s.Band != nil {
		c.Bands = append(c.Bands, box(s.Band[0], s.Band[1]))
	}
	if s.Limit != nil {
		c.Limits = append(c.Limits, box(*s.Limit, *s.Limit))
	}
	var path strings.Builder
	for _, p := range s.Points {
		c.Last = new(c.At(p))
		fmt.Fprintf(&path, " %g,%g", c.Last.X, c.Last.Y)
	}
	if path.Len() > 0 {
		c.Lines = append(c.Lines, Line{"M" + path.String(), s.Estimated})
	}
}

// Right is the box's far side.
func (b Box) Right() float64 { return round(b.X + b.Width) }

func round(v float64) float64 { return math.Round(100*v) / 100 }
