package upkeep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/store"
)

const householdCheck = "household"

func (x *exam) household(ctx context.Context, view *store.View) error {
	image, err := vault.Capture(ctx, x.dir, view)
	if err == nil {
		err = image.Check(x.masterKey)
	}
	switch fault, is := errors.AsType[*vault.Fault](err); {
	case is:
		x.find(householdCheck, Failure, fault.Remedy, "%v, so a hub will not start: %s", fault.Unwrap(), fault.Cause)
		return nil
	case err != nil:
		return err
	case image.Records == 0:
		x.pass(householdCheck, "there are no household records")
	default:
		x.pass(householdCheck, "each of the household's %d records opens", image.Records)
	}
	x.masterKeyFile()
	copies, err := vault.CopiesIn(x.dir)
	for _, path := range copies {
		x.find(householdCheck, Warning, "to keep them, move that folder elsewhere; otherwise the household's next change destroys their keys",
			"a restore left household records that can still be read in %s", filepath.Dir(path))
	}
	return errors.Join(err, x.strayKeys(ctx, view, image))
}

func (x *exam) masterKeyFile() {
	own := filepath.Join(x.dir, datadir.HouseholdKey)
	named, err := os.Stat(x.masterKey)
	inFolder, absent := os.Stat(own)
	if err != nil || absent == nil && os.SameFile(named, inFolder) {
		return // the folder's check has seen to it
	}
	if absent == nil {
		x.find(householdCheck, Warning, "delete it, if it is a copy of "+x.masterKey, "%s is still in the folder, and so in every backup", datadir.HouseholdKey)
	}
	// A credential from systemd may be open to its group.
	if mode := named.Mode().Perm(); mode&0o027 != 0 && runtime.GOOS != "windows" {
		x.find(householdCheck, Warning, "run: chmod go= "+x.masterKey+" (or mount a stick with umask=077)", "other users have access to the master key: its mode is %04o", mode)
	}
}

// strayKeys leaves out those of a change that a running hub has since finished.
func (x *exam) strayKeys(ctx context.Context, view *store.View, image *vault.Image) error {
	strays := image.Strays()
	if len(strays) == 0 {
		return nil
	}
	later, err := vault.Capture(ctx, x.dir, view)
	if err != nil {
		return err
	}
	still := slices.Sorted(slices.Values(later.Strays()))
	strays = slices.DeleteFunc(strays, func(label string) bool { _, found := slices.BinarySearch(still, label); return !found })
	switch {
	case len(strays) == 0:
	case x.HubRunning:
		x.find(householdCheck, Warning, "a change may be under way, so run this again; if they stay, restart the hub, which destroys them", "keys that no record uses: %d", len(strays))
	default:
		x.find(householdCheck, Failure, "start the hub, which destroys them", "keys that no record uses, and that may open erased ones: %d", len(strays))
	}
	return nil
}
