package cli

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
)

func TestRemoteRunFromStartToLedger(t *testing.T) {
	r := newRemoteRig(t, "--speed", "max")
	r.run(0, "status", "^No runs yet")
	r.run(0, "status --json", `^\[\]$`)
	r.run(0, "start tomato-soup --human-present --servings 2 --follow", `^Started ex-`, `^ +\d+  completed$`, `^State: +completed`, `^Recipe: +tomato-soup`)

	oats, _ := cookbook.Recipe("steel-cut-oats")
	r.check(os.WriteFile("oats.json", oats.Bytes(), 0o644))
	id := r.start("oats.json")
	r.run(0, "status --follow --log "+id, `^n2 +simmer .* sensor +ok`, `^Outcome: +served`)
	r.run(0, "status --log --json "+id, `"kind": "ExecutionLog"`)
	r.run(0, "status", `^`+id+` +steel-cut-oats +completed .*\n.* tomato-soup +completed`)
	r.run(0, "stop "+id, `^State: +completed`)
	r.run(0, "stop", "^Nothing is running")
	r.run(0, "stop --json", "^null$")

	r.run(0, "ledger export -o ledger.json "+id)
	r.run(1, "ledger export -o ledger.json ex-unknown", "not-found")
	r.run(0, "ledger verify ledger.json --keys data/hub.key")
}

func TestRemoteRefusalsAndMistakes(t *testing.T) {
	r := newRemoteRig(t)
	r.run(1, "start tomato-soup", `^Refused: +needs_human_present`, `^To pass: .*--human-present`)
	r.run(1, "start poached-eggs --human-present --block-allergen eggs --follow --json", `"reason": "allergen_block"`)
	oats, _ := cookbook.Recipe("steel-cut-oats")
	r.check(os.WriteFile("edited.json", append([]byte(`{"x-mine": 1,`), oats.Bytes()[1:]...), 0o644))
	r.run(1, "start edited.json", "recipe_hash_mismatch")
	r.run(1, "start tomato-sop", "neither a file nor a recipe that the hub holds")
	r.run(1, "start absent.json", "^absent.json: no such file")
	r.run(1, "status ../recalls", "not-found")
	r.run(1, "stop ex-unknown", "not-found", "HEAT MAY STILL BE ON")
	r.run(2, "start tomato-soup --servings 0")
	r.run(2, "status --follow")
	r.run(2, "resume")
	r.run(2, "status --hub hub.test", "a URL such as")
}

func TestRemotePauseResumeAndStop(t *testing.T) {
	r := newRemoteRig(t, "--speed", "1")
	id := r.start("steel-cut-oats")
	r.await(id, execution.Running)
	r.run(1, "start steel-cut-oats", `^Refused: +busy`)
	r.run(1, "resume "+id, "is not waiting")
	r.run(1, "status --log "+id, "no log until it ends")

	r.run(0, "pause "+id)
	seq := r.await(id, execution.Paused).Seq
	r.run(0, fmt.Sprintf("resume %s --seq %d", id, seq), `^State: +running`)

	// Leaving --follow is not a stop.
	ctx, interrupt := context.WithCancel(t.Context())
	stderr := &interruptingWriter{interrupt: interrupt}
	if code := Run(ctx, []string{"status", "--follow", id}, nil, io.Discard, stderr); code != 1 || !strings.Contains(stderr.String(), "has not been stopped") {
		t.Errorf("an interrupted --follow: exit code %d\n%s", code, stderr)
	}
	r.run(0, "stop", `^Run: +`+id, `^State: +stopp`)
	r.run(1, "status --follow "+id, `^State: +stopped`)
}

type interruptingWriter struct {
	strings.Builder
	interrupt func()
}

func (w *interruptingWriter) Write(p []byte) (int, error) {
	w.interrupt()
	return w.Builder.Write(p)
}

func TestRemoteAnswersThePersonsQuestions(t *testing.T) {
	r := newRemoteRig(t, "--speed", "max", "--device", "plain-hob")
	id := r.start("tomato-soup --human-present")
	first := r.await(id, execution.NeedsHuman)
	answer := fmt.Sprintf("resume %s --seq %d", id, first.Seq)
	r.run(0, "status "+id, `^Waiting for: +Your step: Cut`, `^To go on: +cookwala `+answer)
	r.run(0, answer, `^Confirming: Your step: Cut`)

	second := r.await(id, execution.NeedsHuman)
	r.run(1, answer, "nothing was confirmed")
	if now := r.await(id, execution.NeedsHuman); now.Seq != second.Seq {
		t.Errorf("a stale answer moved the run from seq %d to %d", second.Seq, now.Seq)
	}
	r.run(0, "resume --no "+id, `^Answering no to: Your step`)
	r.await(id, execution.Stopped)
}

func TestRemoteMandateRevokedBesideTheHub(t *testing.T) {
	r := newRemoteRig(t, "--speed", "max")
	r.run(0, "key new --actor person:me -o me.key")
	r.run(0, "mandate issue --key me.key --agent agent:a --scope start_cooking --expires 1h -o m.json")
	const start = "start steel-cut-oats --mandate m.json --follow"
	r.run(1, start, "mandate_scope: .*not signed by a trusted key")
	r.run(0, "key trust me.key --for mandates")
	r.run(1, start, "needs_human_present: at autonomy level CA1")
	id := r.start("steel-cut-oats --mandate m.json --human-present")
	r.await(id, execution.NeedsHuman)
	r.run(0, "resume "+id, "May the device")
	r.await(id, execution.Completed)
	issued, err := os.ReadFile("m.json")
	r.check(err)
	r.check(os.WriteFile("edited.json", append([]byte(`{"x-note": "mine",`), issued[1:]...), 0o644))
	r.run(1, "mandate revoke edited.json", "changed after it was signed")
	r.run(0, "mandate revoke m.json", "^Revoked sha256:")
	r.run(1, start, "mandate_scope: .*revoked")
}

