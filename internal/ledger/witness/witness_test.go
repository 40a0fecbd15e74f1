package witness

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

var noon = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey(actor string) *trust.Signer {
	return must(trust.GenerateKey(document.EdDSA, "did:web:"+actor+".example#1", actor, noon.AddDate(0, -1, 0)))
}

var (
	hub, otherHub, notary = newKey("hub"), newKey("other"), newKey("notary")
	keys                  = trust.Keyring{hub.Record(), otherHub.Record(), notary.Record()}
)

func newWitness(dir string) *Witness {
	return &Witness{Signer: notary, Keys: keys, Dir: dir, Now: func() time.Time { return noon }}
}

// history has an event for each letter of actors, and a checkpoint of the last.
// The log's id would leave the folder if it were used as a path.
func history(signer *trust.Signer, actors string) *ledger.Bundle {
	b, s, head := new(ledger.Bundle), ledger.Sequencer{Signer: signer}, ledger.Head{Log: "../run"}
	for _, actor := range actors {
		record, next, err := s.Append(head, ledger.Entry{At: noon, Actor: string(actor), Type: "progress"})
		head, b.Events = must(next, err), append(b.Events, record.Event)
	}
	b.Checkpoints = []document.Raw{must(s.Checkpoint(head, noon))}
	return b
}

func reasonOf(err error) trust.Reason {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Reason
	}
	if err != nil {
		return trust.Reason(err.Error())
	}
	return trust.OK
}

func TestWitnessSignsOneHistoryAcrossRestarts(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "witness")
	for i, step := range []struct {
		offer *ledger.Bundle
		want  trust.Reason
	}{
		{history(hub, "ab"), trust.OK},
		{history(hub, "ab"), trust.OK},
		{history(hub, "abcd"), trust.OK},
		{history(hub, "abcx"), Forked},
		{history(hub, "abxde"), Forked},
		{history(hub, "ax"), Forked},
		{history(hub, "abc"), RolledBack},
		{history(otherHub, "x"), trust.OK},
		{history(hub, "abcde"), trust.OK},
		{history(newKey("stranger"), "a"), trust.UnknownKey},
		{history(notary, "a"), NotIndependent},
		{&ledger.Bundle{Events: history(hub, "abcdef").Events}, NoCheckpoint},
		{&ledger.Bundle{Checkpoints: history(hub, "abcdef").Checkpoints}, "head_mismatch"},
	} {
		signed, err := newWitness(dir).Countersign(step.offer)
		if got := reasonOf(err); got != step.want || (signed == nil) != (err != nil) {
			t.Fatalf("offer %d: got %s and %q, want %s", i, got, signed, step.want)
		}
		if err == nil {
			step.offer.Checkpoints[0] = signed
			if got := step.offer.Verify(keys); got.Witnessed != len(step.offer.Events) {
				t.Errorf("offer %d: %+v", i, got)
			}
		}
	}
}

func TestEvidenceProvesTheForkToAnyone(t *testing.T) {
	w := newWitness(t.TempDir())
	must(w.Countersign(history(hub, "ab")))
	var refusal *Refusal
	for range 3 {
		if _, err := w.Countersign(history(hub, "axy")); !errors.As(err, &refusal) {
			t.Fatal(err)
		}
	}
	evidence := must(ledger.Decode(must(document.Parse("", must(os.ReadFile(refusal.Evidence))))))
	if forks := ledger.Forks(keys, evidence); len(forks) != 1 || forks[0].Seq != 1 {
		t.Errorf("the evidence shows %+v", forks)
	}
	if files := must(filepath.Glob(filepath.Join(w.Dir, "*evidence*"))); len(files) != 1 {
		t.Errorf("one offer, repeated, left %v", files)
	}
}

func TestOtherWitnessesNeedNotBeKnown(t *testing.T) {
	b, stranger := history(hub, "a"), newKey("stranger")
	b.Checkpoints[0] = must(must(b.LastCheckpoint()).Countersign(stranger, noon))
	b.Checkpoints[0] = must(newWitness(t.TempDir()).Countersign(b))
	if got := b.Verify(append(trust.Keyring{stranger.Record()}, keys...)); len(got.Witnesses) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyOneOfRacingHistoriesIsSigned(t *testing.T) {
	dir := t.TempDir()
	var signed atomic.Int32
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			if _, err := newWitness(dir).Countersign(history(hub, strconv.Itoa(i))); err == nil {
				signed.Add(1)
			}
		})
	}
	if wg.Wait(); signed.Load() != 1 {
		t.Errorf("%d were signed", signed.Load())
	}
}

func TestDamagedMemorySignsNothing(t *testing.T) {
	for _, damage := range []string{"", "{}", `{"sequencer": "hub", "mission": "../run", "heads": []}`} {
		w := newWitness(t.TempDir())
		must(w.Countersign(history(hub, "a")))
		if err := os.WriteFile(must(filepath.Glob(filepath.Join(w.Dir, "*.json")))[0], []byte(damage), 0o600); err != nil {
			t.Fatal(err)
		}
		if signed, err := w.Countersign(history(hub, "x")); err == nil {
			t.Errorf("after %q it signed %s", damage, signed)
		}
	}
}
