package client_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func parse(text string) *document.Document { return must(document.Parse("test", []byte(text))) }

func statusJSON(state string, seq int) string {
	return fmt.Sprintf(`{"id":"ex-1","state":%q,"seq":%d}`, state, seq)
}

// serve returns a client whose every connection leads to handler. They run over
// pipes, so inside a synctest bubble minutes of waiting take no time.
func serve(t *testing.T, handler http.HandlerFunc, options ...client.Option) *client.Client {
	pipes := pipeListener{make(chan net.Conn), make(chan struct{})}
	server := &http.Server{Handler: handler}
	go server.Serve(pipes) //nolint:errcheck // it ends when closed
	transport := &http.Transport{DialContext: pipes.dial, DisableKeepAlives: true}
	t.Cleanup(func() { server.Close() })
	return must(client.New("http://hub.test/cookwala/", append(options, client.WithTransport(transport))...))
}

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l pipeListener) Close() error {
	close(l.closed)
	return nil
}

func (pipeListener) Addr() net.Addr { return &net.UnixAddr{} }
