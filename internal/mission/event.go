package mission

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
)

// An EventType is one of the standard's.
type EventType string

// The types of event.
const (
	EventCreated     EventType = "created"
	EventFacet       EventType = "facet_added"
	EventView        EventType = "view_granted"
	EventOffered     EventType = "contribution_offered"
	EventAccepted    EventType = "contribution_accepted"
	EventRejected    EventType = "contribution_rejected"
	EventCommitted   EventType = "committed"
	EventProgress    EventType = "progress"
	EventFulfilled   EventType = "fulfilled"
	EventFailed      EventType = "failed"
	EventWithdrawn   EventType = "withdrawn"
	EventCompensated EventType = "compensated"
	EventDecision    EventType = "decision"
	EventEscalated   EventType = "escalated"
	EventApproved    EventType = "approved"
	EventState       EventType = "state_changed"
	EventClosed      EventType = "closed"
	EventCustom      EventType = "custom"
	EventAssessment  EventType = "assessment"
	EventReconciled  EventType = "reconciled"
)

// Values lists the types.
func (EventType) Values() []EventType {
	return []EventType{
		EventCreated, EventFacet, EventView, EventOffered, EventAccepted, EventRejected, EventCommitted, EventProgress, EventFulfilled, EventFailed,
		EventWithdrawn, EventCompensated, EventDecision, EventEscalated, EventApproved, EventState, EventClosed, EventCustom, EventAssessment, EventReconciled,
	}
}

// A Payload is what an event says. The tag "in" has the types of event that may
// carry a member, and "by" who may write it: the holder, a person, a party that
// the roles name, or a provider with a token. With no tag, any may.
type Payload struct {
	Token grant.Token `json:"token,omitzero" type:"object" maxItems:"8"`

	Mission        *Mission        `json:"mission,omitzero" in:"created" by:"holder"`
	Facet          *Facet          `json:"facet,omitzero" in:"facet_added" by:"holder,party"`
	Terms          *Terms          `json:"terms,omitzero" in:"custom" by:"holder"`
	View           *View           `json:"view,omitzero" in:"view_granted" by:"holder"`
	Contribution   *Contribution   `json:"contribution,omitzero" in:"contribution_offered"`
	Step           *Step           `json:"step,omitzero" in:"contribution_accepted,contribution_rejected,committed,progress,fulfilled,failed,withdrawn,compensated"`
	Miss           *Miss           `json:"miss,omitzero" in:"failed"`
	Assessment     *Assessment     `json:"assessment,omitzero" in:"assessment"`
	Reconciliation *Reconciliation `json:"reconciliation,omitzero" in:"reconciled"`
	Question       *Question       `json:"question,omitzero" in:"escalated" by:"holder"`
	Decision       *Decision       `json:"decision,omitzero" in:"decision,approved"`
	Amendment      *Amendment      `json:"amendment,omitzero" in:"custom" by:"person"`
	Charge         *Charge         `json:"charge,omitzero" in:"custom" by:"provider"`
	Dispute        *Dispute        `json:"dispute,omitzero" in:"custom" by:"holder,person"`
	Ruling         *Ruling         `json:"ruling,omitzero" in:"custom" by:"provider"`
	Receipt        *Participant    `json:"receipt,omitzero" in:"custom" by:"provider"`
	Degradation    *Degradation    `json:"degradation,omitzero" in:"custom" by:"holder,party"`
	Adaptation     *Adaptation     `json:"adaptation,omitzero" in:"custom"`
	// Sections are x- members of the document that the rules know nothing of. None is ever replaced.
	Sections map[string]document.Raw `json:"sections,omitzero" in:"custom"`
	Closure  *Closure                `json:"closure,omitzero" in:"closed" by:"holder"`

	// The rest can go with any event, and so take effect with it or not at all.
	Plan         *Plan         `json:"plan,omitzero" by:"holder"`
	Unplan       bool          `json:"unplan,omitzero" by:"holder"`
	Requirements []Requirement `json:"requirements,omitzero" by:"holder"`
	Verdicts     []Verdict     `json:"verdicts,omitzero" by:"holder"`
	Meters       []Meter       `json:"meters,omitzero" by:"holder"`
	Revoke       []string      `json:"revoke,omitzero" by:"holder,person"`
	Note         *Note         `json:"note,omitzero"`
	Progress     *float64      `json:"progress,omitzero" by:"holder,party" minimum:"0" maximum:"1"`
	// Autonomy is the level now in force, for the mandate to show.
	Autonomy string `json:"autonomy,omitzero" by:"holder" enum:"CA0,CA1,CA2,CA3,CA4,CA5"`
	// Living has the parts of the plan's state that have changed, by name.
	Living  map[string]document.Raw `json:"living,omitzero" by:"holder"`
	Outcome *Outcome                `json:"outcome,omitzero" by:"holder"`

	Extensions document.Extensions `json:",embed"`
}

