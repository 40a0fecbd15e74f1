//go:build unix

package hubtest

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/spf13/pflag"
	"golang.org/x/net/dns/dnsmessage"
	"mvdan.cc/sh/v3/interp"
)

const defaultHub = "http://127.0.0.1:7878"

// A network stands in for every port and host that a page names.
type network struct {
	hosts    []*entry
	web      *httptest.Server // any other site: it serves the folder www, and takes any POST
	resolver string           // has one TXT record for every name, from the file txt-record
	postgres *ownPostgres
	database string // the URL of the latest there

	mu    sync.Mutex
	ports map[string]string       // from documented to free
	held  map[string]net.Listener // so that nobody else gets a port while its server is down
}

func newNetwork(t *testing.T, f fixture, dir string) *network {
	n := &network{ports: map[string]string{}, held: map[string]net.Listener{}}
	for _, e := range f.entries {
		if e.verb == "host" {
			n.hosts = append(n.hosts, e)
		}
	}
	n.web = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodConnect || r.URL.IsAbs(): // as the proxy
			t.Errorf("a command tried to reach %s", r.Host)
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodPost:
			http.FileServer(http.Dir(filepath.Join(dir, "www"))).ServeHTTP(w, r)
		}
	}))
	dns, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	n.resolver = dns.LocalAddr().String()
	go answerTXT(dns, filepath.Join(dir, "txt-record"))
	t.Cleanup(func() {
		n.web.Close()
		dns.Close()
		for _, l := range n.held {
			l.Close()
		}
	})
	return n
}

// newDatabase makes an empty one, which then stands for any postgres:// URL.
func (n *network) newDatabase(t *testing.T) {
	if n.postgres == nil {
		n.postgres = newOwnPostgres(t)
	}
	conn, err := pgx.Connect(t.Context(), n.postgres.url)
	must(t, err)
	defer conn.Close(t.Context())
	var name string
	must(t, conn.QueryRow(t.Context(), "SELECT 'page' || count(*) FROM pg_database").Scan(&name))
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	must(t, err)
	n.database = strings.Replace(n.postgres.url, "/postgres?", "/"+name+"?", 1)
}

func answerTXT(conn net.PacketConn, file string) {
	for packet := make([]byte, 1500); ; {
		size, from, err := conn.ReadFrom(packet)
		if err != nil {
			return
		}
		var m dnsmessage.Message
		if m.Unpack(packet[:size]) != nil || len(m.Questions) == 0 {
			continue
		}
		m.Response, m.Authoritative, m.Additionals = true, true, nil
		if text, err := os.ReadFile(file); err == nil && m.Questions[0].Type == dnsmessage.TypeTXT {
			m.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET},
				Body:   &dnsmessage.TXTResource{TXT: []string{strings.TrimSpace(string(text))}},
			}}
		}
		if reply, err := m.Pack(); err == nil {
			_, _ = conn.WriteTo(reply, from) // the asker reports a lost answer
		}
	}
}

// free returns the port that stands for a documented one.
func (n *network) free(port string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	// One from the system's own range, which starts here or above, was picked by a server of ours.
	if number, _ := strconv.Atoi(port); number == 0 || number >= 32768 {
		return port
	}
	if n.ports[port] == "" {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		n.hold(port, l)
	}
	return n.ports[port]
}

func (n *network) hold(port string, l net.Listener) {
	n.ports[port], n.held[port] = strconv.Itoa(l.Addr().(*net.TCPAddr).Port), l
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			conn.Close()
		}
	}()
}

func (n *network) vacate(port string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if l := n.held[port]; l != nil {
		l.Close()
	}
}

func (n *network) occupy(port string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.ports[port] == "" {
		return
	}
	if l, err := net.Listen("tcp", "127.0.0.1:"+n.ports[port]); err == nil {
		n.hold(port, l)
	}
}

var (
	loopback = regexp.MustCompile(`\b(localhost|127\.0\.0\.1):\d+`)
	anyURL   = regexp.MustCompile(`^(--[\w-]+=|\w+\+)?([a-z]+://[^/=\s]+)(\S*)$`)
)

func (n *network) mapPorts(text string) string {
	return loopback.ReplaceAllStringFunc(text, func(address string) string {
		host, port, _ := strings.Cut(address, ":")
		return host + ":" + n.free(port)
	})
}

