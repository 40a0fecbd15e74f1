// Package lan is what a hub needs on a home network: the addresses that a phone
// can reach it by, and a certificate for them.
package lan

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Hosts lists the addresses and names of a listener that is bound so, the one
// most likely to work from a phone first. An empty bind is every interface.
func Hosts(bind string) ([]string, error) {
	if bind != "" && !net.ParseIP(bind).IsUnspecified() {
		return []string{bind}, nil
	}
	links, err := links()
	if err != nil {
		return nil, fmt.Errorf("listing this machine's addresses: %w; name one with --bind", err)
	}
	name, _ := os.Hostname() // the addresses will do
	return hostsOf(links, name), nil
}

// A link is one address of an interface that is up.
type link struct {
	name string
	addr netip.Addr
}

func links() (all []link, err error) {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		addrs, _ := i.Addrs() // it may have gone since
		for _, a := range addrs {
			if prefix, err := netip.ParsePrefix(a.String()); err == nil && i.Flags&net.FlagRunning != 0 {
				all = append(all, link{i.Name, prefix.Addr()})
			}
		}
	}
	return all, err
}

var (
	// inner interfaces lead to this machine's own containers and virtual machines.
	inner   = regexp.MustCompile(`^(docker|br-|veth|virbr|vmnet|vboxnet|cni|podman|lx[cd]br|vEthernet \((WSL|Default))`)
	dnsName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)
)

// hostsOf leaves out IPv6, whose addresses change by the day. Each change would
// be a new certificate, and a new warning on every phone.
func hostsOf(links []link, hostname string) (hosts []string) {
	links = slices.DeleteFunc(links, func(l link) bool { return !l.addr.Is4() || !l.addr.IsGlobalUnicast() || inner.MatchString(l.name) })
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(homeliness(b.addr), homeliness(a.addr)) })
	for _, l := range links {
		hosts = append(hosts, l.addr.String())
	}
	if label, _, _ := strings.Cut(strings.ToLower(hostname), "."); len(hosts) > 0 && dnsName.MatchString(label) && label != "localhost" {
		hosts = append(hosts, label+".local")
	}
	return append(hosts, "localhost")
}

// homeliness prefers the range that home routers use to those that VPNs share with them.
func homeliness(addr netip.Addr) int {
	switch {
	case netip.MustParsePrefix("192.168.0.0/16").Contains(addr):
		return 2
	case addr.IsPrivate():
		return 1
	}
	return 0
}
