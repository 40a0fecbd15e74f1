package core_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hardware/core"
	"github.com/cookwala/cookwala/internal/hub"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const secret = "the-far-hubs-own-secret"

// A pair is two whole hubs in a synctest bubble. The near one's only device is
// the far one, which simulates a kitchen behind its real server.
type pair struct {
	*testing.T
	near, far *app.Hub
	device    *core.Device
	server    http.Handler
	dir       string
	// meddle, if set, stands between the two.
	meddle atomic.Pointer[meddler]
	starts atomic.Int64
}

// A meddler answers a request, and may have the far hub do so.
type meddler func(r *http.Request, serve func() *http.Response) (*http.Response, error)

func (p *pair) RoundTrip(r *http.Request) (*http.Response, error) {
	serve := func() *http.Response {
		if r.Method == http.MethodPost && r.URL.Path == "/v1/executions" {
			p.starts.Add(1)
		}
		w, served := httptest.NewRecorder(), r.Clone(r.Context())
		served.Body = cmp.Or[io.ReadCloser](served.Body, http.NoBody)
		p.server.ServeHTTP(w, served)
		return w.Result()
	}
	if meddle := p.meddle.Load(); meddle != nil {
		return (*meddle)(r, serve)
	}
	return serve(), nil
}

var errCut = errors.New("the cable is cut")

func (p *pair) with(m meddler) { p.meddle.Store(&m) }

func (p *pair) cut() {
	p.with(func(*http.Request, func() *http.Response) (*http.Response, error) { return nil, errCut })
}

func (p *pair) mend() { p.meddle.Store(nil) }

// bundled returns a manifest, with each of the old and new texts replaced once.
func bundled(name string, edits ...string) *document.Document {
	doc, _ := cookbook.Device(name)
	text := string(doc.Bytes())
	for i := 0; i < len(edits); i += 2 {
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	return must(document.Parse(name, []byte(text)))
}

func inPair(t *testing.T, manifest *document.Document, test func(*pair)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)))
		p := &pair{T: t, dir: t.TempDir()}
		p.far = must(app.OpenHub(t.Context(), app.HubConfig{Data: t.TempDir(), Device: manifest, Speed: 20}))
		gate := must(access.NewGate(t.Context(), p.far.Store, secret, false, time.Now))
		p.server = api.New(api.Config{Hub: p.far.Hub, Gate: gate, Log: slog.New(slog.DiscardHandler)})
		p.check(os.WriteFile(filepath.Join(p.dir, "far.token"), []byte("\uFEFF"+secret+"\r\n"), 0o600))
		p.open()
		defer func() { p.mend(); p.check(errors.Join(p.close(), p.far.Close(t.Context()))) }()
		test(p)
	})
}

func (p *pair) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *pair) open() {
	wiring := must(document.Parse(filepath.Join(p.dir, "far.json"), []byte(`{"kind": "core", "id": "far", "url": "http://localhost:7879", "tokenFile": "far.token"}`)))
	p.device = must(core.Open(p.Context(), wiring, p))
	p.near = must(app.OpenHub(p.Context(), app.HubConfig{
		Data: filepath.Join(p.dir, "data"), Devices: []hub.Device{{ID: p.device.ID(), Manifest: p.device.Manifest(), Kitchen: p.device}},
	}))
}

func (p *pair) close() error {
	ctx, cancel := context.WithTimeout(p.Context(), 5*time.Second)
	defer cancel()
	return errors.Join(p.near.Close(ctx), p.device.Close())
}

// start asks the near hub, always with the claim that somebody is there.
func (p *pair) start(id, recipe string, members ...string) {
	doc, _ := cookbook.Recipe(recipe)
	request := must(document.Parse("request", fmt.Appendf(nil, `{%s "core": "0.2.0", "kind": "ExecuteRequest", "id": %q, "idempotencyKey": "in-the-body",
		"recipe": %q, "recipeHash": %q, "requestedBy": "human:primary", "x-hub-human-present": true}`, strings.Join(members, ""), id, recipe, doc.Hash())))
	must(p.near.Start(p.Context(), hub.Call{Caller: access.Local, Key: id}, request))
}

// heat starts the run "soup", and returns when the far hub has a heater on.
func (p *pair) heat() {
	p.Helper()
	p.near.CheckIn(access.Local)
	p.start("soup", "tomato-soup")
	p.until("heat", func() bool { return p.far.Health().Heat == "on" && p.status("soup").State == execution.Running })
}

func (p *pair) status(id string) hub.Status {
	return must(must(p.near.Execution(p.Context(), id)).Decode())
}

// theirs is the far hub's status of the same run.
func (p *pair) theirs(id string) hub.Status {
	return must(must(p.far.Execution(p.Context(), p.status(id).HandedOverAs)).Decode())
}

func (p *pair) until(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(time.Hour); ; time.Sleep(250 * time.Millisecond) {
		if synctest.Wait(); holds() {
			return
		} else if time.Now().After(deadline) {
			p.Fatalf("an hour has passed without %s", what)
		}
	}
}

func (p *pair) reaches(id string, state execution.State) hub.Status {
	p.Helper()
	p.until(id+" being "+string(state), func() bool { s := p.status(id).State; return s == state || s.Final() })
	s := p.status(id)
	if s.State != state {
		p.Fatalf("%s is %s, want %s: %s %+v", id, s.State, state, s.Reason, s.Refusal)
	}
	return s
}

func (p *pair) refused(id string, reason execution.RefusalReason, words string) {
	p.Helper()
	if r := p.reaches(id, execution.Refused).Refusal; r.Reason != reason || !strings.Contains(r.Detail, words) {
		p.Errorf("%s is refused as %+v, want %s and %q", id, r, reason, words)
	}
}

// inDoubt wants the run to be in a state, with its heat unknown, after a while.
func (p *pair) inDoubt(id string, after time.Duration, state execution.State) {
	p.Helper()
	time.Sleep(after)
	synctest.Wait()
	if s, health := p.status(id), p.near.Health(); s.State != state || !s.HeatUnknown || health.Heat != "unknown" || health.OK {
		p.Fatalf("%s is %s with heatUnknown %v and the health %+v; want %s with the heat unknown", id, s.State, s.HeatUnknown, health, state)
	}
}
