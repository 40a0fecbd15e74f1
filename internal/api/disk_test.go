package api_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/hub"
)

// A disk is the real store, with commits that can fail or hang.
type disk struct {
	hub.Store
	// full fails each commit, and liar does after making it.
	full, liar atomic.Bool
	turn       atomic.Pointer[chan struct{}]
}

// hold makes each commit wait for a value on the channel.
func (d *disk) hold() chan<- struct{} {
	turn := make(chan struct{})
	d.turn.Store(&turn)
	return turn
}

func (d *disk) Commit(ctx context.Context, changes ...*hub.Change) error {
	if turn := d.turn.Load(); turn != nil {
		<-*turn
	}
	if d.full.Load() {
		return errors.New("no space left on device")
	}
	err := d.Store.Commit(ctx, changes...)
	if d.liar.Load() {
		return errors.New("input/output error")
	}
	return err
}

func TestAFullDiskRefusesStartsAndStillStops(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		k.disk.full.Store(true)
		key := k.key()
		k.start(order("ex-2", "flatbread"), key).problem(503, "unavailable")
		k.do("GET /healthz", nil).is(503)
		if s := k.do("POST /v1/executions/ex-1/stop", nil).in(execution.Stopping, execution.Stopped); !s.Unsaved || k.heating() {
			k.Errorf("the heat is %s, and the status %+v", k.hub.Health().Heat, s)
		}
		k.reaches("ex-1", execution.Stopped)
		k.start(order("ex-2", "flatbread"), key).problem(503, "unavailable")
		k.status("ex-2").problem(404, "not-found")

		k.disk.full.Store(false)
		k.until("health", func() bool { return k.hub.Health().OK })
		k.verified("ex-1")
		if s := k.status("ex-1").in(execution.Stopped); s.Unsaved {
			k.Error("the status is still marked as unsaved")
		}
		k.start(order("ex-2", "flatbread"), key).in(execution.Accepted)
	})
}

func TestCookingDoesNotGoOnUnrecorded(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		k.disk.full.Store(true)
		if s := k.reaches("ex-1", execution.Stopped); !strings.Contains(s.Reason, "could not record") {
			k.Errorf("the reason is %q", s.Reason)
		}
	})
}

func TestAnAnswerThatIsNotDurableIsNotActedOn(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.start(order("ex-1", "tomato-soup"))
		asked, key := k.reaches("ex-1", execution.NeedsHuman), k.key()
		k.disk.full.Store(true)
		k.do("POST /v1/executions/ex-1/resume", nil, key, ifMatch(asked)).problem(503, "unavailable")
		time.Sleep(time.Minute)
		k.disk.full.Store(false)
		k.do("POST /v1/executions/ex-1/resume", nil, key, ifMatch(asked)).in(execution.Running)
	}, byHand)
}

func TestAHungDiskDoesNotDelayAStop(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		turn := k.disk.hold()
		defer close(turn)
		key := k.key()
		go k.do("POST /v1/incidents", incident(nil), key)
		synctest.Wait()

		answered := make(chan reply)
		go func() { answered <- k.do("POST /v1/executions/ex-1/stop", nil) }()
		if synctest.Wait(); k.heating() {
			k.Error("the heat waits for the disk")
		}
		k.status("ex-1").in(execution.Running) // nothing is shown that is not durable
		if s := (<-answered).in(execution.Stopping); !s.Unsaved {
			k.Errorf("the reply passes for durable: %+v", s)
		}
		k.status("ex-1").in(execution.Stopping)
	})
}

func TestAStopReachesAStartThatIsStillBeingWritten(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		for i, c := range []struct {
			stop  string
			stall time.Duration
		}{{"/v1/executions/ex-0/stop", time.Second}, {"/v1/stop", time.Second}, {"/v1/executions/ex-2/stop", 10 * time.Second}, {"/v1/stop", 10 * time.Second}} {
			id, key, turn := fmt.Sprint("ex-", i), k.key(), k.disk.hold()
			time.AfterFunc(c.stall, func() { close(turn) })
			go k.do("POST /v1/executions", order(id, "tomato-soup"), key)
			synctest.Wait()
			k.do("POST "+c.stop, nil).is(202).in(execution.Stopped)
			time.Sleep(c.stall)
			if s := k.status(id).in(execution.Stopped); s.Seq != 1 || s.Unsaved {
				k.Errorf("case %d: the run began: %+v", i, s)
			}
		}
	})
}

func TestAStartThatFailedButWasWrittenNeverCooks(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.disk.liar.Store(true)
		k.start(order("ex-1", "tomato-soup")).problem(503, "unavailable")
		k.disk.liar.Store(false)
		k.do("POST /v1/executions/ex-1/stop", nil).in(execution.Stopped)
		k.verified("ex-1")
	})
}

func TestARestartEndsTheRunThatWasUnderWay(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		before := k.status("ex-1").in(execution.Running)
		k.disk.full.Store(true) // so that the shutdown leaves no trace, as a crash would
		k.restart()

		after := k.status("ex-1").in(execution.Stopped)
		if log := k.log("ex-1"); k.heating() || after.Seq != before.Seq+2 || len(log.Steps) != 2 || log.Outcome != execution.OutcomeAbortedSafe {
			k.Errorf("the run came back as %+v with %+v", after, log)
		}
		k.verified("ex-1")
		k.start(order("ex-2", "flatbread")).in(execution.Accepted)
	})
}

func TestShutdownLeavesTheHeatOffAndSaysSo(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		events := k.follow("")
		if _, err := app.OpenHub(k.Context(), k.hubConfig); !errors.Is(err, datadir.ErrHeld) {
			k.Errorf("a second hub on the folder: %v", err)
		}
		k.close()
		if seen := events.rest(); k.heating() || !strings.Contains(string(seen[len(seen)-1].Data), `"state":"stopped"`) {
			k.Errorf("the heat is %s, and the events were %v", k.hub.Health().Heat, seen)
		}
		k.open()
		if s := k.status("ex-1").in(execution.Stopped); s.Reason != "the hub was shut down" || k.log("ex-1").HumanInterventions != nil {
			k.Errorf("the status is %+v", s)
		}
	})
}

type brokenKitchen struct{ hub.Kitchen }

func (brokenKitchen) Cook(context.Context, *cook.Job, hub.Watch) *cook.Result { panic("a bug") }

func TestTheHubOutlivesItsExecutor(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.start(order("ex-1", "flatbread")).in(execution.Accepted)
		if s := k.reaches("ex-1", execution.Stopped); !strings.Contains(s.Reason, "crashed") {
			k.Errorf("the reason is %q", s.Reason)
		}
		k.verified("ex-1")
	}, func(k *kitchen) {
		k.hubConfig.Rewire = func(c *hub.Config) { c.Devices[0].Kitchen = brokenKitchen{c.Devices[0].Kitchen} }
	})
}

type realKitchen struct{ hub.Kitchen }

func (realKitchen) Simulated() bool { return false }

func TestOnlyASimulationTakesACallersWordForPresence(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.start(order("ex-1", "beef-stir-fry")).refused(execution.NeedsHumanPresent)
	}, func(k *kitchen) {
		k.hubConfig.Rewire = func(c *hub.Config) { c.Devices[0].Kitchen = realKitchen{c.Devices[0].Kitchen} }
	})
}
