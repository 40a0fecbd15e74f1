package chart

import "math"

type axis struct{ from, to float64 }

var emptyAxis = axis{math.Inf(1), math.Inf(-1)}

func (a *axis) hold(values ...float64) {
	for _, v := range values {
		a.from, a.to = min(a.from, v), max(a.to, v)
	}
}

func (a axis) length() float64 { return a.to - a.from }

func (a axis) percent(v float64) float64 { return 100 * (v - a.from) / a.length() }

// multiples counts its turns, since adding a small step to a huge value gets nowhere.
func (a axis) multiples(step float64) (list []float64) {
	first := math.Ceil(a.from / step)
	for n := range 12 {
		if v := (first + float64(n)) * step; v <= a.to {
			list = append(list, v)
		}
	}
	return list
}

// roundStep is the least of 1, 2, 5, 10, 20 and so on that is at least least.
func roundStep(least float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(max(least, 1))))
	for _, step := range []float64{unit, 2 * unit, 5 * unit} {
		if step >= least {
			return step
		}
	}
	return 10 * unit
}

// timeStep is as roundStep, in the seconds, minutes and hours of a clock.
func timeStep(least float64) float64 {
	for _, step := range []float64{15, 30, 60, 120, 300, 600, 900, 1800} {
		if step >= least {
			return step
		}
	}
	return 3600 * roundStep(least/3600)
}
