// Package benchtest joins the servers of a bench in memory, so that tests can
// run them on the clock of testing/synctest.
package benchtest

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
)

// A Network carries calls straight to handlers.
type Network struct {
	T        *testing.T
	handlers sync.Map
}

// Serve puts a handler at a URL. With nil, nothing answers there.
func (n *Network) Serve(url string, h http.Handler) { n.handlers.Store(url, h) }

// Client calls over the network.
func (n *Network) Client() link.Client { return link.Client{Transport: n} }

// RoundTrip implements http.RoundTripper.
func (n *Network) RoundTrip(r *http.Request) (*http.Response, error) {
	h, _ := n.handlers.Load("http://" + r.URL.Host)
	if h == nil {
		return nil, errors.New("connection refused")
	}
	w := httptest.NewRecorder()
	h.(http.Handler).ServeHTTP(w, r)
	return w.Result(), nil
}

// Expect makes a call such as "POST http://…", and fails the test unless the
// answer has that status and every one of those texts. It returns the answer.
func (n *Network) Expect(call, body string, status int, texts ...string) string {
	n.T.Helper()
	method, url, _ := strings.Cut(call, " ")
	r := httptest.NewRequest(method, url, strings.NewReader(body))
	h, _ := n.handlers.Load("http://" + r.Host)
	w := httptest.NewRecorder()
	h.(http.Handler).ServeHTTP(w, r)
	for _, text := range append(texts, "") {
		if w.Code != status || !strings.Contains(w.Body.String(), text) {
			n.T.Fatalf("%s %.200s: got %d %.600s, want %d with %s", call, body, w.Code, w.Body, status, text)
		}
	}
	return w.Body.String()
}

// Background runs work until stop is called or the test ends.
func Background(t *testing.T, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

// A Bench is the standard bench on a Network.
type Bench struct {
	*Network
	*bench.Bench
	// Halt ends the patch panel's rounds and the boxes' heartbeats.
	Halt func()
}

// Up starts a bench, which ends with the test.
func Up(t *testing.T, speed float64) *Bench {
	t.Helper()
	n := &Network{T: t}
	at := bench.Addresses{Gateway: "http://127.0.0.1:1", Controller: "http://127.0.0.1:2", Plant: "http://127.0.0.1:3", PatchPanel: "http://127.0.0.1:4"}
	b, err := bench.New(at, n.Client(), speed)
	if err != nil {
		t.Fatal(err)
	}
	for url, h := range b.Handlers {
		n.Serve(url, h)
	}
	ready := make(chan error, 2)
	halt := Background(t, func(ctx context.Context) { ready <- b.Run(ctx, func() error { ready <- nil; return nil }) })
	if err := <-ready; err != nil {
		t.Fatal(err)
	}
	return &Bench{n, b, halt}
}

// Truth asks the plant itself, at url, how it stands.
func Truth(t *testing.T, client link.Client, url string) plant.Truth {
	t.Helper()
	var outcome struct {
		Value plant.Truth `json:"value"`
	}
	ask := hwlab.Binding{ResourceID: bench.Plant + ".simulator", CapabilityID: "plant.truth"}
	if err := client.Call(t.Context(), 5*time.Second, url+"/invoke", ask, &outcome); err != nil {
		t.Fatal(err)
	}
	return outcome.Value
}

// Truth is how the bench's plant stands.
func (b *Bench) Truth() plant.Truth { return Truth(b.T, b.Client(), b.Plant) }

// Operate uses one of the plant's controls.
func (b *Bench) Operate(capability, value string) {
	b.T.Helper()
	b.Expect("POST "+b.Plant+"/invoke", `{"boxId":"plant","capabilityId":"`+capability+`","value":`+value+`}`, http.StatusOK)
}
