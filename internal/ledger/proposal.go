package ledger

import (
	"errors"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// A Proposal is an event that someone other than the sequencer wants on record.
//
// Its signature covers the log, the actor, the type, any transition and the
// digest of the salted payload. All of those stand in the sequenced event, so
// anyone can check who proposed it, even once the payload is erased.
type Proposal struct {
	Log        string              `json:"mission" maxLength:"200"`
	Actor      string              `json:"actor" maxLength:"300"`
	Type       string              `json:"type" maxLength:"40"`
	Transition *Transition         `json:"transition,omitzero"`
	Salt       string              `json:"salt" minLength:"22" maxLength:"100"`
	Payload    document.Raw        `json:"payload" type:"object"`
	Signature  *document.Signature `json:"signature"`
}

// Propose signs an entry for someone else's log. The signer's owner is its actor.
func Propose(signer *trust.Signer, log string, e Entry) (*Proposal, error) {
	payload, err := encodePayload(e.Payload)
	if err != nil {
		return nil, err
	} else if payload == nil {
		payload = document.Raw("{}")
	}
	p := &Proposal{Log: log, Actor: signer.Record().Owner(), Type: e.Type, Transition: e.Transition, Salt: newSalt(), Payload: payload}
	unsequenced, err := p.Event()
	if err != nil {
		return nil, err
	}
	hash, err := unsequenced.proposed()
	if err != nil {
		return nil, err
	}
	signature, err := signer.SignHash(kindProposal, hash, e.At)
	p.Signature = &signature
	return p, err
}

// Event returns as much of its event as a proposal decides.
func (p *Proposal) Event() (*Event, error) {
	if p.Salt == "" || p.Payload.Kind() != '{' {
		return nil, errors.New("a proposal needs a salt, and a JSON object as its payload")
	}
	_, digest, err := kept{p.Salt, p.Payload}.digest()
	return &Event{Log: p.Log, Actor: p.Actor, Type: p.Type, Transition: p.Transition, PayloadDigest: digest, ProposedBy: p.Signature}, err
}

// Entry returns what to append. It checks nothing: see [Event.VerifyProposer].
func (p *Proposal) Entry(at time.Time) Entry {
	return Entry{At: at, Actor: p.Actor, Type: p.Type, Transition: p.Transition, proposal: p}
}

// VerifyProposer judges whether an event's actor has proposed just this, for just this log.
func (e *Event) VerifyProposer(keys trust.Keyring) trust.Reason {
	hash, err := e.proposed()
	if err != nil || e.PayloadDigest == "" || e.Actor == "" {
		return trust.Unsigned
	}
	return keys.VerifyHash(e.ProposedBy, kindProposal, hash, e.Actor)
}

func (e *Event) proposed() (string, error) {
	_, doc, err := encode(struct {
		Log           string      `json:"mission"`
		Actor         string      `json:"actor"`
		Type          string      `json:"type"`
		Transition    *Transition `json:"transition,omitzero"`
		PayloadDigest string      `json:"payloadDigest"`
	}{e.Log, e.Actor, e.Type, e.Transition, e.PayloadDigest})
	if err != nil {
		return "", err
	}
	return doc.Hash(), nil
}
