package cli

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/ledger/witness"
	"github.com/cookwala/cookwala/trust"
)

// A servedProgram is a command that serves food rescue from the folder "data".
type servedProgram struct {
	*remoteRig
	// stop ends it, and returns all that it has printed and logged.
	stop func() (greeting, log string)
}

func (r *remoteRig) serveProgram(command string) *servedProgram {
	r.Helper()
	ctx, cancel := context.WithCancel(r.Context())
	out, stdout := io.Pipe()
	var greeting, log strings.Builder
	address, ended := make(chan string, 1), make(chan struct{})
	go func() {
		defer stdout.Close()
		Run(ctx, strings.Fields(command+" --port 0"), nil, stdout, &log)
	}()
	go func() {
		defer close(ended)
		defer close(address)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if greeting.WriteString(lines.Text() + "\n"); strings.HasPrefix(lines.Text(), "Food rescue is at") {
				address <- regexp.MustCompile(`http://[\d.:]+`).FindString(lines.Text())
			}
		}
	}()
	s := &servedProgram{&remoteRig{r.T, <-address}, func() (string, string) { cancel(); <-ended; return greeting.String(), log.String() }}
	r.Cleanup(func() { s.stop() })
	if s.url == "" {
		r.Fatal(s.stop())
	}
	return s
}

func (s *servedProgram) call(status int, secret, line, body string) string {
	s.Helper()
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	s.check(err)
	req.Header.Set("Authorization", "Bearer "+secret)
	req.Header.Set("Idempotency-Key", fmt.Sprintf("%.100s", "key "+line+body))
	resp, err := http.DefaultClient.Do(req)
	s.check(err)
	defer resp.Body.Close()
	reply, _ := io.ReadAll(resp.Body)
	if resp.StatusCode != status {
		s.Fatalf("%s gives %s: %s", line, resp.Status, reply)
	}
	return string(reply)
}

// offerRice posts an offer that stays open, and returns it as it is stored.
func (s *servedProgram) offerRice(secret, id string) string {
	s.Helper()
	return s.call(201, secret, "POST /offers", `{"id": "`+id+`", "profile": "0.2.0", "kind": "Offer", "donor": "org:test.shop", "state": "offered",
		"site": {"country": "EG", "admin1": "Cairo"}, "window": {"from": "2020-01-01T00:00:00Z", "to": "2999-01-01T00:00:00Z"},
		"items": [{"name": "Rice", "kg": 5, "storage": "ambient"}]}`)
}

func (r *remoteRig) addMember(args string) string {
	r.Helper()
	return strings.TrimSpace(r.run(0, "rescue org add "+args))
}

func (r *remoteRig) alterRescue(statement string) {
	r.Helper()
	db, err := sql.Open("sqlite", "data/rescue.db")
	r.check(err)
	defer db.Close()
	_, err = db.ExecContext(r.Context(), statement)
	r.check(err)
}

func TestAProgramIsServedAloneOrOnAHub(t *testing.T) {
	r := newFolderRig(t)
	t.Setenv("COOKWALA_HUB_TOKEN", "")
	first := r.serveProgram("rescue serve --verbose")
	first.call(200, "", "GET /healthz", "")
	first.call(404, "", "GET /v1/executions", "")
	r.run(1, "rescue serve --port 0", "is running on this data folder")
	r.run(1, "hub --port 0", "is running on this data folder")
	r.run(0, "doctor", "a rescue server is running")
	greeting, log := first.stop()
	secret := regexp.MustCompile(`cwr_\w+`).FindString(greeting)
	if r.wantAbsent("data/hub.db"); secret == "" || strings.Contains(log, secret) {
		t.Fatalf("it says %s\nand logs %s", greeting, log)
	}

	onHub := r.serveProgram("hub --rescue")
	onHub.call(200, "", "GET /v1/executions", "")
	onHub.call(401, "", "GET /offers", "")
	onHub.offerRice(secret, "of-1")
	if greeting, _ := onHub.stop(); strings.Contains(greeting, "cwr_") {
		t.Errorf("a second start says %s", greeting)
	}
	r.run(2, "rescue serve --url https://rescue.example/path", "no path")
	r.run(2, "rescue serve --witness partner", "--witness takes")
}

