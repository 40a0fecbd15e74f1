// Package fleet shares out tasks with no dispatcher. Each robot looks at what is
// open and responds to what moves it enough, as insects do. A lease keeps a task
// to one robot, and runs out if that robot drops out.
package fleet

import (
	"errors"
	"time"
)

// A Lease is one party's right to a task, for a time.
type Lease struct {
	Holder string    `json:"holder,omitzero"`
	Until  time.Time `json:"until,omitzero"`
	// Fence rises with each new holder, so that a late word from an earlier one is known for what it is.
	Fence int `json:"fence,omitzero"`
}

// The reasons for which a lease is refused.
var (
	ErrHeld = errors.New("someone else holds the task")
	ErrLost = errors.New("the lease has run out, or been taken back")
)

// Held reports whether anyone has it.
func (l *Lease) Held(now time.Time) bool { return l.Holder != "" && now.Before(l.Until) }

// Claim takes a lease that is free, or renews the claimant's own.
func (l *Lease) Claim(who string, now time.Time, length time.Duration) error {
	if !l.Held(now) {
		l.Holder, l.Fence = who, l.Fence+1
	} else if l.Holder != who {
		return ErrHeld
	}
	l.Until = now.Add(length)
	return nil
}

// Check says whether a party may still act under a fence.
func (l *Lease) Check(who string, fence int, now time.Time) error {
	if !l.Held(now) || l.Holder != who || l.Fence != fence {
		return ErrLost
	}
	return nil
}

// Release frees it.
func (l *Lease) Release() { l.Holder, l.Until = "", time.Time{} }

// A Robot is what one knows of itself.
type Robot struct {
	// Skills has, for each kind of task that it can do, how well: from just over 0 to 1.
	Skills map[string]float64
	// Charge is the share of its battery that is above the reserve, from 0 to 1.
	Charge float64
	// Load is the share of the recent past that it has spent working, from 0 to 1.
	Load float64
}

// An Opening is a task that nobody holds.
type Opening struct {
	Kind string
	// Urgency is from 0 to 1 when it is posted, and Waited is how long ago that was.
	Urgency float64
	Waited  time.Duration
}

const (
	// restingThreshold is that of a robot that is fully charged and has done nothing.
	restingThreshold = 0.2
	// growth is how long a task has to wait for its stimulus to rise by 1. So none waits for ever.
	growth = 2 * time.Minute
)

// Response is the chance that a robot takes an opening when it sees it:
// s² / (s² + θ²), where the stimulus s is urgency times fit, and the threshold θ
// rises as the battery falls and the load grows.
func (r *Robot) Response(o Opening) float64 {
	fit := r.Skills[o.Kind]
	if fit <= 0 || r.Charge <= 0 {
		return 0
	}
	s := (o.Urgency + o.Waited.Seconds()/growth.Seconds()) * fit
	threshold := restingThreshold * (1 + r.Load) / r.Charge
	return s * s / (s*s + threshold*threshold)
}

// Bid returns the place of the opening that a robot claims now, or -1. It is
// the one that it responds to most, if chance, from 0 to 1, falls below that response.
func (r *Robot) Bid(openings []Opening, chance float64) int {
	best, most := -1, chance
	for i, o := range openings {
		if response := r.Response(o); response > most {
			best, most = i, response
		}
	}
	return best
}
