package api

import (
	"container/list"
	"context"
	"crypto/tls"
	"errors"
	"log"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

// How long a peer may take.
const (
	headerTimeout = 5 * time.Second
	readTimeout   = 15 * time.Second
	writeTimeout  = 30 * time.Second
	idleTimeout   = 2 * time.Minute
)

const mostConnections = 2000

// Serve answers on l until ctx ends. It then closes any hub, so that the heat is
// off and the streams have said so, before it lets the last replies out.
func (s *Server) Serve(ctx context.Context, l net.Listener, tlsConfig *tls.Config) error {
	server := &http.Server{
		Handler: s, TLSConfig: tlsConfig, MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		ConnState: newCrowd(mostConnections).track, ErrorLog: log.New(serverLog{s.Log}, "", 0),
	}
	failed := make(chan error, 1)
	go func() {
		if tlsConfig != nil {
			failed <- server.ServeTLS(l, "", "")
		} else {
			failed <- server.Serve(l)
		}
	}()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
	defer cancel()
	if s.Hub != nil {
		err = errors.Join(err, s.Hub.Close(ctx))
	}
	ctx, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // on peers that have gone quiet
	}
	return err
}

// A crowd limits connections by dropping the one that has been quiet longest.
// Turning the newest away would let a few idle sockets keep a stop out.
type crowd struct {
	most int

	mu sync.Mutex
	// quiet has the connections, the one whose state changed last at the back.
	quiet  *list.List
	places map[net.Conn]*list.Element
}

func newCrowd(most int) *crowd {
	return &crowd{most: most, quiet: list.New(), places: map[net.Conn]*list.Element{}}
}

func (c *crowd) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch place := c.places[conn]; {
	case state == http.StateNew:
		c.places[conn] = c.quiet.PushBack(conn)
	case place == nil:
	case state == http.StateClosed || state == http.StateHijacked:
		c.quiet.Remove(place)
		delete(c.places, conn)
	default:
		c.quiet.MoveToBack(place)
	}
	if c.quiet.Len() > c.most {
		oldest := c.quiet.Remove(c.quiet.Front()).(net.Conn)
		delete(c.places, oldest)
		if secured, ok := oldest.(*tls.Conn); ok {
			oldest = secured.NetConn() // a TLS goodbye could block
		}
		_ = oldest.Close()
	}
}

// serverLog takes net/http's own messages, without the peers' addresses.
type serverLog struct{ *slog.Logger }

var address = regexp.MustCompile(`(\d+\.\d+\.\d+\.\d+|\[[^\]\s]+\]):\d+`)

func (l serverLog) Write(line []byte) (int, error) {
	level := slog.LevelError
	if strings.Contains(string(line), "TLS handshake") || strings.HasPrefix(string(line), "http2:") {
		level = slog.LevelDebug // any stranger can cause these
	}
	l.Log(context.Background(), level, strings.TrimSpace(address.ReplaceAllString(string(line), "a peer")))
	return len(line), nil
}
