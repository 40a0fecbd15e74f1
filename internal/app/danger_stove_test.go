package app_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
	"github.com/cookwala/cookwala/internal/mission/living"
)

func TestAPlugThatDrawsWithNoRunRaisesStoveOn(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	inWiredHouse(t, func(h *wiredHouse) {
		defer func() { h.must(h.Close(h.Context())) }()
		plug := h.plugIn("tasmota.json", &plugtest.Tasmota{PulseTime: 8})
		plug.Fill(1070, 20, "")
		after := func(d time.Duration, dangers int) {
			h.Helper()
			time.Sleep(d)
			if going, due := h.Dangers(), h.Alerts.Due(); len(going) != dangers || len(due) != dangers || dangers > 0 && (due[0].Kind != alert.Safety || due[0].Cause != "stove_on") {
				h.Fatalf("the dangers are %+v, and the alerts %+v", going, due)
			}
		}
		after(10*time.Second, 0)
		plug.Do(func() { plug.Welded = true })
		after(5*time.Second, 1)
		_, err := h.Signal(h.Context(), living.Party{Adult: true}, living.Signal{Kind: living.StoveOn, Subject: h.Default().ID, Over: true}, "")
		h.must(err)
		after(2500*time.Millisecond, 1) // since it still draws
		plug.Do(func() { plug.Welded = false })
		after(5*time.Second, 0)
	})
}
