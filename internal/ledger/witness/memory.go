package witness

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
)

// A memory is what the witness has signed for one log.
type memory struct {
	Sequencer string `json:"sequencer"`
	Log       string `json:"mission"`
	// Heads is in the order of seq.
	Heads []head `json:"heads"`

	stem  string // its name, less the ending
	shelf shelf
}

type head struct {
	Seq  int    `json:"seq"`
	Hash string `json:"hash"`
	// Checkpoint is the proof that the sequencer said so.
	Checkpoint document.Raw `json:"checkpoint"`
}

// recall reads the memory of a log from a shelf that the caller holds.
func recall(s shelf, sequencer, log string) (*memory, error) {
	// Both names are chosen by others, so neither is fit for a path.
	name := sha256.Sum256(fmt.Appendf(nil, "%q %q", sequencer, log))
	m := &memory{stem: fmt.Sprintf("%x", name[:16]), shelf: s}
	switch data, found, err := s.read(m.name()); {
	case err != nil:
		return nil, err
	case !found:
		m.Sequencer, m.Log = sequencer, log
	case json.Unmarshal(data, m) != nil || m.Sequencer != sequencer || m.Log != log || len(m.Heads) == 0:
		// To start afresh would be to sign whatever comes next.
		return nil, fmt.Errorf("%s is damaged, so the witness cannot tell what it has signed for this log (restore the file from a backup)", s.place(m.name()))
	}
	return m, nil
}

func (m *memory) name() string { return m.stem + ".json" }

func (m *memory) remember(c *ledger.Checkpoint, raw document.Raw) error {
	i, known := slices.BinarySearchFunc(m.Heads, c.Seq, func(h head, seq int) int { return cmp.Compare(h.Seq, seq) })
	if known {
		return nil
	}
	m.Heads = slices.Insert(m.Heads, i, head{c.Seq, c.Head, raw})
	return m.write(m.name(), m)
}

// keepEvidence writes the offered history with the checkpoint that it is at odds
// with, as a bundle that anyone can verify. The hash is the one offered in place
// of seen, if any. It is part of the name, so repeating an offer fills no disk.
func (m *memory) keepEvidence(seen head, hash string, offered *ledger.Bundle) (string, error) {
	tag := sha256.Sum256([]byte(seen.Hash + hash))
	name := fmt.Sprintf("%s.evidence-%x.json", m.stem, tag[:8])
	if _, found, _ := m.shelf.read(name); found {
		return m.shelf.place(name), nil
	}
	evidence := ledger.Bundle{Events: offered.Events, Checkpoints: append([]document.Raw{seen.Checkpoint}, offered.Checkpoints...)}
	if err := m.write(name, evidence); err != nil {
		return "", fmt.Errorf("the evidence could not be kept: %w", err)
	}
	return m.shelf.place(name), nil
}

func (m *memory) write(name string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return m.shelf.write(name, append(data, '\n'))
}
