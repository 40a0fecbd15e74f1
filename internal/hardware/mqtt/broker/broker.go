// Package broker is the hub's own MQTT broker. Each client has an account, and
// each account its own topics.
package broker

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	mochi "github.com/mochi-mqtt/server/v2"

	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
	"github.com/cookwala/cookwala/internal/plaintext/pemfile"
)

const (
	mostConnections = 128
	largestPacket   = 1 << 20
	greetWithin     = 10 * time.Second
)

// Config says where a broker listens. With a certificate, it speaks only TLS.
type Config struct {
	Listen, CertFile, KeyFile string
}

// A Pool lets all that name one address share its broker. The zero value is ready.
type Pool struct {
	// Listen is net.Listen unless set.
	Listen func(network, address string) (net.Listener, error)

	mu      sync.Mutex
	brokers map[string]*broker
}

// Join starts the broker if need be and admits the accounts. It returns the
// hub's own way in, which may use every topic. The last to leave stops the broker.
func (p *Pool) Join(config Config, accounts ...Account) (_ link.Endpoint, leave func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.brokers[config.Listen]
	if b == nil {
		if b, err = p.start(config); err != nil {
			return link.Endpoint{}, nil, err
		}
	} else if config.CertFile != "" && b.config != config {
		return link.Endpoint{}, nil, fmt.Errorf("the broker on %s is already set up without this certificate; name it in the first wiring too", config.Listen)
	}
	dismiss, err := b.guard.admit(accounts)
	b.members++
	part := func() {
		if b.members--; b.members == 0 {
			delete(p.brokers, config.Listen)
			b.close()
		}
	}
	if err != nil {
		part()
		return link.Endpoint{}, nil, err
	}
	own := link.Endpoint{Name: b.listener.Addr().String(), Dial: b.dial, Username: b.guard.own.Username, Password: b.guard.own.Password}
	return own, sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		dismiss()
		part()
	}), nil
}

type broker struct {
	config   Config
	server   *mochi.Server
	guard    *guard
	listener net.Listener
	members  int

	closing context.Context
	stop    context.CancelFunc
	serving sync.WaitGroup
}

func (p *Pool) start(config Config) (*broker, error) {
	listen := p.Listen
	if listen == nil {
		listen = net.Listen
	}
	listener, err := listen("tcp", config.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; stop the hub or broker that has this address, or choose another", err)
	}
	if config.CertFile != "" || config.KeyFile != "" {
		certificate, err := pemfile.KeyPair(config.CertFile, config.KeyFile)
		if err != nil {
			return nil, errors.Join(err, listener.Close())
		}
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}

	can := mochi.NewDefaultServerCapabilities()
	can.MaximumPacketSize, can.MaximumClientWritesPending, can.MaximumSessionExpiryInterval = largestPacket, 256, 0
	// The default would drop a retained message, such as "Online", after a day.
	can.MaximumMessageExpiryInterval = 0
	b := &broker{
		config: config, listener: listener,
		server: mochi.New(&mochi.Options{Capabilities: can, Logger: slog.New(slog.DiscardHandler)}),
		guard:  &guard{own: Account{Username: rand.Text(), Password: rand.Text()}},
	}
	if err := errors.Join(b.server.AddHook(b.guard, nil), b.server.Serve()); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	b.closing, b.stop = context.WithCancel(context.Background())
	b.serving.Go(b.accept)
	if p.brokers == nil {
		p.brokers = map[string]*broker{}
	}
	p.brokers[config.Listen] = b
	return b, nil
}

// accept stands in for the library's listeners, which give up at their first
// error and cannot close a client that has yet to say who it is.
func (b *broker) accept() {
	room := make(chan struct{}, mostConnections)
	for b.closing.Err() == nil {
		conn, err := b.listener.Accept()
		if err != nil {
			select {
			case <-b.closing.Done():
			case <-time.After(100 * time.Millisecond):
			}
			continue
		}
		select {
		case room <- struct{}{}:
			b.serving.Go(func() {
				b.serve(conn)
				<-room
			})
		default:
			_ = conn.Close()
		}
	}
}

func (b *broker) serve(conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(b.closing, func() { _ = conn.Close() })()
	_ = conn.SetDeadline(time.Now().Add(greetWithin)) // until the client names its keep-alive
	_ = b.server.EstablishConnection("mqtt", conn)    // it is why one client's connection ended
}

func (b *broker) dial(context.Context) (net.Conn, error) {
	ours, theirs := net.Pipe()
	b.serving.Go(func() { b.serve(theirs) })
	return ours, nil
}

func (b *broker) close() {
	b.stop()
	_ = b.listener.Close()
	b.serving.Wait()
	_ = b.server.Close() // it cannot fail
}
