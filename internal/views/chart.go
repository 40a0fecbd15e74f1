package views

import (
	"time"

	"github.com/cookwala/cookwala/internal/views/chart"
)

// A Chart is what the template "chart" draws.
type Chart struct {
	*chart.Chart
	// Summary stands in for the picture.
	Summary   string
	Estimated bool
	Moments   []Moment
}

// A Moment is a line across a chart, and the number by which a caption tells of it.
type Moment struct {
	X      float64
	Number int
}

// TimeTick labels the time axis.
func (*Chart) TimeTick(seconds float64) string {
	return Clock(time.Duration(seconds * float64(time.Second)))
}
