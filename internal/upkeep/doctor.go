package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// A Level is how much a finding matters.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	// Failure is a record that cannot be relied on, or a hub that cannot safely run.
	Failure Level = "failure"
)

// A Finding is the outcome of a check. All but those that are OK have a remedy.
type Finding struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitzero"`
}

// A Report is what the doctor found. It is OK if nothing is a failure.
type Report struct {
	OK         bool      `json:"ok"`
	HubRunning bool      `json:"hubRunning"`
	Findings   []Finding `json:"findings"`
}

const restoreRemedy = "stop the server and run 'cookwala restore --force' with a backup from before the damage; the present files are kept"

// An exam is a report in the making.
type exam struct {
	Report
	dir, masterKey string
	now            time.Time
	// hubKey and trusted are empty if they cannot be read.
	hubKey, trusted trust.Keyring
}

// Examine checks a data folder, on which a hub may be running, and changes
// nothing. Its error is that of ctx; all else is a finding.
func Examine(ctx context.Context, dir, householdKey string, now time.Time) (*Report, error) {
	x := &exam{dir: dir, masterKey: datadir.MasterKey(dir, householdKey), now: now}
	if x.folder() {
		x.hub() // before the database is opened here, which would look like a hub's doing
		x.disk(freeSpace(dir))
		x.key()
		x.trustList()
		x.database(ctx)
		x.rescue(ctx)
		x.node(ctx)
	}
	x.OK = !slices.ContainsFunc(x.Findings, func(f Finding) bool { return f.Level == Failure })
	return &x.Report, ctx.Err()
}

func (x *exam) find(check string, level Level, remedy, format string, args ...any) {
	x.Findings = append(x.Findings, Finding{check, level, fmt.Sprintf(format, args...), remedy})
}

func (x *exam) pass(check, format string, args ...any) { x.find(check, OK, "", format, args...) }

// folder reports whether there is anything to examine.
func (x *exam) folder() bool {
	const check = "folder"
	names, err := contents(x.dir)
	if err != nil || names == nil {
		why := "it is empty"
		if err != nil {
			why = cause(err).Error()
		}
		x.find(check, Failure, "give a hub's folder with --data, as the user that the hub runs as", "%s is not a data folder: %s", x.dir, why)
		return false
	}
	info, err := os.Stat(x.dir)
	if err != nil || runtime.GOOS == "windows" { // where a mode does not say who has access
		x.pass(check, "%s is there; who has access to it was not checked", x.dir)
		return true
	}
	before := len(x.Findings)
	switch mode := info.Mode().Perm(); {
	case mode&0o022 != 0:
		x.find(check, Failure, "run: chmod 700 "+x.dir, "other users can replace the files in it: its mode is %04o", mode)
	case mode&0o700 != 0o700:
		x.find(check, Failure, "run: chmod 700 "+x.dir, "its owner cannot write in it: its mode is %04o", mode)
	case mode&0o077 != 0:
		x.find(check, Warning, "run: chmod 700 "+x.dir, "other users can look into it: its mode is %04o", mode)
	}
	for _, name := range names {
		path, forbidden := filepath.Join(x.dir, name), os.FileMode(0o022)
		if isDatabase(name) || slices.Contains(sideFiles, name) || name == datadir.HouseholdSlots || name == datadir.HouseholdKey {
			forbidden = 0o077
		}
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&forbidden != 0 {
			x.find(check, Failure, "run: chmod go= "+path, "other users have access to %s: its mode is %04o", name, info.Mode().Perm())
		}
	}
	if len(x.Findings) == before {
		x.pass(check, "only its owner has access to %s", x.dir)
	}
	return true
}

func (x *exam) hub() {
	const check = "hub"
	// Testing a lock means holding it for a moment, which would turn away a hub
	// that started just then. Without a write-ahead log, there is no need to.
	held, hubOpen := false, store.HasWAL(databaseIn(x.dir))
	if hubOpen || store.HasWAL(rescueIn(x.dir)) || store.HasWAL(nodeIn(x.dir)) {
		lock := flock.New(filepath.Join(x.dir, datadir.Lock), flock.SetFlag(os.O_RDONLY))
		free, err := lock.TryRLock()
		lock.Close()
		if err != nil && !os.IsNotExist(err) {
			x.find(check, Warning, "run this as the user that the hub runs as", "cannot tell whether a hub is running: %v", err)
			return
		}
		held = err == nil && !free
	}
	switch x.HubRunning = held && hubOpen; {
	case x.HubRunning:
		x.pass(check, "a hub is running on this folder")
	case held && store.HasWAL(nodeIn(x.dir)):
		x.pass(check, "a node is running on this folder")
	case held:
		x.pass(check, "a rescue server is running on this folder")
	default:
		x.pass(check, "no hub is running on this folder")
	}
}

