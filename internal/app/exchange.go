package app

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/signal/noise"
	"github.com/cookwala/cookwala/internal/store"
)

// OpenExchange makes the node an exchange, with settings that have been checked.
func (n *Node) OpenExchange(settings exchange.Settings) {
	n.Exchange = &exchange.Exchange{Settings: settings, Store: store.Exchange{Node: n.Store}, Signer: n.Signer, Now: n.Now, Chance: noise.Secret{}}
	n.jobs["prune-supply"] = func(ctx context.Context) {
		every(ctx, time.Hour, func() {
			if pruned, err := n.Exchange.Prune(ctx); pruned {
				n.Log.Info("deleted old supply signals")
			} else if err != nil && ctx.Err() == nil {
				n.Log.Error("old supply signals could not be deleted; this is tried again each hour", "error", err)
			}
		})
	}
	n.jobs["release"] = func(ctx context.Context) {
		every(ctx, time.Minute, func() {
			closed, err := n.Exchange.Release(ctx)
			for _, week := range closed {
				n.Log.Info("closed a week, and released the regions that had enough sources", "week", week)
			}
			if err != nil && ctx.Err() == nil {
				n.Log.Error("demand could not be released; this is tried again each minute", "error", err)
			}
		})
	}
}

// every does something now, and then at intervals until ctx ends.
func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		do()
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
