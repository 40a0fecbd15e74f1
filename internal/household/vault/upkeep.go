package vault

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/cookwala/cookwala/internal/datadir"
)

// Check opens every row with the master key in a file, and keeps nothing.
func (m *Image) Check(keyFile string) error {
	_, _, err := m.unlock(keyFile)
	return err
}

// SlotsFile returns a file with the keys of the image's rows and no other, or nil if it needs none.
func (m *Image) SlotsFile() []byte {
	if m.slots == nil {
		return nil
	}
	kept := make(slots, len(m.slots))
	copy(kept, m.slots[:changesAt])
	copy(kept[changesAt:], changesField(m.Changes))
	for _, row := range m.Rows {
		copy(kept.at(row.Slot), m.slots.at(row.Slot))
	}
	return kept
}

// Strays returns the label of each key that no row uses. A change that is under way has some.
func (m *Image) Strays() (labels []string) {
	_, stray := m.slots.unused(m.Rows)
	for _, slot := range stray {
		labels = append(labels, string(m.slots.at(slot)[:labelSize]))
	}
	return labels
}

// Unrelated reports whether two vaults were begun apart, so that neither is a later state of the other.
func (m *Image) Unrelated(other *Image) bool {
	return m.slots != nil && other.slots != nil && !slices.Equal(m.slots.id(), other.slots.id())
}

// Surviving returns the image less the records whose keys are no longer in a
// folder, since they were erased or replaced there. It needs no database there,
// and returns nil if the folder has no keys that can be read.
func (m *Image) Surviving(dir string) *Image {
	present, _ := readSlots(dir)
	if present == nil {
		return nil
	}
	left := *m
	left.Rows = slices.DeleteFunc(slices.Clone(m.Rows), func(row Row) bool { return !present.hasKeyOf(row) })
	left.Tally = Tally{max(m.Changes, present.changes()), len(left.Rows)}
	return &left
}

// Forget destroys every record of a vault that is not open, whether or not it
// would open. If it is cut off, it can be repeated. A sound master key stays,
// since backups may need it.
func Forget(ctx context.Context, dir string, db Store) error {
	doomed, err := CopiesIn(dir)
	if err != nil {
		return err
	}
	own := filepath.Join(dir, datadir.HouseholdKey)
	if _, err := readMaster(own); errors.Is(err, errNoKey) {
		doomed = append(doomed, own)
	}
	if err := shredAll(append(doomed, slotsIn(dir))); err != nil {
		return err
	}
	// A vault that has had a change is one that a restore does not fill again unasked.
	return db.ReplaceHousehold(ctx, Table{Tally: Tally{Changes: 1}})
}
