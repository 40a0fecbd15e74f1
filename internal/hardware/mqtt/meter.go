package mqtt

import (
	"math"
	"time"
)

// A meter gives the kernel a figure that it can hold against what it has granted
// from one period to the next. It would take a pulse for a welded relay, and so
// too a plug's count catching up. What is drawn beyond the pulses still shows.
type meter struct {
	powerW float64
	// read is the plug's last count, and counted the sum of its rises.
	read, counted float64
	// drawn follows the pulses, for as long as the count bears that out.
	drawn float64
	given time.Duration
	shown float64
}

// A plug counts whole watt-hours, and says so up to countLag late.
const (
	countStepKWh = 0.001
	countLag     = 2 * time.Second
)

func (m *meter) kWhIn(d time.Duration) float64 { return d.Hours() * m.powerW / 1000 }

// next takes a count, which is NaN if there is none.
func (m *meter) next(count float64, d *duty) (kWh float64) {
	if !math.IsNaN(count) {
		if count > m.read {
			m.counted += count - m.read
		}
		m.read = count
	}
	m.drawn = min(max(m.drawn+m.kWhIn(d.given-m.given), m.counted), m.counted+countStepKWh+m.kWhIn(countLag))
	m.given, m.shown = d.given, max(m.shown, m.drawn+m.kWhIn(d.owed))
	return m.shown
}
