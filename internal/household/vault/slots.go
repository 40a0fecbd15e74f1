package vault

import (
	"bytes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cookwala/cookwala/internal/datadir"
)

// The slots file is a header and then slots, all of one size, which divides a
// disk's sector. The header is the magic, the vault's id, a check of the master
// key, and a number of changes that the database is known to have committed.
const (
	slotSize  = 64
	magic     = "cookwala slots 1"
	versionAt = len(magic) - 1
	idAt      = len(magic)
	checkAt   = idAt + 16
	changesAt = slotSize - 8
	// A change may replace every record, and holds both keys meanwhile.
	mostSlots = 2 * MostRecords
)

var emptySlot = make([]byte, slotSize)

// slots are the contents of a slots file, or nil if there is none. The first slot is number 1.
type slots []byte

func slotsIn(dir string) string { return filepath.Join(dir, datadir.HouseholdSlots) }

func newSlots(m master) slots {
	s := make(slots, slotSize)
	copy(s, magic)
	rand.Read(s.id())
	copy(s[checkAt:changesAt], m.derive(s.id(), "check"))
	return s
}

func readSlots(dir string) (slots, error) {
	f, err := os.Open(slotsIn(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	s, err := io.ReadAll(io.LimitReader(f, (mostSlots+1)*slotSize+1))
	switch {
	case err != nil:
		return nil, err
	case isLater(s):
		// This is no damage, and the remedy for that would destroy sound records.
		return nil, fmt.Errorf("%s is in format %c and this program knows up to %c; use the newer cookwala that wrote it", slotsIn(dir), s[versionAt], magic[versionAt])
	case len(s) < slotSize || len(s) > (mostSlots+1)*slotSize || !bytes.HasPrefix(s, []byte(magic)):
		return nil, damaged(dir, "%s is not a file of keys that this program can read", datadir.HouseholdSlots)
	}
	// A crash may have left part of a slot at the end.
	return append(s, emptySlot[:-len(s)&(slotSize-1)]...), nil
}

func isLater(s []byte) bool {
	return len(s) > versionAt && bytes.HasPrefix(s, []byte(magic[:versionAt])) && s[versionAt] > magic[versionAt] && s[versionAt] <= '9'
}

func (s slots) id() []byte { return s[idAt:checkAt] }

func (s slots) count() int { return max(0, len(s)/slotSize-1) }

func (s slots) at(slot int) []byte { return s[slot*slotSize:][:slotSize] }

func (s slots) changes() int64 {
	if s == nil {
		return 0
	}
	return int64(binary.BigEndian.Uint64(s[changesAt:]))
}

func changesField(n int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(n)) }

func (s slots) hasKeyOf(row Row) bool {
	if row.Slot < 1 || row.Slot > s.count() {
		return false
	}
	return bytes.HasPrefix(row.Sealed, s.at(row.Slot)[:labelSize])
}

// unused sorts the slots that no row uses into the empty and the stray.
func (s slots) unused(rows []Row) (empty, stray []int) {
	used := make(map[int]bool, len(rows))
	for _, row := range rows {
		used[row.Slot] = true
	}
	for slot := s.count(); slot >= 1; slot-- {
		switch {
		case used[slot]:
		case bytes.Equal(s.at(slot), emptySlot):
			empty = append(empty, slot)
		default:
			stray = append(stray, slot)
		}
	}
	return empty, stray
}

// wrapper returns nil unless m is the master key of these slots.
func (s slots) wrapper(m master) cipher.AEAD {
	if !bytes.HasPrefix(m.derive(s.id(), "check"), s[checkAt:changesAt]) {
		return nil
	}
	return gcm(m.derive(s.id(), "wrap"))
}

// A slotFile is written in place, never replaced, so that no old copy of it is
// left in the disk's free space.
type slotFile interface {
	io.WriterAt
	io.Closer
	Sync() error
}

// CopiesIn lists the slots files that restores have left below a data folder.
func CopiesIn(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if name := e.Name(); !e.IsDir() || name != datadir.Stage && !strings.HasPrefix(name, datadir.AsidePrefix) {
			continue
		}
		path := slotsIn(filepath.Join(dir, e.Name()))
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Shred overwrites a file of keys, if it is there, and then removes it.
func Shred(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	info, err := f.Stat()
	if err == nil {
		_, err = f.Write(make([]byte, min(info.Size(), (mostSlots+1)*slotSize)))
	}
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return errors.Join(os.Remove(path), datadir.Sync(filepath.Dir(path)))
}

func shredAll(paths []string) error {
	for _, path := range paths {
		if err := Shred(path); err != nil {
			return fmt.Errorf("cannot destroy old keys to the household's records: %w; remove that file", err)
		}
	}
	return nil
}
