package box

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// An offer is a capability, and what it does.
type offer struct {
	hwlab.Capability
	part int
	when availability
	// bare is set if it needs no value, and final if its effect lies outside the box's state.
	bare, final bool
	do          func(call) (hwlab.Reading, error)
}

// availability says in which states of its resource an offer may change something.
type availability int

const (
	inService availability = iota
	inMaintenanceToo
	always
)

// A call is an operation whose value has been checked.
type call struct {
	hwlab.Operation
	holder string
}

func action(part int, id string, signal hwlab.Signal, do func(call) (any, error)) offer {
	signal.Direction = cmp.Or(signal.Direction, hwlab.Output)
	return offer{
		Capability: hwlab.Capability{Binding: hwlab.Binding{CapabilityID: id}, Signal: signal, Mutates: signal.Direction != hwlab.Input},
		part:       part,
		do: func(c call) (hwlab.Reading, error) {
			value, err := do(c)
			return hwlab.Reading{Value: value}, err
		},
	}
}

// trigger is an action that needs no value. Given false, it does nothing.
func trigger(part int, id string, do func() any) offer {
	o := action(part, id, hwlab.Signal{ValueType: hwlab.Boolean}, func(c call) (any, error) {
		if c.Value == false {
			return false, nil
		}
		return do(), nil
	})
	o.bare = true
	return o
}

func (b *Box) catalogue() []offer {
	offers := append(b.portOffers(), b.upkeep()...)
	if b.load != nil {
		for _, control := range b.load.Controls() {
			o := action(simulator, control.ID, control.Signal, func(c call) (any, error) { return control.Do(c.Value) })
			o.Mutates, o.final = control.Mutates, control.Mutates
			offers = append(offers, o)
		}
	}
	for i := range partCount {
		offers = append(offers, b.lifecycle(i)...)
	}
	for i := range offers {
		offers[i].ResourceID = b.resourceID(offers[i].part)
	}
	return offers
}

func (b *Box) portOffers() []offer {
	var offers []offer
	for i, spec := range b.specs {
		read := offer{Capability: hwlab.Capability{Signal: spec.Signal, Port: spec.Port}, part: portParts[i]}
		write := read
		read.CapabilityID, read.do = strings.ToLower(spec.Port)+".read", func(call) (hwlab.Reading, error) { return b.reading(i), nil }
		offers = append(offers, read)
		if i == ai1 {
			read.CapabilityID = "sensor.read"
			offers = append(offers, read)
		}
		if spec.Direction != hwlab.Input && b.load == nil {
			write.CapabilityID, write.Mutates, write.Leased = strings.ToLower(spec.Port)+".write", true, true
			write.do = func(c call) (hwlab.Reading, error) { return b.drive(i, c.Value, c.Lease), nil }
			offers = append(offers, write)
		}
	}
	return offers
}

// upkeep is what an engineer does to a box, as against what a controller does.
func (b *Box) upkeep() []offer {
	volts := hwlab.Signal{ValueType: hwlab.Number, Unit: "V", Constraints: hwlab.Between(0, 30)}
	setVoltage := action(supply, "power.set_voltage", volts, func(c call) (any, error) {
		wasDark := b.volts < leastVolts
		if b.volts = c.Value.(float64); b.volts < leastVolts {
			b.dropOutputs(func(int) bool { return true })
		} else if wasDark {
			b.boot()
		}
		return b.volts, nil
	})
	volts.Direction = hwlab.Input
	voltage := action(supply, "power.read_voltage", volts, func(call) (any, error) { return b.volts, nil })
	cycle := trigger(supply, "power.cycle", func() any { b.boot(); return true })

	console := action(serial, "serial.console", hwlab.Signal{Direction: hwlab.Bidirectional, ValueType: hwlab.String}, func(c call) (any, error) {
		line, _ := c.Value.(string)
		return b.console(strings.TrimSpace(line)), nil
	})
	console.bare = true
	link := action(network, "network.link", hwlab.Signal{ValueType: hwlab.Boolean}, func(c call) (any, error) {
		b.unlinked = c.Value == false
		return !b.unlinked, nil
	})
	link.when = always
	flash := action(board, "firmware.flash", hwlab.Signal{ValueType: hwlab.Binary}, func(c call) (any, error) {
		image, err := base64.StdEncoding.DecodeString(c.Value.(string))
		if err != nil {
			return nil, err
		}
		b.firmware = fmt.Sprintf("sha256:%x", sha256.Sum256(image))
		b.boot()
		return b.firmware, nil
	})
	flash.when = inMaintenanceToo
	return []offer{cycle, setVoltage, voltage, console, link, flash}
}

// boot starts the box afresh, with every output at rest.
func (b *Box) boot() {
	b.boots++
	b.dropOutputs(func(int) bool { return true })
}

func (b *Box) console(line string) string {
	switch line {
	case "reboot":
		b.boot()
		fallthrough
	case "status", "":
		return fmt.Sprintf("%s boot %d, %g V, firmware %s", b.id, b.boots, b.volts, b.firmware)
	case "ports":
		var shown []string
		for i := range b.ports {
			shown = append(shown, fmt.Sprintf("%s=%v", b.specs[i].Port, b.reading(i).Value))
		}
		return strings.Join(shown, " ")
	}
	return fmt.Sprintf("%.80s: the commands are status, ports and reboot", line)
}
