package app

import (
	"context"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/market/buyer"
)

// openMarket also settles, now and each minute, the orders that were left halfway.
func (h *Hub) openMarket(ctx context.Context, c HubConfig, config *hub.Config) {
	office := *config.Mandates
	office.AcceptUnsigned = false // an order is real even where the kitchen is simulated
	h.Market = &buyer.Service{Config: buyer.Config{
		Vault: h.Vault, Home: h.Home, Pantry: h.Pantry, Rules: h.Rules, Shopping: h.Week.Shopping, Mandates: &office, Keys: config.Keys,
		Client: c.Providers, Now: config.Now, Waits: h.agentWaits("agent/order/", "/week/market"),
	}}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var settler sync.WaitGroup
	h.endSettling = func() { cancel(); settler.Wait() }
	settler.Go(func() {
		minutes := 0
		every(ctx, time.Minute, func() {
			if err := h.Market.Settle(ctx, minutes%15 == 0); err != nil && ctx.Err() == nil {
				h.Log.Error("an order could not be settled", "error", err)
			}
			minutes++
		})
	})
}
