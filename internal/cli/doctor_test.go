package cli

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/upkeep"
	"github.com/cookwala/cookwala/trust"
)

// withHub runs a hub on a data folder for as long as use takes.
func withHub(t *testing.T, dir string, flags string, use func(*remoteRig)) {
	t.Helper()
	dir, err := filepath.Abs(dir)
	if err != nil || !t.Run("hub", func(t *testing.T) {
		r := newRemoteRig(t, append(strings.Fields(flags), "--data", dir)...)
		t.Setenv("COOKWALA_DATA", dir)
		use(r)
	}) {
		t.FailNow()
	}
}

// cookedFolder returns the files of a data folder in which execution 1 was
// served and execution 2 refused.
func cookedFolder(t *testing.T, flags string) map[string][]byte {
	dir := filepath.Join(t.TempDir(), "data")
	withHub(t, dir, "--speed max "+flags, func(r *remoteRig) {
		r.run(0, "start steel-cut-oats --follow")
		r.run(1, "start tomato-soup", "^Refused")
	})
	return (&remoteRig{T: t}).filesIn(dir)
}

// newRigOn is a working folder with those files in its data folder, and no hub.
func newRigOn(t *testing.T, files map[string][]byte) *remoteRig {
	r := newFolderRig(t)
	r.check(os.Mkdir("data", 0o700))
	for name, data := range files {
		r.put(filepath.Join("data", name), string(data))
	}
	return r
}

func (r *remoteRig) put(path, text string) {
	r.Helper()
	r.check(os.WriteFile(path, []byte(text), 0o600))
}

// sql changes the data folder's database behind the hub's back.
func (r *remoteRig) sql(statement string, args ...any) {
	r.Helper()
	db, err := sql.Open("sqlite", "data/hub.db")
	r.check(err)
	defer db.Close()
	_, err = db.ExecContext(r.Context(), statement, args...)
	r.check(err)
}

// wipePage zeroes the first page of a table or an index.
func (r *remoteRig) wipePage(name string) {
	r.Helper()
	db, err := sql.Open("sqlite", "data/hub.db")
	r.check(err)
	var page, size int
	r.check(db.QueryRow(`SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?`, name).Scan(&page, &size))
	r.check(db.Close())
	data := r.filesIn("data")["hub.db"]
	clear(data[(page-1)*size : page*size])
	r.put("data/hub.db", string(data))
}

// witness has witness.key countersign execution 1, and lets spoil change the result.
func (r *remoteRig) witness(spoil func([]byte) []byte) {
	r.run(0, "key new --actor org:witness -o witness.key")
	signer, err := trust.ReadSigner("witness.key")
	r.check(err)
	db, err := sql.Open("sqlite", "data/hub.db")
	r.check(err)
	var raw []byte
	r.check(db.QueryRow(`SELECT checkpoint FROM ledger_checkpoints WHERE ` + ofServed).Scan(&raw))
	r.check(db.Close())
	checkpoint, err := ledger.ReadCheckpoint(raw)
	r.check(err)
	raw, err = checkpoint.Countersign(signer, time.Now())
	r.check(err)
	r.sql(`UPDATE ledger_checkpoints SET checkpoint = ? WHERE `+ofServed, spoil(raw))
	r.sql(`UPDATE ledger_checkpoints SET witness = 'given'`)
}

const ofServed = `log = (SELECT id FROM executions WHERE n = 1)`

// diagnose runs the doctor, and returns a line for each finding that is not ok.
func (r *remoteRig) diagnose(code int) string {
	r.Helper()
	var report upkeep.Report
	r.check(json.Unmarshal([]byte(r.run(code, "doctor --json")), &report))
	var lines string
	for _, f := range report.Findings {
		if f.Level == upkeep.OK || f.Check == "disk" { // which is this machine's
			continue
		}
		if lines += string(f.Level) + " " + f.Check + ": " + f.Message + "\n"; f.Remedy == "" {
			r.Errorf("no remedy for %q", f.Message)
		}
	}
	return lines
}

