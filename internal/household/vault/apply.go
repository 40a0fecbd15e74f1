package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/cookwala/cookwala/internal/datadir"
)

// Apply writes the records, and erases those with nil Data, all or none. When it
// returns nil that is on disk, and the keys of what was erased or replaced are
// destroyed. If only the destroying fails, the change stands and the error says so.
func (v *Vault) Apply(ctx context.Context, records ...Record) error {
	v.writing.Lock()
	defer v.writing.Unlock()
	if v.config.Store == nil {
		return errors.New("the household's records are not open for changes; make this one through the hub")
	}
	for _, r := range records {
		if err := r.check(); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(records) > 0 {
		// They may open an earlier version of any record, so they go first.
		if err := shredAll(v.copies); err != nil {
			return err
		}
		v.copies = nil
	}
	return v.commit(ctx, v.effectOf(records))
}

// effectOf returns an entry for each record that ends up other than it is.
func (v *Vault) effectOf(records []Record) []*entry {
	var entries []*entry
	named := map[[2]string]*entry{}
	for _, r := range records {
		e := named[[2]string{r.Kind, r.ID}]
		if e == nil {
			e = &entry{Record: Record{Kind: r.Kind, ID: r.ID}}
			if old := v.kinds[r.Kind][r.ID]; old != nil {
				*e = *old
			}
			named[[2]string{r.Kind, r.ID}], entries = e, append(entries, e)
		}
		if e.Data == nil {
			v.lastOrder++
			e.order = v.lastOrder
		}
		e.Data = slices.Clone(r.Data)
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		old := v.kinds[e.Kind][e.ID]
		if old == nil || e.Data == nil {
			return old == nil && e.Data == nil
		}
		return old.order == e.order && bytes.Equal(old.Data, e.Data)
	})
}

// commit makes the new keys durable, then the rows, and then destroys the old
// keys. A crash between any two leaves only keys without rows, for Open to destroy.
func (v *Vault) commit(ctx context.Context, entries []*entry) error {
	if len(entries) == 0 && len(v.doomed) == 0 {
		return nil
	}
	c := Change{From: v.tally}
	var fresh []*entry
	for _, e := range entries {
		if old := v.kinds[e.Kind][e.ID]; old != nil {
			c.Remove = append(c.Remove, old.slot)
		}
		if e.Data != nil {
			fresh = append(fresh, e)
		}
	}
	c.To = Tally{v.tally.Changes + 1, v.tally.Records + len(fresh) - len(c.Remove)}
	if c.To.Records > MostRecords {
		return fmt.Errorf("the household would have more than %d records; erase some first", MostRecords)
	}
	var err error
	if c.Add, err = v.writeKeys(fresh); err == nil {
		// A commit that is called off half way would leave its outcome unknown.
		err = v.config.Store.ChangeHousehold(context.WithoutCancel(ctx), c)
	}
	if err != nil {
		// A commit that failed may yet be found on the disk, so its keys stay until another succeeds.
		for _, row := range c.Add {
			v.doomed = append(v.doomed, row.Slot)
		}
		return fmt.Errorf("cannot save the household's records: %w", err)
	}
	v.tally, v.doomed = c.To, append(v.doomed, c.Remove...)
	v.show(entries)
	if err := v.destroyKeys(); err != nil {
		return fmt.Errorf("the change is saved, but the old keys are not yet destroyed: %w; mend that, and repeat it or restart the hub", err)
	}
	return nil
}

// writeKeys gives each entry a slot. With an error too, it returns a row for each slot that it took.
func (v *Vault) writeKeys(entries []*entry) (rows []Row, err error) {
	if len(entries) == 0 {
		return nil, nil
	}
	if v.file == nil {
		if err := v.begin(); err != nil {
			return nil, err
		}
	}
	if len(entries) > len(v.empty)+mostSlots-v.lastSlot {
		return nil, errors.New("failed changes have used up the room for keys; restart the hub")
	}
	for _, e := range entries {
		if last := len(v.empty) - 1; last >= 0 {
			e.slot, v.empty = v.empty[last], v.empty[:last]
		} else {
			v.lastSlot++
			e.slot = v.lastSlot
		}
		row, slot := seal(v.wrapper, e)
		rows = append(rows, row)
		if _, err := v.file.WriteAt(slot, int64(e.slot)*slotSize); err != nil {
			return rows, err
		}
	}
	return rows, v.file.Sync()
}

// begin makes the slots file, and the master key if there is none.
func (v *Vault) begin() error {
	key, err := readOrMakeMaster(v.config.KeyFile)
	if err != nil {
		return err
	}
	header, path := newSlots(key), slotsIn(v.config.Dir)
	if err := datadir.WriteFile(path, header, 0o600); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		v.file, v.wrapper = file, header.wrapper(key)
	}
	return err
}

// destroyKeys overwrites the doomed slots. The header's count of changes may lag
// behind the database's, so it needs no sync of its own.
func (v *Vault) destroyKeys() error {
	for _, slot := range v.doomed {
		if _, err := v.file.WriteAt(emptySlot, int64(slot)*slotSize); err != nil {
			return err
		}
	}
	_, err := v.file.WriteAt(changesField(v.tally.Changes), changesAt)
	if err != nil || len(v.doomed) == 0 {
		return err
	}
	if err := v.file.Sync(); err != nil {
		return err
	}
	v.empty, v.doomed = append(v.empty, v.doomed...), nil
	return nil
}
