package hub

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Device is one that the hub drives.
type Device struct {
	// ID is what requests call it. Left empty, it becomes the manifest's actor
	// id, with "-2" and so on after it for a second of that name.
	ID       string
	Manifest *document.Document
	Kitchen  Kitchen
}

// A station is a device, and what the hub knows of it between runs.
type station struct {
	Device
	// heatUnknown says that its last run ended without its word that it is off.
	heatUnknown atomic.Bool
	attended    func() bool
	// soil is changed at the desk.
	soil atomic.Pointer[wash.Rack]
}

// current has an executor's latest manifest.
func (s *station) current() Device {
	d := s.Device
	if e := d.executor(); e != nil {
		d.Manifest = e.Manifest()
	}
	return d
}

// openStations gives each device an id of its own.
func (h *Hub) openStations() error {
	if len(h.Devices) == 0 {
		return errors.New("a hub needs a device")
	}
	h.Devices = slices.Clone(h.Devices)
	for i := range h.Devices {
		d := &h.Devices[i]
		manifest, err := device.DecodeCapabilities(d.Manifest)
		if err != nil {
			return err
		}
		name := cmp.Or(d.ID, manifest.Actor.ID, "device")
		d.ID = name
		for n := 2; h.station(d.ID) != nil; n++ {
			d.ID = fmt.Sprintf("%s-%d", name, n)
		}
		h.stations = append(h.stations, &station{Device: *d, attended: func() bool { return h.Attended(*d) }})
	}
	return nil
}

// station returns nil for an id that no device has.
func (h *Hub) station(id string) *station {
	for _, s := range h.stations {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// Default returns the first device, which stands for the hub where there is room for only one.
func (h *Hub) Default() Device { return h.stations[0].current() }

// Device returns one by its id, or the default for "".
func (h *Hub) Device(id string) (Device, error) {
	if s := h.station(cmp.Or(id, h.Default().ID)); s != nil {
		return s.current(), nil
	}
	return Device{}, denial.Errorf(denial.NotFound, "this hub drives no device %.200q; it has %s", id, h.deviceIDs())
}

func (h *Hub) deviceIDs() string {
	ids := make([]string, len(h.Devices))
	for i, d := range h.Devices {
		ids[i] = d.ID
	}
	return strings.Join(ids, ", ")
}

// Simulated reports whether every device is a simulation.
func (h *Hub) Simulated() bool {
	return !slices.ContainsFunc(h.Devices, func(d Device) bool { return !d.Kitchen.Simulated() })
}

// candidates are the devices that may take a request which names this one, or
// none. A simulation never stands in for a real device, nor a real one for it.
func (h *Hub) candidates(id string) (found []*station) {
	for _, s := range h.stations {
		if s.ID == id || id == "" && s.Kitchen.Simulated() == h.Default().Kitchen.Simulated() {
			found = append(found, s)
		}
	}
	return found
}

func (h *Hub) busy(s *station) bool {
	return slices.ContainsFunc(h.runs.all(), func(r *run) bool { return r.uses(s) && !r.state().Final() })
}
