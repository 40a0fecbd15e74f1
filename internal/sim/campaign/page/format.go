package page

import (
	"fmt"
	"math"
	"strconv"
)

// unknown stands for a figure that is not a number.
const unknown = "unknown"

// sane reports whether a figure is a number that a kitchen could produce, and
// so one on which the arithmetic of a chart cannot overflow.
func sane(v float64) bool { return math.Abs(v) < 1e9 }

func count(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

// share never rounds a few down to none.
func share(part, whole int) string {
	percent := 100 * float64(part) / float64(max(whole, 1))
	if percent > 0 && percent < 0.01 {
		return "under 0.01%"
	}
	return number(percent, 2) + "%"
}

// number has at most so many decimals.
func number(v float64, decimals int) string {
	if !sane(v) {
		return unknown
	}
	unit := math.Pow10(decimals)
	if v = math.Round(v*unit) / unit; v == 0 {
		return "0" // not "-0"
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// seconds is a length of time.
func seconds(s float64) string {
	switch {
	case !sane(s):
		return unknown
	case s < 120:
		return number(s, 2) + "\u00a0s"
	case s < 2*3600:
		return number(s/60, 1) + "\u00a0min"
	default:
		return number(s/3600, 1) + "\u00a0h"
	}
}

// clock is a moment of a run.
func clock(s float64) string {
	if !sane(s) {
		return unknown
	}
	n := int(max(s, 0))
	return fmt.Sprintf("%d:%02d:%02d", n/3600, n/60%60, n%60)
}
