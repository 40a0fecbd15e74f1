package mission

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
)

// MostEvents is the most in one Mission's log.
const MostEvents = 20_000

// A Projection is a Mission as its events so far have made it.
type Projection struct {
	Mission
	// History is those events.
	History []*Event

	keys grant.Keys
	// index has the place of each thing in its list, so that an event costs the same in any log.
	index     map[name]int
	tallies   map[string]Tally
	charged   map[string]decimal.Decimal
	proposers map[string]bool
	receipts  map[string]Participant
}

type name struct{ kind, id string }

// NewProjection returns one with no event yet.
func NewProjection(keys grant.Keys) *Projection {
	return &Projection{
		keys: keys, index: map[name]int{}, tallies: map[string]Tally{}, charged: map[string]decimal.Decimal{},
		proposers: map[string]bool{}, receipts: map[string]Participant{},
	}
}

// Clone returns a projection that can take further events while p is being read.
// Events change the elements of a few lists, and otherwise only append or replace.
func (p *Projection) Clone() *Projection {
	q := *p
	q.index, q.tallies, q.charged = maps.Clone(p.index), maps.Clone(p.tallies), maps.Clone(p.charged)
	q.proposers, q.receipts, q.Extensions = maps.Clone(p.proposers), maps.Clone(p.receipts), maps.Clone(p.Extensions)
	q.Contributions, q.Requirements, q.Budgets = slices.Clone(p.Contributions), slices.Clone(p.Requirements), slices.Clone(p.Budgets)
	q.Questions, q.Disputes = slices.Clone(p.Questions), slices.Clone(p.Disputes)
	q.History, q.Meters, q.Decisions, q.Assessments = slices.Clip(p.History), slices.Clip(p.Meters), slices.Clip(p.Decisions), slices.Clip(p.Assessments)
	q.Terms, q.Views, q.Misses, q.Revoked = slices.Clip(p.Terms), slices.Clip(p.Views), slices.Clip(p.Misses), slices.Clip(p.Revoked)
	q.Charges, q.Amendments, q.Reconciliations = slices.Clip(p.Charges), slices.Clip(p.Amendments), slices.Clip(p.Reconciliations)
	q.Degradations, q.Adaptations = slices.Clip(p.Degradations), slices.Clip(p.Adaptations)
	q.Context = p.Context.clipped()
	if p.Execution != nil {
		q.execution().Log = slices.Clip(p.Execution.Log)
	}
	return &q
}

// Head is where the log ends.
func (p *Projection) Head() ledger.Head {
	if p.EventLog == nil {
		return ledger.Head{Log: p.ID}
	}
	return ledger.Head{Log: p.ID, Next: p.EventLog.HeadSeq + 1, Hash: p.EventLog.Head}
}

// Sequenced returns the event that has a payload's digest, or nil. No payload is taken twice.
func (p *Projection) Sequenced(digest string) *Event {
	if e := lookUp(p, "payload", digest, p.History); e != nil {
		return *e
	}
	return nil
}

// A Violation is an event that breaks a rule.
type Violation struct {
	Seq  int
	Type EventType
	Err  error
}

func (v *Violation) Error() string { return fmt.Sprintf("event %d (%.40s): %v", v.Seq, v.Type, v.Err) }
func (v *Violation) Unwrap() error { return v.Err }

// Apply takes the next event of a chain that is known to be the sequencer's.
// After an error, which is a *Violation, p is of no further use.
func (p *Projection) Apply(r ledger.Record) error {
	link, payload, err := r.Open()
	if err != nil {
		return &Violation{Seq: len(p.History), Err: err}
	}
	return p.applyOpened(link, payload)
}

// The rules that can be checked with no payload.
var (
	errNotCreated = errors.New("a log begins with its one created event")
	errClosed     = errors.New("the log is closed")
	errRepeated   = errors.New("its payload is on record already")
	errTransition = errors.New("a state_changed event has a transition, and no other event has")
)

func (p *Projection) applyOpened(link *ledger.Event, payload document.Raw) error {
	e := &Event{Event: link, Type: EventType(link.Type), Size: len(payload)}
	if err := p.apply(e, payload); err != nil {
		return &Violation{len(p.History), e.Type, err}
	}
	if e.PayloadDigest != "" {
		p.index[name{"payload", e.PayloadDigest}] = len(p.History)
	}
	p.History = append(p.History, e)
	p.EventLog = &EventLog{Sequencer: p.Header.Holder, HeadSeq: e.Seq, Head: e.Hash, Mode: "hash_only"}
	if e.PayloadDigest == "" {
		p.EventLog.Mode = "full"
	}
	return nil
}

func (p *Projection) apply(e *Event, payload document.Raw) (err error) {
	if e.Time, err = e.At.Value(); err != nil {
		return err
	}
	if payload != nil {
		if e.Payload, err = readPayload(payload); err != nil {
			return err
		}
	} else if e.PayloadDigest != "" {
		return errors.New("its payload is missing")
	}
	switch first := len(p.History) == 0; {
	case first != (e.Type == EventCreated):
		return errNotCreated
	case first && e.Payload.Mission != nil:
		if err := p.create(e, e.Payload.Mission); err != nil {
			return err
		}
	case first:
		return errors.New("it has no mission")
	case e.Log != p.ID:
		return fmt.Errorf("it belongs to the Mission %.80q", e.Log)
	case e.Time.Before(p.History[len(p.History)-1].Time):
		return errors.New("it is dated before the event that it follows")
	case p.Closure != nil:
		return errClosed
	case len(p.History) >= MostEvents:
		return fmt.Errorf("a log has at most %d events", MostEvents)
	case p.Sequenced(e.PayloadDigest) != nil:
		return errRepeated
	}
	by, err := p.identify(e)
	if err != nil {
		return err
	} else if err := e.Payload.check(e.Type, by); err != nil {
		return err
	}
	if err := p.take(e, &e.Payload); err != nil {
		return err
	}
	return p.move(e)
}

func add[T any](p *Projection, kind, id string, list *[]T, v T) error {
	if _, taken := p.index[name{kind, id}]; taken || id == "" || len(id) > 128 {
		return fmt.Errorf("the %s id %.80q is taken, empty or over 128 bytes", kind, id)
	}
	p.index[name{kind, id}], *list = len(*list), append(*list, v)
	return nil
}

func lookUp[T any](p *Projection, kind, id string, list []T) *T {
	if i, found := p.index[name{kind, id}]; found {
		return &list[i]
	}
	return nil
}
