package vault

import (
	"cmp"
	"context"
	"crypto/cipher"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cookwala/cookwala/internal/datadir"
)

// Config says which vault to open.
type Config struct {
	// Dir is the data folder, which the caller holds: see [datadir.Hold].
	Dir string
	// KeyFile has the master key, as [datadir.MasterKey] takes it.
	KeyFile string
	Store   Store
}

// A Vault has its records in memory. Its methods may be called at the same time.
type Vault struct {
	// showing guards kinds against its one writer, so that no reader waits for the disk.
	showing sync.RWMutex
	kinds   map[string]map[string]*entry

	// writing guards the rest. The Store is nil if the vault is closed or was only read.
	writing   sync.Mutex
	config    Config
	tally     Tally
	lastOrder uint64
	// file and wrapper are nil until the first record.
	file    slotFile
	wrapper cipher.AEAD
	// Of the slots up to lastSlot, the doomed have keys that the next commit leaves useless.
	lastSlot      int
	empty, doomed []int
	// copies are slots files that a restore left, until the next change.
	copies []string
}

// Open opens a vault, and destroys any key that a crash left without a row. If
// a single record cannot be read it fails, and changes nothing.
func Open(ctx context.Context, c Config) (*Vault, error) {
	c.KeyFile = datadir.MasterKey(c.Dir, c.KeyFile)
	v, image, err := load(ctx, c.Dir, c.KeyFile, c.Store)
	if err != nil {
		return nil, err
	}
	v.config, v.tally, v.lastSlot = c, image.Tally, image.slots.count()
	v.empty, v.doomed = image.slots.unused(image.Rows)
	if v.copies, err = CopiesIn(c.Dir); err != nil {
		return nil, err
	}
	if image.slots == nil {
		if err := checkKeyFile(c.KeyFile); err != nil {
			return nil, err
		}
		return v, nil
	}
	if v.file, err = os.OpenFile(slotsIn(c.Dir), os.O_WRONLY, 0); err != nil {
		return nil, err
	}
	// The commit makes sure that what was just read is on disk, before keys go on the strength of it.
	if err := v.commit(ctx, nil); err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

// checkKeyFile finds a mistyped name now, and not when the first fact is entered.
func checkKeyFile(path string) error {
	_, err := readMaster(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
	}
	if err != nil {
		return fmt.Errorf("the household's master key: %w; name a key, or a new file in a folder that exists, with --household-key", err)
	}
	return nil
}

// Read returns the records as they now are, while a hub may be changing them. It
// makes and changes nothing. The result refuses changes, and need not be closed.
func Read(ctx context.Context, dir, keyFile string, db Source) (*Vault, error) {
	v, _, err := load(ctx, dir, datadir.MasterKey(dir, keyFile), db)
	return v, err
}

func load(ctx context.Context, dir, keyFile string, db Source) (*Vault, *Image, error) {
	image, err := Capture(ctx, dir, db)
	if err != nil {
		return nil, nil, err
	}
	wrapper, entries, err := image.unlock(keyFile)
	if err != nil {
		return nil, nil, err
	}
	v := &Vault{kinds: map[string]map[string]*entry{}, wrapper: wrapper}
	for _, e := range entries {
		v.lastOrder = max(v.lastOrder, e.order)
	}
	v.show(entries)
	return v, image, nil
}

// show keeps the entries that have data, and drops those that have none.
func (v *Vault) show(entries []*entry) {
	v.showing.Lock()
	defer v.showing.Unlock()
	for _, e := range entries {
		if v.kinds[e.Kind] == nil {
			v.kinds[e.Kind] = map[string]*entry{}
		}
		if e.Data != nil {
			v.kinds[e.Kind][e.ID] = e
		} else if delete(v.kinds[e.Kind], e.ID); len(v.kinds[e.Kind]) == 0 {
			delete(v.kinds, e.Kind)
		}
	}
}

// Records returns copies of those of one kind, in the order of their first writing.
func (v *Vault) Records(kind string) []Record {
	v.showing.RLock()
	entries := slices.Collect(maps.Values(v.kinds[kind]))
	v.showing.RUnlock()
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.order, b.order) })
	records := slices.Grow([]Record(nil), len(entries))
	for _, e := range entries {
		records = append(records, Record{e.Kind, e.ID, slices.Clone(e.Data)})
	}
	return records
}

// All is like Records, for every kind.
func (v *Vault) All() (records []Record) {
	v.showing.RLock()
	kinds := slices.Sorted(maps.Keys(v.kinds))
	v.showing.RUnlock()
	for _, kind := range kinds {
		records = append(records, v.Records(kind)...)
	}
	return records
}

// Empty reports whether there is no record of any kind.
func (v *Vault) Empty() bool {
	v.showing.RLock()
	defer v.showing.RUnlock()
	return len(v.kinds) == 0
}

// Close waits for any change, and refuses later ones. It leaves the store open.
func (v *Vault) Close() error {
	v.writing.Lock()
	defer v.writing.Unlock()
	file := v.file
	if v.file, v.config.Store = nil, nil; file == nil {
		return nil
	}
	return file.Close()
}
