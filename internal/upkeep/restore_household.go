package upkeep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/store"
)

// A HouseholdSource is where a restored folder's household records come from.
type HouseholdSource string

// The sources.
const (
	// FromFolder keeps the present records whole, if there are any that can be read.
	FromFolder HouseholdSource = "folder"
	// FromBackup brings back even what has been erased or withdrawn since.
	FromBackup HouseholdSource = "backup"
	// FromUnchanged takes those of the backup that have been neither erased nor changed since.
	FromUnchanged HouseholdSource = "unchanged"
)

// RestoredHousehold is what a restore did with the household's records.
type RestoredHousehold struct {
	From    HouseholdSource `json:"from"`
	Records int             `json:"records"`
	// LeftOut counts those of the backup that FromUnchanged did not take.
	LeftOut int `json:"leftOut"`
	// MayRevive tells that they may include some that were erased or withdrawn after the backup.
	MayRevive bool `json:"mayRevive"`
	// KeyRestored tells that the backup's master key was put into the folder, and
	// Locked that no master key was found.
	KeyRestored bool `json:"masterKeyRestored"`
	Locked      bool `json:"locked"`
}

// A householdMove settles which vault a restored folder gets.
type householdMove struct {
	RestoredHousehold
	dir, stage string
	// masterKeys are where one may be, the best first. The last is the backup's.
	masterKeys []string
	// stay are the files of dir that the swap must leave alone.
	stay []string
}

// restoreHousehold puts the right rows into db, which is the staged database,
// and returns the files of dir that go with them.
func (r *Restored) restoreHousehold(ctx context.Context, dir, stage string, db *store.Store, o RestoreOptions) (stay []string, err error) {
	m := &householdMove{dir: dir, stage: stage, masterKeys: []string{
		datadir.MasterKey(dir, o.HouseholdKey), filepath.Join(dir, datadir.HouseholdKey), filepath.Join(stage, datadir.HouseholdKey),
	}}
	var image *vault.Image
	if o.Household == "" || o.Household == FromFolder {
		image = m.present(ctx)
	}
	if image != nil && o.Household == "" {
		// A hub that was tried out on a new card must not outweigh the backup's allergies.
		if old, err := vault.Capture(ctx, stage, db); err == nil && old.Records > 0 && old.Unrelated(image) {
			return nil, fmt.Errorf("the household in %s (records: %d) was begun apart from the backup's (records: %d); "+
				"add --household folder to keep the first, or --household backup to take the second", dir, image.Records, old.Records)
		}
	}
	if image != nil {
		m.From, m.stay = FromFolder, []string{datadir.HouseholdSlots}
		m.keepMissions(ctx, db)
	} else if image, err = m.fromBackup(ctx, db, o.Household); err != nil {
		return nil, err
	}
	m.Records = image.Records
	m.placeMasterKey(image)
	for _, name := range m.stay {
		if err := vault.Shred(filepath.Join(stage, name)); err != nil {
			return nil, err
		}
	}
	if image.Changes == 0 {
		return m.stay, nil
	}
	r.Household = &m.RestoredHousehold
	return m.stay, db.ReplaceHousehold(ctx, image.Table)
}

// unlock returns the file of the master key that opens an image, or "" if none is at hand.
func (m *householdMove) unlock(image *vault.Image) (string, error) {
	for _, path := range m.masterKeys {
		if err := image.Check(path); !errors.Is(err, vault.ErrLocked) {
			return path, err
		}
	}
	return "", nil
}

// present returns the folder's vault, or nil if that is damaged or was never
// used. One that is only locked counts, since its key may be on a stick in a drawer.
func (m *householdMove) present(ctx context.Context) *vault.Image {
	for _, folder := range m.withPresentRows() {
		view, err := store.Inspect(ctx, databaseIn(folder))
		if err != nil {
			continue
		}
		image, err := vault.Capture(ctx, m.dir, view)
		if view.Close(); err == nil {
			_, err = m.unlock(image)
		}
		if err != nil || image.Changes == 0 {
			break
		}
		return image
	}
	return nil
}

// keepMissions has the logs stay with their keys: an older log would take up a Mission
// again, and order and cook anew. If they cannot be read, the backup's have to do.
func (m *householdMove) keepMissions(ctx context.Context, db *store.Store) {
	for _, folder := range m.withPresentRows() {
		if view, err := store.Inspect(ctx, databaseIn(folder)); err == nil {
			_ = db.TakeMissions(ctx, view)
			view.Close()
			return
		}
	}
}

// withPresentRows lists where the folder's database may be. A restore that was
// cut off has left it aside.
func (m *householdMove) withPresentRows() []string {
	folders := []string{m.dir}
	if !halfRestored(m.dir) {
		return folders
	}
	entries, _ := os.ReadDir(m.dir) // it has just been listed
	for _, e := range slices.Backward(entries) {
		if strings.HasPrefix(e.Name(), datadir.AsidePrefix) {
			folders = append(folders, filepath.Join(m.dir, e.Name()))
		}
	}
	return folders
}

func (m *householdMove) fromBackup(ctx context.Context, db *store.Store, want HouseholdSource) (*vault.Image, error) {
	image, err := vault.Capture(ctx, m.stage, db)
	if err == nil {
		_, err = m.unlock(image)
	}
	if fault, is := errors.AsType[*vault.Fault](err); is {
		return nil, fmt.Errorf("the backup's household records are damaged: %s; use another copy", fault.Cause)
	} else if err != nil {
		return nil, err
	}
	left := image.Surviving(m.dir)
	m.From, m.MayRevive = FromBackup, image.Records > 0 && (left == nil || left.Records < image.Records)
	switch {
	case want == FromBackup || !m.MayRevive || left == nil && want != FromUnchanged:
		return image, nil
	case left == nil:
		return nil, fmt.Errorf("%s has no sound %s, so nothing shows which records are unchanged; use --household backup", m.dir, datadir.HouseholdSlots)
	case want != FromUnchanged:
		// One way brings back what was erased, and the other drops an allergy that was only corrected.
		return nil, fmt.Errorf("the household's records in %s cannot be read, and %d of the backup's %d have been erased or changed since it was made; "+
			"add --household unchanged to leave those out, or --household backup to bring them back", m.dir, image.Records-left.Records, image.Records)
	}
	m.From, m.MayRevive, m.LeftOut = FromUnchanged, false, image.Records-left.Records
	path := filepath.Join(m.stage, datadir.HouseholdSlots)
	if err := vault.Shred(path); err != nil {
		return nil, err
	}
	return left, datadir.WriteFile(path, left.SlotsFile(), 0o600)
}

// placeMasterKey takes the backup's only if no other will do, so that a key
// which was moved out of the folder stays out.
func (m *householdMove) placeMasterKey(image *vault.Image) {
	path, _ := m.unlock(image) // it has been checked
	m.Locked, m.KeyRestored = path == "", path == m.masterKeys[len(m.masterKeys)-1]
	if !m.KeyRestored {
		m.stay = append(m.stay, datadir.HouseholdKey)
	}
	if parent := filepath.Dir(path); path != "" && within(m.dir, parent) && within(parent, m.dir) {
		m.stay = append(m.stay, filepath.Base(path))
	}
}

// clearStage leaves no household key in the disk's free space.
func clearStage(stage string) error {
	return errors.Join(vault.Shred(filepath.Join(stage, datadir.HouseholdSlots)), vault.Shred(filepath.Join(stage, datadir.HouseholdKey)), os.RemoveAll(stage))
}
