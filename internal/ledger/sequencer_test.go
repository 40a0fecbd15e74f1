package ledger

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/schema"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestRecordsFitThePublishedSchemas(t *testing.T) {
	validEvent := standardtest.Schema(t, "mission.schema.json#/$defs/MissionEvent")
	validCheckpoint := standardtest.Schema(t, "mission.schema.json#/$defs/Checkpoint")
	for _, hashOnly := range []bool{false, true} {
		w := newWriter(hashOnly)
		for _, eventType := range types {
			w.add(eventType, object{"n": 1}).add(eventType, nil)
		}
		w.checkpoint().checkpoint(notary, rival)
		for _, raw := range w.Events {
			if err := validEvent(raw); err != nil {
				t.Errorf("%s: %v", raw, err)
			}
		}
		for _, raw := range w.Checkpoints {
			if err := validCheckpoint(raw); err != nil {
				t.Errorf("%s: %v", raw, err)
			}
		}
	}
}

func TestEveryPublishedTypeCanBeAppended(t *testing.T) {
	tree := must(document.Parse("", standardtest.Read(t, "schemas", "mission.schema.json"))).Value()
	for _, name := range schema.At(tree, []string{"$defs", "MissionEvent", "properties", "type", "enum"}).([]any) {
		if !slices.Contains(types, name.(string)) {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestHashOnlyKeepsThePayloadOutAndUnguessable(t *testing.T) {
	payload := object{"diet": "halal"}
	w := newWriter(true).add("progress", payload).add("progress", payload)
	digests := map[string]bool{must(document.Of("", payload)).Hash(): true}
	for i, key := range []string{"0", "1"} {
		e, _, err := readEvent(w.Events[i])
		if err != nil || bytes.Contains(w.Events[i], []byte("halal")) || digests[e.PayloadDigest] {
			t.Fatalf("%s gives its payload away (%v)", w.Events[i], err)
		}
		digests[e.PayloadDigest] = true
		if hash := must(document.Parse("", w.Payloads[key])).Hash(); hash != e.PayloadDigest {
			t.Errorf("what is kept has the hash %s, not %s", hash, e.PayloadDigest)
		}
	}
}

// A document's hash leaves out its top-level "hash", and a payload's must not.
func TestHashOnlyCoversAPayloadsOwnHashMember(t *testing.T) {
	w := newWriter(true).add("progress", object{"hash": "this"})
	w.Payloads["0"] = bytes.Replace(w.Payloads["0"], []byte("this"), []byte("that"), 1)
	wantReason(t, w.Verify(keys), "payload_mismatch_at_0")
}

func TestAppendRefusesWhatCouldNotBeVerified(t *testing.T) {
	empty := Head{Log: "run-1"}
	for name, tc := range map[string]struct {
		head  Head
		entry Entry
	}{
		"no log":           {Head{}, Entry{Type: "created"}},
		"a lost hash":      {Head{Log: "run-1", Next: 2}, Entry{Type: "created"}},
		"an unknown type":  {empty, Entry{Type: "cooked"}},
		"a list":           {empty, Entry{Type: "custom", Payload: []int{1}}},
		"not a number":     {empty, Entry{Type: "custom", Payload: object{"n": math.NaN()}}},
		"an inexact whole": {empty, Entry{Type: "custom", Payload: object{"n": int64(1) << 60}}},
	} {
		tc.entry.At = noon
		if _, head, err := (Sequencer{Signer: hub}).Append(tc.head, tc.entry); err == nil || head != tc.head {
			t.Errorf("%s: head %+v, error %v", name, head, err)
		}
	}
	if _, err := (Sequencer{Signer: hub}).Checkpoint(empty, noon); err == nil {
		t.Error("an empty log got a checkpoint")
	}
}
