package app

import (
	"context"

	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/ledger/witness"
	"github.com/cookwala/cookwala/trust"
)

// OpenCatalog makes the node a catalog, under its own key, clock and trust list.
func (n *Node) OpenCatalog(ctx context.Context, p catalog.Publisher) (err error) {
	p.Signer, p.Now, p.Trusted = n.Signer, n.Now, n.Keys
	n.Catalog, err = catalog.Open(ctx, &p, n.Store)
	return err
}

// Witness countersigns the ledgers of those whom the node trusts for that.
func (n *Node) Witness() *witness.Witness {
	return &witness.Witness{Signer: n.Signer, Database: n.Store, Now: n.Now, Trusted: func() (trust.Keyring, error) {
		keys, err := n.Keys()
		return keys.For(trust.ForLedgers), err
	}}
}
