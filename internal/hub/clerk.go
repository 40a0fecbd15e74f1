package hub

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// clerk sets a run going, and writes down what happens to it until it ends.
func (h *Hub) clerk(r *run) {
	if h.begin(r); !r.state().Final() {
		go h.cook(r)
	}
	h.keepRecord(r)
}

func (h *Hub) begin(r *run) {
	h.write(r, func(d *draft) {
		cause, given := errors.AsType[cook.StopCause](context.Cause(r.ctx))
		switch {
		case r.job == nil, r.ctx.Err() == nil && r.station.executor() != nil: // the device will say
		case r.ctx.Err() == nil:
			d.move(execution.Preparing)
		case given:
			d.abandon(string(cause))
		default:
			d.abandon("the run was stopped before it began")
		}
	})
}

func (h *Hub) keepRecord(r *run) {
	defer h.leave(r)
	for !r.state().Final() {
		select {
		case <-r.queued:
		case <-r.dropped:
			return
		}
		if queue := r.takeQueue(); queue != nil {
			h.write(r, queue...)
		}
	}
	r.cancel(nil)
}

func (h *Hub) cook(r *run) {
	if e := r.station.executor(); e != nil {
		if h.confirmHandover(r) {
			h.delegate(r, e)
		}
		return
	}
	defer func() { h.outlive(recover(), r) }()
	w := &watcher{run: r}
	w.conclude(r.station.Kitchen.Cook(r.ctx, r.job, w.watch()))
}

// outlive ends the runs of a control loop that has panicked, if it has. With the
// loop gone, the leases lapse. The hub stays up to say so.
func (h *Hub) outlive(cause any, runs ...*run) {
	if cause == nil {
		return
	}
	h.Log.Error("the executor crashed", "error", cause, "stack", string(debug.Stack()))
	for _, r := range runs {
		_, unseen := r.station.Status()
		for _, s := range h.stations {
			s.heatUnknown.CompareAndSwap(false, unseen && r.uses(s))
		}
		r.gauge.Store(new(gauge))
		r.post(func(d *draft) {
			if !d.status.State.Final() {
				d.status.HeatUnknown = d.status.HeatUnknown || unseen
				d.abandon("the executor crashed, and its leases on heat and motion were left to lapse")
			}
		})
	}
}

func (w *watcher) conclude(result *cook.Result) {
	r := w.run
	if r.sitting == nil || result.HeatUnknown && r.station.Kitchen.Simulated() { // a meal's room knows which appliance it was
		r.station.heatUnknown.Store(result.HeatUnknown)
	}
	r.gauge.Store(new(gauge))
	r.post(func(d *draft) {
		d.change.Trace, d.status.HeatUnknown = encode(r.trace.Load()), result.HeatUnknown
		if r.sitting != nil {
			d.end(d.stateAfter(result.Log.Outcome), result.Log, result.Why)
			return
		}
		if result.Log.Outcome == execution.OutcomeServed && r.station.executor() == nil {
			d.change.soil(r.station, r.job.SoilIfServed())
		}
		d.end(w.state, result.Log, result.Why)
	})
}

// write records what has happened to a run. It has happened whether or not the
// disk takes it, so it is shown either way; but cooking does not go on unrecorded.
func (h *Hub) write(r *run, happenings ...func(*draft)) {
	_ = h.atDesk(context.Background(), func() error { // this wait has no end, so it cannot fail
		d := h.draft(r.view.Load().record)
		for _, happened := range happenings {
			happened(d)
		}
		h.heedIncidents(r, d)
		change, err := d.finish()
		if err != nil {
			h.Log.Error("a record could not be made", "error", err)
		}
		if !h.insist(change) || err != nil {
			d.status.Unsaved = true
			r.stop(cook.StopCause("the hub could not record the run"))
		}
		r.show(d.record)
		h.announce(d)
		return nil
	})
}

// announce tells the world of a draft that has been committed.
func (h *Hub) announce(d *draft) {
	h.feed.add(d.change.Events)
	for _, state := range d.reached {
		h.counts.reach(state)
		h.Log.Info("execution", "ref", logRef(d.status.ID), "state", state)
	}
	if d.change.Checkpoint != nil {
		nudge(h.sealed)
	}
}

func (h *Hub) noteCutOff(r *run, at time.Time) {
	if asked := r.stoppedAt.Load(); asked != nil && !at.Before(*asked) {
		h.counts.lastStop.Store(int64(at.Sub(*asked)))
	}
	h.Log.Info("heat cut off", "ref", logRef(r.id), "at", at)
}

// logRef stands for an execution in the process's log. A caller chose its id,
// and may have put a name in it.
func logRef(id string) string { return digest(id)[:12] }
