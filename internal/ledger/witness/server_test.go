package witness

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func newHandler(t *testing.T) http.Handler {
	return newWitness(t.TempDir()).Handler(slog.New(slog.DiscardHandler))
}

func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAsk(t *testing.T) {
	url, b := serve(t, newHandler(t)), history(hub, "ab")
	for range 2 {
		b.Checkpoints[0] = must(Ask(t.Context(), nil, url, b))
	}
	if got := b.Verify(keys); got.Witnessed != 2 || len(must(b.LastCheckpoint()).Witnesses) != 1 {
		t.Errorf("got %+v from %s", got, b.Checkpoints[0])
	}
	for actors, want := range map[string]trust.Reason{"ax": Forked, "a": RolledBack} {
		if _, err := Ask(t.Context(), nil, url, history(hub, actors)); reasonOf(err) != want {
			t.Errorf("%s: got %v, want %s", actors, err, want)
		}
	}
}

func TestAskSendsNothingPrivate(t *testing.T) {
	b := history(hub, "a")
	b.Log, b.Payloads = document.Raw(`"private"`), map[string]document.Raw{"0": document.Raw(`"private"`)}
	bodies := make(chan []byte, 1)
	url := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { bodies <- must(io.ReadAll(r.Body)) }))
	_, _ = Ask(t.Context(), nil, url, b)
	if body := <-bodies; bytes.Contains(body, []byte("private")) {
		t.Errorf("sent %s", body)
	}
}

func TestAskRejectsAWrongAnswer(t *testing.T) {
	b := history(hub, "a")
	reply := func(body []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
	}
	for name, h := range map[string]http.Handler{
		"nothing":            reply(nil),
		"no new signature":   reply(b.Checkpoints[0]),
		"another checkpoint": reply(must(newWitness(t.TempDir()).Countersign(history(hub, "x")))),
		"an error page":      http.NotFoundHandler(),
		"a redirect":         http.RedirectHandler(serve(t, newHandler(t)), http.StatusTemporaryRedirect),
	} {
		if got, err := Ask(t.Context(), nil, serve(t, h), b); err == nil {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func answer(h http.Handler, method string, body io.Reader) int {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, "/", body))
	return w.Code
}

func TestBadRequests(t *testing.T) {
	h := newHandler(t)
	for _, tc := range []struct {
		method, body string
		want         int
	}{
		{"GET", "", 405},
		{"POST", "{", 400},
		{"POST", "{}", 400},
		{"POST", strings.Repeat(" ", maxBody+1), 413},
		{"POST", `{"events": [1]}`, 422},
	} {
		if got := answer(h, tc.method, strings.NewReader(tc.body)); got != tc.want {
			t.Errorf("%s %.20q: got %d, want %d", tc.method, tc.body, got, tc.want)
		}
	}
}

func TestRequestsBeyondTheLimitAreTurnedAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t)
		slow, sender := io.Pipe()
		for range maxAtOnce {
			go answer(h, "POST", slow)
		}
		synctest.Wait()
		busy := answer(h, "POST", nil)
		sender.Close()
		synctest.Wait()
		if free := answer(h, "POST", nil); busy != 503 || free != 400 {
			t.Errorf("got %d when busy and %d when free", busy, free)
		}
	})
}
