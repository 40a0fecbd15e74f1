// Package witness countersigns other people's checkpoints, and asks for that.
//
// A witness's signature means that it has never signed a checkpoint which this
// one contradicts. So a sequencer cannot have two histories of one log
// witnessed, nor take back an event that has been.
package witness

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

// A Witness is safe for concurrent use, and several may share one Dir.
type Witness struct {
	Signer *trust.Signer
	// Keys are those of the sequencers that it serves.
	Keys trust.Keyring
	// Trusted, if set, is asked for them each time instead.
	Trusted func() (trust.Keyring, error)
	// Dir is where it keeps what it has signed, and evidence, unless it has a Database.
	Dir      string
	Database Database
	Now      func() time.Time

	mu sync.Mutex
}

// The reasons to refuse a ledger that is sound in itself.
const (
	Forked                      = ledger.ForkDetected
	RolledBack     trust.Reason = "rolled_back"
	NotIndependent              = ledger.NoIndependentWitness
	NoCheckpoint   trust.Reason = "no_checkpoint"
)

// A Refusal is a witness's considered no. Asking again will not change it,
// unless the reason is [trust.UnknownKey] and the witness is given that key.
type Refusal struct {
	// Reason is one of this package's, or that of a [ledger.Result].
	Reason trust.Reason `json:"reason"`
	Detail string       `json:"detail"`
	// UnknownKey is the kid, if the witness does not trust the sequencer.
	UnknownKey string `json:"-"`
	// Evidence is the file in which the witness has kept both sides of a conflict.
	Evidence string `json:"-"`
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("the witness refuses: %s (%s)", r.Detail, r.Reason)
}

// Countersign returns the bundle's last checkpoint with the witness's signature,
// once it has that on disk. The error is a *[Refusal] if the bundle is at fault.
func (w *Witness) Countersign(b *ledger.Bundle) ([]byte, error) {
	return w.countersign(context.Background(), b)
}

func (w *Witness) countersign(ctx context.Context, b *ledger.Bundle) (_ []byte, err error) {
	keys := w.Keys
	if w.Trusted != nil {
		if keys, err = w.Trusted(); err != nil {
			return nil, err
		}
	}
	result := b.VerifySequencer(keys)
	switch {
	case result.UnknownKey != "":
		return nil, &Refusal{Reason: trust.UnknownKey, Detail: result.Detail, UnknownKey: result.UnknownKey}
	case !result.OK:
		return nil, &Refusal{Reason: result.Reason, Detail: result.Detail}
	}
	last, err := b.LastCheckpoint()
	if err != nil {
		return nil, &Refusal{Reason: NoCheckpoint, Detail: err.Error()}
	}
	if !ledger.Independent(w.Signer.Record(), result.Sequencer, keys) {
		return nil, &Refusal{Reason: NotIndependent, Detail: "its key is the sequencer's own, and a witness has to be someone else"}
	}
	signed, err := last.Countersign(w.Signer, w.Now())
	if err != nil {
		return nil, err
	}

	err = w.hold(ctx, func(s shelf) error {
		m, err := recall(s, result.Sequencer, result.Log)
		if err != nil {
			return err
		}
		if err := compare(m, b, result); err != nil {
			return err
		}
		return m.remember(last, b.Checkpoints[len(b.Checkpoints)-1])
	})
	if err != nil {
		return nil, err
	}
	return signed, nil
}

// compare refuses a history that lacks any head which the witness has signed.
func compare(m *memory, b *ledger.Bundle, result ledger.Result) error {
	for _, seen := range m.Heads {
		hash, found := result.HashAt(seen.Seq)
		if hash == seen.Hash {
			continue
		}
		refusal := &Refusal{Reason: Forked, Detail: fmt.Sprintf("it has signed another event %d of this log", seen.Seq)}
		if !found {
			refusal = &Refusal{Reason: RolledBack, Detail: fmt.Sprintf("it has signed event %d of this log, and this copy ends at event %d", seen.Seq, result.Events-1)}
		}
		var err error
		refusal.Evidence, err = m.keepEvidence(seen, hash, b)
		return errors.Join(refusal, err)
	}
	return nil
}