func TestRemoteRecallStopsARun(t *testing.T) {
	r := newRemoteRig(t, "--speed", "1")
	r.run(0, "key new --actor org:catalog -o org.key")
	const issue = "recall issue steel-cut-oats --key org.key --reason food_safety "
	r.run(2, issue+"--action blok", `/action.*block`)
	r.run(0, issue+"--action warn --all-revisions", `"ref": "steel-cut-oats",\s+"allRevisions": true`, `"issuer": "org:catalog"`)
	r.run(0, issue+"--action block_and_stop_running --detail mould -o recall.json")
	r.run(1, "recall send recall.json", `\(403\)`)
	r.run(0, "key trust org.key --for recalls")

	id := r.start("steel-cut-oats")
	r.await(id, execution.Running)
	r.run(0, "recall send recall.json", "^"+r.url+" has taken recall-")
	r.run(1, "status --follow "+id, `^State: +stopped`, `^Why: .*recall`)
	r.run(1, "start steel-cut-oats", "recipe_recalled")
}

func TestRemoteTokens(t *testing.T) {
	const secret = "a-secret-of-the-operator"
	r := newRemoteRig(t, "--speed", "1", "--token", secret)
	r.run(1, "status", "unauthorized", "--token or COOKWALA_HUB_TOKEN")
	id := r.start("steel-cut-oats --token " + secret)
	t.Setenv("COOKWALA_HUB_TOKEN", secret+"\n")
	r.run(0, "status", id)
	if help := r.run(0, "status --help"); strings.Contains(help, secret) {
		t.Error("--help shows the token")
	}
	r.run(0, "stop --token “mangled” "+id, `^State: +stopp`)
}

// proxy stands in front of the hub, and loses the replies that lose picks.
func (r *remoteRig) proxy(lose func(*http.Request) bool) *httptest.Server {
	target, err := url.Parse(r.url)
	r.check(err)
	hub := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if lose(req) {
			hub.ServeHTTP(httptest.NewRecorder(), req)
			panic(http.ErrAbortHandler)
		}
		hub.ServeHTTP(w, req)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.Cleanup(server.Close)
	return server
}

func TestRemoteStartsOnceThoughRepliesAreLost(t *testing.T) {
	r := newRemoteRig(t, "--speed", "max")
	var posts atomic.Int32
	lossy := r.proxy(func(req *http.Request) bool { return req.Method == http.MethodPost && posts.Add(1) <= 3 })
	lossy.Start()
	r.run(0, "start steel-cut-oats --follow --retry-for 1m --hub "+lossy.URL, `^State: +completed`)
	if list := r.run(0, "status"); posts.Load() != 4 || strings.Count(list, "steel-cut-oats") != 1 {
		t.Errorf("after %d attempts, want 4, the hub has\n%s", posts.Load(), list)
	}
}

func TestRemoteHubThatDoesNotAnswer(t *testing.T) {
	r := newRemoteRig(t, "--speed", "1")
	deaf := r.proxy(func(req *http.Request) bool { return !strings.Contains(req.URL.Path, "/recipes/") })
	deaf.Start()
	at := " --retry-for 0 --hub " + deaf.URL
	remedy := "Is a hub running at " + deaf.URL + `\? Start one`
	r.run(1, "status"+at, remedy)
	r.run(1, "start steel-cut-oats"+at, `starting ex-\w+`, "may have started all the same")
	r.run(1, "stop"+at, remedy, "^THE HEAT MAY STILL BE ON")
}

func TestRemoteSaysWhatIsUnsaved(t *testing.T) {
	for _, unsaved := range []bool{true, false} {
		hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			status := fmt.Sprintf(`{"core": "0.2.0", "kind": "ExecutionStatus", "id": "ex-1", "request": "ex-1",
				"state": "stopped", "seq": 3, "updatedAt": "2026-10-04T10:00:00Z", "x-hub-unsaved": %t}`, unsaved)
			if req.URL.Path == "/v1/executions" {
				status = `{"executions": [` + status + `]}`
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, status)
		}))
		t.Cleanup(hub.Close)
		for _, line := range []string{"status", "status ex-1", "stop", "stop ex-1"} {
			shown := (&remoteRig{T: t}).run(0, line+" --hub "+hub.URL)
			if strings.Contains(shown, "the hub's disk has not taken") != unsaved {
				t.Errorf("%s, with x-hub-unsaved %t:\n%s", line, unsaved, shown)
			}
		}
	}
}

func TestRemoteTrustsOnlyTheGivenCertificate(t *testing.T) {
	r := newRemoteRig(t)
	secured := r.proxy(func(*http.Request) bool { return false })
	secured.StartTLS()
	r.check(os.WriteFile("ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secured.Certificate().Raw}), 0o644))
	at := " --hub " + secured.URL
	r.run(1, "status --retry-for 1h"+at, "with --ca")
	r.run(0, "status --ca ca.pem"+at, "^No runs yet")
	r.run(1, "status"+strings.Replace(at, "https:", "http:", 1), "started with --lan")
	r.run(1, "stop --ca data/hub.key"+at, "holds no certificate", "HEAT MAY STILL BE ON")
}
