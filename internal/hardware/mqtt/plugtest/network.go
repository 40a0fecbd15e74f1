package plugtest

import (
	"errors"
	"net"
	"sync"
)

// A Network has one address and lives in memory, so that testing/synctest can
// run a broker and its devices on one clock. The zero value is ready.
type Network struct {
	mu       sync.Mutex
	listener *listener
}

// Listen is for a broker's pool.
func (n *Network) Listen(_, _ string) (net.Listener, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.listener = &listener{arrivals: make(chan net.Conn), closed: make(chan struct{})}
	return n.listener, nil
}

// Dial reaches whoever listens.
func (n *Network) Dial() (net.Conn, error) {
	n.mu.Lock()
	l := n.listener
	n.mu.Unlock()
	if l == nil {
		return nil, errors.New("nobody listens")
	}
	ours, theirs := net.Pipe()
	select {
	case l.arrivals <- theirs:
		return ours, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

type listener struct {
	arrivals chan net.Conn
	closed   chan struct{}
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.arrivals:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	close(l.closed)
	return nil
}

func (*listener) Addr() net.Addr { return &net.UnixAddr{Name: "memory"} }
