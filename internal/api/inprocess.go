package api

import (
	"net/http"
	"net/http/httptest"

	"github.com/cookwala/cookwala/client"
)

// Client returns one whose calls go to s without a socket, and pass the same
// guards as any other. Its replies are whole, so it cannot follow events.
func (s *Server) Client(token string) (*client.Client, error) {
	return client.New("http://localhost", client.WithToken(token), client.WithRetryFor(0), client.WithTransport(inProcess{s}))
}

type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	w := httptest.NewRecorder()
	p.ServeHTTP(w, r)
	return w.Result(), nil
}
