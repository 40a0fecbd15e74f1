package hub

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

// A Relay carries a run's status from its [Executor] to the hub, and people's
// replies the other way. It is used from one goroutine, and never blocks. What
// the device says is cut to fit the hub's own documents.
type Relay struct {
	// ID is the run's name at the device, and its idempotency key. It is on disk
	// before anything is sent.
	ID string
	// Recipe is the reference as it was asked for.
	Recipe string
	// Log is the hub's draft, to be completed.
	Log *execution.Log
	// Life ends when the hub closes.
	Life context.Context
	Now  func() time.Time

	run *run
	// watcher keeps the gauge and the trace.
	watcher watcher
	began   time.Time
	// heard is the latest status, and shown says whether the record follows it.
	heard       Status
	shown, lost bool
}

// A Reply is a person's, to the device's status with this seq.
type Reply struct {
	Seq      int
	Yes      bool
	Readings []Reading
}

func (h *Hub) newRelay(r *run) *Relay {
	v := r.view.Load()
	relay := &Relay{
		ID: v.status.HandedOverAs, Recipe: v.status.Recipe, Log: new(execution.Log), Life: h.life,
		run: r, watcher: watcher{run: r}, Now: h.Now, began: h.Now(), lost: v.status.HeatUnknown,
	}
	_ = json.Unmarshal(v.log, relay.Log) // the hub wrote it
	return relay
}

// Heard takes the device's latest status.
func (l *Relay) Heard(status *execution.Status) {
	before, r := l.heard, l.run
	var now Status
	if json.Unmarshal(encode(status), &now) != nil {
		now = Status{Status: *status} // its x-hub members are not a hub's
	}
	l.heard = now
	if now.HeatUnknown && !now.State.Final() { // it is a hub, and has lost touch in its turn
		l.Lost("the device has lost touch with what it drives")
		return
	}
	if l.lost {
		l.lost = false
		r.post((*draft).regainTouch)
	}
	if r.job == nil || now.State == execution.Refused {
		return
	}
	changed := !l.shown || now.Seq != before.Seq || now.State != before.State
	if changed {
		r.post((*draft).prepare)
	}
	l.followStep()
	l.passAlerts(before.Alerts)
	if l.shown = true; changed {
		r.post(func(d *draft) { d.mirror(&now) })
	}
}

// Lost says that the device cannot be heard, and so may be heating or not.
func (l *Relay) Lost(why string) {
	if !l.lost {
		l.lost, l.shown = true, false
		l.run.gauge.Store(new(gauge))
		l.run.post(func(d *draft) { d.loseTouch(why) })
	}
}

// Reply returns what a person has said since it was last called, or nil. If the
// device is still waiting when it is next heard, they are asked again.
func (l *Relay) Reply() *Reply {
	reply := l.run.reply.Swap(nil)
	l.shown = l.shown && reply == nil
	return reply
}

// PauseAsked reports whether a pause has been asked for since it was last called.
func (l *Relay) PauseAsked() bool { return l.run.pause.Swap(0) != 0 }

// StopCause is empty unless the run was stopped, and by no person.
func (l *Relay) StopCause() string {
	cause, _ := errors.AsType[cook.StopCause](context.Cause(l.run.ctx))
	return string(cause)
}

// mirror brings a record to the state of its device's, short of a final one.
func (d *draft) mirror(theirs *Status) {
	if d.status.State == execution.Stopping {
		return
	}
	d.theirSeq = theirs.Seq
	switch theirs.State {
	case execution.NeedsHuman:
		q := Question{Kind: GoOn}
		if known := theirs.Question; known != nil && slices.Contains([]string{DoStep, CheckFood, ClearFault, KeepFood, LoadFood, FinishStep, Confirm}, known.Kind) {
			q = *known
		}
		d.ask(document.Clip(cmp.Or(theirs.HumanNeeded, new(execution.HumanNeeded)).Why, 300), q)
	case execution.Running, execution.Paused, execution.Stopping:
		d.move(theirs.State)
	}
}

func (d *draft) prepare() {
	if d.status.State == execution.Accepted {
		d.move(execution.Preparing)
	}
}

// followStep passes over a step that the recipe does not have.
func (l *Relay) followStep() {
	r, at := l.run, cmp.Or(l.heard.Step, new(execution.CurrentStep))
	p := cook.Progress{Elapsed: l.Now().Sub(l.began), State: l.heard.State, Step: l.watcher.step}
	if i := slices.IndexFunc(r.job.Plan.Steps, func(s execution.Step) bool { return s.Node == at.Node }); i >= 0 {
		p.Step = &r.job.Plan.Steps[i]
	}
	if at.Progress != nil {
		p.Share = min(max(*at.Progress, 0), 1)
	}
	for _, reading := range at.Readings {
		if p.Step != nil && reading.Sensor == p.Step.Method.Thermometer && reading.Unit == recipe.Unit("degC") {
			p.TempC, p.Known, p.Estimated = reading.Value, true, reading.Estimated
		}
	}
	l.watcher.measure(&p)
	l.watcher.tracer.follow(r, &p)
	if p.Step != l.watcher.step {
		l.watcher.step = p.Step
		step := execution.CurrentStep{Node: p.Step.Node, Op: p.Step.Op, VerifiedBy: p.Step.VerifiedBy}
		if slices.Contains(at.VerifiedBy.Values(), at.VerifiedBy) {
			step.VerifiedBy = at.VerifiedBy
		}
		r.post(func(d *draft) { d.change.Trace = encode(r.trace.Load()); d.beginStep(step) })
	}
}

func (l *Relay) passAlerts(passed []Alert) {
	for _, a := range l.heard.Alerts[max(len(l.heard.Alerts)-keptAlerts, 0):] {
		if slices.Contains(passed, a) {
			continue
		}
		if !slices.Contains(a.Action.Values(), a.Action) {
			a.Action = device.Alert
		}
		a.Limit, a.Node, a.Detail = document.Clip(a.Limit, 100), document.Clip(a.Node, 100), document.Clip(a.Detail, 300)
		l.run.post(func(d *draft) { d.alert(a) })
	}
}

// end takes the final state from the outcome in the log.
func (l *Relay) end(result *cook.Result) {
	r, theirs := l.run, l.heard
	if theirs.State.Final() && theirs.State != execution.Refused {
		r.station.heatUnknown.Store(theirs.HeatUnknown)
	}
	r.gauge.Store(new(gauge))
	r.post(func(d *draft) {
		d.regainTouch()
		if d.status.HeatUnknown = theirs.HeatUnknown || result.HeatUnknown; r.job != nil {
			d.change.Trace = encode(r.trace.Load())
		}
		why := document.Clip(cmp.Or(result.Why, theirs.Reason), 500)
		if outcome := result.Log.Outcome; outcome == execution.OutcomeRefused && d.status.State == execution.Accepted {
			d.refuseLate(cmp.Or(theirs.Refusal, new(execution.Refusal)).Reason, why)
		} else {
			d.end(d.stateAfter(outcome), result.Log, why)
		}
	})
}

// refuseLate ends a run that the hub accepted and its device did not.
func (d *draft) refuseLate(reason execution.RefusalReason, detail string) {
	if !slices.Contains(reason.Values(), reason) {
		reason = execution.MissingCapability
	}
	d.set(execution.Refused)
	d.status.Refusal, d.log = &execution.Refusal{Reason: reason, Detail: detail}, nil
	d.status.Plan, d.status.Warnings, d.status.Remedy = nil, nil, "see to that at the device, and ask again with a new id and key"
	d.note(EventRefused, "closed", entry{Refusal: reason})
}
