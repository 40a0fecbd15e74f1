package app_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

func TestMilkLeftOutRaisesOneAlertThatNamesNoFood(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	synctest.Test(t, func(t *testing.T) {
		h := &house{T: t, config: app.HubConfig{Data: t.TempDir(), Speed: 20}}
		h.config.Device, _ = cookbook.Device("kitchen-robot")
		h.open()
		defer func() { h.must(h.Close(t.Context())) }()
		leaveOut := func() string {
			entry, err := h.Pantry.Add(t.Context(), pantry.Change{Name: new("milk"), Qty: &recipe.Quantity{Value: 1, Unit: recipe.Litre}, Storage: new("counter"), OutFor: "PT110M"})
			h.must(err)
			return entry.Item.ID
		}
		hears := func(after time.Duration, want ...alert.Kind) []alert.Record {
			t.Helper()
			time.Sleep(after)
			synctest.Wait()
			due := h.Alerts.Due()
			if !slices.EqualFunc(due, want, func(r alert.Record, kind alert.Kind) bool { return r.Kind == kind }) {
				t.Fatalf("the alerts are %+v, want %v", due, want)
			}
			return due
		}
		first := leaveOut()
		hears(9 * time.Minute)
		due := hears(2*time.Minute, alert.UnsafeFood)
		if text, _ := json.Marshal(due); strings.Contains(string(text), "milk") || strings.Contains(string(text), first) {
			t.Errorf("the alert is %s", text)
		}
		h.must(h.Alerts.Acknowledge(t.Context(), due[0].ID))
		second := leaveOut()
		hears(9 * time.Minute)
		hears(2*time.Minute, alert.UnsafeFood)
		h.must(h.Pantry.Discard(t.Context(), first, nil))
		h.must(h.Pantry.Discard(t.Context(), second, nil))
		hears(time.Minute)
	})
}
