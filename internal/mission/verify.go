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
	// Mission is rebuilt only if no payload has been erased. Without it the chain,
	// the actors and the order of states have been checked, and no other rule.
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

func (r *Report) replay(b *ledger.Bundle, keys grant.Keys) error {
	if len(b.Events) == 0 {
		return &Violation{Err: errors.New("the log is empty")}
	}
	p, signed := NewProjection(keys), map[string]bool{}
	r.State = Draft
	for i := range b.Events {
		e, _, err := b.Record(i).Open()
		if err == nil && r.Erased > 0 {
			err = r.outline(e, keys)
		} else if err == nil && i == 0 && e.Actor != r.Sequencer {
			err = errors.New("the holder is not the sequencer")
		}
		if err != nil {
			return &Violation{Seq: i, Type: EventType(e.Type), Err: err}
		}
		if r.Erased == 0 {
			if err := p.Apply(b.Record(i)); err != nil {
				return err
			}
			r.State = p.State
		}
		if e.ProposedBy != nil && !signed[e.Actor] {
			signed[e.Actor], r.Signers = true, append(r.Signers, e.Actor)
		}
	}
	if r.Erased == 0 {
		r.Mission = p.Document()
	}
	return nil
}

// outline checks what an event shows with no payload. Nobody's role is known, so
// a change of state has only to be one that the holder could make.
func (r *Report) outline(e *ledger.Event, keys grant.Keys) error {
	if t := e.Transition; t != nil {
		if State(t.From) != r.State || !r.State.CanMoveTo(State(t.To), Holder) {
			return fmt.Errorf("a Mission that is %s cannot go from %.40s to %.40s", r.State, t.From, t.To)
		}
		r.State = State(t.To)
	}
	return VerifyActor(e, r.Sequencer, keys)
}
