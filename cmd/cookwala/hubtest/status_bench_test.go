package hubtest

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// bareBody is the variable that makes the test program a server of its value.
const bareBody = "HUBTEST_BARE_BODY"

func serveBare(body []byte) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", l.Addr())
	length := strconv.Itoa(len(body))
	log.Fatal(http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/vnd.cookwala+json")
		w.Header().Set("Content-Length", length)
		_, _ = w.Write(body)
	})))
}

// BenchmarkStatus sets the hub against a bare net/http handler that serves the
// same bytes. They take turns, so that both meet the same noise.
func BenchmarkStatus(b *testing.B) {
	const stored = 10_000
	dir := fill(b, stored).dir
	for _, c := range []struct {
		name string
		id   func() string
	}{
		{"live", func() string { return "live" }},
		{"one-stored", func() string { return seededID(0) }},
		{"any-stored", func() string { return seededID(rand.N(stored)) }},
	} {
		for _, token := range []string{"", "a-secret-for-this-benchmark"} {
			b.Run(fmt.Sprintf("%s/token=%t", c.name, token != ""), func(b *testing.B) {
				id, folder := c.id, dir
				if c.name == "live" {
					folder = b.TempDir()
				}
				p := startHub(b, folder, "--token", token)
				if p.token = token; c.name == "live" {
					p.heat("live")
				}
				body := p.get("/v1/executions/"+id(), nil)
				cmd := exec.Command(os.Args[0])
				cmd.Env = append(os.Environ(), bareBody+"="+string(body))
				bare := launch(b, cmd).ready()
				bare.token = token

				ours, theirs := p.readers(id), bare.readers(id)
				var took, tookBare time.Duration
				for b.Loop() {
					took, tookBare = took+ours(), tookBare+theirs()
				}
				if c.name == "live" && !p.health().Busy {
					b.Fatal("the run ended before the benchmark did")
				}
				reads := float64(b.N * connections * readsATurn)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(reads/took.Seconds(), "reads/s")
				b.ReportMetric(reads/tookBare.Seconds(), "bare-reads/s")
				b.ReportMetric(tookBare.Seconds()/took.Seconds(), "of-bare")
				b.ReportMetric(float64(len(body)), "body-bytes")
			})
		}
	}
}

const connections, readsATurn = 16, 250

// readers returns a function that times one turn of reads.
func (p *process) readers(id func() string) func() time.Duration {
	var all [connections]*connection
	for i := range all {
		all[i] = p.connect()
	}
	return func() time.Duration {
		var wg sync.WaitGroup
		began := time.Now()
		for _, c := range all {
			wg.Go(func() {
				for range readsATurn {
					if !c.read(id()) {
						return
					}
				}
			})
		}
		wg.Wait()
		return time.Since(began)
	}
}

// A connection reads statuses as cheaply as it can. net/http's client costs more
// than its server, and on shared cores would make any two servers look alike.
type connection struct {
	*process
	conn    net.Conn
	replies *bufio.Reader
	request []byte
}

func (p *process) connect() *connection {
	conn, err := p.dial(context.Background(), "tcp", strings.TrimPrefix(p.url, "http://"))
	must(p, err)
	p.Cleanup(func() { _ = conn.Close() })
	return &connection{process: p, conn: conn, replies: bufio.NewReader(conn)}
}

func (c *connection) read(id string) (ok bool) {
	err := c.roundTrip(id)
	if err != nil {
		c.Errorf("reading %s: %v", id, err)
	}
	return err == nil
}

func (c *connection) roundTrip(id string) error {
	c.request = fmt.Appendf(c.request[:0], "GET /v1/executions/%s HTTP/1.1\r\nHost: localhost\r\n", id)
	if c.token != "" {
		c.request = fmt.Appendf(c.request, "Authorization: Bearer %s\r\n", c.token)
	}
	c.request = append(c.request, "\r\n"...)
	if _, err := c.conn.Write(c.request); err != nil {
		return err
	}
	line, err := c.replies.ReadSlice('\n')
	if err == nil && !bytes.HasPrefix(line, []byte("HTTP/1.1 200")) {
		return fmt.Errorf("got %q", line)
	}
	length := 0
	for err == nil && len(line) > len("\r\n") {
		if value, found := bytes.CutPrefix(line, []byte("Content-Length:")); found {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(value))); err != nil {
				return err
			}
		}
		line, err = c.replies.ReadSlice('\n')
	}
	if err == nil {
		_, err = c.replies.Discard(length)
	}
	return err
}
