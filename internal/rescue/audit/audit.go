// Package audit signs a rescue program's hash-only audit log.
//
// Once a day, the digest of the new entries becomes an event of a ledger, with a
// checkpoint. It is a ledger like a hub's, so the same commands verify and
// countersign it, and a witness refuses a history that has been rewritten.
package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"log/slog"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/trust"
)

// A Span is the payload of an event: the entries from First to Last.
type Span struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	// Digest is the SHA-256 of a line for each: its number, its time in Unix
	// milliseconds and its hash, with spaces between.
	Digest string `json:"digest"`
}

type digester struct{ hash.Hash }

func newDigester() digester { return digester{sha256.New()} }

func (d digester) add(e rescue.AuditEntry) {
	fmt.Fprintf(d, "%d %d %s\n", e.N, e.At.UnixMilli(), e.Hash)
}

func (d digester) String() string { return fmt.Sprintf("sha256:%x", d.Sum(nil)) }

// A Seal is one event of the ledger, with its checkpoint.
type Seal struct {
	Log string
	Seq int
	// Last is the last entry that it covers, and Hash is the event's.
	Last              int64
	Hash              string
	Event, Checkpoint []byte
}

// A Store keeps seals, and joins the program's transactions.
type Store interface {
	Source
	Seals(ctx context.Context, log string) ([]Seal, error)
	// LastSeal is nil if there is none.
	LastSeal(ctx context.Context, log string) (*Seal, error)
	// PutSeal adds a seal, or replaces its checkpoint.
	PutSeal(ctx context.Context, s *Seal) error
}

// A Keeper keeps a program's audit ledger.
type Keeper struct {
	Program *rescue.Program
	Store   Store
	Signer  *trust.Signer
	// Trusted returns the keys whose countersignatures are kept.
	Trusted func() (trust.Keyring, error)
	// Witness, if set, is asked to countersign a ledger's last checkpoint.
	Witness func(context.Context, *ledger.Bundle) ([]byte, error)
	Log     *slog.Logger
}

// LogOf names the ledger that a key signs. Another key starts another ledger.
func LogOf(key trust.KeyRecord) string {
	sum := sha256.Sum256([]byte(key.Kid))
	return fmt.Sprintf("rescue-audit-%x", sum[:8])
}

func (k *Keeper) log() string { return LogOf(k.Signer.Record()) }

// Seal signs the entries that no event covers yet. It returns nil if there are none.
func (k *Keeper) Seal(ctx context.Context) (span *Span, err error) {
	err = k.Program.Change(ctx, rescue.Operator, func(d *rescue.Desk) error {
		last, err := k.Store.LastSeal(d.Context(), k.log())
		if err != nil {
			return err
		}
		last = cmp.Or(last, &Seal{Seq: -1})
		sum, end := newDigester(), last.Last
		for e, err := range Entries(d.Context(), k.Store, last.Last) {
			if err != nil {
				return err
			}
			sum.add(e)
			end = e.N
		}
		if end == last.Last {
			return nil
		}
		span = &Span{First: last.Last + 1, Last: end, Digest: sum.String()}
		return k.append(d, ledger.Head{Log: k.log(), Next: last.Seq + 1, Hash: last.Hash}, span)
	})
	return span, err
}

func (k *Keeper) append(d *rescue.Desk, head ledger.Head, span *Span) error {
	sequencer := ledger.Sequencer{Signer: k.Signer}
	record, head, err := sequencer.Append(head, ledger.Entry{At: d.Now, Type: "custom", Payload: span})
	if err != nil {
		return err
	}
	checkpoint, err := sequencer.Checkpoint(head, d.Now)
	if err != nil {
		return err
	}
	return k.Store.PutSeal(d.Context(), &Seal{Log: head.Log, Seq: record.Seq, Last: span.Last, Hash: head.Hash, Event: record.Event, Checkpoint: checkpoint})
}

// Ledger returns the ledger as a partner gets it.
func (k *Keeper) Ledger(ctx context.Context) (*ledger.Bundle, error) {
	seals, err := k.Store.Seals(ctx, k.log())
	b := BundleOf(seals)
	b.Keys = trust.Keyring{k.Signer.Record()}
	return b, err
}

// BundleOf returns a ledger with its last checkpoint and, before that, the last
// one that a partner has signed. Each vouches for all the earlier ones.
func BundleOf(seals []Seal) *ledger.Bundle {
	b := new(ledger.Bundle)
	for _, s := range seals {
		b.Events = append(b.Events, s.Event)
	}
	for i := len(seals) - 1; i >= 0; i-- {
		if witnessed(&seals[i]) {
			b.Checkpoints = append([]document.Raw{seals[i].Checkpoint}, b.Checkpoints...)
			break
		} else if i == len(seals)-1 {
			b.Checkpoints = []document.Raw{seals[i].Checkpoint}
		}
	}
	return b
}

func witnessed(s *Seal) bool {
	c, err := ledger.ReadCheckpoint(s.Checkpoint)
	return err == nil && len(c.Witnesses) > 0
}

// Run seals each day's entries when the day is over, and asks the witness to
// sign until it has. It returns when ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	var asked time.Time
	for tick := time.Tick(time.Minute); ; {
		sealed, err := k.sealYesterday(ctx)
		if now := k.Program.Now(); err == nil && k.Witness != nil && (sealed || now.Sub(asked).Abs() >= time.Hour) {
			asked, err = now, k.ask(ctx)
		}
		if err != nil && ctx.Err() == nil {
			k.Log.Warn("the audit log's checkpoint is not complete; it will be tried again", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

func (k *Keeper) sealYesterday(ctx context.Context) (due bool, err error) {
	err = k.Program.View(ctx, func(v *rescue.View) error {
		last, err := k.Store.LastSeal(v.Context(), k.log())
		if err != nil {
			return err
		}
		next, err := v.Audit(cmp.Or(last, new(Seal)).Last, 1)
		due = len(next) > 0 && next[0].At.In(v.Now.Location()).Format(time.DateOnly) < v.Today()
		return err
	})
	if due {
		_, err = k.Seal(ctx)
	}
	return due, err
}

func (k *Keeper) ask(ctx context.Context) error {
	seals, err := k.Store.Seals(ctx, k.log())
	if len(seals) == 0 || witnessed(&seals[len(seals)-1]) {
		return err
	}
	b := BundleOf(seals)
	b.Keys = trust.Keyring{k.Signer.Record()}
	checkpoint, err := k.Witness(ctx, b)
	if err != nil {
		return err
	}
	_, err = k.Countersigned(ctx, checkpoint)
	return err
}
