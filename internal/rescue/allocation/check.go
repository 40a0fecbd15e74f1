package allocation

import (
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Flaw is something wrong with a document that its schema cannot see.
type Flaw struct{ Pointer, Message string }

const (
	longestPeriod = 92 * 24 * time.Hour
	longestShift  = 24 * time.Hour
	farthestAhead = 366 * 24 * time.Hour
)

// Flaws checks a need that fits its schema.
func (n *Need) Flaws(now time.Time) []Flaw {
	flaws := windowFlaws("/window", n.Window, now, longestPeriod)
	if n.Kg == (Amounts{}) {
		flaws = append(flaws, Flaw{"/kg", "the need asks for nothing: give the kilograms of ambient, chilled, frozen or hot food"})
	}
	for _, s := range humanitarian.Storage("").Values() {
		if room, cold := n.ColdCapacity.Of(s); cold && room == nil && n.Kg.Of(s) > 0 {
			flaws = append(flaws, Flaw{document.Pointer("coldCapacityKg", string(s)), fmt.Sprintf("%s food is asked for, so say how many kilograms of it there is room for", s)})
		}
	}
	for i, text := range n.Hours {
		if _, ok := readHours(text); !ok {
			flaws = append(flaws, Flaw{document.Pointer("hours", i), fmt.Sprintf("%q is not opening hours: write them by the 24-hour clock, such as 09:00-17:00, or 00:00-24:00 for always", text)})
		}
	}
	return append(flaws, siteFlaws("/place", n.Place)...)
}

// Flaws checks a pledge that fits its schema.
func (p *Pledge) Flaws(now time.Time) []Flaw {
	return windowFlaws("/available", p.Available, now, longestPeriod)
}

// Flaws checks a vehicle that fits its schema.
func (v *Vehicle) Flaws(now time.Time) []Flaw {
	flaws := siteFlaws("/base", v.Base)
	for i, w := range v.Windows {
		at := document.Pointer("windows", i)
		flaws = append(flaws, windowFlaws(at, w, now, longestShift)...)
		if slices.ContainsFunc(v.Windows[:i], func(earlier humanitarian.Window) bool { return Overlap(w, earlier) }) {
			flaws = append(flaws, Flaw{at, "this window overlaps an earlier one: join the two"})
		}
	}
	return flaws
}

func windowFlaws(at string, w humanitarian.Window, now time.Time, longest time.Duration) []Flaw {
	from, err := w.From.Value()
	if err != nil {
		return []Flaw{{at + "/from", err.Error()}}
	}
	to, err := w.To.Value()
	switch {
	case err != nil:
		return []Flaw{{at + "/to", err.Error()}}
	case !to.After(from):
		return []Flaw{{at + "/to", "the end is not after the start: check both dates"}}
	case !to.After(now):
		return []Flaw{{at + "/to", "this time has passed: give an end that is still to come"}}
	case from.Sub(now) > farthestAhead:
		return []Flaw{{at + "/from", "this is more than a year away: check the year"}}
	case to.Sub(from) > longest && longest == longestShift:
		return []Flaw{{at + "/to", "this is longer than 24 hours: give each day its own window"}}
	case to.Sub(from) > longest:
		return []Flaw{{at + "/to", "this is longer than 92 days: post each part by itself"}}
	}
	return nil
}

func siteFlaws(at string, s *humanitarian.Site) []Flaw {
	if s != nil && (s.Lat == nil) != (s.Lon == nil) {
		return []Flaw{{at, "one coordinate is missing: give both lat and lon, or neither"}}
	}
	return nil
}
