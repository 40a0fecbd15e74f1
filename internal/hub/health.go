package hub

import (
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/execution"
)

// Health is how the hub is doing. It waits for nothing, not even the disk.
type Health struct {
	// OK is false if the disk has failed or the heat is unknown.
	OK bool `json:"ok"`
	// Disk is "failing" from a write that failed until one succeeds.
	Disk string `json:"disk,omitzero" enum:"ok,failing"`
	// Heat is what the device was last told, or "unknown" if it did not confirm that it is off.
	Heat      string `json:"heat,omitzero" enum:"on,off,unknown"`
	Busy      bool   `json:"busy,omitzero"`
	Simulated bool   `json:"simulated,omitzero"`
}

// Health returns the hub's.
func (h *Hub) Health() Health {
	health := Health{OK: true, Disk: "ok", Heat: "off", Simulated: h.Kitchen.Simulated()}
	if r := h.latest.Load(); r != nil {
		if health.Busy = !r.state().Final(); r.gauge.Load().heating {
			health.Heat = "on"
		}
	}
	if h.counts.heatUnknown.Load() {
		health.OK, health.Heat = false, "unknown"
	}
	if h.diskFault.Load() {
		health.OK, health.Disk = false, "failing"
	}
	return health
}

type counts struct {
	heatUnknown atomic.Bool
	lastStop    atomic.Int64

	mu      sync.Mutex
	reached map[execution.State]int
}

func (c *counts) reach(state execution.State) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reached == nil {
		c.reached = map[execution.State]int{}
	}
	c.reached[state]++
}

// Transitions counts how often each state has been entered since the hub opened.
func (h *Hub) Transitions() map[execution.State]int {
	h.counts.mu.Lock()
	defer h.counts.mu.Unlock()
	return maps.Clone(h.counts.reached)
}

// LastStop is how long the latest stop took to cut the heat, once the hub had it.
func (h *Hub) LastStop() time.Duration { return time.Duration(h.counts.lastStop.Load()) }
