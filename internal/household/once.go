package household

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/vault"
)

// ErrKeyReused is for an idempotency key that came with another request before.
var ErrKeyReused = errors.New("this Idempotency-Key has been used for another request; send a new key")

// A call is remembered for so many days, or until so many more have come from the same caller.
const (
	receiptDays  = 2
	mostReceipts = 256
)

// A receipt is kept in the vault, since a hash of a short request can be guessed.
type receipt struct {
	At time.Time `json:"at"`
	// Asked is blank after an erasure. The key stays used, so that a late retry
	// cannot bring back what has been erased.
	Asked string `json:"asked,omitzero"`
}

// receipts keeps replies in memory only, where they leave no copy to erase.
type receipts struct {
	turn    sync.Mutex
	replies sync.Map
}

func (r *receipts) forgetReplies() { r.replies.Clear() }

// ErrKeyBlanked cannot be a success, since the request may be another than the first.
var ErrKeyBlanked = refuse(ErrConflict, "this Idempotency-Key was used for a change before the last erasure, so nothing has been done now; "+
	"if this is not a repeat of that change, send a new key")

// Once calls do, unless this caller has done so under this key before. Then it
// returns the first reply, or nil if there has been a restart since.
func (h *Home) Once(ctx context.Context, caller, key string, asked []byte, do func() (reply []byte, err error)) ([]byte, error) {
	h.once.turn.Lock()
	defer h.once.turn.Unlock()
	account := digest(caller) + "/"
	id, now := account+digest(key), receipt{At: h.Now(), Asked: digest(string(asked))}
	held := h.Vault.Records(kindReceipt)
	if i := slices.IndexFunc(held, func(r vault.Record) bool { return r.ID == id }); i >= 0 {
		var first receipt
		if json.Unmarshal(held[i].Data, &first) != nil || first.Asked == "" {
			return nil, ErrKeyBlanked
		} else if first.Asked != now.Asked {
			return nil, ErrKeyReused
		}
		kept, _ := h.once.replies.Load(id)
		reply, _ := kept.([]byte)
		return reply, nil
	}

	reply, err := do()
	if err != nil {
		return nil, err
	}
	h.once.replies.Store(id, reply)
	return reply, h.change(ctx, func(d *draft) error {
		held := slices.DeleteFunc(h.Vault.Records(kindReceipt), func(r vault.Record) bool { return !strings.HasPrefix(r.ID, account) })
		for _, r := range held[:max(len(held)-mostReceipts+1, 0)] {
			d.dropReceipt(r.ID)
		}
		d.put(kindReceipt, id, now)
		return nil
	})
}

func (d *draft) dropReceipt(id string) {
	d.drop(kindReceipt, id)
	d.home.once.replies.Delete(id)
}

func (d *draft) eachReceipt(do func(id string, r receipt)) {
	for _, record := range d.home.Vault.Records(kindReceipt) {
		var r receipt
		_ = json.Unmarshal(record.Data, &r) // one that cannot be read is as old as can be
		do(record.ID, r)
	}
}

func (d *draft) blankReceipts() {
	d.eachReceipt(func(id string, r receipt) {
		if r.Asked != "" {
			d.put(kindReceipt, id, receipt{At: r.At})
		}
	})
}

func (d *draft) dropOldReceipts(before time.Time) {
	d.eachReceipt(func(id string, r receipt) {
		if r.At.Before(before) {
			d.dropReceipt(id)
		}
	})
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
