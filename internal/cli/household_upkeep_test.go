package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/store"
)

// A vaultRig has a data folder whose records are words such as a=1.
type vaultRig struct{ *remoteRig }

// newVaultRig has backed up a=1 b=1 c=1 to b.zip, and then changed a, erased b and added d.
func newVaultRig(t *testing.T) vaultRig {
	if testing.Short() {
		t.Skip("writes many files")
	}
	r := vaultRig{newFolderRig(t)}
	t.Setenv("COOKWALA_HOUSEHOLD_KEY", "")
	r.check(os.Mkdir("data", 0o700))
	r.change("a=1 b=1 c=1")
	r.run(0, "backup b.zip", "records and their master key")
	r.change("a=2 b d=1")
	return r
}

func (r vaultRig) withVault(use func(*vault.Vault)) {
	db, err := store.Open(r.Context(), "data/hub.db")
	r.check(err)
	defer db.Close()
	v, err := vault.Open(r.Context(), vault.Config{Dir: "data", Store: db})
	r.check(err)
	defer v.Close()
	use(v)
}

func wordRecords(words string) (records []vault.Record) {
	for word := range strings.FieldsSeq(words) {
		id, _, kept := strings.Cut(word, "=")
		if records = append(records, vault.Record{Kind: "word", ID: id}); kept {
			records[len(records)-1].Data = []byte("<" + word + ">")
		}
	}
	return records
}

// change erases a word that has no value.
func (r vaultRig) change(words string) {
	r.withVault(func(v *vault.Vault) { r.check(v.Apply(r.Context(), wordRecords(words)...)) })
}

func (r vaultRig) wordsIn(dir string) string {
	r.Helper()
	v, err := app.ReadVault(r.Context(), dir, "")
	r.check(err)
	var words []string
	for _, record := range v.Records("word") {
		words = append(words, strings.Trim(string(record.Data), "<>"))
	}
	return strings.Join(words, " ")
}

// want holds the folder's records, and all that its files can be made to give up
// with the help of old databases, to be these words.
func (r vaultRig) want(words string, oldDatabases ...[]byte) {
	r.Helper()
	if got := r.wordsIn("data"); got != words {
		r.Errorf("the folder has %q, want %q", got, words)
	}
	if got := r.recoverable(oldDatabases...); got != words {
		r.Errorf("the folder's files give up %q, want %q", got, words)
	}
}

// recoverable follows docs/household-storage.md, not the vault's code. It tries
// every key in the folder wherever its label occurs, in any file.
func (r vaultRig) recoverable(others ...[]byte) string {
	open := func(key, label, sealed []byte, slot int) []byte {
		block, err := aes.NewCipher(key)
		r.check(err)
		aead, _ := cipher.NewGCM(block)
		plain, _ := aead.Open(nil, label, sealed, binary.BigEndian.AppendUint64(nil, uint64(slot)))
		return plain
	}
	var masters, slotFiles [][]byte
	for _, data := range r.filesIn(".") {
		if key, err := hex.DecodeString(strings.TrimSpace(string(data))); err == nil && len(key) == 32 {
			masters = append(masters, key)
		}
	}
	for _, data := range r.filesIn("data") {
		if others = append(others, data); bytes.HasPrefix(data, []byte("cookwala slots 1")) {
			slotFiles = append(slotFiles, data)
		}
	}
	everything := append(slices.Concat(others...), make([]byte, 1040)...)
	var words []string
	for _, master := range masters {
		for _, file := range slotFiles {
			wrapper, _ := hkdf.Key(sha256.New, master, file[16:32], "cookwala household wrap", 32)
			for slot := 1; slot < len(file)/64; slot++ {
				label := file[64*slot:][:12]
				key := open(wrapper, label, file[64*slot+12:][:48], slot)
				for rest, found := everything, key != nil; found; {
					if _, rest, found = bytes.Cut(rest, label); found {
						words = append(words, regexp.MustCompile(`\w=\d+`).FindString(string(open(key, label, rest[:1040], slot))))
					}
				}
			}
		}
	}
	slices.Sort(words)
	return strings.TrimSpace(strings.Join(slices.Compact(words), " "))
}

func (r vaultRig) backedUp(name string) []byte {
	z, err := zip.OpenReader("b.zip")
	r.check(err)
	defer z.Close()
	data, err := fs.ReadFile(z, "data/"+name)
	r.check(err)
	return data
}

func TestRestoreBringsNothingErasedBack(t *testing.T) {
	r := newVaultRig(t)
	old := r.backedUp("hub.db")
	r.run(2, "restore b.zip --force --household all", "takes folder, backup or unchanged")
	r.run(0, "restore b.zip --force", `records \(3\) were kept as they now are`)
	r.want("a=2 c=1 d=1", old)
	r.withVault(func(v *vault.Vault) {
		r.check(v.Apply(t.Context(), wordRecords("c")...))
		r.want("a=2 d=1", old) // with the write-ahead log still there
	})

	// A restore that was cut off has the present rows aside.
	r.check(os.Mkdir("data/replaced-9", 0o700))
	r.check(os.Rename("data/hub.db", "data/replaced-9/hub.db"))
	r.put("data/hub.db", "A restore of this folder did not finish. Repeat it with --force.\n")
	r.run(0, "restore b.zip --force", `records \(2\) were kept`)

	r.change("a d")
	r.run(0, "restore b.zip --force", `records \(0\) were kept`)
	r.want("", old)
}