func (x *exam) disk(free int64, err error) {
	const (
		check          = "disk"
		remedy         = "free some space; a hub whose disk is full stops its run and refuses new ones"
		least, comfort = 16e6, 250e6
	)
	switch {
	case err != nil:
		x.find(check, Warning, "check it by other means", "cannot tell how much space is free: %v", err)
	case free < least:
		x.find(check, Failure, remedy, "only %s is free", Size(free))
	case free < comfort:
		x.find(check, Warning, remedy, "only %s is free", Size(free))
	default:
		x.pass(check, "%s is free", Size(free))
	}
}

func (x *exam) database(ctx context.Context) {
	const check = "database"
	switch path := databaseIn(x.dir); {
	case halfRestored(x.dir):
		x.find(check, Failure, "repeat it with --force; any earlier files are in "+filepath.Join(x.dir, datadir.AsidePrefix+"*"), "a restore did not finish")
		return
	case !exists(path) && exists(filepath.Join(x.dir, datadir.HubKey)):
		x.find(check, Failure, restoreRemedy, "%s is missing; a hub would start with no records and no tokens", datadir.Database)
		return
	case !exists(path) && len(databasesIn(x.dir)) > 0:
		return // a rescue program or a node needs no hub
	case !exists(path):
		x.pass(check, "there is none yet; a hub makes it when it first starts")
		return
	}
	view, err := store.Inspect(ctx, databaseIn(x.dir))
	if err != nil {
		x.find(check, Failure, restoreRemedy, "%v", err)
		return
	}
	defer view.Close()
	if !x.format(view.Format) {
		return
	}
	if err := view.Integrity(ctx); err != nil {
		x.find(check, Failure, restoreRemedy, "it is damaged, so no record was checked: %v", err)
		return
	}
	x.pass(check, "every page and index is sound")
	if err := cmp.Or(x.records(ctx, view), x.witnessing(ctx, view), x.tokens(ctx, view), x.household(ctx, view)); err != nil {
		x.find(check, Failure, restoreRemedy, "the records cannot be read: %v", err)
	}
}

// soundDatabase opens a rescue program's or a node's, if it is there, undamaged and
// in the latest format. Without is what a server would have if it had been lost.
func (x *exam) soundDatabase(ctx context.Context, check, name, without string) *store.View {
	switch has := exists(filepath.Join(x.dir, name)); {
	case halfRestored(x.dir):
		return nil // which has been said
	case !has && exists(filepath.Join(x.dir, keyOf[name])):
		x.find(check, Failure, restoreRemedy, "%s is missing; unless it is given --database, a server would start with %s", name, without)
		return nil
	case !has:
		return nil
	}
	view, err := inspect(ctx, x.dir, name)
	if err != nil {
		x.find(check, Failure, restoreRemedy, "%v", err)
		return nil
	}
	if err := view.Known(); err != nil {
		remedy := restoreRemedy
		if view.Format > 0 {
			remedy = "use the newer cookwala that wrote it"
		}
		x.find(check, Failure, remedy, "%s: %v", name, err)
	} else if err := view.Integrity(ctx); err != nil {
		x.find(check, Failure, restoreRemedy, "%s is damaged, so no record was checked: %v", name, err)
	} else if view.Format < view.Latest() {
		x.find(check, Warning, "take a backup first, since an upgrade cannot be undone",
			"%s is in format %d, which its next use will upgrade to %d; its records were not checked", name, view.Format, view.Latest())
	} else {
		x.pass(check, "every page and index of %s is sound", name)
		return view
	}
	view.Close()
	return nil
}

// format reports whether the tables can be read.
func (x *exam) format(have int) bool {
	const check = "format"
	switch latest := store.LatestFormat(); {
	case have == 0:
		x.find(check, Failure, restoreRemedy, "%s has none of a hub's tables", datadir.Database)
		return false
	case have > latest:
		x.find(check, Failure, "use the newer cookwala that wrote it", "the data is in format %d and this program knows up to %d", have, latest)
		return false
	case have < latest:
		x.find(check, Warning, "take a backup first, since an upgrade cannot be undone", "the data is in format %d, which this program's hub will upgrade to %d", have, latest)
	default:
		x.pass(check, "the data is in format %d, the latest", have)
	}
	return true
}

func (x *exam) witnessing(ctx context.Context, view *store.View) error {
	const check = "witness"
	w, err := view.Witnessing(ctx)
	if err != nil {
		return err
	}
	// Every closed ledger is marked as waiting, whether or not the hub has a witness.
	hasWitness := w.Given+w.Refused > 0 || len(x.trusted.For(trust.ForLedgers)) > 0
	if w.Refused > 0 {
		x.find(check, Warning, "this follows a restore to the middle of a run; if there was none, someone else may have the hub's key",
			"ledgers refused by a witness that holds another history: %d", w.Refused)
	}
	switch {
	case w.Wanted > 0 && hasWitness:
		x.find(check, Warning, "run the hub with --witness; its log says why a witness does not answer", "ledgers waiting for a witness: %d", w.Wanted)
	case w.Refused == 0:
		x.pass(check, "closed ledgers that a witness has signed: %d of %d", w.Given, w.Given+w.Wanted)
	}
	return nil
}
