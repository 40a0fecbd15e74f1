// Package ledger writes and checks signed, hash-chained logs of events.
//
// One sequencer numbers a log's events, links each to the one before and signs
// it. That shows any edit but the sequencer's own. Against that there are
// checkpoints: signed statements of the log's head, which witnesses countersign.
//
// The package stores nothing, and knows nothing of what the events mean.
package ledger

import (
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// genesis stands for the hash of the event before the first.
const genesis = "genesis"

// The kinds that signing headers name.
const (
	kindEvent      = "Event"
	kindCheckpoint = "Checkpoint"
	kindProposal   = "Proposal"
)

const typeClosed = "closed"

// types are those that an event may have.
var types = []string{
	"created", "state_changed", "progress", typeClosed, "custom",
	"facet_added", "view_granted",
	"contribution_offered", "contribution_accepted", "contribution_rejected",
	"committed", "fulfilled", "failed", "withdrawn", "compensated",
	"decision", "escalated", "approved", "assessment", "reconciled",
}

// An Event is the standard's MissionEvent.
type Event struct {
	Log           string              `json:"mission"`
	Seq           int                 `json:"seq"`
	At            document.Timestamp  `json:"at"`
	Actor         string              `json:"actor"`
	Type          string              `json:"type"`
	Transition    *Transition         `json:"transition,omitzero"`
	Payload       document.Raw        `json:"payload,omitzero"`
	PayloadDigest string              `json:"payloadDigest,omitzero"`
	Prev          string              `json:"prev"`
	Hash          string              `json:"hash"`
	Signature     *document.Signature `json:"signature,omitzero"`
	// ProposedBy is the actor's own signature; see [Proposal].
	ProposedBy *document.Signature `json:"proposedBy,omitzero"`
}

// A Transition is a change of state.
type Transition struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Open decodes a record without verifying it. The payload is nil if the event
// has none, or if it has been erased.
func (r Record) Open() (e *Event, payload document.Raw, err error) {
	e = &Event{Seq: -1}
	if err := json.Unmarshal(r.Event, e); err != nil {
		return nil, nil, err
	}
	payload, _ = e.payload(r.Payload)
	return e, payload, nil
}

// payload returns an event's payload, wherever it is.
func (e *Event) payload(apart document.Raw) (payload document.Raw, erased bool) {
	if e.PayloadDigest == "" {
		return e.Payload, false
	}
	var k kept
	if !present(apart) {
		return nil, true
	} else if json.Unmarshal(apart, &k) == nil && k.Salt != "" {
		return k.Payload, false
	}
	return apart, false // another sequencer may keep it unsalted
}

// readEvent returns an event and the hash that it ought to have.
func readEvent(raw document.Raw) (*Event, string, error) {
	e := &Event{Seq: -1} // so that none is not taken for 0
	doc, err := read(raw, e)
	if err != nil {
		return nil, "", err
	}
	hash, err := hashWithout(doc, "/hash", "/signature", "/proposedBy")
	return e, hash, err
}

// A kept payload is what hash-only mode stores apart from its event. Payloads
// are short and regular, so without the salt a digest would give one away to
// anyone who tried the likely values.
type kept struct {
	Salt    string       `json:"salt"`
	Payload document.Raw `json:"payload"`
}

// read decodes an object strictly into v, and returns it as it was received.
func read(raw document.Raw, v any) (*document.Document, error) {
	doc, err := document.Parse("", raw)
	if err != nil {
		return nil, err
	}
	return doc, doc.Decode(v)
}

// hashWithout exists because events and checkpoints each leave other members
// out of their hash than documents do.
func hashWithout(doc *document.Document, pointers ...string) (string, error) {
	removals := map[string]document.Raw{}
	for _, pointer := range pointers {
		removals[pointer] = nil
	}
	rest, err := doc.Edit(removals)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(rest.Canonical())), nil
}

// encode returns v as JSON on one line, and as a document.
func encode(v any) ([]byte, *document.Document, error) {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return nil, nil, err
	}
	doc, err := document.Parse("", data)
	return data, doc, err
}
