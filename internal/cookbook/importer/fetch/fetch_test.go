package fetch

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

// No connection is made here: the guard is a function of addresses.
func TestWhatIsPublic(t *testing.T) {
	home := []netip.Prefix{netip.MustParsePrefix("2a00:1:2:3::9/128"), netip.MustParsePrefix("11.1.1.9/24")}
	for want, addresses := range map[bool]string{
		true: "11.1.2.1 172.32.0.1 100.128.0.1 2a00:1:2:4::1 ::ffff:11.1.2.1 64:ff9b::b01:201",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:192.168.1.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::1 2001::1 " +
			"11.1.1.1 2a00:1:2:3::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address), home) != want {
				t.Errorf("%s: want %v", address, want)
			}
		}
	}
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func TestTheGuardSeesEachConnection(t *testing.T) {
	var reached atomic.Bool
	barred := serve(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	allowed := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, barred.URL, http.StatusFound) })
	onlyTheFirst := func(to netip.AddrPort) bool { return to.String() == allowed.Listener.Addr().String() }
	for address, allow := range map[string]func(netip.AddrPort) bool{
		allowed.URL: onlyTheFirst, barred.URL: Public, strings.Replace(barred.URL, "127.0.0.1", "localhost", 1): Public,
	} {
		if _, err := Get(t.Context(), address, 100, allow); !errors.Is(err, ErrNotAllowed) || reached.Load() {
			t.Errorf("%s: %v, and reached is %v", address, err, reached.Load())
		}
	}
}

func TestLimits(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/packed", http.StatusMovedPermanently)
		case "/packed":
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			_, _ = io.WriteString(packed, strings.Repeat("a", 1<<20))
			_ = packed.Close()
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/away":
			http.Redirect(w, r, "file:///recipe.html", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	if page, err := Get(t.Context(), server.URL+"/moved", 100, nil); err != nil || len(page.Body) != 100 || page.URL != server.URL+"/packed" {
		t.Errorf("got %+v, %v", page, err)
	}
	for address, want := range map[string]string{
		server.URL + "/loop": "limit of 5 redirects", server.URL + "/away": "away from the web", server.URL + "/gone": "404 Not Found",
		"file:///recipe.html": "http:// or https://", "http://": "http:// or https://",
	} {
		if _, err := Get(t.Context(), address, 100, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}
