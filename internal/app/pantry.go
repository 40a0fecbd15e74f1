package app

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
)

// openPantry comes before the hub, which may end a run as it opens.
func (h *Hub) openPantry(now func() time.Time) (err error) {
	h.Pantry, err = pantry.Open(pantry.Config{
		Vault: h.Vault,
		Now:   func() time.Time { return h.Home.Known().Local(now()) },
		Signed: func() []document.Raw {
			if h.Hub == nil {
				return nil
			}
			return h.Recalls(time.Time{})
		},
		AddSigned: func(ctx context.Context, recall *document.Document) error { return h.AddRecall(ctx, recall) },
		Changed:   func() { wake(h.watch.stocked) },
		KeepFromPets: func() []string {
			known := h.Home.Known()
			return house.New(known.Facts, now(), known.Zone).KeepFromPets()
		},
	})
	return err
}

// watchPantry raises an alert when another item becomes unsafe, and clears it when
// none is left. Alerts are not encrypted, so it says nothing of them. It returns when done is closed.
func (h *Hub) watchPantry(ctx context.Context, done <-chan struct{}) {
	const key = "pantry/unsafe"
	ticker := time.NewTicker(time.Minute)
	defer ticker.Stop()
	var told []string
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
		}
		var err error
		unsafe := h.Pantry.Unsafe()
		if len(unsafe) == 0 {
			err = h.Alerts.Clear(ctx, key)
		} else if slices.ContainsFunc(unsafe, func(id string) bool { return !slices.Contains(told, id) }) {
			err = h.Alerts.Set(ctx, alert.Alert{Key: key, Kind: alert.UnsafeFood, Path: "/pantry"})
		}
		if told = unsafe; err != nil {
			h.Log.Warn("an alert may not outlast a restart", "error", err)
		}
	}
}