func TestRestoreKeepsAMissionsLogWithItsKey(t *testing.T) {
	r := newVaultRig(t)
	r.sql(`INSERT INTO mission_events VALUES ('erased', 0, x'01', x'01'), ('kept', 0, x'01', x'01')`)
	r.run(0, "backup c.zip", "records")
	r.sql(`DELETE FROM mission_events WHERE mission = 'erased'; INSERT INTO mission_events VALUES ('kept', 1, x'02', x'02')`)
	for _, c := range []struct {
		from         string
		erased, kept int
	}{{"folder", 0, 2}, {"backup", 1, 1}} {
		r.run(0, "restore c.zip --force --household "+c.from, "records")
		r.run(0, "doctor", "household")
		db, err := store.Open(t.Context(), "data/hub.db")
		r.check(err)
		erased, errErased := db.MissionRows(t.Context(), "erased")
		kept, errKept := db.MissionRows(t.Context(), "kept")
		if r.check(errors.Join(errErased, errKept, db.Close())); len(erased) != c.erased || len(kept) != c.kept {
			t.Errorf("from the %s there are %d and %d events", c.from, len(erased), len(kept))
		}
	}
}

func TestRestoreOfTheBackupsHousehold(t *testing.T) {
	r := newVaultRig(t)
	r.run(0, "restore b.zip --force --household backup", "are the backup's", "are back; erase", "until the household's next change")
	r.change("") // starting a hub loses nothing
	aside, _ := filepath.Glob("data/replaced-*")
	t.Setenv("COOKWALA_HOUSEHOLD_KEY", "data/household.key")
	if got := r.wordsIn(aside[0]); got != "a=2 c=1 d=1" {
		t.Errorf("what was moved aside has %q", got)
	}
	r.run(0, "doctor", "can still be read in data.replaced-")
	r.check(os.Mkdir("data/.restoring", 0o700)) // as a killed restore leaves it
	r.put("data/.restoring/household.slots", string(r.backedUp("household.slots")))
	r.change("c")
	r.want("a=1 b=1")
}

func TestRestoreOverADamagedHousehold(t *testing.T) {
	r := newVaultRig(t)
	r.put("data/hub.db", "wrecked")
	r.run(1, "restore b.zip --force", "2 of the backup's 3 have been erased or changed")
	r.run(0, "restore b.zip --force --household unchanged", "left out.*: 2; an allergy")
	r.want("c=1", r.backedUp("hub.db"))

	r.check(os.Remove("data/household.slots"))
	r.run(1, "restore b.zip --force --household unchanged", "nothing shows which")
	r.run(0, "restore b.zip --force", "are back; erase")
}

func TestStartingAgainWithoutTheMasterKey(t *testing.T) {
	r := newVaultRig(t)
	r.check(os.Remove("data/household.key"))
	r.run(1, "hub --port 0", "records are locked.*forget-household")
	r.run(2, "forget-household", "add --yes")
	r.run(1, "forget-household --yes --data mistyped", "not a hub's data folder")
	r.wantAbsent("mistyped")
	r.run(0, "forget-household --yes", "knows of no allergy")
	r.change("z=1")
	r.want("z=1")
	r.run(1, "restore b.zip --force", "was begun apart")
	r.run(0, "restore b.zip --force --household folder", `\(1\) were kept`)
}

func TestTheMasterKeyMovedToAStick(t *testing.T) {
	r := newVaultRig(t)
	r.check(os.Rename("data/household.key", "stick.key"))
	r.run(1, "doctor", "records are locked")
	r.run(0, "doctor --household-key stick.key", "3 records opens")
	r.run(0, "backup keyless.zip", "It has no household.key")
	r.run(0, "restore keyless.zip --force", "master key was not found", "were kept")
	r.run(0, "restore b.zip --force --household-key stick.key", "were kept")
	r.wantAbsent("data/household.key")
	r.run(0, "restore b.zip --force", "were kept", "move it out again")
	r.run(0, "doctor --household-key stick.key", "still in the folder")
	r.want("a=2 c=1 d=1")
}

func TestDoctorOnTheHouseholdsKeys(t *testing.T) {
	r := newVaultRig(t)
	// Slot 2 had the key of b, as it still would after a crash just before it was destroyed.
	slots := r.filesIn("data")["household.slots"]
	copy(slots[128:192], r.backedUp("household.slots")[128:])
	r.put("data/household.slots", string(slots))
	r.run(1, "doctor", "may open erased ones: 1")
	r.run(0, "backup later.zip")
	r.change("")
	r.run(0, "doctor")
	r.run(0, "restore later.zip --data trial")
	r.run(0, "doctor --data trial")
	if runtime.GOOS != "windows" {
		r.check(os.Chmod("data/household.slots", 0o640))
		r.check(os.Chmod("data/household.key", 0o604))
		r.run(1, "doctor", "access to household.slots", "access to household.key")
	}
	r.sql(`DELETE FROM household_records WHERE slot = 3`)
	r.run(1, "doctor", "has 2 of them and should have 3")
	r.run(1, "backup bad.zip", "no backup of data was made")
}

func TestBackupWhileTheHouseholdChanges(t *testing.T) {
	r := newVaultRig(t)
	r.withVault(func(v *vault.Vault) {
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan struct{})
		defer func() { stop(); <-ended }()
		go func() {
			defer close(ended)
			for i := 0; v.Apply(ctx, wordRecords(fmt.Sprintf("a=%d c=%[1]d d=%[1]d", i))...) == nil; i++ {
				runtime.Gosched()
			}
		}()
		for i := range 3 {
			r.run(0, fmt.Sprintf("backup %d.zip", i))
			r.run(0, fmt.Sprintf("restore %d.zip --data trial%[1]d", i))
			r.run(0, fmt.Sprintf("doctor --data trial%d", i), "3 records opens")
		}
	})
}
