// Package box simulates a box: five ports, and the resources round them. No
// code here copies an output to an input; only a patch panel does that.
package box

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// A Box is safe for concurrent use.
type Box struct {
	id     string
	load   Load
	specs  [portCount]hwlab.Port
	offers []offer

	mu    sync.Mutex
	clock hwlab.Clock
	// now is read once for each request.
	now time.Time
	state
}

// state is a plain value, so that a list of operations can be taken back.
type state struct {
	ports    [portCount]port
	parts    [partCount]part
	volts    float64
	unlinked bool
	boots    int
	firmware string
}

// A Load is something behind a box's ports, which drives its outputs. The box
// makes one call to it at a time.
type Load interface {
	// Fit says what the load is, and may change the ranges and units of the ports.
	Fit(ports []hwlab.Port) *hwlab.Cooker
	// Run brings the load up to now, under inputs that have not changed since
	// the call before, and returns the values of AO1 and DO1.
	Run(now time.Time, ai1, di1, freq1 Input) (ao1 float64, do1 bool)
	// Controls are offered by the box's simulator endpoint.
	Controls() []Control
}

// An Input is a port's value and the end of its lease, which is the zero time
// if it came with none.
type Input struct {
	Value any
	Until time.Time
}

// A Control is one of a load's capabilities. Do gets a value that has been checked.
type Control struct {
	ID string
	hwlab.Signal
	Mutates bool
	Do      func(value any) (any, error)
}

// New returns a box with every port at rest. The load may be nil.
func New(id string, load Load) (*Box, error) {
	if err := hwlab.CheckID("the box's id", id); err != nil {
		return nil, err
	}
	b := &Box{id: id, load: load, specs: standardPorts(), clock: hwlab.NewClock()}
	b.state = state{volts: 12, boots: 1, firmware: "factory"}
	if load != nil {
		load.Fit(b.specs[:])
	}
	b.offers = b.catalogue()
	return b, nil
}

// enter locks the box and brings it up to date.
func (b *Box) enter() (leave func()) {
	b.mu.Lock()
	b.catchUp()
	return b.mu.Unlock
}

// catchUp comes before anything reads or changes a port. So a lease ends at
// its exact time, with no timer that could be late.
func (b *Box) catchUp() {
	b.now = b.clock.Now()
	for i := range b.ports {
		if p := &b.ports[i]; !p.wired && !p.until.IsZero() && !b.now.Before(p.until) {
			*p = port{}
		}
	}
	if b.load == nil {
		return
	}
	level, on := b.load.Run(b.now, b.input(ai1), b.input(di1), b.input(freq1))
	least, most := b.specs[ao1].Constraints.Range()
	b.ports[ao1], b.ports[do1] = port{value: min(max(level, least), most)}, port{value: on}
}

func (b *Box) input(i int) Input {
	if p := b.ports[i]; p.wired && b.inService(portParts[i]) {
		return Input{p.value, p.until}
	}
	return Input{Value: b.specs[i].Rest()}
}

// Report describes the box as it stands.
func (b *Box) Report() *hwlab.Report {
	defer b.enter()()
	r := &hwlab.Report{
		BoxID: b.id, Simulated: true, Firmware: b.firmware, Boots: b.boots, SupplyVolts: new(b.volts),
		Propagation: hwlab.PatchPanelOnly(), Ports: slices.Clone(b.specs[:]),
	}
	for i := range b.parts {
		r.Resources = append(r.Resources, hwlab.Resource{ResourceID: b.resourceID(i), Kind: partKinds[i], State: b.stateOf(i)})
	}
	for _, o := range b.offers {
		r.Capabilities = append(r.Capabilities, o.Capability)
	}
	if b.load != nil {
		r.Cooker = b.load.Fit(r.Ports)
	}
	return r
}

// Announcement is the report for a gateway, or nil while the link is down.
func (b *Box) Announcement() *hwlab.Report {
	if r := b.Report(); r.Resource(b.resourceID(network)).State != hwlab.Offline {
		return r
	}
	return nil
}

const mostOperations = 32

// Invoke carries out every operation, or none.
func (b *Box) Invoke(in hwlab.Invocation) (hwlab.Outcome, error) {
	defer b.enter()()
	outcome := hwlab.Outcome{BoxID: b.id, Now: b.now}
	switch {
	case in.BoxID != "" && in.BoxID != b.id:
		return outcome, hwlab.Refuse(hwlab.Unknown, "this is box %s, not %.40q", b.id, in.BoxID)
	case len(in.Operations) > mostOperations:
		return outcome, hwlab.Refuse(hwlab.TooLarge, "a list has at most %d operations", mostOperations)
	case len(in.Operations) > 0 && in.CapabilityID != "":
		return outcome, hwlab.Refuse(hwlab.Malformed, `give either "capabilityId" or "operations"`)
	case len(in.Operations) == 0:
		var err error
		outcome.Reading, err = b.operate(&in, in.Operation)
		return outcome, err
	}
	before := b.state
	for _, op := range in.Operations {
		result, err := b.operate(&in, op)
		if err != nil {
			b.state = before
			return outcome, err
		}
		outcome.Results = append(outcome.Results, result)
	}
	return outcome, nil
}

func (b *Box) operate(in *hwlab.Invocation, op hwlab.Operation) (hwlab.Reading, error) {
	o, err := b.bind(op.Binding, in.BoxID != "")
	switch {
	case err != nil:
	case o.final && len(in.Operations) > 0:
		err = hwlab.Refuse(hwlab.Malformed, "%s cannot be taken back, so it goes alone and not in a list", o.CapabilityID)
	case !o.Mutates && o.Direction != hwlab.Bidirectional && op.Value != nil, !o.Mutates && o.Port != "" && op.Value != nil:
		err = hwlab.Refuse(hwlab.WrongDirection, "%s only reads, and takes no value", o.CapabilityID)
	case !o.Leased && op.Lease != (hwlab.Lease{}):
		err = hwlab.Refuse(hwlab.Malformed, "%s takes no lease", o.CapabilityID)
	case op.Value != nil || o.Mutates && !o.bare:
		err = o.Check(o.CapabilityID, op.Value)
	}
	if err == nil {
		err = b.allow(o, in.Holder)
	}
	if err != nil {
		return hwlab.Reading{}, err
	}
	return o.do(call{op, in.Holder})
}

// bind finds a capability by its ids. A call to the box by name may leave out
// the resource, if only one has that capability.
func (b *Box) bind(want hwlab.Binding, byBox bool) (*offer, error) {
	if want.CapabilityID == "" || want.ResourceID == "" && !byBox {
		return nil, hwlab.Refuse(hwlab.Malformed, `an operation needs a "resourceId" and a "capabilityId" from GET /capabilities; nothing is inferred from its name`)
	}
	var found *offer
	var others []string
	for i := range b.offers {
		switch o := &b.offers[i]; {
		case want.ResourceID != "" && o.ResourceID != want.ResourceID:
		case o.CapabilityID != want.CapabilityID:
			others = append(others, o.CapabilityID)
		case found != nil:
			return nil, hwlab.Refuse(hwlab.Malformed, `several resources have %s; say which with "resourceId"`, o.CapabilityID)
		default:
			found = o
		}
	}
	switch {
	case found != nil:
		return found, nil
	case others == nil:
		return nil, hwlab.Refuse(hwlab.Unknown, "box %s has no resource %.100q", b.id, want.ResourceID)
	}
	slices.Sort(others)
	return nil, hwlab.Refuse(hwlab.Unknown, "there is no capability %.100q here, only %s", want.CapabilityID, strings.Join(slices.Compact(others), ", "))
}
