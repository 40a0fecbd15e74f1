package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/store"
)

// Restored is what a restore did.
type Restored struct {
	Backup Manifest `json:"backup"`
	// Aside is the folder that has the files which were there before, if any were.
	Aside string `json:"movedTo,omitzero"`
	// Carried is what they forbade and the backup did not.
	Carried Carried `json:"carriedOver"`
	// Rescue is set if those files were of the same rescue program.
	Rescue *CarriedRescue `json:"rescueCarriedOver,omitzero"`
	// Node is set if they were of the same node.
	Node *CarriedNode `json:"nodeCarriedOver,omitzero"`
	// Household is set if the folder now has a household's records, or had them and erased them.
	Household *RestoredHousehold `json:"household,omitzero"`
	// HouseholdAside tells that Aside has household records with their keys, until the next change.
	HouseholdAside bool `json:"householdAside,omitzero"`
	// NotCarried says why some of that could not be read.
	NotCarried string `json:"notCarriedOver,omitzero"`
	// Tokenless tells that the folder has no token, so a hub on loopback asks for none.
	Tokenless bool `json:"tokenless"`
	// NoLiveToken tells that all its tokens are revoked or expired, so a hub will not start.
	NoLiveToken bool `json:"noLiveToken"`
}

// Carried counts revocations and recalls.
type Carried struct {
	Tokens   int `json:"revokedTokens"`
	Mandates int `json:"revokedMandates"`
	Keys     int `json:"revokedKeys"`
	Recalls  int `json:"recalls"`
}

// RestoreOptions are a person's choices.
type RestoreOptions struct {
	Force bool
	// Household, if not set, is FromFolder, except that a doubtful case is refused.
	Household HouseholdSource
	// HouseholdKey is the master key's file, as [datadir.MasterKey] takes it.
	HouseholdKey string
}

// Restore puts a backup into a data folder, which it makes if need be. Nothing
// that is there changes until the whole backup has been checked, and then only
// by force.
func Restore(ctx context.Context, path, dir string, o RestoreOptions, now time.Time) (_ *Restored, err error) {
	a, err := openArchive(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer a.Close()

	// Holding a folder leaves a lock file, which has no place in a mistyped one.
	if _, err := mayReplace(dir, true); err != nil {
		return nil, err
	}
	isNew := !exists(dir)
	release, err := datadir.Hold(dir)
	if err != nil {
		return nil, err
	}
	stage := filepath.Join(dir, datadir.Stage)
	defer func() {
		_ = clearStage(stage) // a hub destroys any keys that stay
		if err != nil && isNew {
			os.Remove(filepath.Join(dir, datadir.Lock))
			os.Remove(dir)
		}
		err = errors.Join(err, release())
	}()
	occupied, err := mayReplace(dir, o.Force)
	if err != nil {
		return nil, err
	}
	if err := a.stage(ctx, dir, stage); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}

	r := &Restored{Backup: a.Manifest}
	stay, err := r.prepare(ctx, dir, stage, occupied, o, now)
	if err != nil {
		return nil, err
	}
	if occupied {
		if r.Aside, err = os.MkdirTemp(dir, datadir.AsidePrefix+now.UTC().Format("20060102T150405Z-")); err != nil {
			return nil, err
		}
	}
	steps, err := swap(dir, stage, r.Aside, stay)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, fmt.Errorf("the restore did not finish: %w; nothing was deleted, so mend that and repeat it with --force", err)
		}
	}
	r.HouseholdAside = occupied && exists(filepath.Join(r.Aside, datadir.HouseholdSlots))
	return r, nil
}

// mayReplace reports whether there is anything in dir to be replaced.
func mayReplace(dir string, force bool) (bool, error) {
	names, err := contents(dir)
	ours := slices.Concat(sideFiles, databases, []string{datadir.HubKey, datadir.RescueKey, datadir.NodeKey, datadir.TrustList, datadir.HouseholdSlots, datadir.HouseholdKey})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil || names == nil:
		return false, err
	case !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(ours, name) }):
		return false, fmt.Errorf("%s has other files, such as %s, and is not a data folder; give an empty or new one with --data", dir, names[0])
	case !force:
		return false, fmt.Errorf("%s already has data; add --force to move that aside, or give a new folder with --data", dir)
	}
	return true, nil
}

func (a *archive) stage(ctx context.Context, dir, stage string) error {
	if err := clearStage(stage); err != nil { // left by a restore that was killed
		return err
	}
	if free, err := freeSpace(dir); err == nil && a.Size() > free {
		return fmt.Errorf("it unpacks to %s, and %s has room for %s", Size(a.Size()), dir, Size(free))
	}
	if err := a.unpack(ctx, stage); err != nil {
		return err
	}
	for _, name := range databasesIn(stage) {
		if _, err := checkCopy(ctx, stage, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// prepare makes the staged files ready for use in place of those in dir, and
// returns those of dir that stay.
func (r *Restored) prepare(ctx context.Context, dir, stage string, occupied bool, o RestoreOptions, now time.Time) (stay []string, err error) {
	// Damage is the usual reason for a restore, so it cannot be one to refuse.
	var unread error
	defer func() {
		if unread != nil {
			r.NotCarried = unread.Error()
		}
	}()
	if occupied {
		unread = errors.Join(r.carryKeys(dir, stage), r.carryRescue(ctx, dir, stage, now), r.carryNode(ctx, dir, stage))
		if err := errors.Join(settle(ctx, rescueIn(dir)), settle(ctx, nodeIn(dir))); err != nil {
			return nil, err
		}
	}
	if !r.Backup.Has(datadir.Database) {
		_ = store.Settle(ctx, databaseIn(dir)) // there may be none, and the swap moves any log that is left
		return nil, nil
	}
	db, err := store.Open(ctx, databaseIn(stage))
	if err != nil {
		return nil, err
	}
	if stay, err = r.restoreHousehold(ctx, dir, stage, db, o); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if occupied {
		unread = errors.Join(r.carryRecords(ctx, dir, db), unread)
	}
	tokens, err := db.Tokens(ctx)
	r.Tokenless = len(tokens) == 0
	r.NoLiveToken = !r.Tokenless && countLive(tokens, now) == 0
	return stay, errors.Join(err, db.Close())
}

func (r *Restored) carryRecords(ctx context.Context, dir string, db *store.Store) error {
	old, err := store.Inspect(ctx, databaseIn(dir))
	if err != nil {
		return err
	}
	c, err := db.CarryOver(ctx, old)
	r.Carried.Tokens, r.Carried.Mandates, r.Carried.Recalls = c.Tokens, c.Mandates, c.Recalls
	// The swap moves the database and its log one after the other.
	return errors.Join(err, old.Close(), store.Settle(ctx, databaseIn(dir)))
}

func (r *Restored) carryKeys(dir, stage string) error {
	old, err := keylist.Load(dir)
	if err != nil {
		return err
	}
	restored, err := keylist.Load(stage)
	if err != nil {
		return err
	}
	for _, key := range old {
		was, listed := restored.Find(key.Kid)
		if !listed || key.RevokedAt == "" || key.RevokedAt == was.RevokedAt && key.RevocationReason == was.RevocationReason {
			continue
		}
		at, _ := key.RevokedAt.Value() // if it cannot be read, the key was never good
		if _, err := (keylist.Revocation{Name: key.Kid, At: at, Reason: key.RevocationReason}).InTrustList(stage); err != nil {
			return err
		}
		r.Carried.Keys++
	}
	return nil
}
