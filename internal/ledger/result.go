package ledger

import (
	"fmt"

	"github.com/cookwala/cookwala/trust"
)

// The reasons that others give too.
const (
	ForkDetected         trust.Reason = "fork_detected"
	NoIndependentWitness trust.Reason = "no_independent_witness"
)

// A Result is the verdict on a bundle. After a failure, the fields below Detail
// tell only of what was checked before it.
type Result struct {
	OK bool `json:"ok"`
	// Reason is "ok" or the first failure, such as "broken_link_at_3".
	Reason trust.Reason `json:"reason"`
	// Detail says it in plain words.
	Detail string `json:"detail,omitzero"`
	// UnknownKey is the kid, if the failure is that a key is not trusted.
	UnknownKey string `json:"unknownKey,omitzero"`

	Log string `json:"mission"`
	// Sequencer owns the keys that signed the events.
	Sequencer string `json:"sequencer"`
	Events    int    `json:"events"`
	Head      string `json:"head"`
	// Closed tells that the log has its closing event. Without it, and beyond
	// the last checkpoint, nothing shows whether events were cut off.
	Closed bool `json:"closed"`
	// Checkpointed counts the events that a checkpoint covers, and Witnessed
	// those that an independent witness vouches for.
	Checkpointed int `json:"checkpointed"`
	Witnessed    int `json:"witnessed"`
	// Witnesses are those who vouch for that many.
	Witnesses []string `json:"witnesses"`
	// Erased counts the events whose payload was kept apart and is not there.
	Erased       int        `json:"erased"`
	ExecutionLog LogVerdict `json:"executionLog"`

	hashes []string
}

// A LogVerdict is what a sound bundle shows of its ExecutionLog.
type LogVerdict string

// The verdicts on an ExecutionLog.
const (
	LogAbsent LogVerdict = "absent"
	// LogSigned is the sequencer's, but the payload that would tie it to these
	// events has been erased.
	LogSigned LogVerdict = "signed"
	// LogNamed is the sequencer's, and the one that the closing event names.
	LogNamed LogVerdict = "named"
)

// HashAt returns the hash of a verified event, and false if there is none.
func (r Result) HashAt(seq int) (string, bool) {
	if seq < 0 || seq >= len(r.hashes) {
		return "", false
	}
	return r.hashes[seq], true
}

// RequireWitness returns r as a failure unless an independent witness vouches
// for at least the first n events.
func (r Result) RequireWitness(n int) Result {
	switch {
	case !r.OK:
	case r.Witnessed == 0:
		r.fail(NoIndependentWitness, "no independent witness vouches for the log")
	case r.Witnessed < n:
		r.fail(at("unwitnessed", r.Witnessed), "no independent witness vouches for the events from %d on", r.Witnessed)
	}
	return r
}

// fail returns false, for the check that calls it to return.
func (r *Result) fail(reason trust.Reason, format string, args ...any) bool {
	r.OK, r.Reason, r.Detail = false, reason, fmt.Sprintf(format, args...)
	return false
}

func at(reason trust.Reason, seq int) trust.Reason {
	return trust.Reason(fmt.Sprintf("%s_at_%d", reason, seq))
}
