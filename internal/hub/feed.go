package hub

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
)

// A feed holds the latest events. Readers pull from it at their own pace, so a
// slow one costs the writer nothing; one that falls behind reads from the store.
type feed struct {
	mu sync.Mutex
	// recent has every event with an id above floor.
	recent []Event
	floor  int64
	// grown is closed when there is more, or no more to come.
	grown  chan struct{}
	closed bool
}

const (
	recentEvents = 512
	eventsABatch = 256
)

func newFeed(floor int64) *feed { return &feed{floor: floor, grown: make(chan struct{})} }

func (f *feed) add(events []Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed || len(events) == 0 {
		return
	}
	// Readers hold slices of recent, so its elements are never moved or rewritten.
	f.recent = append(f.recent, events...)
	if over := len(f.recent) - recentEvents; over > 0 {
		f.floor, f.recent = f.recent[over-1].ID, f.recent[over:]
	}
	close(f.grown)
	f.grown = make(chan struct{})
}

func (f *feed) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.closed {
		f.closed = true
		close(f.grown)
	}
}

// LastEventID returns the id of the latest event, or 0.
func (h *Hub) LastEventID() int64 {
	f := h.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.recent) == 0 {
		return f.floor
	}
	return f.recent[len(f.recent)-1].ID
}

// Events returns the next events after an id. If there are none yet, more is
// closed when it is worth asking again. The error is io.EOF after the last
// event of a hub that has closed.
func (h *Hub) Events(ctx context.Context, after int64) (events []Event, more <-chan struct{}, err error) {
	f := h.feed
	f.mu.Lock()
	recent, floor, more, closed := f.recent, f.floor, f.grown, f.closed
	f.mu.Unlock()

	if after < floor {
		// What lies above the floor may be stored and not yet shown.
		events, err = h.Store.Events(ctx, after, eventsABatch)
		if events = slices.DeleteFunc(events, func(e Event) bool { return e.ID > floor }); err != nil || len(events) > 0 {
			return events, nil, err
		}
	}
	i, seen := slices.BinarySearchFunc(recent, after, func(e Event, id int64) int { return cmp.Compare(e.ID, id) })
	if seen {
		i++
	}
	if i == len(recent) && closed {
		return nil, nil, io.EOF
	}
	return slices.Clip(recent[i:]), more, nil
}
