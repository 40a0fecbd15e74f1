package api_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
)

// A kitchen is a whole hub, on SQLite and behind its real server, whose network
// is pipes and whose time is that of a synctest bubble.
type kitchen struct {
	*testing.T
	hubConfig app.HubConfig
	apiConfig api.Config
	secret    string
	// peer is the address that the server sees.
	peer string

	hub    *app.Hub
	disk   *disk
	pipes  *pipes
	client *http.Client
	logs   lockedBuffer
	close  func()
	keys   int
}

// inKitchen runs a test against a new hub. Each option may change the kitchen before it opens.
func inKitchen(t *testing.T, test func(*kitchen), options ...func(*kitchen)) {
	loadSchemas(t)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)))
		k := &kitchen{T: t, peer: "127.0.0.1:50000", hubConfig: app.HubConfig{Data: t.TempDir(), Speed: 20}}
		for _, option := range options {
			option(k)
		}
		k.open()
		defer func() { k.close() }()
		test(k)
	})
}

// byHand gives the kitchen a hob with no sensors, so that runs need a person.
func byHand(k *kitchen) { k.hubConfig.Device, _ = cookbook.Device("plain-hob") }

func (k *kitchen) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *kitchen) open() {
	config, log := k.hubConfig, slog.New(slog.NewJSONHandler(&k.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	config.Log, config.Rewire = log, func(c *hub.Config) {
		k.disk = &disk{Store: c.Store}
		if c.Store = k.disk; k.hubConfig.Rewire != nil {
			k.hubConfig.Rewire(c)
		}
	}
	var err error
	k.hub, err = app.OpenHub(k.Context(), config)
	k.must(err)
	served := k.apiConfig
	served.Hub, served.Household, served.Log = k.hub.Hub, k.hub, log
	served.Gate, err = access.NewGate(k.Context(), k.hub.Store, k.secret, true, time.Now)
	k.must(err)

	k.pipes = &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
	k.client = &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return k.pipes.dial(k.peer) }}}
	ctx, cancel := context.WithCancel(k.Context())
	done := make(chan error)
	go func() { done <- api.New(served).Serve(ctx, k.pipes, nil) }()
	k.close = sync.OnceFunc(func() {
		cancel()
		if err := cmp.Or(<-done, k.hub.Close(k.Context())); err != nil && !k.disk.full.Load() {
			k.Error(err)
		}
		k.client.CloseIdleConnections()
		time.Sleep(time.Second) // net/http lingers on a connection that it has cut short
	})
}

func (k *kitchen) restart() {
	k.close()
	k.open()
}

// token makes one, and returns the header that shows it.
func (k *kitchen) token(role access.Role, actor string) string {
	t := access.Token{Role: role, Actor: actor, CreatedAt: time.Now()}
	secret, err := access.Mint(&t)
	k.must(cmp.Or(err, k.hub.Store.AddToken(k.Context(), t)))
	time.Sleep(access.Lag)
	return "Authorization: Bearer " + secret
}

// key returns an idempotency key's header that has not been used.
func (k *kitchen) key() string {
	k.keys++
	return fmt.Sprintf("Idempotency-Key: key-%06d", k.keys)
}

type object = map[string]any

// order returns a request for a bundled recipe, with a person present.
func order(id, name string, changes ...object) object {
	doc, _ := cookbook.Recipe(name)
	req := object{
		"core": "0.2.0", "kind": "ExecuteRequest", "id": id, "recipe": "cw:kitchen.example:" + name, "recipeHash": doc.Hash(),
		"requestedBy": "human:primary", "idempotencyKey": "in-the-body", "x-hub-human-present": true,
	}
	for _, change := range changes {
		maps.Copy(req, change)
	}
	maps.DeleteFunc(req, func(_ string, v any) bool { return v == nil })
	return req
}

type reply struct {
	k *kitchen
	http.Header
	code int
	body []byte
}

func (k *kitchen) request(line string, body any, headers ...string) *http.Request {
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = []byte(body)
	case *document.Document:
		data = body.Bytes()
	default:
		data, _ = json.Marshal(body)
	}
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequestWithContext(k.Context(), method, "http://localhost:7878"+path, bytes.NewReader(data))
	k.must(err)
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			req.Host = value
		} else {
			req.Header.Set(name, value)
		}
	}
	return req
}

