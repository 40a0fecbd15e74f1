// Package hub is a kitchen's executor as a service: it admits requests, runs one
// at a time on each of its devices, and keeps a signed record of each.
//
// Two rules shape it. A change is durable before anyone can see it. And the
// control loop waits for nothing here: a stop reaches it without a lock, and
// what it reports is queued for a clerk, who writes it down.
package hub

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/trust"
)

// Config is what a hub is made of.
type Config struct {
	Store Store
	// Devices are offered a request in this order.
	Devices []Device
	// Room cooks meals on them.
	Room Room
	// Limits are enforced as well as the default pack.
	Limits    []*device.Limits
	AltitudeM float64
	Recipes   *cookbook.Library
	// Presets are other manifests, for dry runs.
	Presets   *cookbook.Shelf
	Sequencer ledger.Sequencer
	// Keys returns the trust list as it is now.
	Keys     func() (trust.Keyring, error)
	Mandates *mandate.Office
	// Authority ranks the household's members, the higher deciding; nil is
	// [access.Member.Authority]. It is called at the desk, and must not call the hub.
	Authority func(access.Member) int
	House     House
	Overseer  Overseer
	// Witness, if set, countersigns the last checkpoint of a ledger.
	Witness func(context.Context, *ledger.Bundle) ([]byte, error)
	Now     func() time.Time
	Log     *slog.Logger
}

// A Kitchen is where one device's jobs are cooked.
type Kitchen interface {
	Simulated() bool
	// Faults lists those that can be injected, which only a simulation has.
	Faults() []Fault
	// Cook is [cook.Run], with these parts of its wiring given.
	Cook(ctx context.Context, job *cook.Job, watch Watch) *cook.Result
}

// A Watch connects a run to the hub. None of its functions blocks.
type Watch struct {
	// Person puts the hub's callers in front of whoever holds the thermometer.
	Person  func(hands cook.Person) cook.Person
	Paused  func(node string) bool
	Observe func(*cook.Progress)
	// Present reports whether somebody is near a real device.
	Present func() bool
	// Waiting reports whether the run is waiting for a person.
	Waiting func() bool
	// Faults brings the names of those to inject.
	Faults <-chan string
	// Relay is set for an [Executor], in place of all the above.
	Relay *Relay
}

// A Hub is safe for concurrent use.
type Hub struct {
	Config
	feed     *feed
	stations []*station
	runs     roster
	ended    endedCache
	checkIn  hardware.CheckIn
	pending  pendingStarts

	// desk is held while a change is decided, written and made visible. Unlike a
	// mutex it can be waited for with a context. It guards the next three fields.
	desk chan struct{}
	// unsaved are changes that had to be shown although the disk refused them.
	unsaved     []*Change
	lastEventID int64
	closed      bool

	recalls   atomic.Pointer[[]recall]
	diskFault atomic.Bool
	counts    counts

	// sealed wakes whoever takes checkpoints to the witness.
	sealed chan struct{}
	// life ends with quit.
	life   context.Context
	quit   context.CancelFunc
	chores sync.WaitGroup
}

// Open starts a hub. Any run that an earlier process left unfinished is ended,
// since a restart never restarts heat.
func Open(ctx context.Context, config Config) (*Hub, error) {
	h := &Hub{Config: config, desk: make(chan struct{}, 1), sealed: make(chan struct{}, 1)}
	if err := h.openStations(); err != nil {
		return nil, err
	}
	stored, err := h.Store.LastEventID(ctx)
	if err != nil {
		return nil, err
	}
	// Readers drop an id that they have seen. Starting from the clock keeps ids
	// new even after a restore has taken the store back in time.
	h.lastEventID = max(stored, h.Now().UnixMicro())
	h.feed = newFeed(stored)
	if err := h.loadRecalls(ctx); err != nil {
		return nil, err
	}
	if err := h.loadSoil(ctx); err != nil {
		return nil, err
	}
	h.life, h.quit = context.WithCancel(context.WithoutCancel(ctx))
	// At the desk, since a run that is reclaimed has its clerk at once.
	if err := h.atDesk(h.life, func() error { return h.endUnfinished(ctx) }); err != nil {
		h.quit()
		return nil, fmt.Errorf("ending the run that was under way: %w", err)
	}
	if err := h.recallHeatUnknown(ctx); err != nil {
		h.quit()
		return nil, err
	}

	h.chores.Go(func() { h.keepSaving(h.life) })
	for _, s := range h.stations {
		if a, ok := s.Kitchen.(Appliance); ok {
			h.chores.Go(func() { h.keepLooking(h.life, s, a) })
		}
	}
	if h.Witness != nil {
		h.chores.Go(func() { h.keepWitnessing(h.life) })
	}
	return h, nil
}

// Close stops every run, and returns when that is on record or ctx ends. Readers
// of events get the last of them, and statuses can still be read.
func (h *Hub) Close(ctx context.Context) error {
	const cause = cook.StopCause("the hub was shut down")
	defer h.feed.close()
	defer h.quit()
	h.runs.stop(cause)
	if err := h.atDesk(ctx, func() error { h.closed = true; return nil }); err != nil {
		return err
	}
	h.runs.stop(cause) // one may have started meanwhile
	for _, r := range h.runs.all() {
		if err := r.await(ctx, final); err != nil {
			return fmt.Errorf("the run on %s has not confirmed its stop: %w", r.station.ID, err)
		}
	}
	h.quit()
	h.chores.Wait()
	return h.atDesk(ctx, h.saveUnsaved)
}

func (h *Hub) atDesk(ctx context.Context, do func() error) error {
	select {
	case h.desk <- struct{}{}:
	case <-ctx.Done():
		return denial.Errorf(denial.Unavailable, "the hub is too busy to take this now")
	}
	defer func() { <-h.desk }()
	return do()
}
