package hardware

import (
	"sync/atomic"
	"time"
)

const (
	// CheckInLasts is how long a person's word that they are there is believed.
	CheckInLasts = 10 * time.Minute
	// RemindAt is how much of it is left when they are asked for another.
	RemindAt = time.Minute
)

// A CheckIn is the latest sign of a person. The zero value has had none. It is
// safe for concurrent use, and never waits.
type CheckIn struct{ at atomic.Pointer[time.Time] }

// Renew notes that a person is there now.
func (c *CheckIn) Renew(now time.Time) { c.at.Store(&now) }

// End notes that they have gone.
func (c *CheckIn) End() { c.at.Store(nil) }

// Left is how much longer it holds. A clock that was set back does not stretch it.
func (c *CheckIn) Left(now time.Time) time.Duration {
	at := c.at.Load()
	if at == nil || now.Before(*at) {
		return 0
	}
	return max(CheckInLasts-now.Sub(*at), 0)
}
