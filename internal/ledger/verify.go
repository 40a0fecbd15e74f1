package ledger

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// Verify checks the chain, the checkpoints, the kept payloads and the
// ExecutionLog, in that order and in linear time. Only the given keys count.
//
// A log that no witness vouches for passes; see [Result.RequireWitness].
func (b *Bundle) Verify(keys trust.Keyring) Result {
	return (&verifier{bundle: b, keys: keys}).run()
}

// VerifySequencer is like [Bundle.Verify], but passes over the witnesses. It
// serves those who need to know only that the sequencer wrote the log.
func (b *Bundle) VerifySequencer(keys trust.Keyring) Result {
	return (&verifier{bundle: b, keys: keys, skipWitnesses: true}).run()
}

// A verifier's checks each return whether they passed.
type verifier struct {
	Result
	bundle        *Bundle
	keys          trust.Keyring
	skipWitnesses bool

	digests []string // each event's payloadDigest
	closing *Event
}

func (v *verifier) run() Result {
	v.Result = Result{Head: genesis, ExecutionLog: LogAbsent}
	if each(v.bundle.Events, v.event) && each(v.bundle.Checkpoints, v.checkpoint) && v.payloads() && v.executionLog() {
		v.OK, v.Reason = true, trust.OK
	}
	slices.Sort(v.Witnesses)
	v.Witnesses = slices.Compact(v.Witnesses)
	return v.Result
}

func each(list []document.Raw, check func(int, document.Raw) bool) bool {
	for i, raw := range list {
		if !check(i, raw) {
			return false
		}
	}
	return true
}

func (v *verifier) event(i int, raw document.Raw) bool {
	e, hash, err := readEvent(raw)
	if err != nil {
		return v.fail(at("malformed_event", i), "event %d cannot be read: %v", i, err)
	}
	if i == 0 {
		v.Log, v.Sequencer = e.Log, keyOf(v.keys, e.Signature).Owner()
	}
	switch {
	case e.Seq != i:
		return v.fail(at("seq_gap", i), "event %d is missing or out of place", i)
	case e.Prev != v.Head:
		return v.fail(at("broken_link", i), "event %d does not follow from the one before it", i)
	case e.Hash != hash:
		return v.fail(at("hash_mismatch", i), "event %d was changed after it was written", i)
	}
	if reason := v.keys.VerifyHash(e.Signature, kindEvent, hash, v.Sequencer); reason != trust.OK {
		return v.failSignature(at(reason, i), reason, e.Signature, "event "+strconv.Itoa(i))
	}
	if e.Log != v.Log {
		return v.fail(at("mission_mismatch", i), "event %d belongs to the log %.80q, not %.80q", i, e.Log, v.Log)
	}

	v.Events, v.Head = i+1, hash
	v.hashes, v.digests = append(v.hashes, hash), append(v.digests, e.PayloadDigest)
	if e.Type == typeClosed {
		v.Closed, v.closing = true, e
	}
	return true
}

func (v *verifier) failSignature(reason, cause trust.Reason, signature *document.Signature, of string) bool {
	if cause == trust.UnknownKey {
		v.UnknownKey = signature.Kid
	}
	return v.fail(reason, "%s: %s", of, cause.Explain())
}

func (v *verifier) checkpoint(i int, raw document.Raw) bool {
	c, err := ReadCheckpoint(raw)
	if err != nil {
		return v.fail("malformed_checkpoint", "checkpoint %d cannot be read: %v", i, err)
	}
	name := "the checkpoint of event " + strconv.Itoa(c.Seq)
	switch hash, found := v.HashAt(c.Seq); {
	case !found:
		return v.fail("head_mismatch", "%s is beyond the log, whose length is %d: events were cut off, or the checkpoint is false", name, v.Events)
	case hash != c.Head:
		return v.fail("head_mismatch", "%s gives it another hash: the log was rewritten, or the checkpoint is false", name)
	}
	switch reason := c.verifySequencer(v.keys); {
	case reason != trust.OK:
		return v.failSignature("sequencer_"+reason, reason, c.Signature, name)
	case c.Sequencer != v.Sequencer:
		return v.fail("sequencer_mismatch", "%s is by %.80q, but the events are by %.80q", name, c.Sequencer, v.Sequencer)
	case c.Log != v.Log:
		return v.fail("mission_mismatch", "%s belongs to the log %.80q, not %.80q", name, c.Log, v.Log)
	}
	v.Checkpointed = max(v.Checkpointed, c.Seq+1)
	return v.skipWitnesses || v.witnesses(c, name)
}

func (v *verifier) witnesses(c *Checkpoint, name string) bool {
	for _, w := range c.Witnesses {
		if reason := v.keys.VerifyHash(w.Signature, kindCheckpoint, c.hash, w.Actor); reason != trust.OK {
			return v.failSignature("witness_"+reason, reason, w.Signature, "a witness of "+name)
		}
		if c.Seq+1 < v.Witnessed || !Independent(keyOf(v.keys, w.Signature), v.Sequencer, v.keys) {
			continue
		}
		if c.Seq+1 > v.Witnessed {
			v.Witnessed, v.Witnesses = c.Seq+1, nil
		}
		v.Witnesses = append(v.Witnesses, w.Actor)
	}
	return true
}

func (v *verifier) payloads() bool {
	strays := maps.Clone(v.bundle.Payloads)
	for seq, digest := range v.digests {
		if digest == "" {
			continue
		}
		key := strconv.Itoa(seq)
		delete(strays, key)
		if raw := v.bundle.Payloads[key]; !present(raw) {
			v.Erased++
		} else if doc, err := document.Parse("", raw); err != nil || doc.Hash() != digest || isPadded(doc) {
			return v.fail(at("payload_mismatch", seq), "the payload of event %d is not the one that was recorded", seq)
		}
	}
	if len(strays) > 0 {
		return v.fail("stray_payload", "no event vouches for the payload %.20q", slices.Min(slices.Collect(maps.Keys(strays))))
	}
	return true
}

// isPadded reports whether a salted payload has gained one of the members that a
// document's hash leaves out, and that no digest therefore vouches for.
func isPadded(doc *document.Document) bool {
	return doc.At("/salt") != nil && (doc.At("/hash") != nil || doc.At("/signature") != nil)
}

func (v *verifier) executionLog() bool {
	if !present(v.bundle.Log) {
		return true
	}
	if !v.Closed {
		return v.fail("log_without_closing_event", "there is an execution log, but no closing event: events were cut off")
	}
	var log struct {
		Kind      string              `json:"kind"`
		Signature *document.Signature `json:"signature"`
	}
	doc, err := read(v.bundle.Log, &log)
	if err != nil || log.Kind != "ExecutionLog" {
		return v.fail("malformed_log", `"log" is not an ExecutionLog`)
	}
	if reason := v.keys.Verify(doc, v.Sequencer); reason != trust.OK {
		return v.failSignature("log_"+reason, reason, log.Signature, "the execution log")
	}

	payload, erased := v.closing.payload(v.bundle.Payloads[strconv.Itoa(v.closing.Seq)])
	var names struct {
		LogHash string `json:"logHash"`
	}
	switch {
	case erased:
		v.ExecutionLog = LogSigned
	case json.Unmarshal(payload, &names) == nil && names.LogHash == doc.Hash():
		v.ExecutionLog = LogNamed
	default:
		return v.fail("log_mismatch", "the execution log is not the one that the closing event names")
	}
	return true
}
