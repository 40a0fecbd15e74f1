package audit

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/trust"
)

// CheckpointIn returns a document that is a checkpoint, or else a ledger's last one.
func CheckpointIn(doc *document.Document) (document.Raw, error) {
	if doc.At("/head") != nil {
		return doc.Bytes(), nil
	}
	b, err := ledger.Decode(doc)
	if err != nil || len(b.Checkpoints) == 0 {
		return nil, rescue.Errorf(rescue.Invalid, "this is neither a checkpoint nor a ledger with one; give what cookwala ledger witness wrote")
	}
	return b.Checkpoints[len(b.Checkpoints)-1], nil
}

// Countersigned keeps the last countersignature on one of the ledger's
// checkpoints, and returns that checkpoint as it now stands. The trust list has
// to vouch for the signer: one bad signature would make a sound ledger fail.
func (k *Keeper) Countersigned(ctx context.Context, checkpoint document.Raw) (kept document.Raw, _ error) {
	theirs, err := ledger.ReadCheckpoint(checkpoint)
	if err != nil || len(theirs.Witnesses) == 0 {
		return nil, rescue.Errorf(rescue.Invalid, "the checkpoint has no countersignature; add one with cookwala ledger witness")
	}
	trusted, err := k.Trusted()
	if err != nil {
		return nil, err
	}
	keys, signature := append(trusted.For(trust.ForLedgers), k.Signer.Record()), theirs.Witnesses[len(theirs.Witnesses)-1]
	err = k.Program.Change(ctx, rescue.Operator, func(d *rescue.Desk) error {
		seals, err := k.Store.Seals(d.Context(), k.log())
		if err != nil {
			return err
		}
		foreign := rescue.Errorf(rescue.Invalid, "this is not one of the program's checkpoints; fetch its ledger again")
		if theirs.Seq < 0 || theirs.Seq >= len(seals) {
			return foreign
		}
		seal := &seals[theirs.Seq]
		ours, err := ledger.ReadCheckpoint(seal.Checkpoint)
		switch {
		case err != nil:
			return err
		case !ours.SameAs(theirs):
			return foreign
		}
		if err := check(BundleOf(seals), *ours, signature, keys); err != nil {
			return err
		}
		if seal.Checkpoint, err = ours.With(signature); err != nil {
			return err
		}
		kept = seal.Checkpoint
		return k.Store.PutSeal(d.Context(), seal)
	})
	return kept, err
}

// check judges one countersignature, whatever has become of the others' keys.
func check(b *ledger.Bundle, c ledger.Checkpoint, signature ledger.Countersignature, keys trust.Keyring) error {
	c.Witnesses = nil
	alone, err := c.With(signature)
	if err != nil {
		return err
	}
	b.Checkpoints = []document.Raw{alone}
	switch result := b.Verify(keys).RequireWitness(c.Seq + 1); {
	case result.UnknownKey != "":
		return rescue.Errorf(rescue.Forbidden, "the program does not trust the key %.200q; its operator can with cookwala key trust FILE --for ledgers", result.UnknownKey)
	case !result.OK:
		return rescue.Errorf(rescue.Invalid, "the countersignature does not count: %s", result.Detail)
	}
	return nil
}
