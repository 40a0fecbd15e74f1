package hwlab

import (
	"time"

	"github.com/cookwala/cookwala/device"
)

// An Operation uses a capability. Whatever else it is called plays no part.
type Operation struct {
	Binding
	Value any `json:"value,omitzero"`
	Lease
}

// A Lease ends a write, at a time on the box's clock or after a while, and at
// the latest after [LongestLease]. A write with neither lasts.
type Lease struct {
	Until   time.Time `json:"until,omitzero"`
	LeaseMs *Millis   `json:"leaseMs,omitzero"`
}

// LongestLease is that of heat.
const LongestLease = device.HeatLease

// End is the zero time for a write that lasts.
func (l Lease) End(now time.Time) time.Time {
	length := LongestLease
	if l.LeaseMs != nil {
		length = min(length, l.LeaseMs.Duration())
	} else if l.Until.IsZero() {
		return time.Time{}
	}
	if !l.Until.IsZero() {
		length = min(length, l.Until.Sub(now))
	}
	return now.Add(max(length, 0))
}

// An Invocation is one operation, or a list for one box that is carried out
// whole or not at all.
type Invocation struct {
	BoxID string `json:"boxId,omitzero"`
	// Holder is the name under which resources are reserved. It is never shown.
	Holder string `json:"holder,omitzero"`
	Operation
	Operations []Operation `json:"operations,omitempty"`
}

// An Outcome has the result of an invocation's operation, or those of its list.
type Outcome struct {
	BoxID string `json:"boxId"`
	// Now is the box's clock.
	Now time.Time `json:"now"`
	Reading
	Results []Reading `json:"results,omitempty"`
}

// A Reading is the value of a port, or the result of an operation.
type Reading struct {
	Port  string `json:"port,omitzero"`
	Value any    `json:"value,omitzero"`
	// Driven is false for an input that nothing is joined to, whose value means nothing.
	Driven bool `json:"driven,omitzero"`
	// AgeMs is how long ago an input's value left the other end of its wire.
	AgeMs Millis `json:"ageMs,omitzero"`
	// LeaseMs is what is left of the value's lease, if it has one.
	LeaseMs *Millis `json:"leaseMs,omitzero"`
}

// A Delivery is the patch panel's visit to a box: its clock skips, and then
// its inputs take one value or several. A null value is a wire that is cut.
type Delivery struct {
	Reading
	Writes []Reading `json:"writes,omitzero"`
	SkipMs Millis    `json:"skipMs,omitzero"`
	// At is when it set out, by the box's clock. Ages and leases count from then,
	// so that one that is held up on the way does not prolong heat.
	At time.Time `json:"at,omitzero"`
}

// A Receipt answers a delivery, with what the box's outputs now show.
type Receipt struct {
	Reading
	Propagation
	Outputs []Reading `json:"outputs"`
	// Now is the box's clock.
	Now time.Time `json:"now"`
}

// Millis is a length of time in milliseconds.
type Millis float64

// MillisOf is d in milliseconds.
func MillisOf(d time.Duration) Millis { return Millis(d) / Millis(time.Millisecond) }

// Duration is between 0 and a day, whatever was sent.
func (m Millis) Duration() time.Duration {
	return time.Duration(min(max(m, 0), MillisOf(24*time.Hour))*Millis(time.Millisecond) + 0.5)
}
