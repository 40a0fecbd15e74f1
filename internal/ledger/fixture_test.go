package ledger

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

type object = map[string]any

var noon = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey(kid, actor string) *trust.Signer {
	return must(trust.GenerateKey(document.EdDSA, kid, actor, noon.AddDate(0, -1, 0)))
}

// renamed returns the same private key under other names.
func renamed(t *testing.T, key *trust.Signer, kid, actor string) *trust.Signer {
	path := filepath.Join(t.TempDir(), "key")
	if err := key.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	file := document.Raw(must(os.ReadFile(path)))
	edit(&file, func(k object) { k["kid"], k["actor"] = kid, actor })
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return must(trust.ReadSigner(path))
}

var (
	hub    = newKey("did:web:hub.example#1", "hub")
	newHub = newKey("did:web:hub.example#2", "hub")
	notary = newKey("did:web:notary.example#1", "notary")
	rival  = newKey("did:web:rival.example#1", "rival")
	keys   = trust.Keyring{hub.Record(), newHub.Record(), notary.Record(), rival.Record()}
)

// A writer builds a bundle as a hub would.
type writer struct {
	Bundle
	Sequencer
	head Head
}

func newWriter(hashOnly bool) *writer {
	return &writer{Bundle{Payloads: map[string]document.Raw{}}, Sequencer{hub, hashOnly}, Head{Log: "run-1"}}
}

func (w *writer) add(eventType string, payload any) *writer {
	record, head, err := w.Append(w.head, Entry{At: noon, Type: eventType, Payload: payload})
	w.head, w.Events = must(head, err), append(w.Events, record.Event)
	if record.Payload != nil {
		w.Payloads[strconv.Itoa(record.Seq)] = record.Payload
	}
	return w
}

func (w *writer) checkpoint(witnesses ...*trust.Signer) *writer {
	raw := must(w.Checkpoint(w.head, noon))
	for _, witness := range witnesses {
		raw = must(must(ReadCheckpoint(raw)).Countersign(witness, noon))
	}
	w.Checkpoints = append(w.Checkpoints, raw)
	return w
}

func signedLog(signer *trust.Signer, outcome string) *document.Document {
	return must(signer.Sign(must(document.Of("", object{"kind": "ExecutionLog", "outcome": outcome})), noon))
}

// run returns a whole run of three events, with its log and a witnessed checkpoint.
func run(hashOnly bool) *writer {
	w, log := newWriter(hashOnly), signedLog(hub, "served")
	w.Log = log.Bytes()
	return w.add("created", nil).add("progress", object{"step": 1}).add("closed", object{"logHash": log.Hash()}).checkpoint(notary)
}

func edit(raw *document.Raw, change func(object)) {
	m := must(document.Parse("", *raw)).Value().(object)
	change(m)
	*raw = must(json.Marshal(m))
}

// reissue changes a checkpoint and has signer sign the outcome.
func reissue(raw *document.Raw, signer *trust.Signer, name string, value any) {
	edit(raw, func(c object) {
		delete(c, "witnesses")
		c[name] = value
		c["signature"] = must(signer.SignHash(kindCheckpoint, must(document.Of("", c)).Hash(), noon))
	})
}

func wantReason(t *testing.T, got Result, want trust.Reason) {
	t.Helper()
	if got.Reason != want || got.OK != (want == trust.OK) || got.OK != (got.Detail == "") {
		t.Errorf("got %q, OK %v (%s); want %q", got.Reason, got.OK, got.Detail, want)
	}
}