// do sends a request such as "GET /v1", and checks the reply against its schemas.
func (k *kitchen) do(line string, body any, headers ...string) reply {
	k.Helper()
	req := k.request(line, body, headers...)
	resp, err := k.client.Do(req)
	k.must(err)
	defer resp.Body.Close()
	r := reply{k: k, Header: resp.Header, code: resp.StatusCode}
	r.body, err = io.ReadAll(resp.Body)
	k.must(err)
	k.checkReply(req, r)
	return r
}

func (r reply) is(code int) reply {
	r.k.Helper()
	if r.code != code {
		r.k.Fatalf("got %d, want %d: %s", r.code, code, r.body)
	}
	return r
}

func (r reply) problem(code int, title string) api.Problem {
	r.k.Helper()
	p := into[api.Problem](r.is(code))
	if p.Title != title || p.Type != "https://cookwala.ai/errors/"+title || p.Status != code || r.Get("Content-Type") != "application/problem+json" {
		r.k.Fatalf("got %s as %s, want the problem %s", r.body, r.Get("Content-Type"), title)
	}
	return p
}

func into[T any](r reply) (v T) {
	r.k.Helper()
	r.k.must(json.Unmarshal(r.body, &v))
	return v
}

func (r reply) in(states ...execution.State) hub.Status {
	r.k.Helper()
	s := into[hub.Status](r)
	for _, state := range states {
		if r.code < 300 && s.State == state && r.Get("ETag") == fmt.Sprintf(`"%d"`, s.Seq) {
			return s
		}
	}
	r.k.Fatalf("got %d with ETag %s: %s; want a status in %v", r.code, r.Get("ETag"), r.body, states)
	return s
}

func (r reply) refused(reason execution.RefusalReason) {
	r.k.Helper()
	s := r.is(202).in(execution.Refused)
	if s.Refusal.Reason != reason || s.Refusal.Detail == "" || s.Remedy == "" {
		r.k.Fatalf("got %s, want the refusal %s with a detail and a remedy", r.body, reason)
	}
}

func (k *kitchen) start(req object, headers ...string) reply {
	k.Helper()
	return k.do("POST /v1/executions", req, append([]string{k.key()}, headers...)...)
}

func (k *kitchen) status(id string) reply {
	k.Helper()
	return k.do("GET /v1/executions/"+id, nil, "Authorization: Bearer "+k.secret)
}

// until lets time pass until the condition holds.
func (k *kitchen) until(what string, holds func() bool) {
	k.Helper()
	for deadline := time.Now().Add(time.Hour); ; time.Sleep(250 * time.Millisecond) {
		if synctest.Wait(); holds() {
			return
		}
		if time.Now().After(deadline) {
			k.Fatalf("an hour has passed without %s", what)
		}
	}
}

func (k *kitchen) reaches(id string, state execution.State) hub.Status {
	k.Helper()
	k.until(id+" being "+string(state), func() bool {
		s, err := k.hub.Execution(k.Context(), id)
		return err != nil || s.State == state || s.State.Final()
	})
	return k.status(id).in(state)
}

func (k *kitchen) heating() bool { return k.hub.Health().Heat == "on" }

// heat starts a run, and returns when it has a heater on.
func (k *kitchen) heat(id string, headers ...string) {
	k.Helper()
	k.start(order(id, "tomato-soup"), headers...).in(execution.Accepted)
	k.until("heat", k.heating)
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// pipes is a net.Listener with no network behind it.
type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

type pipeFrom struct {
	net.Conn
	peer net.Addr
}

func (p pipeFrom) RemoteAddr() net.Addr { return p.peer }

func (p *pipes) dial(from string) (net.Conn, error) {
	peer, err := net.ResolveTCPAddr("tcp", from)
	if err != nil {
		return nil, err
	}
	ours, theirs := net.Pipe()
	select {
	case p.conns <- pipeFrom{theirs, peer}:
		return ours, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error { p.once.Do(func() { close(p.closed) }); return nil }
func (*pipes) Addr() net.Addr { return &net.TCPAddr{} }
