package mission

import (
	"errors"
	"fmt"

	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/trust"
)

// Replay rebuilds a Mission from a chain that is known to be its sequencer's.
func Replay(records []ledger.Record, keys grant.Keys) (*Projection, error) {
	p := NewProjection(keys)
	for _, r := range records {
		if err := p.Apply(r); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// A Report is the verdict on a Mission's log.
type Report struct {
	ledger.Result
	// State is the last that the log reaches.
	State State `json:"state,omitzero"`
	// Signers are the parties other than the holder who have signed events.
	Signers []string `json:"signers"`
	// Mission is rebuilt only if no payload has been erased. From the first that has, the
	// chain, the actors and the order of states have been checked, and no other rule.
	Mission *Mission `json:"-"`
}

// Verify checks a log offline. The sequencer's key has to be among keys. So has
// any other party's, unless its id spells its key.
func Verify(b *ledger.Bundle, keys trust.Keyring) Report {
	r := Report{Result: b.Verify(keys), Signers: []string{}}
	if !r.OK {
		return r
	}
	err := r.replay(b, grant.Believing(keys))
	if v, ok := errors.AsType[*Violation](err); ok {
		reason := "rule_broken"
		if errors.Is(err, ErrForged) {
			reason = "forged_actor"
		} else if errors.Is(err, grant.ErrWidened) {
			reason = "widened_token"
		}
		r.OK, r.Reason, r.Detail = false, trust.Reason(fmt.Sprintf("%s_at_%d", reason, v.Seq)), err.Error()
	}
	return r
}

// replay holds events to every rule as far as their payloads go, so that erasing
// a late one does not excuse those before it.
func (r *Report) replay(b *ledger.Bundle, keys grant.Keys) error {
	if len(b.Events) == 0 {
		return &Violation{Err: errors.New("the log is empty")}
	}
	p, whole := NewProjection(keys), true
	signed, digests := map[string]bool{}, map[string]bool{}
	r.State = Draft
	var last *ledger.Event
	for i := range b.Events {
		record := b.Record(i)
		e, payload, err := record.Open()
		if err != nil {
			return &Violation{Seq: i, Err: err}
		}
		whole = whole && (payload != nil || e.PayloadDigest == "")
		switch {
		case i == 0 && e.Actor != r.Sequencer:
			err = errors.New("the holder is not the sequencer")
		case whole:
			if err := p.applyOpened(e, payload); err != nil {
				return err
			}
			r.State = p.State
		case e.PayloadDigest != "" && digests[e.PayloadDigest]:
			err = errRepeated
		default:
			err = r.outline(e, last, keys)
		}
		if err != nil {
			return &Violation{Seq: i, Type: EventType(e.Type), Err: err}
		}
		if e.ProposedBy != nil && !signed[e.Actor] {
			signed[e.Actor], r.Signers = true, append(r.Signers, e.Actor)
		}
		last, digests[e.PayloadDigest] = e, true
	}
	if whole {
		r.Mission = p.Document()
	}
	return nil
}

// outline checks what an event shows with no payload. Nobody's role is known, so
// a change of state has only to be one that the holder could make.
func (r *Report) outline(e, last *ledger.Event, keys grant.Keys) error {
	switch t := e.Transition; {
	case (last == nil) != (EventType(e.Type) == EventCreated):
		return errNotCreated
	case last != nil && EventType(last.Type) == EventClosed:
		return errClosed
	case (EventType(e.Type) == EventState) != (t != nil):
		return errTransition
	case EventType(e.Type) == EventClosed && !r.State.IsFinal():
		return fmt.Errorf("the log of a Mission that is %s cannot be closed", r.State)
	case t == nil:
	case State(t.From) != r.State || !r.State.CanMoveTo(State(t.To), Holder):
		return fmt.Errorf("a Mission that is %s cannot go from %.40s to %.40s", r.State, t.From, t.To)
	default:
		r.State = State(t.To)
	}
	return verifyActor(e, r.Sequencer, keys)
}
