package app

import (
	"context"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/mission/inbox"
)

// openInbox also settles the requests, now and each minute.
func (h *Hub) openInbox(ctx context.Context) {
	h.Inbox = &inbox.Service{Config: inbox.Config{
		Vault: h.Vault, Missions: h.Missions, Mandates: h.Market.Mandates, Understand: h.Understand,
		Waits: h.agentWaits("agent/request/", "/missions"), Now: h.Now,
	}}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var settler sync.WaitGroup
	h.endInbox = func() { cancel(); settler.Wait() }
	settler.Go(func() {
		every(ctx, time.Minute, func() {
			if err := h.Inbox.Settle(ctx); err != nil {
				h.Log.Error("a request for a Mission could not be settled", "error", err)
			}
		})
	})
}

// agentWaits returns what raises and clears the alerts that lead to a page. They
// have none of the agent's words, which would go unencrypted to people's phones.
func (h *Hub) agentWaits(prefix, page string) func(ctx context.Context, id string, waits bool) {
	return func(ctx context.Context, id string, waits bool) {
		var err error
		if waits {
			err = h.Alerts.Set(ctx, alert.Alert{Key: prefix + id, Kind: alert.AgentAsks, Path: page})
		} else {
			err = h.Alerts.Clear(ctx, prefix+id)
		}
		if err != nil {
			h.Log.Warn("an alert may not outlast a restart", "error", err)
		}
	}
}
