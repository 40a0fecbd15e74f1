package ledger

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// A Checkpoint states that event Seq of a log has the hash Head. The log may
// have grown since.
type Checkpoint struct {
	Log       string              `json:"mission"`
	Seq       int                 `json:"seq"`
	Head      string              `json:"head"`
	At        document.Timestamp  `json:"at"`
	Sequencer string              `json:"sequencer"`
	Signature *document.Signature `json:"signature,omitzero"`
	Witnesses []Countersignature  `json:"witnesses,omitzero"`

	doc  *document.Document
	hash string // what the sequencer and the witnesses sign
}

// A Countersignature is a witness's word that it saw a checkpoint.
type Countersignature struct {
	Actor      string              `json:"actor"`
	At         document.Timestamp  `json:"at,omitzero"`
	Signature  *document.Signature `json:"signature"`
	Extensions document.Extensions `json:",embed"`
}

// ReadCheckpoint decodes a checkpoint without verifying it.
func ReadCheckpoint(raw document.Raw) (c *Checkpoint, err error) {
	c = &Checkpoint{Seq: -1} // so that none is not taken for 0
	if c.doc, err = read(raw, c); err != nil {
		return nil, err
	}
	// A signature is bound to its actor by name, and no name would bind it to none.
	if c.Sequencer == "" || slices.ContainsFunc(c.Witnesses, func(w Countersignature) bool { return w.Actor == "" }) {
		return nil, errors.New("the sequencer or a witness has no name")
	}
	if c.hash, err = hashWithout(c.doc, "/signature", "/witnesses"); err != nil {
		return nil, err
	}
	return c, nil
}

// SameAs reports whether two checkpoints differ in their signatures at most.
func (c *Checkpoint) SameAs(other *Checkpoint) bool { return c.hash == other.hash }

// Contradicts reports whether two checkpoints give different heads for one
// place in a log. Anyone can write such a pair; [Forks] finds those that count.
func (c *Checkpoint) Contradicts(other *Checkpoint) bool {
	return c.Log == other.Log && c.Seq == other.Seq && c.Head != other.Head
}

// Countersign returns the checkpoint with signer as its last witness.
func (c *Checkpoint) Countersign(signer *trust.Signer, at time.Time) ([]byte, error) {
	signature, err := signer.SignHash(kindCheckpoint, c.hash, at)
	if err != nil {
		return nil, err
	}
	// One bad countersignature would fail the whole ledger.
	if reason := (trust.Keyring{signer.Record()}).VerifyHash(&signature, kindCheckpoint, c.hash, ""); reason != trust.OK {
		return nil, fmt.Errorf("%s cannot witness at %s: %s", signer, signature.SignedAt, reason.Explain())
	}
	return c.With(Countersignature{Actor: signer.Record().Owner(), At: signature.SignedAt, Signature: &signature})
}

// With returns the checkpoint with w last, in place of any other by its actor.
func (c *Checkpoint) With(w Countersignature) ([]byte, error) {
	others := slices.DeleteFunc(slices.Clone(c.Witnesses), func(old Countersignature) bool { return old.Actor == w.Actor })
	witnesses, _, err := encode(append(others, w))
	if err != nil {
		return nil, err
	}
	doc, err := c.doc.Edit(map[string]document.Raw{"/witnesses": witnesses})
	if err != nil {
		return nil, err
	}
	return doc.Bytes(), nil
}

func (c *Checkpoint) verifySequencer(keys trust.Keyring) trust.Reason {
	return keys.VerifyHash(c.Signature, kindCheckpoint, c.hash, c.Sequencer)
}

// Independent reports whether a witness's key is someone else's than the
// sequencer's. A second kid does not make it so.
func Independent(witness trust.KeyRecord, sequencer string, keys trust.Keyring) bool {
	return witness.Owner() != sequencer && !slices.ContainsFunc(keys, func(k trust.KeyRecord) bool {
		return k.Owner() == sequencer && k.SameKey(witness)
	})
}

// keyOf returns the record that a signature names, or the zero record.
func keyOf(keys trust.Keyring, signature *document.Signature) trust.KeyRecord {
	if signature == nil {
		return trust.KeyRecord{}
	}
	record, _ := keys.Find(signature.Kid)
	return record
}