func TestTheOperatorAddsAWebhook(t *testing.T) {
	r := newFolderRig(t)
	r.run(1, "rescue webhook list", "has no rescue records")
	shop, heard := r.addMember("org:test.shop"), make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		heard <- string(body)
	}))
	defer receiver.Close()
	s := r.serveProgram("rescue serve")
	r.run(1, "rescue webhook add stock", "http or https URL")
	r.run(1, "rescue webhook add "+receiver.URL+" --event offer.eaten", "the events are offer.created")
	r.run(1, "rescue webhook add "+receiver.URL+" --org org:test.absent", "no organization")
	secret := r.run(0, "rescue webhook add "+receiver.URL+" --org org:test.shop", `^whsec_\S+$`)
	s.offerRice(shop, "of-1")
	if body := <-heard; !strings.Contains(body, `"offer.created"`) {
		t.Errorf("the receiver got %s", body)
	}
	list := r.run(0, "rescue webhook list --json", `"org": "org:test.shop"`)
	if strings.Contains(list+r.run(0, "rescue webhook list"), strings.TrimSpace(secret)) {
		t.Errorf("the secret is shown again: %s", list)
	}
	id := regexp.MustCompile(`wh-\w+`).FindString(list)
	r.run(0, "rescue webhook remove "+id)
	r.run(1, "rescue webhook remove "+id, "no webhook")
	r.run(0, "rescue webhook list --json", `^\[\]$`)
}

var didKey = regexp.MustCompile(`did:key:\w+`)

func TestAPartnerVerifiesAndCountersignsTheAuditLog(t *testing.T) {
	r := newFolderRig(t)
	shop := r.addMember("org:test.shop")
	s := r.serveProgram("rescue serve")
	offer := s.offerRice(shop, "of-1")
	r.put("offer.json", offer)
	r.put("forged.json", strings.Replace(offer, `"kg":5`, `"kg":50`, 1))
	s.offerRice(shop, "of-2")
	r.run(0, "backup early.zip")
	s.offerRice(shop, "of-3")
	program := " --keys " + didKey.FindString(r.run(0, "rescue audit ledger"))
	r.put("ledger.json", s.call(200, shop, "GET /audit/ledger", ""))
	r.put("pages.json", s.call(200, shop, "GET /audit?limit=2", "")+s.call(200, shop, "GET /audit?after=2", ""))
	entries := r.run(0, "rescue audit list --json")
	r.put("entries.json", entries)
	if shared := entries + r.run(0, "rescue audit list", `^3 .* sha256:`) + r.run(0, "rescue audit ledger"); regexp.MustCompile(`Rice|of-\d"|test\.shop`).MatchString(shared) {
		t.Errorf("more than hashes is shared: %s", shared)
	}

	r.run(0, "rescue audit verify ledger.json pages.json offer.json"+program, "Entries 1 to 3", "offer.json: entry 1")
	r.run(1, "rescue audit verify ledger.json entries.json forged.json"+program, "forged.json: not among them")
	r.run(1, "rescue audit verify ledger.json entries.json", "Get that key from its owner")
	r.run(1, "rescue audit verify ledger.json entries.json --witnessed"+program, "no_independent_witness")
	for text, says := range map[string]string{
		strings.Replace(entries, "sha256:", "sha256:0", 1): "not those that event 0 signed",
		s.call(200, shop, "GET /audit?limit=2", ""):        "entry 3 is missing",
		entries[:40]: "not what cookwala rescue audit list",
		"[[]]":       "not what cookwala rescue audit list",
	} {
		r.put("bad.json", text)
		r.run(1, "rescue audit verify ledger.json bad.json"+program, says)
	}

	r.run(0, "key new --actor org:partner -o partner.key")
	signed := r.run(0, "ledger witness ledger.json --key partner.key --data partner"+program)
	r.put("signed.json", signed)
	s.call(403, shop, "POST /audit/countersignatures", signed)
	r.run(0, "key trust partner.key --for ledgers")
	r.run(1, "rescue audit keep ledger.json", "no countersignature")
	r.run(1, "rescue audit keep offer.json", "neither a checkpoint nor a ledger")
	s.call(200, shop, "POST /audit/countersignatures", signed)
	r.run(0, "rescue audit keep signed.json")
	s.offerRice(shop, "of-4")
	r.run(0, "rescue audit ledger -o later.json")
	r.run(0, "ledger verify later.json --keys partner.key"+program, "witnessed by org:partner up to event 0")

	r.run(0, "restore early.zip --data rewritten", "will refuse its next checkpoint")
	r.run(0, "rescue audit ledger --data rewritten -o rewritten.json")
	r.run(1, "ledger witness rewritten.json --key partner.key --data partner"+program, "evidence")
	r.run(1, "rescue audit keep signed.json --data rewritten", "not one of the program's checkpoints")
}

