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
	// OK is false if the disk has failed or any heat is unknown.
	OK bool `json:"ok"`
	// Disk is "failing" from a write that failed until one succeeds.
	Disk string `json:"disk,omitzero" enum:"ok,failing"`
	// Heat is the worst of the devices'. Busy is true of any, and Simulated of all.
	Heat      string `json:"heat,omitzero" enum:"on,off,unknown"`
	Busy      bool   `json:"busy,omitzero"`
	Simulated bool   `json:"simulated,omitzero"`
	// Devices is left out by a hub that has only one, and simulates it.
	Devices []DeviceHealth `json:"devices,omitzero"`
}

// DeviceHealth is how one device is doing.
type DeviceHealth struct {
	ID string `json:"id"`
	// Heat is what it was last told, or "unknown" if it did not confirm that it is off.
	Heat      string `json:"heat" enum:"on,off,unknown"`
	Busy      bool   `json:"busy,omitzero"`
	Simulated bool   `json:"simulated,omitzero"`
	Offline   bool   `json:"offline,omitzero"`
}

// Health returns the hub's.
func (h *Hub) Health() Health {
	health := Health{Disk: "ok", Heat: "off", Simulated: h.Simulated()}
	devices := h.DeviceHealth()
	if len(devices) > 1 || !health.Simulated {
		health.Devices = devices
	}
	for _, d := range devices {
		health.Busy = health.Busy || d.Busy
		if d.Heat != "off" && health.Heat != "unknown" {
			health.Heat = d.Heat
		}
	}
	if h.diskFault.Load() {
		health.Disk = "failing"
	}
	health.OK = health.Disk == "ok" && health.Heat != "unknown"
	return health
}

// DeviceHealth returns that of each device, in their order.
func (h *Hub) DeviceHealth() []DeviceHealth {
	devices := make([]DeviceHealth, len(h.stations))
	for i, s := range h.stations {
		devices[i] = h.healthOf(s)
	}
	return devices
}

func (h *Hub) healthOf(s *station) DeviceHealth {
	d := DeviceHealth{ID: s.ID, Heat: "off", Busy: h.busy(s), Simulated: s.Kitchen.Simulated(), Offline: s.offline()}
	unknown := s.heatUnknown.Load()
	for _, r := range h.runs.underWay() {
		if !r.uses(s) {
			continue
		}
		// An executor's status does not say when its heaters are on.
		if r.gauge.Load().heating || s.executor() != nil {
			d.Heat = "on"
		}
		unknown = unknown || r.view.Load().status.HeatUnknown
	}
	if unknown {
		d.Heat = "unknown"
	}
	return d
}

type counts struct {
	lastStop atomic.Int64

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
