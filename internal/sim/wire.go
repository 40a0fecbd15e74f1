package sim

import (
	"slices"
	"time"
)

// The wire carries commands to the device, and may lose, delay or repeat them.
type wire struct {
	loseUntil, delayUntil, repeatUntil time.Duration
	delay, echo                        time.Duration
	inFlight                           []parcel
}

type parcel struct {
	due     time.Duration
	deliver func()
}

// sound reports whether a command would simply arrive.
func (w *wire) sound(now time.Duration) bool {
	return now >= max(w.loseUntil, w.delayUntil, w.repeatUntil)
}

func (w *wire) carry(now time.Duration, deliver func()) {
	if now < w.loseUntil {
		return
	}
	if now < w.repeatUntil {
		w.inFlight = append(w.inFlight, parcel{now + w.echo, deliver})
	}
	if now < w.delayUntil {
		w.inFlight = append(w.inFlight, parcel{now + w.delay, deliver})
	} else {
		deliver()
	}
}

// arrive delivers what is due, in the order in which it was sent.
func (w *wire) arrive(now time.Duration) {
	w.inFlight = slices.DeleteFunc(w.inFlight, func(p parcel) bool {
		if p.due <= now {
			p.deliver()
		}
		return p.due <= now
	})
}
