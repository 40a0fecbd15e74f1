// Package markettest has grocers that a test's hub reaches without a network.
package markettest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
)

// A Street is an http.RoundTripper to handlers, by host.
type Street struct {
	mu    sync.Mutex
	doors map[string]http.Handler
	heard map[string]string
}

// Open puts a handler at a host. A nil one cannot be reached.
func (s *Street) Open(host string, door http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.doors == nil {
		s.doors, s.heard = map[string]http.Handler{}, map[string]string{}
	}
	s.doors[host] = door
}

// Heard returns every request that has been sent to a host.
func (s *Street) Heard(host string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.heard[host]
}

// RoundTrip loses the reply of a handler that outlasts its request.
func (s *Street) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body) // which is in memory
	}
	s.mu.Lock()
	door := s.doors[r.URL.Host]
	s.heard[r.URL.Host] += fmt.Sprintf("%s %s %v %s\n", r.Method, r.URL, r.Header, body)
	s.mu.Unlock()
	if door == nil {
		return nil, errors.New("connection refused")
	}
	reply := httptest.NewRecorder()
	door.ServeHTTP(reply, httptest.NewRequestWithContext(r.Context(), r.Method, r.URL.String(), bytes.NewReader(body)))
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return reply.Result(), nil
}
