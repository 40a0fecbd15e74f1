package ledger

import (
	"errors"
	"strconv"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// A Bundle is one log with all that it takes to check it offline, but for the
// decision whose keys to trust.
type Bundle struct {
	Events      []document.Raw `json:"events"`
	Checkpoints []document.Raw `json:"checkpoints"`
	// Payloads holds what hash-only mode kept apart, by seq in decimal.
	Payloads map[string]document.Raw `json:"payloads,omitempty"`
	// Log is the ExecutionLog of a run that has ended.
	Log document.Raw `json:"log,omitempty"`
	// Keys says who claims to have signed. Whoever could forge the log could
	// forge these too, so nothing here trusts them.
	Keys trust.Keyring `json:"keys,omitempty"`
}

// mostEntries is more signed events than fit in a document. Millions of other
// values would fit, and the search for forks reads each.
const mostEntries = 50_000

// A skipped is any JSON value, and takes no memory.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// Decode reads a bundle. It also takes the shape that the standard's vectors
// have, with a single "checkpoint".
func Decode(doc *document.Document) (*Bundle, error) {
	var counted struct {
		Events      []skipped `json:"events"`
		Checkpoints []skipped `json:"checkpoints"`
	}
	_ = doc.Decode(&counted) // the decoding below reports any error
	if len(counted.Events)+len(counted.Checkpoints) > mostEntries {
		return nil, new(doc.Problem("", "the ledger has more than the limit of 50,000 events and checkpoints"))
	}
	var file struct {
		Bundle
		Checkpoint document.Raw `json:"checkpoint"`
	}
	if err := doc.Decode(&file); err != nil {
		return nil, err
	}
	b := &file.Bundle
	if present(file.Checkpoint) {
		b.Checkpoints = append(b.Checkpoints, file.Checkpoint)
	}
	if b.Events == nil && b.Checkpoints == nil {
		return nil, new(doc.Problem("", `this is not a ledger, which has "events" and "checkpoints"`))
	}
	return b, nil
}

func present(raw document.Raw) bool { return len(raw) > 0 && raw.Kind() != 'n' }

// LastCheckpoint returns the checkpoint that a witness is asked to sign.
func (b *Bundle) LastCheckpoint() (*Checkpoint, error) {
	if len(b.Checkpoints) == 0 {
		return nil, errors.New("the ledger has no checkpoint")
	}
	return ReadCheckpoint(b.Checkpoints[len(b.Checkpoints)-1])
}

// Record returns event i with any payload that was kept apart.
func (b *Bundle) Record(i int) Record {
	return Record{Seq: i, Event: b.Events[i], Payload: b.Payloads[strconv.Itoa(i)]}
}
