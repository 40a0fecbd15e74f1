package cli

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/upkeep"
)

// An openBackup can be edited and packed again.
type openBackup struct {
	upkeep.Manifest
	entries map[string][]byte
}

// set adds or replaces a file, with a manifest that agrees.
func (b *openBackup) set(name string, data []byte) {
	b.entries["data/"+name] = data
	b.Files = slices.DeleteFunc(b.Files, func(f upkeep.File) bool { return f.Name == name })
	b.Files = append(b.Files, upkeep.File{Name: name, Size: int64(len(data)), Hash: fmt.Sprintf("sha256:%x", sha256.Sum256(data))})
}

func (r *remoteRig) repack(path string, edit func(*openBackup)) {
	z, err := zip.OpenReader(path)
	r.check(err)
	b := &openBackup{entries: map[string][]byte{}}
	for _, f := range z.File {
		b.entries[f.Name], err = fs.ReadFile(z, f.Name)
		r.check(err)
	}
	r.check(z.Close())
	r.check(json.Unmarshal(b.entries["manifest.json"], &b.Manifest))
	edit(b)
	b.entries["manifest.json"], err = json.Marshal(b.Manifest)
	r.check(err)

	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, data := range b.entries {
		entry, err := w.Create(name)
		r.check(err)
		_, err = entry.Write(data)
		r.check(err)
	}
	r.check(w.Close())
	r.put(path, packed.String())
}