func TestDoctorFindsEachDamage(t *testing.T) {
	sound := cookedFolder(t, "")
	change := func(statement string) func(*remoteRig) { return func(r *remoteRig) { r.sql(statement) } }
	edit := func(table, column, from, to string) func(*remoteRig) {
		return change(`UPDATE ` + table + ` SET ` + column + ` = cast(replace(cast(` + column + ` AS TEXT), '` + from + `', '` + to + `') AS BLOB)`)
	}
	overwrite := func(name, text string) func(*remoteRig) { return func(r *remoteRig) { r.put("data/"+name, text) } }
	remove := func(name string) func(*remoteRig) { return func(r *remoteRig) { r.check(os.Remove("data/" + name)) } }
	chmod := func(name string, mode os.FileMode) func(*remoteRig) {
		return func(r *remoteRig) {
			if runtime.GOOS == "windows" {
				r.Skip("a mode does not say who has access")
			}
			r.check(os.Chmod("data/"+name, mode))
		}
	}
	replaceKey := func(r *remoteRig) {
		r.check(os.Rename("data/hub.key", "old.key"))
		r.run(0, "key new -o data/hub.key")
	}

	for name, c := range map[string]struct {
		damage func(*remoteRig)
		// want matches all that is not ok.
		want string
	}{
		"none":            {func(*remoteRig) {}, ""},
		"readable folder": {chmod("", 0o755), "warning folder: .*0755"},
		"writable folder": {chmod("", 0o777), "failure folder: .*0777"},
		"readable data":   {chmod("hub.db", 0o644), "failure folder: .*hub.db.*"},
		"readable key":    {chmod("hub.key", 0o640), "failure key: .*0640"},
		"garbled key":     {overwrite("hub.key", "{"), "failure key: .*\nfailure ledgers: .*"},
		"missing key":     {remove("hub.key"), "failure key: hub.key is missing.*\nfailure ledgers: .*"},
		"another key":     {replaceKey, "failure ledgers: .*not the hub's: 2 of 2.*"},
		"earlier key": {func(r *remoteRig) {
			replaceKey(r)
			r.run(0, "key trust old.key --for ledgers")
		}, "warning ledgers: .*on the trust list.*\nwarning witness: .*"},
		"lapsed key": {func(r *remoteRig) {
			r.sql(`DELETE FROM executions; DELETE FROM ledger_events`)
			remove("hub.key")(r)
			r.run(0, "key new -o data/hub.key --now 2001-01-01T00:00:00Z --valid-until 2002-01-01T00:00:00Z")
		}, "failure key: .*cannot sign now.*"},

		"garbled trust list": {overwrite("trust.json", `{"keys": [`), "failure trust: .*trust.json.*"},
		"test key": {func(r *remoteRig) {
			r.run(0, "key trust did:key:z6MktwupdmLXVVqTzCw4i46r4uGyosGXRnR3XjN4Zq7oMMsw --for recalls --allow-test-keys")
		}, "failure trust: .*published test key.*"},
		"unusable key": {overwrite("trust.json", `{"keys": [{"kid": "k", "alg": "EdDSA", "publicKey": "AAAA", "validFrom": "2020-01-01T00:00:00Z", "x-trusted-for": ["recalls"]}]}`),
			"warning trust: k verifies nothing.*"},

		"missing database": {remove("hub.db"), "failure database: hub.db is missing.*"},
		"no database":      {overwrite("hub.db", strings.Repeat("a shopping list\n", 50)), "failure database: .*not a database.*"},
		"emptied database": {overwrite("hub.db", ""), "failure format: .*none of a hub's tables"},
		"lost page":        {func(r *remoteRig) { r.wipePage("executions_by_state") }, "failure database: it is damaged.*"},
		"lost table":       {change(`DROP TABLE ledger_events`), "failure database: the records cannot be read.*"},
		"newer format":     {change(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`), "failure format: .*999.*"},
		"older format":     {change(`DELETE FROM goose_db_version WHERE version_id > 1`), "warning format: the data is in format 1,.*"},

		"edited event":    {edit("ledger_events", "event", "steel-cut", "steal-cut"), "failure ledgers: .*1 of 2.*event 0 was changed.*"},
		"lost event":      {change(`DELETE FROM ledger_events WHERE seq = 2`), "failure ledgers: .*event 2 is missing.*"},
		"lost ledger":     {change(`DELETE FROM ledger_events WHERE ` + ofServed), "failure ledgers: .*no events"},
		"edited log":      {edit("executions", "log", `"served"`, `"failed"`), "failure ledgers: .*execution log.*"},
		"lost log":        {change(`UPDATE executions SET log = NULL`), "failure statuses: .*1 of 2.*log is missing"},
		"lost status":     {change(`DELETE FROM executions WHERE n = 2`), "failure statuses: .*no status"},
		"lost checkpoint": {change(`DELETE FROM ledger_checkpoints`), "failure statuses: .*2 of 2.*checkpoint is missing"},
		"wrong seq":       {change(`UPDATE executions SET seq = seq + 1`), "failure statuses: .*its seq is.*"},
		"wrong head":      {change(`UPDATE executions SET head = 'genesis'`), "failure statuses: .*its head.*"},
		"wrong state":     {change(`UPDATE executions SET state = 'failed' WHERE n = 1`), "failure statuses: .*its state is failed.*"},
		"edited status":   {edit("executions", "status", `"completed"`, `"stopped"`), "failure statuses: .*as stopped.*"},
		"garbled status":  {edit("executions", "status", `{`, `[`), "failure statuses: .*cannot be read"},
		"moved ledger": {change(`UPDATE executions SET id = id || 'x'; UPDATE ledger_events SET log = log || 'x'; UPDATE ledger_checkpoints SET log = log || 'x'`),
			"failure statuses: .*its ledger is that of.*"},

		"awaited witness":  {change(`UPDATE ledger_checkpoints SET witness = 'given' WHERE ` + ofServed), "warning witness: .*waiting.*: 1"},
		"refusing witness": {change(`UPDATE ledger_checkpoints SET witness = 'refused'`), "warning witness: .*refused.*: 2"},
		"unknown witness":  {func(r *remoteRig) { r.witness(bytes.Clone) }, "warning witness: .*not trusted: 1 of 2.*"},
		"trusted witness": {func(r *remoteRig) {
			r.witness(bytes.Clone)
			r.run(0, "key trust witness.key --for ledgers")
		}, ""},
		"false witness": {func(r *remoteRig) {
			r.witness(func(c []byte) []byte { return bytes.ReplaceAll(c, []byte("org:witness"), []byte("org:another")) })
			r.run(0, "key trust witness.key --for ledgers")
		}, "failure ledgers: .*a witness of.*"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRigOn(t, sound)
			c.damage(r)
			code, before := exitOK, r.filesIn("data")
			if strings.Contains(c.want, "failure") {
				code = exitRefused
			}
			if found := strings.TrimSpace(r.diagnose(code)); !regexp.MustCompile("^" + c.want + "$").MatchString(found) {
				t.Errorf("found\n%s\nwant\n%s", found, c.want)
			}
			if !reflect.DeepEqual(r.filesIn("data"), before) {
				t.Error("the folder has changed")
			}
		})
	}
}

func TestDoctorOnHashOnlyLedgers(t *testing.T) {
	r := newRigOn(t, cookedFolder(t, "--hash-only"))
	r.run(0, "doctor", `^ok +ledgers .*all 2`)
	r.sql(`UPDATE executions SET state = 'failed' WHERE n = 1`)
	r.run(1, "doctor", `^failure +statuses .*ledger ends in another\n +remedy: `)
	r.sql(`UPDATE executions SET state = 'completed' WHERE n = 1; UPDATE ledger_events SET payload = NULL`)
	r.run(0, "doctor", `^ok +statuses .*2 of 2`)
}

func TestDoctorBesideAHubAndAfterItsCrash(t *testing.T) {
	hub := newRemoteRig(t, "--speed", "1")
	hub.await(hub.start("steel-cut-oats"), execution.Running)
	hub.run(0, "doctor", `^ok +hub +a hub is running`, `^ok +ledgers .*all 1`, `^ok +runs`)

	// The files as they stand are what a power cut would leave.
	crashed := hub.filesIn("data")
	t.Run("crashed", func(t *testing.T) {
		r := newRigOn(t, crashed)
		r.run(0, "doctor", `^ok +hub +no hub is running`, `^warning +runs +runs left unfinished: 1 of 1`)
		for _, name := range []string{"hub.db", "hub.db-wal"} {
			if !bytes.Equal(r.filesIn("data")[name], crashed[name]) {
				t.Errorf("%s has changed", name)
			}
		}
		withHub(t, "data", "", func(r *remoteRig) { r.run(0, "doctor", `^ok +runs`, `^ok +statuses .*1 of 1`) })
	})
}

func TestDoctorMakesNoFolder(t *testing.T) {
	r := newFolderRig(t)
	r.run(1, "doctor", `^failure +folder +data is not a data folder`)
	r.wantAbsent("data")
	r.run(0, "token create --role cook")
	r.run(0, "doctor", `^ok +key +there is none yet`)
}
