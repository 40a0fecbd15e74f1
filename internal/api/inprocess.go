package api

import (
	"net/http"
	"net/http/httptest"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/internal/lan"
)

// Client returns one whose calls go through [Server.Transport].
func (s *Server) Client(token string) (*client.Client, error) {
	return client.New("http://localhost", client.WithToken(token), client.WithRetryFor(0), client.WithTransport(s.Transport()))
}

// Transport takes requests to s without a socket, as from this machine. They pass
// the same guards as any other. Its replies are whole, so it cannot follow events.
func (s *Server) Transport() http.RoundTripper {
	return inProcess{Handler: s, from: &http.Request{RemoteAddr: "127.0.0.1:0"}}
}

type inProcess struct {
	http.Handler
	// from is the request on whose behalf these are made. They come from where it
	// does, so that nobody outside the home network gets in by way of another route.
	from *http.Request
}

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	r.RemoteAddr = p.from.RemoteAddr
	for _, name := range lan.ProxyHeaders {
		r.Header[name] = p.from.Header[name]
	}
	w := httptest.NewRecorder()
	p.ServeHTTP(w, r)
	return w.Result(), nil
}
