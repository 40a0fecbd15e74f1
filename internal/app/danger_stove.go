package app

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/mission/living"
)

var stoveWatchdog = living.Party{ID: "the stove watchdog", Robot: true}

// watchStove looks at an appliance each second for as long as no run has it. One
// that falls silent while it is on is not taken to be off.
func (h *Hub) watchStove(ctx context.Context, id string, a hardware.Appliance) {
	signal := living.Signal{Kind: living.StoveOn, Subject: document.Clip(id, 100)}
	busy := func() bool {
		return slices.ContainsFunc(h.DeviceHealth(), func(d hub.DeviceHealth) bool { return d.ID == id && d.Busy })
	}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	idleSince, raised := time.Now(), false
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var on, known bool
		if !busy() {
			on, known = a.SeenOn(ctx, idleSince)
		}
		if busy() { // which may have begun during the look
			idleSince, on, known = time.Now().Add(time.Second), false, true
		}
		if on {
			_ = a.SwitchOff(ctx) // the next look says whether that has worked
		}
		// It is said again if someone has called it over, and the heater is still on.
		heard := slices.ContainsFunc(h.Dangers(), func(d Danger) bool { return d.Kind == signal.Kind && d.Subject == signal.Subject })
		if signal.Over = !on; on && !heard || known && !on && raised {
			raised = on
			if _, err := h.Signal(ctx, stoveWatchdog, signal, ""); err != nil {
				h.Log.Warn("a Mission may not have heard of a heater that is on with no run", "device", id, "error", err)
			}
		}
	}
}
