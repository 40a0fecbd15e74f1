package hub

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/ledger"
)

// A record is all that is known of an execution. It is copied, never changed in place.
type record struct {
	status Status
	log    []byte
	head   ledger.Head
	// theirSeq is that of the executor's status which this one follows.
	theirSeq int
}

func (r record) snapshot() Snapshot {
	return Snapshot{ID: r.status.ID, State: r.status.State, Seq: r.status.Seq, Status: encode(r.status), Log: r.log}
}

// A draft is a record on its way to being changed, at the desk. Each thing that
// happens to it raises its seq by one, and is one CloudEvent and one ledger
// event under that number.
type draft struct {
	record
	hub    *Hub
	change Change
	// reached are the states that it has entered.
	reached []execution.State
	err     error
}

func (h *Hub) draft(r record) *draft {
	r.status.Unsaved = false
	return &draft{record: r, hub: h}
}

// An entry is the payload of a ledger event. It names nobody.
type entry struct {
	State      execution.State         `json:"state"`
	Recipe     string                  `json:"recipe,omitzero"`
	RecipeHash string                  `json:"recipeHash,omitzero"`
	Refusal    execution.RefusalReason `json:"refusal,omitzero"`
	Node       string                  `json:"node,omitzero"`
	Alert      *Alert                  `json:"alert,omitzero"`
	Fault      string                  `json:"fault,omitzero"`
	Outcome    execution.Outcome       `json:"outcome,omitzero"`
	LogHash    string                  `json:"logHash,omitzero"`
}

// note records that something has happened, which the status already shows.
func (d *draft) note(eventType, ledgerType string, e entry) {
	s, now := &d.status, d.hub.Now()
	s.Seq, s.UpdatedAt, e.State = d.head.Next, document.TimestampOf(now), s.State
	if s.Step != nil {
		e.Node = s.Step.Node
	}
	sealed, head, err := d.hub.Sequencer.Append(d.head, ledger.Entry{At: now, Type: ledgerType, Payload: e})
	if err != nil {
		d.err = errors.Join(d.err, err)
		return
	}
	d.head, d.change.Records = head, append(d.change.Records, sealed)

	brief := *s
	brief.Plan, brief.Warnings, brief.NoInput, brief.Alerts = nil, nil, nil, nil
	event := CloudEvent{Type: eventType, Subject: s.ID, Seq: &s.Seq, Data: encode(brief)}
	if e.Alert != nil {
		event.Priority, event.Latency, event.Data = "safety", "local_safety", encode(safetyDataOf(e.Alert))
	}
	d.change.Events = append(d.change.Events, d.hub.number(event))

	if s.State.Final() {
		d.change.Checkpoint, err = d.hub.Sequencer.Checkpoint(d.head, now)
		d.err = errors.Join(d.err, err)
	}
}

// set changes the state without noting it, and drops what was true of the old one only.
func (d *draft) set(state execution.State) {
	d.status.State, d.reached = state, append(d.reached, state)
	if state != execution.NeedsHuman {
		d.status.HumanNeeded, d.status.Question = nil, nil
	}
}

// move goes to a state that is not final.
func (d *draft) move(state execution.State) {
	if d.status.State != state {
		d.approach(state)
		d.set(state)
		d.note(EventStateChanged, "state_changed", entry{})
	}
}

// approach passes through the state that the standard puts before another, if it must.
func (d *draft) approach(state execution.State) {
	switch {
	case d.status.State.CanMoveTo(state):
	case d.status.State == execution.Accepted:
		d.prepare()
		d.approach(state)
	case state == execution.Stopped:
		d.move(execution.Stopping)
	default:
		d.move(execution.Running)
	}
}

func (d *draft) beginStep(step execution.CurrentStep) {
	step.StartedAt = document.TimestampOf(d.hub.Now())
	d.status.Step = &step
	d.note(EventStep, "progress", entry{})
}

func (d *draft) ask(why string, q Question) {
	if d.status.State != execution.NeedsHuman {
		d.approach(execution.NeedsHuman)
	}
	d.set(execution.NeedsHuman)
	d.status.Question = &q
	d.status.HumanNeeded = &execution.HumanNeeded{Why: why, ByWhen: document.TimestampOf(d.hub.Now().Add(cook.LongestQuestion + q.longer))}
	d.note(EventStateChanged, "state_changed", entry{})
}

const keptAlerts = 10

func (d *draft) alert(a Alert) {
	a.At = document.TimestampOf(d.hub.Now())
	earlier := d.status.Alerts[max(len(d.status.Alerts)-keptAlerts+1, 0):]
	d.status.Alerts = append(slices.Clone(earlier), a)
	d.note(EventLimitFired, "custom", entry{Alert: &a})
}

// stateAfter is the final state for an outcome. From stopping there is only one.
func (d *draft) stateAfter(outcome execution.Outcome) execution.State {
	switch {
	case d.status.State == execution.Stopping, outcome == execution.OutcomeAbortedSafe:
		return execution.Stopped
	case outcome == execution.OutcomeServed:
		return execution.Completed
	}
	return execution.Failed
}

// end goes to a final state, and signs the log and names it in the ledger.
func (d *draft) end(state execution.State, log *execution.Log, why string) {
	d.approach(state)
	d.set(state)
	d.status.Step, d.status.Reason, log.Recipe = nil, why, d.status.Recipe
	cook.Annotate(log, "x-hub-device", d.status.Device)

	signed, err := document.Of("log", log)
	if err == nil {
		signed, err = d.hub.Sequencer.Signer.Sign(signed, d.hub.Now())
	}
	if err != nil {
		d.err = errors.Join(d.err, err)
		return
	}
	d.log = signed.Canonical()
	eventType := EventStateChanged
	if state == execution.Completed {
		eventType = EventCompleted
	}
	d.note(eventType, "closed", entry{Outcome: log.Outcome, LogHash: signed.Hash()})
}

// abandon ends a run that no executor is cooking, from the draft of its log.
func (d *draft) abandon(why string) {
	log := new(execution.Log)
	if d.err = errors.Join(d.err, json.Unmarshal(d.log, log)); d.err != nil {
		return
	}
	// A simulated kitchen's time runs ahead of the clock.
	log.Outcome, log.EndedAt = execution.OutcomeAbortedSafe, later(document.TimestampOf(d.hub.Now()), log.StartedAt)
	for _, step := range log.Steps {
		log.EndedAt = later(log.EndedAt, step.EndedAt)
	}
	cook.Annotate(log, "x-reason", why)
	if d.status.Simulated {
		cook.Annotate(log, "x-simulated", true)
	}
	d.end(execution.Stopped, log, why)
}

func later(a, b document.Timestamp) document.Timestamp {
	at, _ := a.Value()
	if bt, err := b.Value(); err == nil && bt.After(at) {
		return b
	}
	return a
}

// finish returns the change to commit.
func (d *draft) finish() (*Change, error) {
	d.change.Execution = &Execution{Snapshot: d.snapshot(), Head: d.head.Hash}
	return &d.change, d.err
}
