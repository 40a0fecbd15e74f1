package ledger

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func TestSoundBundleSurvivesAFile(t *testing.T) {
	for _, hashOnly := range []bool{false, true} {
		w := run(hashOnly)
		got := must(Decode(must(document.Of("", w.Bundle)))).Verify(keys)
		got.hashes = nil
		want := Result{
			OK: true, Reason: trust.OK, Log: "run-1", Sequencer: "hub", Events: 3, Head: w.head.Hash, Closed: true,
			Checkpointed: 3, Witnessed: 3, Witnesses: []string{"notary"}, ExecutionLog: LogNamed,
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestVerify(t *testing.T) {
	set := func(name string, value any) func(object) { return func(m object) { m[name] = value } }
	witness := func(name string, value any) func(object) {
		return func(c object) { c["witnesses"].([]any)[0].(object)[name] = value }
	}
	for _, tc := range []struct {
		name   string
		change func(w *writer)
		want   trust.Reason
	}{
		{"an event removed", func(w *writer) { w.Events = slices.Delete(w.Events, 1, 2) }, "seq_gap_at_1"},
		{"an event without seq", func(w *writer) { edit(&w.Events[0], func(e object) { delete(e, "seq") }) }, "seq_gap_at_0"},
		{"an event from another history", func(w *writer) { w.Events[2] = run(true).Events[2] }, "broken_link_at_2"},
		{"an event edited", func(w *writer) { edit(&w.Events[1], set("actor", "rival")) }, "hash_mismatch_at_1"},
		{"an x- member added", func(w *writer) { edit(&w.Events[1], set("x-note", 1)) }, "hash_mismatch_at_1"},
		{"a proposal's signature added", func(w *writer) { edit(&w.Events[1], set("proposedBy", object{})) }, "ok"},
		{"an event that is a list", func(w *writer) { w.Events[1] = document.Raw(`[]`) }, "malformed_event_at_1"},
		{"a member twice", func(w *writer) { w.Events[0] = append([]byte(`{"seq":0,`), w.Events[0][1:]...) }, "malformed_event_at_0"},
		{"rewritten and rehashed, without signatures", func(w *writer) {
			edit(&w.Events[0], func(e object) {
				delete(e, "signature")
				e["actor"] = "rival"
				e["hash"] = must(document.Of("", e)).Hash()
			})
		}, "unsigned_at_0"},
		{"an event of another mission", func(w *writer) { w.head.Log = "run-2"; w.add("custom", nil) }, "mission_mismatch_at_3"},
		{"an event of another signer", func(w *writer) { w.Signer = rival; w.add("custom", nil) }, trust.WrongActor + "_at_3"},
		{"the sequencer's next key", func(w *writer) { w.Signer = newHub; w.add("custom", nil).checkpoint() }, "ok"},

		{"cut short of a checkpoint", func(w *writer) { w.Events = w.Events[:2] }, "head_mismatch"},
		{"rewritten by the sequencer", func(w *writer) { w.Events = run(true).Events }, "head_mismatch"},
		{"a checkpoint at -1", func(w *writer) { reissue(&w.Checkpoints[0], hub, "seq", -1) }, "head_mismatch"},
		{"a checkpoint of another mission", func(w *writer) { reissue(&w.Checkpoints[0], hub, "mission", "run-2") }, "mission_mismatch"},
		{"a checkpoint of another signer", func(w *writer) { reissue(&w.Checkpoints[0], rival, "sequencer", "rival") }, "sequencer_mismatch"},
		{"a checkpoint in the sequencer's name", func(w *writer) { reissue(&w.Checkpoints[0], rival, "sequencer", "hub") }, "sequencer_" + trust.WrongActor},
		{"a checkpoint in no name", func(w *writer) { reissue(&w.Checkpoints[0], rival, "sequencer", "") }, "malformed_checkpoint"},
		{"a checkpoint given a hash member", func(w *writer) { edit(&w.Checkpoints[0], set("hash", "")) }, "sequencer_bad_signature"},
		{"a checkpoint unsigned", func(w *writer) { edit(&w.Checkpoints[0], set("signature", nil)) }, "sequencer_unsigned"},
		{"a witness in another's name", func(w *writer) { edit(&w.Checkpoints[0], witness("actor", "rival")) }, "witness_" + trust.WrongActor},
		{"a witness in no name", func(w *writer) { edit(&w.Checkpoints[0], witness("actor", "")) }, "malformed_checkpoint"},
		{"a witness unknown", func(w *writer) { w.checkpoint(newKey("", "")) }, "witness_unknown_key"},

		{"a payload replaced", func(w *writer) { w.Payloads["1"] = w.Payloads["2"] }, "payload_mismatch_at_1"},
		{"a payload given a hash member", func(w *writer) {
			payload := w.Payloads["1"]
			edit(&payload, set("hash", "anything"))
			w.Payloads["1"] = payload
		}, "payload_mismatch_at_1"},
		{"a payload for an event that has none", func(w *writer) { w.Payloads["0"] = w.Payloads["1"] }, "stray_payload"},
		{"a payload under a second spelling", func(w *writer) { w.Payloads["01"] = document.Raw(`{}`) }, "stray_payload"},

		{"a log edited", func(w *writer) { edit(&w.Log, set("outcome", "failed")) }, "log_bad_signature"},
		{"a log of another signer", func(w *writer) { w.Log = signedLog(rival, "served").Bytes() }, "log_" + trust.WrongActor},
		{"the log of another run", func(w *writer) { w.Log = signedLog(hub, "failed").Bytes() }, "log_mismatch"},
		{"something else as the log", func(w *writer) { w.Log = w.Events[0] }, "malformed_log"},
		{"a log, and the end cut off", func(w *writer) { w.Events, w.Checkpoints, w.Payloads = w.Events[:2], nil, nil }, "log_without_closing_event"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w := run(true)
			tc.change(w)
			wantReason(t, w.Verify(keys), tc.want)
		})
	}
}

func TestBundledKeysAreNotTrusted(t *testing.T) {
	w := run(false)
	w.Keys = keys
	got := w.Verify(nil)
	wantReason(t, got, "unknown_key_at_0")
	if got.UnknownKey != hub.Record().Kid {
		t.Errorf("the unknown key is %q", got.UnknownKey)
	}
}

func TestErasedPayloadsAreCounted(t *testing.T) {
	w := run(true)
	clear(w.Payloads)
	if got := w.Verify(keys); !got.OK || got.Erased != 2 || got.ExecutionLog != LogSigned {
		t.Errorf("got %+v", got)
	}
}

func TestWhoCountsAsAWitness(t *testing.T) {
	started := func() *writer { return newWriter(false).add("created", nil) }
	alias := renamed(t, hub, "did:web:alias.example#1", "alias")
	keys := append(trust.Keyring{alias.Record()}, keys...)

	for name, tc := range map[string]struct {
		w    *writer
		want trust.Reason
	}{
		"no checkpoint":                    {started(), "no_independent_witness"},
		"no witness":                       {started().checkpoint(), "no_independent_witness"},
		"the sequencer":                    {started().checkpoint(hub), "no_independent_witness"},
		"the sequencer's other key":        {started().checkpoint(newHub), "no_independent_witness"},
		"the sequencer's key, renamed":     {started().checkpoint(alias), "no_independent_witness"},
		"the sequencer and someone else":   {started().checkpoint(hub, notary), "ok"},
		"someone else, but not to the end": {started().checkpoint(notary).add("closed", nil).checkpoint(), "unwitnessed_at_1"},
	} {
		t.Run(name, func(t *testing.T) {
			got := tc.w.Verify(keys)
			wantReason(t, got, trust.OK)
			wantReason(t, got.RequireWitness(got.Events), tc.want)
		})
	}
}

func TestAnExpiredKeyDoesNotWitness(t *testing.T) {
	if signed, err := must(run(false).LastCheckpoint()).Countersign(notary.Until(noon.AddDate(0, 0, -1)), noon); err == nil {
		t.Errorf("got %s", signed)
	}
}

func BenchmarkVerify(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := newWriter(true)
			for i := range n {
				if w.add("progress", object{"step": i}); i%100 == 99 {
					w.checkpoint(notary)
				}
			}
			for b.Loop() {
				if got := w.Verify(keys); got.Witnessed != n {
					b.Fatal(got.Detail)
				}
			}
		})
	}
}
