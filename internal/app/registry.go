package app

import "github.com/cookwala/cookwala/internal/catalog/registry"

// ServeRegistry makes the node a registry, which others know by address.
func (n *Node) ServeRegistry(address string, proofs registry.Proofs, programs []string) {
	n.Registry = &registry.Registry{Store: n.Store, Proofs: proofs, Signer: n.Signer, Address: address, Programs: programs, Trusted: n.Keys, Now: n.Now}
}
