package cli

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/dns/dnsmessage"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
	"github.com/cookwala/cookwala/trust"
)

const registryOperator = "the-operators-secret"

// A registryRig is a registry, with the only DNS server that it knows.
type registryRig struct {
	*testing.T
	dir, url string
	// replicas are the addresses of all its servers; url is the first.
	replicas []string
	node     *app.Node
	proofs   proofFlags
	// txt has each domain's record, and hosts its IPv4 address.
	txt, hosts sync.Map
	later      atomic.Int64
}

func (r *registryRig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func newRegistryRig(t *testing.T) *registryRig {
	t.Helper()
	if testing.Short() {
		t.Skip("not about concurrency")
	}
	r := &registryRig{T: t, dir: t.TempDir()}
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	r.check(err)
	var server sync.WaitGroup
	t.Cleanup(func() { conn.Close(); server.Wait() })
	server.Go(func() { r.answerDNS(conn) })
	r.proofs.resolver = conn.LocalAddr().String()
	return r
}

// eachRegistry runs a test on one server over SQLite, and on two over PostgreSQL.
func eachRegistry(t *testing.T, test func(r *registryRig)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, location string) {
		r := newRegistryRig(t)
		if !store.IsPostgres(location) {
			test(r.serve(""))
			return
		}
		test(r.serve(location).serve(location))
	})
}

func (r *registryRig) answerDNS(conn net.PacketConn) {
	for packet := make([]byte, 1500); ; {
		n, from, err := conn.ReadFrom(packet)
		var m dnsmessage.Message
		if err != nil || m.Unpack(packet[:n]) != nil {
			return
		}
		q := m.Questions[0]
		name, header := strings.TrimSuffix(q.Name.String(), "."), dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}
		m.Response, m.Authoritative, m.Additionals = true, true, nil
		if text, ok := r.txt.Load(name); ok && q.Type == dnsmessage.TypeTXT {
			m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.TXTResource{TXT: []string{text.(string)}}}}
		}
		if ip, ok := r.hosts.Load(name); ok && q.Type == dnsmessage.TypeA {
			m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: netip.MustParseAddr(ip.(string)).As4()}}}
		}
		answer, _ := m.Pack()
		_, _ = conn.WriteTo(answer, from)
	}
}

// serve starts one more server.
func (r *registryRig) serve(database string) *registryRig {
	n, err := app.OpenNode(r.Context(), app.NodeConfig{
		Role: "registry", Data: r.path("node"), Database: database, KeyFile: r.key("node"), Token: registryOperator,
		Now: func() time.Time { return time.Now().Add(time.Duration(r.later.Load())) },
	})
	r.check(err)
	finder, err := r.proofs.finder()
	r.check(err)
	server := httptest.NewUnstartedServer(nil)
	r.replicas = append(r.replicas, "http://"+server.Listener.Addr().String())
	r.node, r.url = n, r.replicas[0]
	n.ServeRegistry(r.url, finder, []string{"did:web:bank.example", "did:web:school.example"})
	server.Config.Handler = api.New(api.Config{Node: n, Address: r.url, Log: n.Log, Pages: console.New(console.Config{Node: n})})
	server.Start()
	r.Cleanup(func() { server.Close(); r.check(n.Close()) })
	r.Setenv("COOKWALA_REGISTRY", r.url)
	r.Setenv("COOKWALA_REGISTRY_TOKEN", "")
	r.Setenv("COOKWALA_DATA", r.path("home"))
	return r
}

// site serves HTTPS for kitchen.example and moved.example on a loopback address, and sets the CA to trust.
func (r *registryRig) site(ip string, handler http.HandlerFunc) netip.AddrPort {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	r.check(err)
	form := &x509.Certificate{DNSNames: []string{"kitchen.example", "moved.example"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, form, form, key.Public(), key)
	r.check(err)
	others, _ := os.ReadFile(r.path("ca.pem"))
	r.proofs.ca = r.file("ca.pem", string(others)+string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	listener, err := net.Listen("tcp", ip+":0")
	if err != nil {
		r.Skip(err) // some systems have one loopback address
	}
	server := &httptest.Server{
		Listener: listener, Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)},
		TLS: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}},
	}
	server.StartTLS()
	r.Cleanup(server.Close)
	return netip.MustParseAddrPort(listener.Addr().String())
}

func (r *registryRig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *registryRig) file(name, text string) string {
	r.check(os.WriteFile(r.path(name), []byte(text), 0o600))
	return r.path(name)
}

// key returns the file of the key of did:web:NAME.example.
func (r *registryRig) key(name string) string {
	path := r.path(name + ".key")
	if _, err := os.Stat(path); err != nil {
		signer, err := trust.GenerateKey(document.EdDSA, "did:web:"+name+".example#1", "", time.Unix(0, 0))
		r.check(err)
		r.check(signer.WriteFile(path))
	}
	return path
}

// run returns a command's standard output. Want has to be in that or in its standard error.
func (r *registryRig) run(exit int, want string, args ...string) string {
	r.Helper()
	var stdout, stderr bytes.Buffer
	if code := Run(r.Context(), args, strings.NewReader(""), &stdout, &stderr); code != exit || !strings.Contains(stdout.String()+stderr.String(), want) {
		r.Fatalf("%q: exit %d, want %d and %q\n%s%s", args, code, exit, want, &stdout, &stderr)
	}
	return strings.TrimSpace(stdout.String())
}

func (r *registryRig) registry(exit int, want string, args ...string) string {
	r.Helper()
	return r.run(exit, want, append([]string{"registry"}, args...)...)
}

func (r *registryRig) decode(text string, v any) {
	r.Helper()
	r.check(json.Unmarshal([]byte(text), v))
}

// prove earns a token by DNS.
func (r *registryRig) prove(namespace string, flags ...string) string {
	r.Helper()
	var c registry.Challenge
	r.decode(r.registry(0, "", "prove", namespace, "--json"), &c)
	r.txt.Store(c.Domain(), "cookwala-verify="+c.Token)
	return r.registry(0, "is proved", append([]string{"prove", namespace}, flags...)...)
}

// send may be called from any goroutine. With no key, it sends none.
func (r *registryRig) send(replica int, request, token, key, body string) (status int, reply string) {
	method, path, _ := strings.Cut(request, " ")
	req, _ := http.NewRequestWithContext(r.Context(), method, r.replicas[replica%len(r.replicas)]+path, strings.NewReader(body))
	req.Header = http.Header{"Authorization": {"Bearer " + token}, "Idempotency-Key": {key}}
	if !strings.HasPrefix(path, "/v1") && !strings.HasPrefix(path, "/.well") {
		req.Header.Set("Accept", "text/html")
		req.Header.Set("Accept-Language", body)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(data)
}

// ask calls the last replica, where commands call the first.
func (r *registryRig) ask(status int, want, request, token, body string) string {
	r.Helper()
	got, reply := r.send(len(r.replicas)-1, request, token, rand.Text(), body)
	if got != status || !strings.Contains(reply, want) {
		r.Fatalf("%s %.200s: %d, want %d and %q\n%s", request, body, got, status, want, reply)
	}
	return reply
}

func (r *registryRig) lacks(text string, unwanted ...string) {
	r.Helper()
	for _, s := range unwanted {
		if strings.Contains(text, s) {
			r.Errorf("%q is in\n%s", s, text)
		}
	}
}

// entryOf is an entry that can be published, with any more members.
func entryOf(name, version, more string) string {
	return `{"kind":"extension","url":"https://kitchen.example/a","sha256":"` + strings.Repeat("a", 64) + `","name":"` + name + `","version":"` + version + `"` + more + `}`
}