// An EventDocument is an event in any form that the standard allows. Those that
// a sequencer of ours writes are the narrower [ledger.Event].
type EventDocument struct {
	Mission       string              `json:"mission"`
	Seq           int                 `json:"seq" minimum:"0"`
	At            document.Timestamp  `json:"at"`
	Actor         string              `json:"actor"`
	Type          EventType           `json:"type"`
	Transition    *Transition         `json:"transition,omitzero"`
	Payload       document.Raw        `json:"payload,omitzero" type:"object"`
	PayloadDigest string              `json:"payloadDigest,omitzero" is:"hash"`
	Prev          string              `json:"prev" is:"link"`
	Hash          string              `json:"hash" is:"hash"`
	Signature     *document.Signature `json:"signature,omitzero"`
	ProposedBy    *document.Signature `json:"proposedBy,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// A Transition is the change of state in an [EventDocument].
type Transition struct {
	From State `json:"from,omitzero"`
	To   State `json:"to,omitzero"`
}

// An Event is one of the log's, with its payload read.
type Event struct {
	*ledger.Event
	Type    EventType
	Time    time.Time
	Payload Payload
	// Size is the payload's, in bytes.
	Size int
	// Chain is the verified token that a provider has acted under.
	Chain grant.Chain
}

// MostPayload is the most bytes in one.
const MostPayload = 1 << 20

// mostDepth leaves room for what a bundle, a document or a reply wraps around a
// payload. Otherwise one deep body would make all of those unreadable.
const mostDepth = 48

func depth(value any) (below int) {
	switch value := value.(type) {
	case map[string]any:
		for _, v := range value {
			below = max(below, depth(v))
		}
	case []any:
		for _, v := range value {
			below = max(below, depth(v))
		}
	default:
		return 0
	}
	return below + 1
}

func readPayload(raw document.Raw) (p Payload, _ error) {
	if len(raw) > MostPayload {
		return p, fmt.Errorf("its payload is over the limit of %d bytes", MostPayload)
	}
	doc, err := document.Parse("its payload", raw)
	if err != nil {
		return p, err
	}
	tree := doc.Value()
	if depth(tree) > mostDepth {
		return p, fmt.Errorf("its payload is nested more than %d levels deep", mostDepth)
	} else if wrong := schema.For(reflect.TypeFor[Payload]()).Check(tree); wrong != nil {
		problem := doc.Problem(wrong[0].Pointer(), wrong[0].Message)
		return p, &problem
	}
	return p, doc.Decode(&p)
}

// check holds each member that is present to its tags.
func (p *Payload) check(in EventType, by string) error {
	lists := func(tag, word string) bool { return tag == "" || slices.Contains(strings.Split(tag, ","), word) }
	subject := in == EventState || in == EventCustom || in == EventProgress
	for field, value := range reflect.ValueOf(p).Elem().Fields() {
		member, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case value.IsZero():
		case !lists(field.Tag.Get("in"), string(in)):
			return fmt.Errorf("a %s event has no %s", in, member)
		case !lists(field.Tag.Get("by"), by):
			return fmt.Errorf("a %s may not write %s", by, member)
		case field.Tag.Get("in") != "":
			subject = true
		}
	}
	if !subject {
		return fmt.Errorf("this %s event does not say what it is about", in)
	}
	return nil
}

// Entry returns an event for the log. With no actor it is the holder's.
func Entry(actor string, t EventType, p Payload) ledger.Entry {
	return ledger.Entry{Actor: actor, Type: string(t), Payload: p}
}

// Move returns the event that changes a Mission's state.
func Move(actor string, from, to State, p Payload) ledger.Entry {
	e := Entry(actor, EventState, p)
	e.Transition = &ledger.Transition{From: string(from), To: string(to)}
	return e
}
