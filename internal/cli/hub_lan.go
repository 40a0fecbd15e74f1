package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/lan"
	"github.com/cookwala/cookwala/internal/qr"
)

// A door is where a hub listens.
type door struct {
	net.Listener
	// tls is nil for plain HTTP.
	tls *tls.Config
	// urls are its addresses, the one to give to a phone first.
	urls []string
	// fingerprint is set on the home network.
	fingerprint string
}

// host is what to listen on. It is empty for every interface.
func (f *hubFlags) host() string {
	if f.bind == "" && !f.lan {
		return "127.0.0.1"
	}
	return strings.Trim(f.bind, "[]")
}

// ownCertificate is nil unless the operator has given one.
func (f *hubFlags) ownCertificate() (*tls.Certificate, error) {
	if f.certFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(f.certFile, f.keyFile)
	if err != nil {
		return nil, fmt.Errorf("%s with %s: %w", f.certFile, f.keyFile, err)
	}
	return &certificate, nil
}

func (f *hubFlags) listen(own *tls.Certificate) (*door, error) {
	d := new(door)
	if own != nil {
		d.tls = &tls.Config{Certificates: []tls.Certificate{*own}, MinVersion: tls.VersionTLS12}
	}
	hosts, err := lan.Hosts(f.host())
	if f.lan && err == nil {
		err = f.secure(d, own)
	}
	if f.lan && err != nil {
		return nil, err
	}

	network := "tcp"
	if f.host() == "" {
		network = "tcp4" // a home's IPv6 addresses may be open to the internet
	}
	if d.Listener, err = net.Listen(network, net.JoinHostPort(f.host(), strconv.Itoa(int(f.port)))); err != nil {
		return nil, fmt.Errorf("%w; choose another --port or --bind", err)
	}
	bound, port, _ := net.SplitHostPort(d.Addr().String())
	if len(hosts) == 0 {
		hosts = []string{bound}
	}
	scheme := "http"
	if d.tls != nil {
		scheme = "https"
	}
	for _, host := range coveredBy(own, hosts) {
		d.urls = append(d.urls, (&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, port)}).String())
	}
	return d, nil
}

// secure gives a door the hub's own certificate, unless it has the operator's.
func (f *hubFlags) secure(d *door, own *tls.Certificate) error {
	if own != nil {
		d.fingerprint = lan.Fingerprint(own)
		return nil
	}
	keeper := &lan.Keeper{Dir: f.Data, Hosts: func() ([]string, error) { return lan.Hosts(f.host()) }, Now: time.Now, Log: f.Log}
	first, err := keeper.Certificate()
	if err != nil {
		return err
	}
	d.fingerprint = lan.Fingerprint(first)
	d.tls = &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return keeper.Certificate() }}
	return nil
}

// coveredBy puts the names in the operator's certificate first, unless it is
// good for the first host anyway.
func coveredBy(own *tls.Certificate, hosts []string) []string {
	if own == nil || own.Leaf.VerifyHostname(hosts[0]) == nil {
		return hosts
	}
	names := slices.DeleteFunc(slices.Clone(own.Leaf.DNSNames), func(name string) bool { return strings.Contains(name, "*") || slices.Contains(hosts, name) })
	return append(names, hosts...)
}

// greet tells whoever started the hub how to get in. A code goes to standard
// output only, never to the log.
func (e *env) greet(ctx context.Context, f *hubFlags, d *door, gate *access.Gate) error {
	fmt.Fprintf(e.stdout, "The hub is at %s, on a simulated kitchen.\nOpen that address in a browser for the console.\n", d.urls[0])
	if len(d.urls) > 1 {
		fmt.Fprintf(e.stdout, "It is also at %s.\n", document.Printable(strings.Join(d.urls[1:], ", ")))
	}
	if !f.pairs() {
		if !gate.Open(ctx) {
			fmt.Fprintln(e.stdout, "It asks for a token. To sign in with a short code instead, start it with --pair.")
		}
		return nil
	}
	code, err := gate.Invite(ctx, access.Caller{}, access.Operator)
	if err != nil {
		return err
	}
	if f.lan {
		if err := e.showToPhones(f, d, code); err != nil {
			return err
		}
	}
	fmt.Fprintf(e.stdout, "\nPairing code: %s\nIt signs in one device as operator, within %.0f minutes. That device can pair others, under More.\n", code.Text(), access.CodeLife.Minutes())
	if !gate.Usable(ctx) {
		fmt.Fprintln(e.stdout, "From the first pairing on, a hub on this data folder always asks for a token, on this machine too.")
	}
	return nil
}

func (e *env) showToPhones(f *hubFlags, d *door, code access.Code) error {
	if first, _ := url.Parse(d.urls[0]); access.IsLoopback(first.Host) {
		fmt.Fprintln(e.stdout, "No phone can reach that address. Check the network, and any --bind.")
	}
	fmt.Fprintln(e.stdout)
	if f.certFile == "" {
		fmt.Fprintln(e.stdout, "The hub made its own certificate, so each browser warns of it. Go on only if the fingerprint is the same.")
	}
	fmt.Fprintf(e.stdout, "SHA-256 fingerprint: %s\n\n", d.fingerprint)

	picture, err := qr.New(console.PairingLink(d.urls[0], code))
	if err != nil {
		return err
	}
	for _, line := range picture.Lines() {
		if e.stdoutIsTerminal() {
			line = "\x1b[97;40m" + line + "\x1b[0m" // white on black, whatever the theme
		}
		fmt.Fprintln(e.stdout, line)
	}
	fmt.Fprintln(e.stdout, "Scan this with a phone's camera, or open the address and type the code.")
	return nil
}