func TestRestoreChecksEverythingFirst(t *testing.T) {
	sound := cookedFolder(t, "")
	edit := func(do func(*openBackup)) func(*remoteRig) { return func(r *remoteRig) { r.repack("b.zip", do) } }
	adding := func(name string) func(*remoteRig) { return edit(func(b *openBackup) { b.set(name, []byte("x")) }) }
	database := func(damage func(*remoteRig)) func(*remoteRig) {
		return func(r *remoteRig) {
			damage(r)
			r.repack("b.zip", func(b *openBackup) { b.set("hub.db", r.filesIn("data")["hub.db"]) })
		}
	}
	raw := func(do func([]byte) []byte) func(*remoteRig) {
		return func(r *remoteRig) { r.put("b.zip", string(do(r.filesIn(".")["b.zip"]))) }
	}
	for name, c := range map[string]struct {
		damage func(*remoteRig)
		want   string
	}{
		"absent":         {func(r *remoteRig) { r.check(os.Remove("b.zip")) }, "b.zip: "},
		"cut short":      {raw(func(z []byte) []byte { return z[:len(z)/2] }), "cut short"},
		"flipped bit":    {raw(func(z []byte) []byte { z[len(z)/3] ^= 4; return z }), "hub.db: it has changed"},
		"another kind":   {edit(func(b *openBackup) { b.Kind = "Photos" }), "not a backup"},
		"newer backup":   {edit(func(b *openBackup) { b.Format++ }), "newer cookwala"},
		"wrong hash":     {edit(func(b *openBackup) { b.entries["data/hub.key"][5]++ }), "hub.key: it has changed"},
		"wrong size":     {edit(func(b *openBackup) { b.Files[0].Size = 10 }), "does not have the size"},
		"vast size":      {edit(func(b *openBackup) { b.Files[0].Size = 1 << 62 }), "the limit is"},
		"missing file":   {edit(func(b *openBackup) { delete(b.entries, "data/hub.key") }), `hub.key" is missing`},
		"unlisted file":  {edit(func(b *openBackup) { b.entries["data/extra"] = nil }), "not a file of its manifest"},
		"no database":    {edit(func(b *openBackup) { b.Files = b.Files[1:] }), "has no hub.db"},
		"climbing name":  {adding("../escaped"), "not a name"},
		"windows name":   {adding(`a\..\..\escaped`), "not a name"},
		"absolute name":  {func(r *remoteRig) { adding(filepath.ToSlash(filepath.Join(r.TempDir(), "escaped")))(r) }, "not a name"},
		"stale log":      {adding("hub.db-wal"), "not a name"},
		"lock":           {adding("HUB.LOCK"), "not a name"},
		"not a database": {edit(func(b *openBackup) { b.set("hub.db", bytes.Repeat([]byte("text"), 500)) }), "not a database"},
		"empty database": {edit(func(b *openBackup) { b.set("hub.db", nil) }), "none of a hub's tables"},
		"lost page":      {database(func(r *remoteRig) { r.wipePage("executions_by_state") }), "database is damaged"},
		"newer database": {database(func(r *remoteRig) { r.sql(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`) }), "format 999"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRigOn(t, sound)
			r.run(0, "backup b.zip")
			c.damage(r)
			before := r.filesIn(".")
			r.run(1, "restore b.zip --force", c.want)
			r.run(1, "restore b.zip --data new", c.want)
			r.wantAbsent("new")
			if !reflect.DeepEqual(r.filesIn("."), before) {
				t.Error("a refusal changed some file")
			}
		})
	}
}

func TestRestoreByForceKeepsWhatWasForbiddenSince(t *testing.T) {
	r := newFolderRig(t)
	r.run(0, "key new --actor person:me -o me.key")
	r.run(0, "key new --actor person:lost -o lost.key")
	r.run(0, "key trust me.key lost.key --for mandates,recalls")
	r.run(0, "mandate issue --key me.key --agent agent:a --scope start_cooking --expires 1h -o m.json")
	recall := r.run(0, "recall issue steel-cut-oats --key me.key --reason food_safety --action block")
	_, kept := r.newToken("--role cook")
	_, leaked := r.newToken("--role cook")
	r.run(0, "backup b.zip", "has no hub.key")

	var crashed map[string][]byte
	withHub(t, "data", "--speed 1", func(r *remoteRig) {
		r.put("recall.json", recall)
		r.run(0, "recall send recall.json --token "+kept)
		r.run(0, "start tomato-soup --human-present --token "+kept)
		crashed = r.filesIn(os.Getenv("COOKWALA_DATA"))
	})
	for name, data := range crashed { // all that the hub wrote is now in a log that nobody has open
		r.put(filepath.Join("data", name), string(data))
	}
	r.run(0, "token revoke "+leaked)
	r.run(0, "mandate revoke m.json")
	r.run(0, "key revoke person:lost")

	r.run(1, "restore b.zip", "already has data; add --force")
	r.run(0, "restore b.zip --force", "revoked tokens 1, revoked mandates 1, revoked keys 1, recalls 1", "spending")
	r.run(1, "mandate check m.json --action start_cooking", "revoked")
	r.run(0, "key list --json", `"revocationReason": "compromised"`)
	withHub(t, "data", "", func(r *remoteRig) {
		r.run(0, "status --token "+kept, "No runs yet")
		r.run(1, "status --token "+leaked, "unauthorized")
		r.run(1, "start steel-cut-oats --token "+kept, "recipe_recalled")
	})

	aside, _ := filepath.Glob("data/replaced-*")
	r.run(0, "doctor --data "+strings.Join(aside, " "), `^ok +ledgers .*all 1`)
	if listed := r.run(0, "backup again.zip --json"); strings.Contains(listed, "replaced-") {
		t.Errorf("what was set aside is in the next backup: %s", listed)
	}
}

func TestRestoreOverAWreck(t *testing.T) {
	sound := cookedFolder(t, "")
	var crashed map[string][]byte
	withHub(t, filepath.Join(t.TempDir(), "data"), "--speed 1", func(r *remoteRig) {
		r.await(r.start("steel-cut-oats"), execution.Running)
		crashed = r.filesIn(os.Getenv("COOKWALA_DATA"))
	})
	for name, c := range map[string]struct {
		wreck func(*remoteRig)
		want  string
	}{
		"garbled database": {func(r *remoteRig) { r.put("data/hub.db", strings.Repeat("noise", 200)) }, "not everything could be carried"},
		"lost table":       {func(r *remoteRig) { r.wipePage("tokens") }, "not everything could be carried over: tokens"},
		"garbled recall":   {func(r *remoteRig) { r.sql(`INSERT INTO recalls VALUES ('sha256:0', x'7b')`) }, "recall .* is damaged"},
		"only another database's log": {func(r *remoteRig) {
			r.check(os.Remove("data/hub.db"))
			r.put("data/hub.db-wal", string(crashed["hub.db-wal"]))
			r.put("data/hub.db-shm", string(crashed["hub.db-shm"]))
		}, "revoke them again"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRigOn(t, sound)
			r.run(0, "backup b.zip")
			c.wreck(r)
			before := r.filesIn("data")
			var restored upkeep.Restored
			r.check(json.Unmarshal([]byte(r.run(0, "restore b.zip --force --json", c.want)), &restored))
			for name, data := range before {
				if !strings.HasSuffix(name, ".lock") && !bytes.Equal(r.filesIn(restored.Aside)[name], data) {
					t.Errorf("%s was not kept as it was", name)
				}
			}
			withHub(t, "data", "", func(r *remoteRig) { r.run(0, "doctor", `^ok +ledgers .*all 2`) })
		})
	}
}

func TestRestoreLeavesOtherFoldersAlone(t *testing.T) {
	r := newRigOn(t, cookedFolder(t, ""))
	r.run(0, "backup b.zip")
	r.check(os.Mkdir("photos", 0o700))
	r.put("photos/cake.jpg", "cake")
	r.run(1, "restore b.zip --force --data photos", "cake.jpg, and is not a data folder")
	if left := r.filesIn("photos"); len(left) != 1 || string(left["cake.jpg"]) != "cake" {
		t.Errorf("the folder now has %q", left)
	}
}

func TestFolderWithNoLiveToken(t *testing.T) {
	const warning = `none is live.*\s.*cookwala token create --role operator`
	r := newFolderRig(t)
	id, _ := r.newToken("--role cook --expires 1h")
	r.run(0, "doctor", `^ok +tokens .*1 of 1`)
	r.run(0, "doctor --now 2999-01-01T00:00:00Z", `^warning +tokens .*`+warning)
	r.run(0, "backup b.zip")
	r.run(0, "restore b.zip --force --json", `"noLiveToken": false`)

	r.run(0, "token revoke "+id)
	r.run(0, "restore b.zip --force --json", `"noLiveToken": true`, `^warning: .*`+warning)
	r.run(0, "doctor", `^warning +tokens .*`+warning)
	r.newToken("--role operator")
	r.run(0, "doctor", `^ok +tokens .*1 of 2`)
}
