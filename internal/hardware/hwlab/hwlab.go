// Package hwlab is the box model: boxes hold resources, resources offer
// capabilities, and an operation names one of each. Its subpackages are the
// servers of a bench. docs/hwlab.md has the routes.
package hwlab

import "slices"

// Kind is what a resource is.
type Kind string

// The kinds of resource.
const (
	Board             Kind = "board"
	PowerSupply       Kind = "power_supply"
	SerialPort        Kind = "serial_port"
	NetworkPort       Kind = "network_port"
	Relay             Kind = "relay"
	Sensor            Kind = "sensor"
	SimulatorEndpoint Kind = "simulator_endpoint"
)

// State is where a resource stands.
type State string

// The states of a resource. One is Running while it drives an output.
const (
	Available   State = "available"
	Reserved    State = "reserved"
	Running     State = "running"
	Maintenance State = "maintenance"
	Offline     State = "offline"
)

// Usable reports whether the resource is in service.
func (s State) Usable() bool { return s == Available || s == Reserved || s == Running }

// A Resource is a part of a box that can be addressed. No two boxes on one
// gateway have the same resource id.
type Resource struct {
	ResourceID string `json:"resourceId"`
	Kind       Kind   `json:"kind"`
	State      State  `json:"state"`
}

// A Binding names one capability of one resource.
type Binding struct {
	ResourceID   string `json:"resourceId"`
	CapabilityID string `json:"capabilityId"`
}

// A Capability is an action or a measurement.
type Capability struct {
	Binding
	Signal
	Mutates bool `json:"mutates"`
	// Port is the port that it reads or writes, if any.
	Port string `json:"port,omitzero"`
	// Leased says that what it writes can be given an end.
	Leased bool `json:"leased,omitzero"`
}

// The capabilities with which a resource is taken and given back.
const (
	Reserve = "resource.reserve"
	Release = "resource.release"
)

// A Port is a terminal that a wire can join.
type Port struct {
	Port   string `json:"port"`
	Family string `json:"family"`
	Signal
}

// Propagation is a box's word that it never copies an output to an input.
type Propagation struct {
	CrossDevicePropagation string `json:"crossDevicePropagation,omitzero"`
	LocalLoopbackEnabled   bool   `json:"localLoopbackEnabled"`
}

// PatchPanelOnly is the propagation of every box here.
func PatchPanelOnly() Propagation { return Propagation{CrossDevicePropagation: "patch-panel-only"} }

// A Report is all that a box says of itself.
type Report struct {
	BoxID string `json:"boxId"`
	// URL is where the gateway reaches the box, and State how the gateway finds it.
	URL       string `json:"url,omitzero"`
	State     State  `json:"state,omitzero"`
	Simulated bool   `json:"simulated"`
	Firmware  string `json:"firmware,omitzero"`
	// Boots counts the box's starts.
	Boots       int      `json:"boots,omitzero"`
	SupplyVolts *float64 `json:"supplyVolts,omitzero"`
	Propagation
	Ports        []Port       `json:"ports"`
	Resources    []Resource   `json:"resources"`
	Capabilities []Capability `json:"capabilities"`
	// Cooker is set by a box that has a heater and a pot behind its ports.
	Cooker *Cooker `json:"cooker,omitzero"`
	// Speed is set by a box that lets the bench's clock be skipped: the most
	// seconds of the bench to one real second, or 0 for no limit.
	Speed *float64 `json:"speed,omitzero"`
}

// A Cooker is a heater, the pot on it and the probe in that.
type Cooker struct {
	PowerW     float64 `json:"powerW"`
	CapacityMl float64 `json:"capacityMl"`
	DiameterMm float64 `json:"diameterMm"`
	Sensor     string  `json:"sensor"`
	AccuracyC  float64 `json:"accuracyC"`
}

// Resource returns nil if the box has none of that id.
func (r *Report) Resource(id string) *Resource {
	return first(r.Resources, func(x Resource) bool { return x.ResourceID == id })
}

// Capability returns nil if the box has no such capability.
func (r *Report) Capability(b Binding) *Capability {
	return first(r.Capabilities, func(c Capability) bool { return c.Binding == b })
}

// Port returns nil if the box has none of that name.
func (r *Report) Port(name string) *Port {
	return first(r.Ports, func(p Port) bool { return p.Port == name })
}

// A Directory is what a gateway knows: each box's report, and all their
// resources and capabilities together.
type Directory struct {
	Boxes        []Report     `json:"boxes"`
	Resources    []Resource   `json:"resources"`
	Capabilities []Capability `json:"capabilities"`
}

// Box returns nil if no box has that id.
func (d *Directory) Box(id string) *Report {
	return first(d.Boxes, func(r Report) bool { return r.BoxID == id })
}

// Owner returns the box that has a resource, or nil.
func (d *Directory) Owner(resourceID string) *Report {
	return first(d.Boxes, func(r Report) bool { return r.Resource(resourceID) != nil })
}

func first[T any](list []T, wanted func(T) bool) *T {
	if i := slices.IndexFunc(list, wanted); i >= 0 {
		return &list[i]
	}
	return nil
}
