package box

import (
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// The resources, as indexes.
const (
	board = iota
	supply
	serial
	network
	relay
	sensor
	simulator
	partCount
)

var (
	partNames = [partCount]string{"board", "supply", "serial", "network", "relay", "sensor", "simulator"}
	partKinds = [partCount]hwlab.Kind{hwlab.Board, hwlab.PowerSupply, hwlab.SerialPort, hwlab.NetworkPort, hwlab.Relay, hwlab.Sensor, hwlab.SimulatorEndpoint}
)

// leastVolts is the supply below which the rest of the box is offline.
const leastVolts = 3

// A part is what changes of a resource.
type part struct {
	holder    string
	heldUntil time.Time
	// withdrawn is Maintenance or Offline if an operator has said so.
	withdrawn hwlab.State
}

func (b *Box) resourceID(i int) string { return b.id + "." + partNames[i] }

func (b *Box) held(i int) bool { return b.now.Before(b.parts[i].heldUntil) }

func (b *Box) inService(i int) bool { return b.stateOf(i).Usable() }

func (b *Box) stateOf(i int) hwlab.State {
	switch {
	case b.volts < leastVolts && i != supply && i != simulator, b.unlinked && i == network:
		return hwlab.Offline
	case b.parts[i].withdrawn != "":
		return b.parts[i].withdrawn
	}
	for n, p := range b.ports {
		if portParts[n] == i && !p.wired && p.value != nil && p.value != b.specs[n].Rest() {
			return hwlab.Running
		}
	}
	if b.held(i) {
		return hwlab.Reserved
	}
	return hwlab.Available
}

// allow lets anyone read a resource that is not offline, and only its holder change it.
func (b *Box) allow(o *offer, holder string) error {
	id, state := b.resourceID(o.part), b.stateOf(o.part)
	switch {
	case state == hwlab.Offline && o.when != always:
		return hwlab.Refuse(hwlab.OutOfService, "%s is offline; see to its power, its link or its resource.set_state", id)
	case !o.Mutates:
	case state == hwlab.Maintenance && o.when == inService:
		return hwlab.Refuse(hwlab.OutOfService, "%s is in maintenance; make it available with resource.set_state", id)
	case b.held(o.part) && holder != b.parts[o.part].holder:
		return hwlab.Refuse(hwlab.Taken, "%s is reserved by somebody else, for %v more unless they renew it", id, b.parts[o.part].heldUntil.Sub(b.now).Round(time.Millisecond))
	}
	return nil
}

// lifecycle is what every resource offers.
func (b *Box) lifecycle(i int) []offer {
	p := &b.parts[i]
	reserve := action(i, hwlab.Reserve, hwlab.Signal{ValueType: hwlab.Integer, Unit: "ms", Constraints: hwlab.Between(1, 3_600_000)}, func(c call) (any, error) {
		if err := hwlab.CheckID(`"holder"`, c.holder); err != nil {
			return nil, err
		}
		p.holder, p.heldUntil = c.holder, b.now.Add(hwlab.Millis(c.Value.(float64)).Duration())
		return b.stateOf(i), nil
	})
	release := trigger(i, hwlab.Release, func() any {
		if b.held(i) {
			b.dropOutputs(func(part int) bool { return part == i })
		}
		p.heldUntil = time.Time{}
		return b.stateOf(i)
	})
	states := []string{string(hwlab.Available), string(hwlab.Maintenance), string(hwlab.Offline)}
	set := action(i, "resource.set_state", hwlab.Signal{ValueType: hwlab.String, Constraints: hwlab.Constraints{Allowed: states}}, func(c call) (any, error) {
		if p.withdrawn = hwlab.State(c.Value.(string)); p.withdrawn == hwlab.Available {
			p.withdrawn = ""
		}
		b.dropOutputs(func(part int) bool { return !b.inService(part) })
		return b.stateOf(i), nil
	})
	release.when, set.when = always, always
	return []offer{reserve, release, set}
}
