package lan

import (
	"net/netip"
	"slices"
	"strings"
)

// ProxyHeaders are those that [AtHome] reads.
var ProxyHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Real-Ip"}

// AtHome reports whether a request comes from the home network: its peer does,
// and so does everyone for whom its headers say that a proxy has passed it on.
// Those headers can only ever shut a request out, so a forged one gains nothing.
func AtHome(peer string, header map[string][]string) bool { return atHome(peer, header, links) }

func atHome(peer string, header map[string][]string, own func() ([]link, error)) bool {
	return !slices.ContainsFunc(append(forwardedFor(header), peer), func(node string) bool { return !isNear(node, own) })
}

func forwardedFor(header map[string][]string) (nodes []string) {
	for _, line := range slices.Concat(header["X-Forwarded-For"], header["X-Real-Ip"]) {
		nodes = append(nodes, strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })...)
	}
	for _, line := range header["Forwarded"] {
		for pair := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ',' || r == ';' }) {
			if name, node, _ := strings.Cut(pair, "="); strings.EqualFold(strings.TrimSpace(name), "for") {
				nodes = append(nodes, strings.Trim(node, "\" \t"))
			}
		}
	}
	return nodes
}

// isNear is false for what is no address, such as a proxy's "unknown".
func isNear(node string, own func() ([]link, error)) bool {
	addr, err := netip.ParseAddr(strings.Trim(node, "[]"))
	if withPort, portErr := netip.ParseAddrPort(node); portErr == nil {
		addr, err = withPort.Addr(), nil
	}
	switch addr = addr.WithZone("").Unmap(); {
	case err != nil:
		return false
	case addr.IsLoopback(), addr.IsPrivate(), addr.IsLinkLocalUnicast():
		return true
	case addr.Is4(), !addr.IsGlobalUnicast():
		return false
	}
	// With IPv6 the phones at home have public addresses, in the same /64 as ours.
	network := netip.PrefixFrom(addr, 64)
	ours, _ := own() // without them, nobody is known to be near
	return slices.ContainsFunc(ours, func(l link) bool { return network.Contains(l.addr) })
}
