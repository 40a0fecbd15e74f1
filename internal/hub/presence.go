package hub

import (
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/hardware"
)

// Presence is what the hub knows of who is near its real devices. It is not
// stored, so after a restart nobody has checked in.
type Presence struct {
	Present bool `json:"present"`
	// Until is when a person's check-in runs out.
	Until document.Timestamp `json:"until,omitzero"`
	// Sensed says that a device's own sensor sees somebody, which counts for that device.
	Sensed bool `json:"sensed,omitzero"`
}

// Presence returns it as it is now.
func (h *Hub) Presence() (p Presence) {
	now := h.Now()
	if left := h.checkIn.Left(now); left > 0 {
		p.Until = document.TimestampOf(now.Add(left))
	}
	p.Sensed = slices.ContainsFunc(h.Devices, Device.sensesSomebody)
	p.Present = p.Sensed || p.Until != ""
	return p
}

// CheckIn takes a person's word that they are in the kitchen, where a child
// alone counts as nobody. The doors see to it that the caller is a person.
func (h *Hub) CheckIn(by access.Caller) {
	if by.Member != access.Child {
		h.checkIn.Renew(h.Now())
	}
}

// CheckOut ends any check-in.
func (h *Hub) CheckOut() { h.checkIn.End() }

// Attended reports whether somebody is near a real device.
func (h *Hub) Attended(d Device) bool { return h.checkIn.Left(h.Now()) > 0 || d.sensesSomebody() }

func (d Device) sensesSomebody() bool {
	status, _ := d.Status()
	return status.Present
}

// CheckInDue reports whether a step that needs watching is about to lose its person.
func (h *Hub) CheckInDue() bool {
	return h.checkIn.Left(h.Now()) < hardware.RemindAt && slices.ContainsFunc(h.runs.underWay(), func(r *run) bool {
		step := r.gauge.Load().step
		return r.job != nil && r.job.Order.Handless && r.state() == execution.Running && !r.station.sensesSomebody() &&
			step != nil && step.By == execution.Device && step.Method.Attended && step.Method.Station.Place.Heated()
	})
}
