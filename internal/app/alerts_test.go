package app_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/hub/hubtest"
	"github.com/cookwala/cookwala/internal/store"
)

// A house has a hub that cooks tomato soup, in a bubble of time.
type house struct {
	*testing.T
	*app.Hub
	config app.HubConfig
}

// A mortalStore takes no more changes once it is dead, as if the process had been killed.
type mortalStore struct {
	hub.Store
	dead *atomic.Bool
}

func (s mortalStore) Commit(ctx context.Context, changes ...*hub.Change) error {
	if s.dead.Load() {
		return nil
	}
	return s.Store.Commit(ctx, changes...)
}

func inHouse(t *testing.T, device string, test func(h *house, dead *atomic.Bool)) {
	synctest.Test(t, func(t *testing.T) {
		dead := new(atomic.Bool)
		h := &house{T: t, config: app.HubConfig{Data: t.TempDir(), Speed: 20, Rewire: func(c *hub.Config) { c.Store = mortalStore{c.Store, dead} }}}
		h.config.Device, _ = cookbook.Device(device)
		h.open()
		defer func() { h.must(h.Close(t.Context())) }()
		soup, _ := cookbook.Recipes().Find("tomato-soup")
		request, err := document.Parse("request", fmt.Appendf(nil, `{"core": "0.2.0", "kind": "ExecuteRequest", "id": "soup", "idempotencyKey": "soup-0001",
			"recipe": "tomato-soup", "recipeHash": %q, "requestedBy": "human:primary", "x-hub-human-present": true}`, soup.Doc.Hash()))
		h.must(err)
		_, err = h.Start(t.Context(), hub.Call{Caller: access.Local, Key: "soup-0001"}, request)
		h.must(err)
		time.Sleep(10 * time.Second)
		test(h, dead)
	})
}

func (h *house) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *house) open() {
	var err error
	h.Hub, err = app.OpenHub(h.Context(), h.config)
	h.must(err)
	go hubtest.Confirm(h.Context(), h.Hub.Hub)
}

func (h *house) hears(after time.Duration, want ...alert.Kind) []alert.Record {
	h.Helper()
	time.Sleep(after)
	synctest.Wait()
	var got []alert.Kind
	due := h.Alerts.Due()
	for _, a := range due {
		if got = append(got, a.Kind); a.Path != "/kitchen/runs/soup" || a.Dish["en"] == "" {
			h.Errorf("an alert is %+v", a)
		}
	}
	if !slices.Equal(got, want) {
		h.Fatalf("the alerts are %v, want %v", got, want)
	}
	return due
}

func TestADishThatIsReadyIsAnnounced(t *testing.T) {
	inHouse(t, cookbook.DefaultDevice, func(h *house, _ *atomic.Bool) {
		h.hears(0)
		h.hears(10*time.Minute, alert.Ready)
	})
}

func TestAQuestionRingsUntilItIsAnsweredOrStopped(t *testing.T) {
	inHouse(t, "plain-hob", func(h *house, _ *atomic.Bool) {
		first := h.hears(0, alert.NeedsPerson)
		asking, _ := h.Current()
		_, err := h.Resume(h.Context(), hub.Call{Caller: access.Local, Key: "answer-1"}, "soup", asking.Seq, true)
		h.must(err)
		h.hears(0)
		if second := h.hears(2*time.Minute, alert.NeedsPerson); second[0].ID == first[0].ID {
			h.Error("the next question is the same alert")
		}
		h.StopAll(h.Context())
		h.hears(time.Minute)
	})
}

func TestASafetyEventRingsAndSoDoesTheEndThatItBrings(t *testing.T) {
	inHouse(t, cookbook.DefaultDevice, func(h *house, _ *atomic.Bool) {
		_, err := h.InjectFault(h.Context(), "soup", "smoke")
		h.must(err)
		if due := h.hears(time.Minute, alert.Safety, alert.Unfinished); due[0].Limit != "smoke.fire" {
			h.Errorf("the alert is %+v", due[0])
		}
	})
}

func TestARunThatAShutdownEndedIsAnnouncedAfterIt(t *testing.T) {
	inHouse(t, "plain-hob", func(h *house, _ *atomic.Bool) {
		h.must(h.Close(h.Context()))
		h.open()
		h.hears(0, alert.Unfinished)
	})
}

func TestARunThatACrashEndedIsAnnouncedAfterIt(t *testing.T) {
	inHouse(t, "plain-hob", func(h *house, dead *atomic.Bool) {
		atTheCrash := h.hears(0, alert.NeedsPerson)
		dead.Store(true)
		h.must(h.Close(h.Context()))
		disk, err := store.Open(h.Context(), filepath.Join(h.config.Data, datadir.Database))
		h.must(err)
		h.must(disk.ReplaceAlerts(h.Context(), atTheCrash))
		h.must(disk.Close())
		dead.Store(false)
		h.open()
		h.hears(0, alert.Unfinished)
	})
}
