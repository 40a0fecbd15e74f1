// Package fetch gets the one page that a person has named, and nothing that the page names.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

const (
	patience      = 20 * time.Second
	mostRedirects = 5
)

// The reasons that a page is not fetched.
var (
	ErrNotWeb      = errors.New("only an address that starts with http:// or https:// can be fetched")
	ErrNotAllowed  = errors.New("the address is not a public one")
	ErrUnreachable = errors.New("the page could not be fetched")
)

// A Page is the answer of a site.
type Page struct {
	Body []byte
	// URL is where any redirects led.
	URL, MediaType string
}

// Get reads no more than limit bytes of a page, once unpacked. Unless allow is
// nil, it is asked before each connection, when names have been resolved: neither
// a redirect nor a name that changes its address gets round it.
func Get(ctx context.Context, address string, limit int64, allow func(netip.AddrPort) bool) (*Page, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || !isWeb(req.URL) {
		return nil, ErrNotWeb
	}
	req.Header.Set("Accept", "text/html, application/ld+json, application/json, text/plain;q=0.9, */*;q=0.1")
	req.Header.Set("User-Agent", "cookwala (recipe import)")
	client := http.Client{Transport: transport(allow), Timeout: patience, CheckRedirect: checkRedirect}
	resp, err := client.Do(req)
	if err != nil {
		return nil, explain(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%w: the site answered %d %s", ErrUnreachable, resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit))
	if err != nil {
		return nil, explain(err)
	}
	return &Page{body, resp.Request.URL.String(), resp.Header.Get("Content-Type")}, nil
}

func isWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func transport(allow func(netip.AddrPort) bool) *http.Transport {
	t := &http.Transport{DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 256 << 10}
	if allow == nil {
		// Never with a guard, which would see only the proxy's address.
		t.Proxy = http.ProxyFromEnvironment
		return t
	}
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !allow(to) {
			return ErrNotAllowed
		}
		return nil
	}}
	t.DialContext = dialer.DialContext
	return t
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case !isWeb(next.URL):
		return errors.New("a redirect leads away from the web")
	case len(via) > mostRedirects:
		return fmt.Errorf("it is over the limit of %d redirects", mostRedirects)
	}
	next.Header.Del("Referer")
	return nil
}

// explain does not say what a refused name resolved to.
func explain(err error) error {
	if errors.Is(err, ErrNotAllowed) {
		return ErrNotAllowed
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return fmt.Errorf("%w: the site took longer than the limit of %v", ErrUnreachable, patience)
	}
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err
	}
	return fmt.Errorf("%w: %w", ErrUnreachable, err)
}
