package lan

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

func TestWhoIsAtHome(t *testing.T) {
	own := func() ([]link, error) {
		return []link{{"lo", netip.MustParseAddr("::1")}, {"eth0", netip.MustParseAddr("203.0.113.5")}, {"eth0", netip.MustParseAddr("2001:db8:1:2::5")}}, nil
	}
	for request, want := range map[string]bool{
		"127.0.0.1:1": true, "[::1]:1": true, "192.168.1.9:1": true, "10.0.0.9:1": true, "172.16.0.9:1": true, "169.254.3.3:1": true,
		"[fe80::1%eth0]:1": true, "[fd00::9]:1": true, "[::ffff:192.168.1.9]:1": true, "[2001:db8:1:2:a::9]:1": true,
		"203.0.113.6:1": false, "100.64.0.9:1": false, "[::ffff:203.0.113.6]:1": false, "[2001:db8:1:3::9]:1": false, "[::]:1": false, "": false, "pipe": false,

		"127.0.0.1:1|X-Forwarded-For: 192.168.1.9, 10.0.0.1":                        true,
		"127.0.0.1:1|X-Forwarded-For: 192.168.1.9,203.0.113.6":                      false,
		"127.0.0.1:1|X-Forwarded-For: 192.168.1.9|X-Forwarded-For: 2001:db8:9::1":   false,
		"127.0.0.1:1|X-Real-IP: 192.168.1.9":                                        true,
		"127.0.0.1:1|X-Real-IP: 203.0.113.6":                                        false,
		`127.0.0.1:1|Forwarded: for="[2001:db8:1:2::9]:4711";by=203.0.113.5`:        true,
		`127.0.0.1:1|Forwarded: for=10.0.0.9;proto=https, For="[2001:db8:cafe::1]"`: false,
		"127.0.0.1:1|Forwarded: for=unknown":                                        false,
		"203.0.113.6:1|X-Forwarded-For: 192.168.1.9":                                false,
	} {
		parts, header := strings.Split(request, "|"), http.Header{}
		for _, line := range parts[1:] {
			name, value, _ := strings.Cut(line, ": ")
			header.Add(name, value)
		}
		if got := atHome(parts[0], header, own); got != want {
			t.Errorf("%q: got %v", request, got)
		}
	}
}
