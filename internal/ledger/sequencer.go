package ledger

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// A Head is where a log ends. Head{Log: id} is an empty log.
type Head struct {
	Log string
	// Next is the number of events so far, and so the seq of the next.
	Next int
	// Hash is that of the last event.
	Hash string
}

func (h Head) check() error {
	if h.Log == "" || h.Next < 0 || (h.Next == 0) != (h.Hash == "" || h.Hash == genesis) {
		return fmt.Errorf("%+v is not the head of a log", h)
	}
	return nil
}

// An Entry is something to put on record.
type Entry struct {
	At time.Time
	// Actor is who did it; if empty, the sequencer. Type is one of the
	// standard's event types.
	Actor, Type string
	Transition  *Transition
	// Payload is nil, or anything that is written as a JSON object.
	Payload any

	// proposal is set by [Proposal.Entry].
	proposal *Proposal
}

// A Record is an entry that has its place in a log.
type Record struct {
	Seq int
	// Event is the signed JSON. Payload is set only in hash-only mode: it is
	// kept apart, and erasing it leaves the log whole.
	Event, Payload []byte
}

// A Sequencer orders and signs the events of logs.
type Sequencer struct {
	Signer *trust.Signer
	// HashOnly keeps payloads out of the events, which then hold only digests.
	HashOnly bool
}

// Append makes the record that follows head, and returns the new head. The
// caller stores both. It must never let two records for one head be seen, since
// together they prove a fork.
func (s Sequencer) Append(head Head, e Entry) (Record, Head, error) {
	if err := head.check(); err != nil {
		return Record{}, head, err
	}
	record, hash, err := s.record(head, e)
	if err != nil {
		return Record{}, head, fmt.Errorf("event %d of %s: %w", head.Next, head.Log, err)
	}
	return record, Head{head.Log, head.Next + 1, hash}, nil
}

func (s Sequencer) record(head Head, e Entry) (r Record, hash string, err error) {
	if !slices.Contains(types, e.Type) {
		return r, "", fmt.Errorf("%q is not a type of event", e.Type)
	}
	ev := Event{
		Log:   head.Log,
		Seq:   head.Next,
		At:    document.TimestampOf(e.At),
		Actor: cmp.Or(e.Actor, s.Signer.Record().Owner()),
		Type:  e.Type,
		Prev:  cmp.Or(head.Hash, genesis),

		Transition: e.Transition,
	}
	if ev.Payload, err = encodePayload(e.Payload); err != nil {
		return r, "", err
	}
	switch {
	case e.proposal != nil: // its signature is over the digest, in either mode
		r.Payload, ev.PayloadDigest, err = kept{e.proposal.Salt, e.proposal.Payload}.digest()
	case s.HashOnly && ev.Payload != nil:
		r.Payload, ev.PayloadDigest, err = kept{newSalt(), ev.Payload}.digest()
		ev.Payload = nil
	}
	if err != nil {
		return r, "", err
	}

	_, unsigned, err := encode(ev)
	if err != nil {
		return r, "", err
	}
	signature, err := s.Signer.SignHash(kindEvent, unsigned.Hash(), e.At)
	if err != nil {
		return r, "", err
	}
	ev.Hash, ev.Signature = unsigned.Hash(), &signature
	if e.proposal != nil {
		ev.ProposedBy = e.proposal.Signature
	}
	r.Seq = ev.Seq
	r.Event, _, err = encode(ev)
	return r, ev.Hash, err
}

func encodePayload(v any) (document.Raw, error) {
	data, _, err := encode(v)
	switch kind := document.Raw(data).Kind(); {
	case err != nil, kind == 'n':
		return nil, err
	case kind != '{':
		return nil, errors.New("a payload has to be a JSON object")
	}
	return data, nil
}

func newSalt() string {
	salt := make([]byte, 16)
	rand.Read(salt)
	return base64.RawURLEncoding.EncodeToString(salt)
}

func (k kept) digest() (data []byte, digest string, err error) {
	data, doc, err := encode(k)
	if err != nil {
		return nil, "", err
	}
	return data, doc.Hash(), nil
}

// Checkpoint returns the signed statement that the log has reached head.
func (s Sequencer) Checkpoint(head Head, at time.Time) ([]byte, error) {
	if err := head.check(); err != nil {
		return nil, err
	}
	if head.Next == 0 {
		return nil, fmt.Errorf("%s has no event to make a checkpoint of", head.Log)
	}
	c := Checkpoint{
		Log:       head.Log,
		Seq:       head.Next - 1,
		Head:      head.Hash,
		At:        document.TimestampOf(at),
		Sequencer: s.Signer.Record().Owner(),
	}
	_, unsigned, err := encode(c)
	if err != nil {
		return nil, err
	}
	signature, err := s.Signer.SignHash(kindCheckpoint, unsigned.Hash(), at)
	if err != nil {
		return nil, err
	}
	c.Signature = &signature
	data, _, err := encode(c)
	return data, err
}
