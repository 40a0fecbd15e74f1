package app

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/trust"
)

// OpenShop makes the node a provider. It fills in the parts of c that are the node's.
func (n *Node) OpenShop(ctx context.Context, c shop.Config) (err error) {
	c.Store, c.Signer, c.Now, c.Log = n.Store, n.Signer, n.Now, n.Log
	c.Certifiers = func() (trust.Keyring, error) {
		keys, err := n.Keys()
		return keys.For(trust.ForCertifications), err
	}
	n.Shop, err = shop.Open(ctx, c)
	n.jobs["shop-sweep"] = func(ctx context.Context) {
		every(ctx, time.Minute, func() {
			if err := n.Shop.Sweep(ctx); err != nil && ctx.Err() == nil {
				n.Log.Error("old holds could not be ended, or old addresses erased", "error", err)
			}
		})
	}
	return err
}