func TestAServerSealsEachDayAndAsksItsWitness(t *testing.T) {
	r := newFolderRig(t)
	shop := r.addMember("org:test.shop")
	r.run(0, "rescue settings --zone Africa/Cairo")
	day := r.serveProgram("rescue serve --now 2126-11-09T10:00:00Z")
	day.offerRice(shop, "of-1")
	day.stop()
	evening := r.serveProgram("rescue serve --now 2126-11-09T21:50:00Z")
	evening.offerRice(shop, "of-2")
	evening.call(200, shop, "GET /audit", "")
	evening.stop()
	r.run(0, "doctor", "signed, and unchanged since: 0")

	r.run(0, "key new --actor org:partner -o partner.key")
	r.run(0, "key trust partner.key --for ledgers")
	r.run(0, "key trust data/rescue.key --for ledgers --data partner")
	signer, err := trust.ReadSigner("partner.key")
	r.check(err)
	keys, err := keylist.Load("partner")
	r.check(err)
	partner := httptest.NewServer((&witness.Witness{Signer: signer, Keys: keys, Dir: t.TempDir(), Now: time.Now}).Handler(slog.New(slog.DiscardHandler)))
	defer partner.Close()
	night := r.serveProgram("rescue serve --now 2126-11-09T22:00:00Z --witness " + partner.URL) // midnight in Cairo
	for began := time.Now(); !strings.Contains(night.call(200, shop, "GET /audit/ledger", ""), "org:partner"); {
		if time.Since(began) > time.Minute {
			t.Fatal(night.stop())
		}
	}
	r.run(0, "doctor", "signed, and unchanged since: 2")
}

func TestAProgramIsBackedUpAndRestoredWithoutAHub(t *testing.T) {
	r := newFolderRig(t)
	shop, bank, chief := r.addMember("org:test.shop"), r.addMember("org:test.bank"), r.addMember("org:test.chief --coordinator")
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	hook := regexp.MustCompile(`wh-\w+`).FindString(r.run(0, "rescue webhook add --json "+receiver.URL))
	s := r.serveProgram("rescue serve")
	s.offerRice(shop, "of-1")
	r.run(0, "backup b.zip", "private key and phone numbers")
	r.run(1, "restore b.zip --force", "is running")
	s.offerRice(shop, "of-2")
	renewed := strings.TrimSpace(r.run(0, "rescue org secret org:test.shop"))
	r.run(0, "rescue org set org:test.bank --disabled")
	r.run(0, "rescue webhook remove "+hook)
	s.call(201, chief, "POST /recalls", `{"suspect": {"product": "rice"}, "reason": "glass"}`)
	s.stop()

	r.run(0, "restore b.zip --data copy", "may work again")
	r.run(0, "doctor --data copy", `^ok +records .*all 1`)
	r.wantAbsent("copy/hub.db")
	r.run(1, "restore b.zip", "--force")
	command, err := sql.Open("sqlite", "data/rescue.db")
	r.check(err)
	r.check(command.QueryRow(`SELECT count(*) FROM records`).Scan(new(int)))
	r.run(1, "restore b.zip --force", "another command is using")
	r.check(command.Close())
	r.run(0, "restore b.zip --force", "changed credentials 2, recalls 1, removed webhooks 1")
	s = r.serveProgram("rescue serve")
	s.call(401, shop, "GET /offers", "")
	s.call(401, bank, "GET /offers", "")
	s.call(404, renewed, "GET /offers/of-2", "")
	if offer := s.call(200, renewed, "GET /offers/of-1", ""); !strings.Contains(offer, `"withdrawn"`) {
		t.Errorf("recalled food is back: %s", offer)
	}
	s.stop()
	r.put("data/rescue.db", strings.Repeat("noise", 200))
	r.run(0, "restore b.zip --force", "not everything could be carried")
	r.run(0, "doctor")
}

func TestTheDoctorFindsDamageToAProgram(t *testing.T) {
	r := newFolderRig(t)
	s := r.serveProgram("rescue serve")
	s.offerRice(r.addMember("org:test.shop"), "of-1")
	s.stop()
	r.run(0, "rescue audit ledger")
	files := r.filesIn("data")
	alter := func(statement string) func(*remoteRig) { return func(r *remoteRig) { r.alterRescue(statement) } }
	for want, damage := range map[string]func(*remoteRig){
		`failure records: .*1 of 1.*of-1`:         alter(`UPDATE records SET body = cast(replace(body, '"kg":5', '"kg":6') AS BLOB)`),
		`failure audit: .*not as it was signed`:   alter(`UPDATE audit SET at = at - 1`),
		`failure audit: .*does not verify`:        alter(`UPDATE audit_seals SET event = cast(replace(event, '"last":1', '"last":2') AS BLOB)`),
		`failure rescue: .*format 99`:             alter(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99, 1)`),
		`failure rescue: .*not a database`:        func(r *remoteRig) { r.put("data/rescue.db", strings.Repeat("noise", 200)) },
		`failure rescue: .*none of a rescue prog`: func(r *remoteRig) { r.put("data/rescue.db", "") },
		`failure rescue: rescue.db is missing`:    func(r *remoteRig) { r.check(os.Remove("data/rescue.db")) },
		`failure audit: .*rescue.key`:             func(r *remoteRig) { r.put("data/rescue.key", "{}") },
	} {
		t.Run(want, func(t *testing.T) {
			r := newRigOn(t, files)
			if damage(r); !regexp.MustCompile("^" + want + ".*\n$").MatchString(r.diagnose(1)) {
				t.Errorf("the doctor finds %s", r.diagnose(1))
			}
		})
	}
}
