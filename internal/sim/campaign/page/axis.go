package page

import "math"

// An interval is a stretch of an axis: seconds, degrees or kilopascals.
type interval struct{ from, to float64 }

func (i interval) length() float64      { return i.to - i.from }
func (i interval) holds(v float64) bool { return i.from <= v && v <= i.to }

// place is how far along the interval v lies, from 0 to 1.
func (i interval) place(v float64) float64 {
	if i.length() <= 0 {
		return 0
	}
	return min(max((v-i.from)/i.length(), 0), 1)
}

// with stretches the interval to hold those of the values that are sane.
func (i interval) with(values ...float64) interval {
	for _, v := range values {
		if sane(v) {
			i = interval{min(i.from, v), max(i.to, v)}
		}
	}
	return i
}

// multiples lists those of step that the interval holds.
func (i interval) multiples(step float64) []float64 {
	var list []float64
	for n := math.Ceil(i.from / step); n*step <= i.to; n++ {
		list = append(list, n*step)
	}
	return list
}

// roundStep is the least of 1, 2, 5, 10, 20 and so on that is at least least.
func roundStep(least float64) float64 {
	for unit := 1.0; ; unit *= 10 {
		for _, step := range []float64{unit, 2 * unit, 5 * unit} {
			if step >= least {
				return step
			}
		}
	}
}

// timeStep is as roundStep, in the seconds, minutes and hours of a clock.
func timeStep(least float64) float64 {
	for _, step := range []float64{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800} {
		if step >= least {
			return step
		}
	}
	return 3600 * roundStep(least/3600)
}
