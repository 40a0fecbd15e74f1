package witness

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/ledger"
)

// A memory is the file of what the witness has signed for one log.
type memory struct {
	Sequencer string `json:"sequencer"`
	Log       string `json:"mission"`
	// Heads is in the order of seq.
	Heads []head `json:"heads"`

	stem string // the file's path, less its ending
	lock *flock.Flock
}

type head struct {
	Seq  int    `json:"seq"`
	Hash string `json:"hash"`
	// Checkpoint is the proof that the sequencer said so.
	Checkpoint document.Raw `json:"checkpoint"`
}

// recall opens the memory of a log, and keeps other processes out until release.
func recall(dir, sequencer, log string) (*memory, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// Both names are chosen by others, so neither is fit for a path.
	name := sha256.Sum256(fmt.Appendf(nil, "%q %q", sequencer, log))
	m := &memory{stem: filepath.Join(dir, fmt.Sprintf("%x", name[:16])), lock: flock.New(filepath.Join(dir, "lock"))}
	if err := m.lock.Lock(); err != nil {
		return nil, err
	}
	if err := m.load(sequencer, log); err != nil {
		m.release()
		return nil, err
	}
	return m, nil
}

func (m *memory) load(sequencer, log string) error {
	data, err := os.ReadFile(m.path())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		m.Sequencer, m.Log = sequencer, log
		return datadir.Sync(filepath.Dir(filepath.Dir(m.stem))) // the folder may be new too
	case err != nil:
		return err
	case json.Unmarshal(data, m) != nil || m.Sequencer != sequencer || m.Log != log || len(m.Heads) == 0:
		// To start afresh would be to sign whatever comes next.
		return fmt.Errorf("%s is damaged, so the witness cannot tell what it has signed for this log (restore the file from a backup)", m.path())
	}
	return nil
}

func (m *memory) path() string { return m.stem + ".json" }

func (m *memory) release() { _ = m.lock.Unlock() } // closing the file drops the lock in any case

func (m *memory) remember(c *ledger.Checkpoint, raw document.Raw) error {
	i, known := slices.BinarySearchFunc(m.Heads, c.Seq, func(h head, seq int) int { return cmp.Compare(h.Seq, seq) })
	if known {
		return nil
	}
	m.Heads = slices.Insert(m.Heads, i, head{c.Seq, c.Head, raw})
	return write(m.path(), m)
}

// keepEvidence writes the offered history with the checkpoint that it is at odds
// with, as a bundle that anyone can verify. The hash is the one offered in place
// of seen, if any. It is part of the name, so repeating an offer fills no disk.
func (m *memory) keepEvidence(seen head, hash string, offered *ledger.Bundle) (string, error) {
	tag := sha256.Sum256([]byte(seen.Hash + hash))
	path := fmt.Sprintf("%s.evidence-%x.json", m.stem, tag[:8])
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	evidence := ledger.Bundle{Events: offered.Events, Checkpoints: append([]document.Raw{seen.Checkpoint}, offered.Checkpoints...)}
	if err := write(path, evidence); err != nil {
		return "", fmt.Errorf("the evidence could not be kept: %w", err)
	}
	return path, nil
}

func write(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return datadir.WriteFile(path, append(data, '\n'), 0o600)
}
