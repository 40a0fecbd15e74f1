package swarm

import (
	"time"

	"github.com/cookwala/cookwala/internal/mission/fleet"
)

const (
	leaseLength = time.Minute
	renewEvery  = 20 * time.Second
)

// A notice is a task as the board has it.
type notice struct {
	id      int
	kind    string
	urgency float64
	// length is how long a robot of speed 1 and skill 1 prepares it.
	length time.Duration
	posted time.Time
	lease  fleet.Lease
	closed bool
}

// A board keeps leases and chooses nothing. It knows only what robots tell it.
type board struct {
	notices []*notice
	closed  int
	// leaseLength and check are fields so that tests can show what comes of bad ones.
	leaseLength time.Duration
	check       func(l *fleet.Lease, who string, fence int, now time.Time) error
}

func (n *notice) isOpen(now time.Time) bool {
	return !n.closed && !now.Before(n.posted) && !n.lease.Held(now)
}

func (b *board) open(now time.Time) (open []*notice) {
	for _, n := range b.notices {
		if n.isOpen(now) {
			open = append(open, n)
		}
	}
	return open
}

func (b *board) claim(n *notice, who string, now time.Time) (fence int, granted bool) {
	if n.closed || n.lease.Claim(who, now, b.leaseLength) != nil {
		return 0, false
	}
	return n.lease.Fence, true
}

// hear takes a report under a fence: that a task is done, or else that its holder wants to go on.
func (b *board) hear(n *notice, who string, fence int, done bool, now time.Time) (accepted bool) {
	switch {
	case n.closed || b.check(&n.lease, who, fence, now) != nil:
		return false
	case done:
		n.closed, b.closed = true, b.closed+1
		n.lease.Release()
	default:
		_ = n.lease.Claim(who, now, b.leaseLength) // a holder's own lease is always renewed
	}
	return true
}
