package vault

import (
	"bytes"
	"context"
	"crypto/cipher"
	"errors"
	"fmt"

	"github.com/cookwala/cookwala/internal/datadir"
)

// ErrDamaged is wrapped by the error for rows and keys that do not belong together.
var ErrDamaged = errors.New("the household's records are damaged")

// A Fault is why a vault does not open. It wraps [ErrLocked] or [ErrDamaged].
type Fault struct {
	kind               error
	dir, Cause, Remedy string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s: %v: %s; %s", f.dir, f.kind, f.Cause, f.Remedy)
}

func (f *Fault) Unwrap() error { return f.kind }

const startAgain = "run 'cookwala forget-household' and enter everything again, allergies first"

func damaged(dir, format string, args ...any) error {
	return &Fault{ErrDamaged, dir, fmt.Sprintf(format, args...), "stop the hub and run 'cookwala restore --force' with a backup; with none, " + startAgain}
}

func locked(dir string, cause error) error {
	return &Fault{ErrLocked, dir, cause.Error(), "put the master key back, or name its file with --household-key or COOKWALA_HOUSEHOLD_KEY; if it is lost for good, " + startAgain}
}

// An Image is a vault's rows and keys as of one moment, still sealed.
type Image struct {
	Table
	dir   string
	slots slots
}

// mostReadings bounds the wait for a moment at which no new row has just been committed.
const mostReadings = 100

// Capture reads a vault that a hub may be changing, and checks that no row is
// missing and that each has its key. It needs no master key.
//
// Keys are written before their rows and destroyed after them. So with the keys
// read first, an erasure between the two reads does no harm, and a row that is
// newer than the keys has its own at the next reading. Only one that lacks a key
// twice running has lost it.
func Capture(ctx context.Context, dir string, db Source) (_ *Image, err error) {
	var lacked map[int][]byte
	for range mostReadings {
		m := &Image{dir: dir}
		if m.slots, err = readSlots(dir); err != nil {
			return nil, err
		}
		if m.Table, err = db.HouseholdTable(ctx); err != nil {
			return nil, fmt.Errorf("%s: cannot read the household's records: %w", dir, err)
		}
		lacking, lost := map[int][]byte{}, false
		for _, row := range m.Rows {
			if !m.slots.hasKeyOf(row) {
				before, was := lacked[row.Slot]
				lacking[row.Slot], lost = row.Sealed, lost || was && bytes.Equal(before, row.Sealed)
			}
		}
		switch lacked = lacking; {
		case m.Changes < m.slots.changes():
			return nil, damaged(dir, "%s is older than %s, or has been replaced: it has had %d of their %d changes", datadir.Database, datadir.HouseholdSlots, m.Changes, m.slots.changes())
		case len(m.Rows) != m.Records:
			return nil, damaged(dir, "%s has %d of them and should have %d", datadir.Database, len(m.Rows), m.Records)
		case lost && m.slots == nil:
			return nil, damaged(dir, "%s, which has their keys, is missing", datadir.HouseholdSlots)
		case lost:
			return nil, damaged(dir, "%s lacks the keys of %d of %d", datadir.HouseholdSlots, len(lacking), len(m.Rows))
		case len(lacking) == 0:
			return m, nil
		}
	}
	return nil, fmt.Errorf("%s: the household's records changed during each of %d readings; try again", dir, mostReadings)
}

// unlock opens every row. There is no wrapper if there are no slots yet.
func (m *Image) unlock(keyFile string) (wrapper cipher.AEAD, entries []*entry, err error) {
	if m.slots == nil {
		return nil, nil, nil
	}
	key, err := readMaster(keyFile)
	if err != nil {
		return nil, nil, locked(m.dir, err)
	}
	if wrapper = m.slots.wrapper(key); wrapper == nil {
		return nil, nil, locked(m.dir, fmt.Errorf("%s is not the master key of this %s", keyFile, datadir.HouseholdSlots))
	}
	for _, row := range m.Rows {
		if e := unseal(wrapper, row, m.slots.at(row.Slot)); e != nil {
			entries = append(entries, e)
		}
	}
	if bad := len(m.Rows) - len(entries); bad > 0 {
		return nil, nil, damaged(m.dir, "%d of %d have been altered, or their keys have", bad, len(m.Rows))
	}
	return wrapper, entries, nil
}