// mapURL turns an argument that is a URL to a server of this page.
func (n *network) mapURL(arg string) (string, error) {
	m := anyURL.FindStringSubmatch(arg)
	if m == nil {
		return arg, nil
	}
	for _, e := range n.hosts {
		if e.subject == m[2] {
			return m[1] + n.mapPorts(strings.ReplaceAll(strings.TrimSpace(e.body), "$WEB", n.web.URL)) + m[3], nil
		}
	}
	u, err := url.Parse(m[2])
	switch {
	case err == nil && u.Scheme == "postgres" && n.database != "":
		return m[1] + n.database, nil
	case err == nil && loopback.FindString(u.Host) == u.Host:
		return n.mapPorts(arg), nil
	case err == nil && (u.Scheme == "http" || u.Scheme == "https"):
		return m[1] + n.web.URL + m[3], nil
	}
	return "", fmt.Errorf("nothing stands in for %s", m[2])
}

func (n *network) mapAll(args []string) (mapped []string, err error) {
	for i, arg := range args {
		// --url says what others call a server by, and is not called.
		named := slices.ContainsFunc(n.hosts, func(e *entry) bool { return strings.HasPrefix(arg, e.subject) })
		if named || i == 0 || args[i-1] != "--url" {
			if arg, err = n.mapURL(arg); err != nil {
				return nil, err
			}
		}
		mapped = append(mapped, arg)
	}
	return mapped, nil
}

var wiredAddress = regexp.MustCompile(`"(?:url|gateway|listen)": *"(?:\w+://)?([^"/]*)`)

// confined reports whether a wiring names servers of this page, and only those.
func (n *network) confined(wiring string) bool {
	found := wiredAddress.FindAllStringSubmatch(wiring, -1)
	return found != nil && !slices.ContainsFunc(found, func(m []string) bool { return !loopback.MatchString(m[1]) || n.mapPorts(m[1]) != m[1] })
}

// confine adds to the program's arguments the flags that take the place of its
// default addresses, and notes on the child whether it is a server.
func (n *network) confine(c *child, args []string, call interp.HandlerContext) ([]string, error) {
	cmd, err := parse(args)
	if err != nil || cmd.Flags().Changed("help") {
		return args, nil //nolint:nilerr // the program will say so, and do nothing else
	}
	flags, path := cmd.Flags(), strings.TrimPrefix(cmd.CommandPath(), "cookwala ")
	wiring := flags.Args()
	if path != "device check" {
		wiring = nil
	}
	if f := flags.Lookup("hardware"); f != nil {
		wiring = append(wiring, strings.Split(strings.Trim(f.Value.String(), "[]"), ",")...)
	}
	for _, file := range wiring {
		if text, err := os.ReadFile(filepath.Join(call.Dir, file)); err == nil && !n.confined(string(text)) {
			return nil, fmt.Errorf("%s has an address that nothing stands in for", file)
		}
	}
	var extra []string
	flags.VisitAll(func(f *pflag.Flag) {
		if !f.Changed && strings.HasPrefix(f.DefValue, "http://") {
			extra = append(extra, "--"+f.Name+"="+f.DefValue)
		}
	})
	listen := func(flag, prefix, port string) {
		c.server, c.port = true, port
		extra = append(extra, "--"+flag+"="+prefix+n.free(port))
		address := n.free(port)
		if port == "0" {
			c.port, address = "", `\d+`
		}
		c.sign = regexp.MustCompile(`((127\.0\.0\.1|localhost):` + address + `\b|"listening"| is at http).*\n`)
	}
	switch port := flags.Lookup("port"); {
	case path == "hwlab up": // it takes four ports, and writes them in its file
		listen("port", "", "0")
	case path == "sim serve" && flags.ArgsLenAtDash() < 0:
		_, port, _ := net.SplitHostPort(flags.Lookup("listen").Value.String())
		listen("listen", "127.0.0.1:", port)
	case path == "rescue demo" && !flags.Changed("serve") && !flags.Changed("lan"):
	case port != nil && (port.Changed || port.DefValue != "0"):
		listen("port", "", port.Value.String())
		if flags.Changed("lan") || flags.Changed("bind") {
			extra = append(extra, "--bind=127.0.0.1")
		}
	}
	if flags.Changed("mqtt-listen") {
		extra = append(extra, "--mqtt-listen=127.0.0.1:0")
	}
	if flags.Lookup("resolver") != nil {
		extra = append(extra, "--resolver="+n.resolver)
	}
	if flags.Changed("twilio-account") && !flags.Changed("twilio-api") {
		return nil, errors.New("nothing stands in for Twilio")
	}
	if path == "mcp" && flags.Changed("mandate") && !flags.Changed("hub") && !call.Env.Get("COOKWALA_HUB").IsSet() {
		extra = append(extra, "--hub="+defaultHub)
	}
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	return n.mapAll(slices.Insert(slices.Clone(args), end, extra...))
}
