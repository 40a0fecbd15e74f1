package hub

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// An Executor is a kitchen that is handed whole recipes and cooks them under a
// kernel of its own. It holds no lease from the hub, and so goes on heating when
// the hub or the link is gone: its runs end only on its own word.
//
// Its Cook reports through the watch's [Relay], and returns nil if the hub
// closes before that word has come.
type Executor interface {
	Kitchen
	// Manifest is the latest that the device has given.
	Manifest() *document.Document
	// Online reports whether it answered when it was last asked. It does not wait.
	Online() bool
	// Vet has the last word on a job that admission has accepted. It returns a refusal or nil.
	Vet(*cook.Job) *execution.Plan
	// Reclaim is like Cook for a run that an earlier process may have handed
	// over, which it stops.
	Reclaim(*Relay) *cook.Result
}

// executor returns nil for a device that the hub drives itself.
func (d Device) executor() Executor {
	e, _ := d.Kitchen.(Executor)
	return e
}

func (d Device) offline() bool {
	if e := d.executor(); e != nil {
		return !e.Online()
	}
	status, isAppliance := d.Status()
	return isAppliance && !status.Online
}

// newHandover names a run for its device, and says nothing of who asked for what.
func newHandover() string { return "hub-" + strings.ToLower(rand.Text()) }

// reclaim takes up a run that was handed over before a restart. Without the
// device there is no telling how it stands, so it waits for a hub that has it.
func (h *Hub) reclaim(orphan record) error {
	d := h.draft(orphan)
	d.loseTouch("the hub went down, and has not heard from the device since")
	d.move(execution.Stopping)
	change, err := d.finish()
	if err != nil {
		return err
	}
	d.status.Unsaved = !h.insist(change)
	h.announce(d)

	s := h.station(d.status.Device)
	if s == nil || s.executor() == nil {
		h.Log.Error("a run was handed to a device that this hub no longer drives; its heat is unknown", "ref", logRef(d.status.ID), "device", d.status.Device)
		return nil
	}
	r := newRun(s, nil, d.record)
	r.stop(cook.StopCause("the hub went down during the run, and a restart never restarts heat; check the food before using it"))
	h.runs.add(r)
	go h.clerk(r)
	return nil
}

// delegate has an executor cook or reclaim a run.
func (h *Hub) delegate(r *run, e Executor) {
	defer context.AfterFunc(r.ctx, func() {
		r.post(func(d *draft) {
			if !d.status.State.Final() {
				d.move(execution.Stopping)
			}
		})
	})()
	relay := h.newRelay(r)
	var result *cook.Result
	if r.job == nil {
		result = e.Reclaim(relay)
	} else {
		result = e.Cook(r.ctx, r.job, Watch{Relay: relay})
	}
	if result == nil {
		close(r.dropped)
		return
	}
	relay.end(result)
}

// LinkLost is the limit in the alert that an executor is out of touch.
const LinkLost = "x-hub.link_lost"

func (d *draft) loseTouch(why string) {
	if !d.status.HeatUnknown {
		d.status.HeatUnknown = true
		d.alert(Alert{Limit: LinkLost, Action: device.Alert, Detail: document.Clip(why, 300)})
	}
}

func (d *draft) regainTouch() {
	if d.status.HeatUnknown {
		d.status.HeatUnknown = false
		d.note(EventLinkRestored, "custom", entry{})
	}
}
