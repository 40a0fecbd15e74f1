package hwlab

import "time"

// LongestSkip is the most that a clock skips at once, which bounds the physics
// that one request can ask for.
const LongestSkip = 10 * time.Second

// A Clock runs in real time, and can be skipped ahead as well. So a recipe can
// cook in seconds, while the leases of a controller that has died still lapse.
// It is not safe for concurrent use.
type Clock struct {
	start   time.Time
	skipped time.Duration
}

// NewClock starts at the time of day, and does not follow changes to that.
func NewClock() Clock { return Clock{start: time.Now()} }

// Now is the time on the bench.
func (c *Clock) Now() time.Time { return c.start.UTC().Add(time.Since(c.start) + c.skipped) }

// Skip moves the clock ahead.
func (c *Clock) Skip(d time.Duration) { c.skipped += d }
