package mqtt

import (
	"fmt"
	"math"
	"time"
)

// drawSettles is how long a plug may go on showing power that has stopped.
const drawSettles = 5 * time.Second

// A tally follows a meter's count from one whole step to the next.
type tally struct {
	// mark is the count at the last step, and since the time of that. Before any
	// step they are those of the first count.
	mark  float64
	since time.Time
	// rose and roseBefore are the times of the last two steps.
	rose, roseBefore time.Time
}

func (t *tally) note(count float64, now time.Time) {
	switch {
	case math.IsNaN(count):
	case t.since.IsZero() || count < t.mark:
		*t = tally{mark: count, since: now}
	case count-t.mark > 0.99*countStepKWh:
		*t = tally{mark: count, since: now, rose: now, roseBefore: t.rose}
	}
}

// reporting is what a meter said lately. One that gives no number tells nothing either way.
func (h *hearing) reporting(meters []part[Number], now time.Time) (value float64, at time.Time, ok bool) {
	if meters == nil {
		return 0, at, false
	}
	w := h.words[meters[0].is.Source]
	value = meters[0].is.of(w)
	return value, w.at, !math.IsNaN(value) && now.Sub(w.at) < outOfTouch
}

// stepWithin is the longest that the count stands still while the cooker is on.
func (s *session) stepWithin() time.Duration {
	const lowMains = 0.8
	return seconds(countStepKWh*3.6e6/(lowMains*s.wiring.Cooker.PowerW)) + countLag
}

// drawing says what the meters make of the time since the heater was last meant
// to be on. They may need longer to be sure, and a small cooker's count far longer.
func (s *session) drawing(now time.Time) (sure, on bool) {
	if watts, at, ok := s.reporting(s.draws, now); ok {
		if watts > s.wiring.Cooker.PowerW/2 {
			return at.Sub(s.heated) > drawSettles, true
		}
		return at.Sub(s.heated) > countLag, false
	}
	_, at, ok := s.reporting(s.meters, now)
	if t := s.tally; ok && min(at.Sub(t.since), at.Sub(s.heated)) <= s.stepWithin() {
		return t.roseBefore.Sub(s.heated) > drawSettles && t.rose.Sub(t.roseBefore) <= s.stepWithin(), true
	}
	return true, false
}

// welded is an error if the cooker draws power long after it was told off. It
// then gets no more heat.
func (s *session) welded(now time.Time) error {
	if sure, on := s.drawing(now); !sure || !on {
		return nil
	}
	s.cut = true
	return fmt.Errorf("the cooker draws power with its relay told off; unplug it, and replace %s", s.relays[0].device.Name)
}
