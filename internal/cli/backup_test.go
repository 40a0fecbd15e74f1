package cli

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/cookwala/cookwala/execution"
)

func TestBackupWhileCooking(t *testing.T) {
	r := newRemoteRig(t, "--speed", "1")
	r.run(0, "key new --actor org:catalog -o org.key")
	r.run(0, "key trust org.key --for recalls")
	r.check(os.Mkdir("data/later", 0o700))
	r.put("data/later/feature.json", "{}")
	id := r.start("steel-cut-oats")
	r.await(id, execution.Running)

	r.run(0, "backup b.zip", "^Backed up", "private key")
	r.run(0, "status "+id, `^State: +running`)
	if info, err := os.Stat("b.zip"); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is %v (%v)", info, err)
	}
	r.run(1, "restore b.zip --force", "hub is running")

	r.run(0, "restore b.zip --data copy", "revoke them again", "send them again", "caps", "asks for none")
	was, is := r.filesIn("data"), r.filesIn("copy")
	for _, name := range []string{"hub.key", "trust.json", "later/feature.json"} {
		if len(is[name]) == 0 || !slices.Equal(is[name], was[name]) {
			t.Errorf("%s came back as %q", name, is[name])
		}
	}
	withHub(t, "copy", "", func(r *remoteRig) {
		r.run(0, "status "+id, `^State: +stopped`, "never restarts heat")
		r.run(0, "doctor", `^ok +ledgers .*all 1`)
	})
}

// At full speed the hub commits all the time, so a torn copy would show.
func TestBackupsAndTheDoctorSeeOneMoment(t *testing.T) {
	r := newRemoteRig(t, "--speed", "max")
	for range 5 {
		id, out := r.start("steel-cut-oats"), t.TempDir()
		r.run(0, "backup -o "+filepath.Join(out, "b.zip"))
		r.run(0, "doctor")
		r.run(0, "restore "+filepath.Join(out, "b.zip")+" --data "+filepath.Join(out, "copy"))
		r.run(0, "doctor --data "+filepath.Join(out, "copy"))
		r.run(0, "status --follow "+id)
	}
}

func TestBackupRefusals(t *testing.T) {
	r := newRigOn(t, cookedFolder(t, ""))
	r.check(os.Mkdir("out", 0o700))
	r.put("out/taken.zip", "last week's")
	r.run(1, "backup out/taken.zip", "never overwrites")
	r.run(1, "backup data/b.zip", "inside the data folder")
	r.run(1, "backup absent/b.zip", "cannot write in absent")
	r.run(1, "backup out/b.zip --data typo", "not a hub's data folder")
	r.wantAbsent("typo")
	r.run(2, "backup")
	r.run(2, "backup -")
	r.run(2, "backup out/a.zip -o out/b.zip")
	if os.Symlink("nowhere", "data/link") == nil {
		r.run(1, "backup out/b.zip", "link is neither a file")
		r.check(os.Remove("data/link"))
	}
	r.wipePage("ledger_events")
	r.run(1, "backup out/b.zip", "no backup of data was made.*malformed")

	if left := r.filesIn("out"); len(left) != 1 || string(left["taken.zip"]) != "last week's" {
		t.Errorf("the refusals left %v", slices.Collect(maps.Keys(left)))
	}
}
