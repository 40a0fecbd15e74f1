package hub

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
)

// commit makes a change durable, after any that the disk refused before. It is
// called at the desk, and outlasts the caller: half a decision helps nobody.
func (h *Hub) commit(changes ...*Change) error {
	err := h.Store.Commit(context.Background(), append(h.unsaved, changes...)...)
	if was := h.diskFault.Swap(err != nil); err != nil && !was {
		h.Log.Error("the data folder cannot be written; no run can start", "error", err)
	} else if err == nil && was {
		h.Log.Info("the data folder can be written again")
	}
	if err != nil {
		return denial.Errorf(denial.Unavailable, "the hub cannot write to its disk, so nothing was done; stopping still works")
	}
	for _, change := range changes {
		h.showSoil(change.Soil)
	}
	if h.unsaved != nil {
		h.unsaved = nil
		h.clearUnsavedMarks()
	}
	return nil
}

func (h *Hub) clearUnsavedMarks() {
	h.ended.clear()
	for _, r := range h.runs.all() {
		saved := r.view.Load().record
		saved.status.Unsaved = false
		r.show(saved)
	}
}

// insist commits a change that has to be shown whatever the disk does, and
// reports whether it is durable. If not, it is kept and tried again.
func (h *Hub) insist(change *Change) bool {
	if h.commit(change) == nil {
		return true
	}
	h.unsaved = append(h.unsaved, change)
	return false
}

func (h *Hub) saveUnsaved() error {
	if !h.diskFault.Load() {
		return nil
	}
	// The receipt gives the disk something to write even if nothing is unsaved.
	return h.commit(&Change{Receipt: &Receipt{Key: "disk check", Fingerprint: h.Now().String()}})
}

func (h *Hub) keepSaving(ctx context.Context) {
	ticker := time.NewTicker(2 * time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			_ = h.atDesk(ctx, h.saveUnsaved) // commit has logged it
		case <-ctx.Done():
			return
		}
	}
}

// A Call is who is asking, and under what idempotency key.
type Call struct {
	access.Caller
	Key string
	// Patient has a start return [ErrNotYet] in place of a refusal that waiting may cure.
	Patient bool
	// Mission is the kind of the one that is calling, if any.
	Mission string
}

// receipt returns the call's receipt, and whether the call has been made
// before.
func (h *Hub) receipt(ctx context.Context, call Call, asked ...string) (r *Receipt, repeated bool, err error) {
	key, fingerprint := digest(call.Key), digest(fmt.Sprintf("%q", asked)) // a key is free text too
	switch first, err := h.Store.Receipt(ctx, call.ID, key); {
	case err != nil:
		return nil, false, err
	case first == nil:
		return &Receipt{Caller: call.ID, Key: key, Fingerprint: fingerprint}, false, nil
	case first.Fingerprint != fingerprint:
		return nil, false, denial.Errorf(denial.KeyReused, "this Idempotency-Key has been used for another request; send a new key")
	default:
		return first, true, nil
	}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
