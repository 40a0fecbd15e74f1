package app

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/autonomy/keeper"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/market/signal/optin"
)

func (h *Hub) openHome(ctx context.Context, holder string, now func() time.Time) (err error) {
	h.Home, err = household.Open(ctx, household.Config{
		Vault: h.Vault, Holder: holder, Now: now, EraseRest: h.eraseRest,
		MayEat: func(facts []*facet.Fact, food string) bool {
			yes, _ := house.New(facts, now(), nil).MayEat(food)
			return yes
		},
	})
	return err
}

// An Export is all that a household can take with it. The memory of mishaps is not.
type Export struct {
	Context    *facet.Context        `json:"context"`
	Settings   household.Settings    `json:"settings"`
	Departures []household.Departure `json:"departures"`
	Pantry     pantry.Archive        `json:"pantry"`
	// Energy is what machines have used, by day.
	Energy   map[string]house.Use `json:"energy"`
	Week     week.Export          `json:"week"`
	Signals  *optin.Status        `json:"signals"`
	Market   buyer.Export         `json:"market"`
	Missions MissionExport        `json:"missions"`
	Autonomy keeper.Record        `json:"autonomy"`
}

// ExportHousehold gathers one.
func (h *Hub) ExportHousehold(ctx context.Context) (x Export, err error) {
	if x.Context, err = h.Home.Context(ctx); err != nil {
		return x, err
	}
	x.Context.Incidents, x.Settings = nil, h.Home.Known().Settings
	x.Context.Facets = slices.DeleteFunc(x.Context.Facets, func(f facet.Facet) bool { return f.Type == facet.TypeIncidents })
	x.Pantry = h.Pantry.Archive()
	x.Energy, x.Autonomy = h.Meter.Days(), h.Autonomy.Record()
	if x.Week, err = h.Week.Export(); err != nil {
		return x, err
	}
	if x.Signals, err = h.Signals.Status(ctx); err != nil {
		return x, err
	}
	if x.Market, err = h.Market.Export(); err != nil {
		return x, err
	}
	if x.Missions, err = h.exportMissions(ctx); err != nil {
		return x, err
	}
	x.Departures, err = h.Home.Departures()
	return x, err
}

// eraseRest tries every part, so that one failure does not spare the others. Missions
// and the market go before the pantry, which a delivery would fill again.
func (h *Hub) eraseRest(ctx context.Context) error {
	return errors.Join(h.Inbox.Erase(ctx), h.Missions.EraseAll(ctx), h.eraseSignals(ctx), h.Market.Erase(ctx), h.Pantry.Erase(ctx), h.Meter.Erase(ctx), h.Week.Erase(ctx), h.Autonomy.Erase(ctx))
}

// keepSweeping holds a home to its retention even when nobody asks it anything.
func (h *Hub) keepSweeping(ctx context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var sweeper sync.WaitGroup
	h.endSweeping = func() { cancel(); sweeper.Wait() }
	sweeper.Go(func() { h.keepSignalling(ctx) })
	sweeper.Go(func() {
		ticker := time.NewTicker(time.Hour)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				if err := h.Home.Sweep(ctx); err != nil {
					h.Log.Error("the household's old records could not be erased", "error", err)
				}
			case <-ctx.Done():
				return
			}
		}
	})
}
