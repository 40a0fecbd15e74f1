package fetch

import (
	"net"
	"net/netip"
	"slices"
)

// special has the ranges that netip takes for global, but that are not the internet.
var special = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // carriers' NAT, and private overlays
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("192.0.2.0/24"),
	netip.MustParsePrefix("192.88.99.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("198.51.100.0/24"),
	netip.MustParsePrefix("203.0.113.0/24"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("2001::/23"), // Teredo, which has an IPv4 address inside
	netip.MustParsePrefix("2001:db8::/32"),
	netip.MustParsePrefix("2002::/16"), // 6to4, likewise
	netip.MustParsePrefix("3fff::/20"),
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

// Public allows an address on the internet. That leaves out the networks that
// this machine is on, since a home's IPv6 addresses are global ones.
func Public(to netip.AddrPort) bool {
	attached, err := net.InterfaceAddrs()
	var home []netip.Prefix
	for _, a := range attached {
		if network, err := netip.ParsePrefix(a.String()); err == nil {
			home = append(home, network)
		}
	}
	return err == nil && isPublic(to.Addr(), home)
}

func isPublic(a netip.Addr, home []netip.Prefix) bool {
	if a = a.Unmap(); nat64.Contains(a) {
		a = netip.AddrFrom4([4]byte(a.AsSlice()[12:]))
	}
	atHome := slices.ContainsFunc(home, func(p netip.Prefix) bool {
		// DHCPv6 gives a machine its address as a /128, on a /64 all the same.
		return netip.PrefixFrom(p.Addr(), min(p.Bits(), 64)).Contains(a)
	})
	return a.IsGlobalUnicast() && !a.IsPrivate() && (a.Is4() || globalIPv6.Contains(a)) && !atHome &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(a) })
}
