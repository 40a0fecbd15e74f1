// Package timetable lays a meal's schedule out as rows of bars against time. All
// its measures are percentages, so that one drawing fits any width and its text
// is never stretched.
package timetable

import (
	"math"
	"time"

	"github.com/cookwala/cookwala/internal/cook/meal"
)

// A Drawing has a row for each heater, arm, person and whole appliance that is used.
type Drawing struct {
	Rows  []Row
	Ticks []Tick
	// Power is the load over time. CapY is where its cap lies, if there is one.
	Power []Block
	CapY  float64
}

// A Span is a stretch of the time axis, from the left.
type Span struct{ X, Width float64 }

// Middle is where a label goes.
func (s Span) Middle() float64 { return round(s.X + s.Width/2) }

// A Row is one thing, and its leases.
type Row struct {
	Resource, Device string
	Kind             meal.Kind
	Bars             []Bar
}

// A Bar is one lease.
type Bar struct {
	Span
	meal.Lease
}

// Roomy reports whether a number fits in it on a phone.
func (b Bar) Roomy() bool { return b.Width >= 4 }

// A Block stands on the floor of the power's drawing, with its top at Y.
type Block struct {
	Span
	Y, Height float64
}

// A Tick marks a round time.
type Tick struct {
	X  float64
	At time.Time
}

// An axis places times.
type axis struct {
	start    time.Time
	length   time.Duration
	mirrored bool
}

func round(percent float64) float64 { return math.Round(100*percent) / 100 }

func (a axis) x(t time.Time) float64 {
	x := 100 * float64(t.Sub(a.start)) / float64(a.length)
	if a.mirrored {
		return round(100 - x)
	}
	return round(x)
}

// span keeps even a few seconds wide enough to be seen.
func (a axis) span(from, to time.Time) Span {
	const thinnest = 0.8
	width := max(round(math.Abs(a.x(to)-a.x(from))), thinnest)
	return Span{min(a.x(from), a.x(to), 100-width), width}
}

// Draw lays out an accepted schedule, mirrored for right-to-left text.
func Draw(s *meal.Schedule, mirrored bool) *Drawing {
	a := axis{s.Start, max(s.End.Sub(s.Start), time.Second), mirrored}
	d := &Drawing{Ticks: a.ticks()}
	for _, lease := range s.Leases { // which come in the order of their resources
		if lease.Kind == meal.Vessel {
			continue
		}
		if n := len(d.Rows); n == 0 || d.Rows[n-1].Resource != lease.Resource || d.Rows[n-1].Kind != lease.Kind {
			d.Rows = append(d.Rows, Row{Resource: lease.Resource, Device: lease.Device, Kind: lease.Kind})
		}
		row := &d.Rows[len(d.Rows)-1]
		row.Bars = append(row.Bars, Bar{a.span(lease.Start, lease.End), lease})
	}

	const headroom = 1.1
	top := headroom * max(s.PeakW, s.PowerCapW, 1)
	for i, draw := range s.Power {
		if draw.PowerW > 0 && i+1 < len(s.Power) {
			height := round(100 * draw.PowerW / top)
			d.Power = append(d.Power, Block{a.span(draw.From, s.Power[i+1].From), round(100 - height), height})
		}
	}
	if s.PowerCapW > 0 {
		d.CapY = round(100 - 100*s.PowerCapW/top)
	}
	return d
}

// ticks are few enough for a phone, and keep clear of the ends, where a label would be cut.
func (a axis) ticks() (ticks []Tick) {
	const most, margin = 5, 6
	const day = 24 * time.Hour
	every := (a.length / most).Truncate(day) + day
	for _, minutes := range []int{720, 360, 180, 120, 60, 30, 20, 15, 10, 5, 2, 1} {
		if step := time.Duration(minutes) * time.Minute; a.length <= most*step {
			every = step
		}
	}
	_, east := a.start.Local().Zone() // so that an hour is round in the kitchen's zone too
	shift := time.Duration(east) * time.Second
	for at := a.start.Add(shift).Truncate(every).Add(-shift); at.Sub(a.start) < a.length; at = at.Add(every) {
		if x := a.x(at); margin <= x && x <= 100-margin {
			ticks = append(ticks, Tick{x, at})
		}
	}
	return ticks
}
