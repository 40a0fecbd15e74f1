package cook

import (
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// An envelope is the standard's trace check, made as the readings come in and
// with one allowance: food going in restarts the warm-up, for a bounded time.
type envelope struct {
	band *recipe.Band
	// entry is how far inside the band a reading has to be to end a warm-up, so
	// that noise at the edge is not taken for entering and leaving.
	entry float64

	entered, everEntered, closed bool
	// below is set once this warm-up has had a reading under the band.
	below bool
	// excused is what is left of the time allowed for the latest addition.
	excused time.Duration
	// inside is the time since the medium last entered its band.
	inside time.Duration

	// dipped is an excused fall out of the band, and left any other way out.
	dipped, left    bool
	lowest, highest float64
}

// Recovery from an addition is excused for this long.
const (
	excusedAlways = 4 * time.Minute
	excusedPerKg  = 4 * time.Minute
	excusedAtMost = 15 * time.Minute
)

func newEnvelope(m *execution.Method) envelope {
	e := envelope{band: m.Band, entry: 0.3}
	if m.Medium == recipe.MediumPanSurface || m.Medium == recipe.MediumOil {
		e.entry = 1
	}
	if m.Band != nil {
		e.lowest, e.highest = m.Band.Min, m.Band.Max
	}
	return e
}

func (e *envelope) add(grams float64) {
	if grams > 0 {
		e.excused = min(excusedAlways+time.Duration(min(grams/1000, 100)*float64(excusedPerKg)), excusedAtMost)
	}
}

// close ends the check, for what comes after the cooking.
func (e *envelope) close() { e.closed = true }

// reached reports whether the medium has entered its band, if it has one.
func (e *envelope) reached() bool { return e.band == nil || e.entered }

// ok is the log's envelopeOk.
func (e *envelope) ok() bool { return e.band == nil || e.everEntered && !e.left }

func (e *envelope) see(tempC float64, dt time.Duration) {
	e.excused -= dt
	if e.reached() {
		e.inside += dt
	}
	if e.band == nil || e.closed {
		return
	}
	switch {
	case tempC > e.band.Max && (e.everEntered || e.below):
		e.left, e.highest = true, max(e.highest, tempC)
	case tempC < e.band.Min:
		e.below, e.entered, e.inside = true, false, 0
		if e.everEntered {
			e.dipped, e.left, e.lowest = true, e.left || e.excused <= 0, min(e.lowest, tempC)
		}
	case e.band.Min+e.entry <= tempC && tempC <= e.band.Max-e.entry:
		e.entered, e.everEntered = true, true
	}
}
