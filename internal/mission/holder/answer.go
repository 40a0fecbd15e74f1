package holder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// hear puts a reply on record, and returns the provider whose answer will do, if there is one.
// Every call leaves an answer or a miss behind it, so that no turn makes it again unawares.
func (t *turn) hear(d *dispatch, reply wire.Reply) (served *Provider) {
	// What a carrier says of a provider is unsigned. It counts only beside an answer that will do.
	var hearsay []mission.Miss
	for _, a := range reply.Attempts {
		i := slices.IndexFunc(d.letters, func(l *letter) bool { return l.To == a.To })
		if i < 0 || served != nil {
			continue
		}
		l := d.letters[i]
		switch failure, signed := t.read(d, l, a); {
		case failure == nil && !signed:
			served = l.to
		case failure == nil: // it has recorded its own miss
		case d.via != nil && !signed:
			hearsay = append(hearsay, mission.Miss{Provider: l.To, Failure: *failure})
		default:
			delete(t.r.adverts, l.To) // its key or its terms may be new
			t.miss(d.errand, l.To, failure)
		}
	}
	if served == nil && (hearsay != nil || !slices.ContainsFunc(reply.Attempts, d.isFor)) {
		t.blameCarrier(d, reply)
	}
	for i := 0; served != nil && i < len(hearsay); i++ {
		t.miss(d.errand, hearsay[i].Provider, &hearsay[i].Failure)
	}
	for _, charge := range reply.Charges {
		if charge != nil && slices.ContainsFunc(d.via, func(p *Provider) bool { return p.ID() == charge.Actor }) {
			_ = t.propose(charge, func(p *mission.Payload) bool { return p.Charge != nil }) // a charge that is refused is not owed
		}
	}
	if served == nil {
		t.revoke(d)
	}
	return served
}

func (d *dispatch) isFor(a wire.Attempt) bool {
	return slices.ContainsFunc(d.letters, func(l *letter) bool { return l.To == a.To })
}

// clipped keeps of someone else's failure what the log has use for.
func clipped(f *mission.Failure) *mission.Failure {
	if f == nil {
		return mission.Failuref("invalid_input", "the reply has no answer")
	}
	return &mission.Failure{Code: f.Code, Retryable: f.Retryable, Message: document.Clip(f.Message, 500)}
}

// roleCarrier is that of a miss by someone who was only to pass a call on.
const roleCarrier = "carrier"

func (t *turn) blameCarrier(d *dispatch, reply wire.Reply) {
	who, failure := d.via[0].ID(), mission.Failuref("invalid_input", "it brought no answer, so the hub will ask directly")
	for _, a := range reply.Attempts {
		if a.Failure != nil && slices.ContainsFunc(d.via, func(p *Provider) bool { return p.ID() == a.To }) {
			who, failure = a.To, clipped(a.Failure)
		}
	}
	t.miss(errand{role: roleCarrier, task: d.task, about: d.about}, who, failure)
}

// revoke keeps a late answer out of the log.
func (t *turn) revoke(d *dispatch) {
	t.log(mission.EventCustom, mission.Payload{Revoke: []string{d.link}})
}

// read takes an attempt's proposals. signed says that the failure is the provider's
// own doing, or with no failure that it has recorded a miss itself.
func (t *turn) read(d *dispatch, l *letter, a wire.Attempt) (_ *mission.Failure, signed bool) {
	if a.Answer == "" {
		return clipped(a.Failure), false
	}
	answer, err := l.enclosure.OpenAnswer(&l.Letter, a.Answer)
	if err != nil {
		return mission.Failuref("invalid_input", "%v", err), false
	}
	misses := len(t.Misses)
	for _, p := range answer.Proposals {
		if p == nil || p.Actor != l.To {
			return mission.Failuref("invalid_input", "it has sent a proposal in another's name"), true
		} else if err := t.propose(p, d.expects); err != nil {
			return mission.Failuref("invalid_input", "%v", err), true
		}
	}
	if len(t.Misses) > misses {
		return nil, true
	}
	failure := d.take(l.to)
	return failure, failure != nil
}

// expects reports whether a payload is about what was asked.
func (e *errand) expects(p *mission.Payload) bool {
	switch {
	case p.Contribution != nil:
		return e.task.Billable() && e.task != wire.Estimate && p.Contribution.About == e.about && p.Contribution.Role == e.role
	case p.Assessment != nil:
		return e.task == wire.Estimate && p.Assessment.Subject == e.about
	case p.Miss != nil:
		return p.Miss.About == e.about && p.Miss.Role == e.role && p.Miss.Task == string(e.task)
	case p.Step != nil:
		return p.Step.Ref == e.about
	}
	return true
}

// propose stages someone else's event. What is on record already is passed over,
// since a provider that is asked again tells all that it told before.
func (t *turn) propose(p *ledger.Proposal, expected func(*mission.Payload) bool) error {
	e, err := p.Event()
	if err != nil {
		return err
	} else if reason := e.VerifyProposer(t.r.file.keys(t.s.Signer)(p.Actor)); reason != trust.OK || p.Log != t.ID {
		return fmt.Errorf("the proposal is not its actor's, or is for another Mission: %w %.80s", mission.ErrForged, p.Actor)
	}
	var says mission.Payload
	if err := json.Unmarshal(p.Payload, &says); err != nil {
		return fmt.Errorf("the proposal's payload: %w", err)
	} else if !expected(&says) {
		return errors.New("the proposal is not about what was asked")
	}
	if t.Sequenced(e.PayloadDigest) != nil || says.Charge != nil && t.Charged(p.Actor, says.Charge.Key) != nil {
		return nil
	}
	if s := says.Step; s != nil {
		if c := t.Contribution(s.Ref); c != nil && (c.Reached(s.Status) != nil || t.tooEarly(c, s.Status)) {
			return nil
		}
	}
	if !t.hasRoom(p) {
		return fmt.Errorf("a party's payloads may come to %d KiB, and large ones are taken while the log has less than %d KiB", mostByOne>>10, mostByAll>>10)
	}
	return t.stage(p.Entry(t.now()))
}

// The limits on what others put in a log. They keep it small enough to close, and to export as one document.
const (
	mostByOne = 512 << 10
	mostByAll = 3 << 20
	small     = 8 << 10
)

func (t *turn) hasRoom(p *ledger.Proposal) bool {
	own, all := len(p.Payload), len(p.Payload)
	for _, e := range t.History {
		if all += e.Size; e.Actor == p.Actor {
			own += max(e.Size, 1<<10)
		}
	}
	return own <= mostByOne && (all <= mostByAll || len(p.Payload) <= small)
}

// tooEarly reports whether a provider says that it has delivered before it could have. It will be asked again.
func (t *turn) tooEarly(c *mission.Contribution, s mission.Status) bool {
	if c.IdempotencyKey == "" || s != mission.Fulfilled && s != mission.PartlyFulfilled {
		return false
	}
	d := t.dealOf(c)
	if c.Role == wire.Courier {
		d.Ready = d.Arrives.Add(-overdue)
	}
	return t.now().Before(d.Ready)
}
