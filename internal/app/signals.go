package app

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/market/signal/optin"
	"github.com/cookwala/cookwala/trust"
)

func (h *Hub) openSignals(now func() time.Time, keys func() (trust.Keyring, error)) {
	h.Signals = &optin.Service{
		Vault: h.Vault, Now: func() time.Time { return h.Home.Known().Local(now()) }, Needs: h.Week.Needs, Keys: keys, Record: h.Home.RecordSignal,
	}
}

func (h *Hub) supplyLift(in *week.Input) map[string]float64 { return h.Signals.Lift(in) }

// keepSignalling contacts nobody unless an adult has opted in.
func (h *Hub) keepSignalling(ctx context.Context) {
	every(ctx, time.Hour, func() {
		if err := h.Signals.Sync(ctx); err != nil && ctx.Err() == nil {
			h.Log.Error("the household's signals could not be brought up to date", "error", err)
		}
	})
}

func (h *Hub) eraseSignals(ctx context.Context) error {
	withdrawn, err := h.Signals.Erase(ctx)
	if err == nil && !withdrawn {
		h.Log.Warn("an exchange did not answer, and may still have unreleased contributions; its operator can delete them by revoking this kitchen")
	}
	return err
}
