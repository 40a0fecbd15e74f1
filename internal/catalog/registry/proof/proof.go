// Package proof reads what the holder of a domain has published. A stranger
// names the domain, so no connection is made to an address that is not public.
package proof

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/cookbook/importer/fetch"
)

const (
	patience      = 10 * time.Second
	mostRedirects = 3
	largestFile   = 16 << 10
)

// A Finder with nothing set uses the system's resolver and CAs, and only public addresses.
type Finder struct {
	// Resolver is the DNS server to ask.
	Resolver netip.AddrPort
	Roots    *x509.CertPool
	// Allowed are networks to connect to although they are not public.
	Allowed []netip.Prefix
	// Port stands in for 443.
	Port uint16
}

// A reason is safe to show. The network's own errors name addresses and resolvers.
type reason string

func (r reason) Error() string { return string(r) }

const errNotPublic reason = "its address is not a public one"

func (f *Finder) resolver() *net.Resolver {
	if !f.Resolver.IsValid() {
		return net.DefaultResolver
	}
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, f.Resolver.String())
	}}
}

// TXT returns a domain's TXT records.
func (f *Finder) TXT(ctx context.Context, domain string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	records, err := f.resolver().LookupTXT(ctx, domain+".") // with the dot, no search domain is tried
	if e, ok := errors.AsType[*net.DNSError](err); err == nil || ok && e.IsNotFound {
		return records, nil
	}
	return nil, explain(err)
}

// WellKnown returns the lines of a domain's file.
func (f *Finder) WellKnown(ctx context.Context, domain string) ([]string, error) {
	if port := cmp.Or(f.Port, 443); port != 443 {
		domain = net.JoinHostPort(domain, strconv.Itoa(int(port)))
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+domain+registry.WellKnownPath, nil)
	if err != nil {
		return nil, explain(err)
	}
	client := http.Client{Timeout: patience, CheckRedirect: checkRedirect, Transport: &http.Transport{
		DialContext: f.dial, TLSClientConfig: &tls.Config{RootCAs: f.Roots}, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10,
	}}
	resp, err := client.Do(req)
	if err != nil {
		return nil, explain(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, largestFile+1))
	switch {
	case err != nil:
		return nil, explain(err)
	case resp.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the site answered %d", resp.StatusCode)
	case len(body) > largestFile:
		return nil, fmt.Errorf("the file is over the limit of %d KiB", largestFile>>10)
	}
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(string(body), "\uFEFF")) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines, nil
}

// dial judges the address that is about to be connected to, so that neither a
// redirect nor a name that changes its address gets round it.
func (f *Finder) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if _, err := netip.ParseAddr(host); err != nil {
		host = strings.TrimSuffix(host, ".") + "."
	}
	dialer := net.Dialer{Resolver: f.resolver(), Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil || !fetch.Public(to) && !slices.ContainsFunc(f.Allowed, func(p netip.Prefix) bool { return p.Contains(to.Addr().Unmap()) }) {
			return errNotPublic
		}
		return nil
	}}
	return dialer.DialContext(ctx, network, net.JoinHostPort(host, port))
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if next.URL.Scheme != "https" || len(via) > mostRedirects {
		return reason("it redirects away from HTTPS, or more than 3 times")
	}
	return nil
}

func explain(err error) error {
	if r, ok := errors.AsType[reason](err); ok {
		return r
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return reason("DNS has no answer for it")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return reason("its certificate is not trusted for that name")
	}
	return reason("it gave no answer over HTTPS within 10 seconds")
}
