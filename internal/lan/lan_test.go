package lan

import (
	"bytes"
	"crypto/x509"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/datadir"
)

func TestTheAddressThatAPhoneCanUseComesFirst(t *testing.T) {
	var links []link
	for _, text := range []string{"lo 127.0.0.1", "tailscale0 100.64.1.2", "docker0 172.17.0.1", "tun0 10.8.0.2", "eth0 169.254.3.4", "wlan0 2001:db8::1", "wlan0 192.168.1.20"} {
		name, addr, _ := strings.Cut(text, " ")
		links = append(links, link{name, netip.MustParseAddr(addr)})
	}
	for hostname, want := range map[string]string{
		"Pi.home": "192.168.1.20 10.8.0.2 100.64.1.2 pi.local localhost",
		"مطبخ":    "192.168.1.20 10.8.0.2 100.64.1.2 localhost",
	} {
		if got := strings.Join(hostsOf(slices.Clone(links), hostname), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := hostsOf(links[:1], "pi"); !slices.Equal(got, []string{"localhost"}) {
		t.Errorf("with no network: %q", got)
	}
}

func TestABindAddressIsTheOnlyHost(t *testing.T) {
	if hosts, err := Hosts("192.168.1.20"); err != nil || !slices.Equal(hosts, []string{"192.168.1.20"}) {
		t.Errorf("got %q, %v", hosts, err)
	}
	for _, everywhere := range []string{"", "0.0.0.0", "::"} {
		if hosts, err := Hosts(everywhere); err != nil || !slices.Contains(hosts, "localhost") || slices.Contains(hosts, everywhere) {
			t.Errorf("%q gives %q, %v", everywhere, hosts, err)
		}
	}
}

func TestACertificateIsKeptUntilItNoLongerFits(t *testing.T) {
	now, hosts, dir := time.Unix(0, 0), []string{"192.168.1.20", "pi.local"}, t.TempDir()
	start := func() *Keeper {
		return &Keeper{Dir: dir, Hosts: func() ([]string, error) { return hosts, nil }, Now: func() time.Time { return now }, Log: slog.New(slog.DiscardHandler)}
	}
	keeper, last := start(), ""
	expect := func(when string, fresh bool) {
		t.Helper()
		c, err := keeper.Certificate()
		if err != nil {
			t.Fatal(err)
		}
		if (Fingerprint(c) != last) != fresh {
			t.Errorf("%s: made anew is %v", when, !fresh)
		}
		last = Fingerprint(c)
		roots := x509.NewCertPool()
		roots.AddCert(c.Leaf)
		for _, host := range append(hosts, "localhost", "127.0.0.1") {
			if _, err := c.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host, CurrentTime: now}); err != nil {
				t.Errorf("%s: %v", when, err)
			}
		}
		if lasts := c.Leaf.NotAfter.Sub(c.Leaf.NotBefore); c.Leaf.IsCA || lasts > 398*day {
			t.Errorf("%s: it lasts %v, and being an authority is %v", when, lasts, c.Leaf.IsCA)
		}
	}
	expect("at first", true)
	keyFile := filepath.Join(dir, datadir.LANKey)
	key, _ := os.ReadFile(keyFile)
	if info, err := os.Stat(keyFile); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key is %v, %v", info, err)
	}
	now = time.Unix(1800000000, 0)
	expect("once a board without a battery has learnt the date", true)
	keeper, now = start(), now.Add(300*day)
	expect("after a restart", false)
	hosts, now = hosts[1:], now.Add(recheck)
	expect("with an address gone", false)
	hosts, now = []string{"192.168.1.31"}, now.Add(recheck)
	expect("with a new address", true)
	now = now.Add(validity - renewal)
	expect("near its end", true)
	if kept, _ := os.ReadFile(keyFile); !bytes.Equal(kept, key) {
		t.Error("the key was replaced")
	}

	if err := os.WriteFile(keyFile, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	now = now.Add(recheck)
	expect("with the key damaged under a running hub", false)
	_, err := start().Certificate()
	if kept, _ := os.ReadFile(keyFile); err == nil || !strings.Contains(err.Error(), "move it away") || string(kept) != "notes" {
		t.Errorf("a damaged key gives %v, and becomes %q", err, kept)
	}
}
