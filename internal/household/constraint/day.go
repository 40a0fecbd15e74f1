package constraint

import "github.com/cookwala/cookwala/internal/household/facet"

// A day is a set of half hours, the same on every day of the week. Times go
// through one on their way out, and lose their minutes, their weekdays and whose
// they were.
type day uint64

const (
	slotMinutes     = 30
	slots           = facet.MinutesADay / slotMinutes
	allDay      day = 1<<slots - 1
)

// A span is part of a day. One that ends before it begins goes past midnight.
type span struct {
	From facet.Clock `json:"from"`
	To   facet.Clock `json:"to"`
}

// touched has every half hour that any of the periods reaches into.
func touched(periods ...facet.Period) (d day) {
	for _, p := range periods {
		from := p.From.Minute()
		for slot := from / slotMinutes; slot*slotMinutes < from+p.Minutes(); slot++ {
			d |= 1 << (slot % slots)
		}
	}
	return d
}

func (d day) has(slot int) bool { return d&(1<<((slot+slots)%slots)) != 0 }

func (d day) spans() (spans []span) {
	if d == allDay {
		return []span{{"00:00", "24:00"}}
	}
	for from := range slots {
		if d.has(from) && !d.has(from-1) {
			last := from
			for d.has(last + 1) {
				last++
			}
			spans = append(spans, span{facet.ClockAt(from * slotMinutes), facet.ClockAt((last%slots + 1) * slotMinutes)})
		}
	}
	return spans
}
