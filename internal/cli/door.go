package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/lan"
	"github.com/cookwala/cookwala/internal/plaintext/pemfile"
)

// doorFlags are those of every command that serves HTTP.
type doorFlags struct {
	port                  uint16
	bind, origin, address string
	certFile, keyFile     string
	rate                  floatFlag
	lan, verbose          bool
}

// register leaves --lan to the command, which knows what else it brings.
func (f *doorFlags) register(cmd *cobra.Command, port uint16) {
	flags := cmd.Flags()
	f.rate = 100
	flags.Uint16Var(&f.port, "port", port, "the `port` to listen on; 0 picks a free one")
	flags.StringVar(&f.bind, "bind", "", "the `address` to listen on (default 127.0.0.1, or every one with --lan)")
	flags.StringVar(&f.address, "url", "", "the `URL` that others reach it at, if a proxy stands in front")
	flags.Var(&f.rate, "rate", "changes a second for each caller, and ten times as many reads; 0 is no limit")
	flags.StringVar(&f.certFile, "tls-cert", "", "serve HTTPS with this PEM certificate `file`")
	flags.StringVar(&f.keyFile, "tls-key", "", "that certificate's PEM private key `file`")
	flags.BoolVar(&f.verbose, "verbose", false, "log reads and strangers' requests too")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

// registerOrigin is not for a node, which any origin may call.
func (f *doorFlags) registerOrigin(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.origin, "cors", "", "one other `origin` whose pages may call, such as https://app.example")
}

func (f *doorFlags) check() error {
	f.origin, f.address = strings.TrimSuffix(f.origin, "/"), strings.TrimSuffix(f.address, "/")
	switch {
	case f.origin != "" && !isOrigin(f.origin):
		return usageErrorf("--cors takes one origin, such as https://app.example, with no path or wildcard")
	case f.address != "" && !isOrigin(f.address):
		return usageErrorf("--url takes an address such as https://rescue.example, with no path")
	case f.rate < 0:
		return usageErrorf("--rate cannot be negative")
	}
	return nil
}

func isOrigin(text string) bool {
	u, ok := webURL(text)
	return ok && text == u.Scheme+"://"+u.Host
}

func (f *doorFlags) apiConfig() api.Config {
	return api.Config{Origin: f.origin, Address: f.address, Rate: float64(f.rate)}
}

func (f *doorFlags) logTo(w io.Writer) *slog.Logger {
	level := slog.LevelInfo
	if f.verbose {
		level = slog.LevelDebug
	}
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level}))
}

// untilHangup takes a closed terminal for a reason to stop safely, and a closed
// log for no reason at all.
func untilHangup(ctx context.Context) (_ context.Context, unhook func()) {
	signal.Ignore(syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		return ctx, func() {}
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}

// withDoor is how a rescue server and a node start. It calls serve with a door and a
// log, and holds the data folder meanwhile, unless a database has the data.
func (e *env) withDoor(ctx context.Context, f *doorFlags, data, database string, serve func(context.Context, *door, *slog.Logger) error) error {
	if err := f.check(); err != nil {
		return err
	}
	ctx, unhook := untilHangup(ctx)
	defer unhook()
	certificate, err := f.ownCertificate()
	if err != nil {
		return err
	}
	logs := newLogQueue(e.stderr)
	defer logs.Close()
	log := f.logTo(logs)
	if database == "" {
		release, err := datadir.Hold(data)
		if err != nil {
			return err
		}
		defer release() //nolint:errcheck // the lock ends with the process
	}
	d, err := f.listen(certificate, data, log)
	if err != nil {
		return err
	}
	defer d.Close()
	return serve(ctx, d, log)
}

// A door is where a server listens.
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
func (f *doorFlags) host() string {
	if f.bind == "" && !f.lan {
		return "127.0.0.1"
	}
	return strings.Trim(f.bind, "[]")
}

// ownCertificate is nil unless the operator has given one.
func (f *doorFlags) ownCertificate() (*tls.Certificate, error) {
	if f.certFile == "" {
		return nil, nil
	}
	certificate, err := pemfile.KeyPair(f.certFile, f.keyFile)
	if err != nil {
		return nil, fmt.Errorf("%s with %s: %w", f.certFile, f.keyFile, err)
	}
	return &certificate, nil
}

func (f *doorFlags) listen(own *tls.Certificate, data string, log *slog.Logger) (*door, error) {
	d := new(door)
	if own != nil {
		d.tls = &tls.Config{Certificates: []tls.Certificate{*own}, MinVersion: tls.VersionTLS12}
	}
	hosts, err := lan.Hosts(f.host())
	if f.lan && err == nil {
		err = f.secure(d, own, data, log)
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
	if f.address != "" {
		d.urls = slices.Insert(d.urls, 0, f.address)
	}
	return d, nil
}

// secure gives a door the server's own certificate, unless it has the operator's.
func (f *doorFlags) secure(d *door, own *tls.Certificate, data string, log *slog.Logger) error {
	if own != nil {
		d.fingerprint = lan.Fingerprint(own)
		return nil
	}
	keeper := &lan.Keeper{Dir: data, Hosts: func() ([]string, error) { return lan.Hosts(f.host()) }, Now: time.Now, Log: log}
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
