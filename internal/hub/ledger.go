package hub

import (
	"context"
	"errors"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

// Ledger returns an execution's signed events, as far as they are durable.
func (h *Hub) Ledger(ctx context.Context, id string) (*ledger.Bundle, error) {
	bundle, err := h.Store.Ledger(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case bundle == nil:
		return nil, denial.Errorf(denial.NotFound, "there is no execution %.140q", id)
	}
	bundle.Keys = trust.Keyring{h.Sequencer.Signer.Record()}
	return bundle, nil
}

// ErasePayloads deletes what a hash-only ledger kept apart. It still verifies.
func (h *Hub) ErasePayloads(ctx context.Context, id string) error {
	switch s, err := h.Execution(ctx, id); {
	case err != nil:
		return err
	case !s.State.Final():
		return denial.Errorf(denial.Conflict, "the run is %s; erase its payloads when it has ended", s.State)
	}
	return h.Store.ErasePayloads(ctx, id)
}

// ErrWitnessRefused is what [Config.Witness] wraps when asking again would not help.
var ErrWitnessRefused = errors.New("the witness refused")

// keepWitnessing takes each closed ledger to the witness. The store is the
// queue, so a witness that is away for a week misses nothing.
func (h *Hub) keepWitnessing(ctx context.Context) {
	for {
		sealed, again := (<-chan struct{})(h.sealed), (<-chan time.Time)(nil)
		if err := h.witnessAll(ctx); err != nil && ctx.Err() == nil {
			h.Log.Warn("a ledger is not witnessed yet", "error", err)
			sealed, again = nil, time.After(30*time.Second)
		}
		select {
		case <-sealed:
		case <-again:
		case <-ctx.Done():
			return
		}
	}
}

func (h *Hub) witnessAll(ctx context.Context) error {
	for {
		ids, err := h.Store.Unwitnessed(ctx, 100)
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, id := range ids {
			if err := h.witness(ctx, id); err != nil {
				return err
			}
		}
	}
}

func (h *Hub) witness(ctx context.Context, id string) error {
	bundle, err := h.Ledger(ctx, id)
	if err != nil {
		return err
	}
	bundle.Payloads, bundle.Log = nil, nil // a witness needs only the chain
	checkpoint, err := h.Witness(ctx, bundle)
	if errors.Is(err, ErrWitnessRefused) {
		h.Log.Error("the witness holds another history of a ledger", "ref", logRef(id))
	} else if err != nil {
		return err
	}
	return h.Store.Witnessed(ctx, id, checkpoint)
}
