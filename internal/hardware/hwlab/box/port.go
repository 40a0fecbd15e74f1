package box

import (
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// The ports, as indexes.
const (
	ai1 = iota
	ao1
	di1
	do1
	freq1
	portCount
)

// portParts says which resource each port belongs to.
var portParts = [portCount]int{ai1: sensor, ao1: board, di1: board, do1: relay, freq1: board}

// An analogue input has no unit of its own, but that of whatever is wired to it.
func standardPorts() [portCount]hwlab.Port {
	number := func(way hwlab.Direction, unit string, least, most float64) hwlab.Signal {
		return hwlab.Signal{Direction: way, ValueType: hwlab.Number, Unit: unit, Constraints: hwlab.Between(least, most)}
	}
	return [...]hwlab.Port{
		ai1:   {Port: "AI1", Family: "AI", Signal: number(hwlab.Input, "", -100, 1000)},
		ao1:   {Port: "AO1", Family: "AO", Signal: number(hwlab.Output, "percent", 0, 100)},
		di1:   {Port: "DI1", Family: "DI", Signal: hwlab.Signal{Direction: hwlab.Input, ValueType: hwlab.Boolean}},
		do1:   {Port: "DO1", Family: "DO", Signal: hwlab.Signal{Direction: hwlab.Output, ValueType: hwlab.Boolean}},
		freq1: {Port: "FREQ1", Family: "FREQ", Signal: number(hwlab.Bidirectional, "Hz", 0, 100_000)},
	}
}

// A port is at rest while its value is nil.
//
// When its lease ends, a value that the box drives drops to rest. One that came
// by wire stays, as nothing has come to replace it, but is seen to be out of date.
type port struct {
	value any
	until time.Time
	// wired is set for a value from the patch panel, which left its source at sent.
	wired bool
	sent  time.Time
}

func (b *Box) findPort(name string) (int, error) {
	for i := range b.specs {
		if b.specs[i].Port == name {
			return i, nil
		}
	}
	if name == "" {
		return 0, hwlab.Refuse(hwlab.Malformed, `"port" is missing: give AI1, AO1, DI1, DO1 or FREQ1`)
	}
	return 0, hwlab.Refuse(hwlab.Unknown, "unknown port %.40q: give AI1, AO1, DI1, DO1 or FREQ1", name)
}

func (b *Box) reading(i int) hwlab.Reading {
	p := b.ports[i]
	r := hwlab.Reading{Port: b.specs[i].Port, Value: p.value, Driven: p.value != nil || b.specs[i].Direction == hwlab.Output}
	if p.value == nil {
		r.Value = b.specs[i].Rest()
	}
	if p.wired {
		r.AgeMs = hwlab.MillisOf(b.now.Sub(p.sent))
	}
	if !p.until.IsZero() {
		r.LeaseMs = new(hwlab.MillisOf(max(p.until.Sub(b.now), 0)))
	}
	return r
}

// Read gives a port's value.
func (b *Box) Read(name string) (hwlab.Reading, error) {
	defer b.enter()()
	i, err := b.findPort(name)
	if err == nil {
		err = b.allow(&offer{part: portParts[i]}, "")
	}
	return b.reading(i), err
}

// Write drives an output.
func (b *Box) Write(name, holder string, value any, lease hwlab.Lease) (hwlab.Reading, error) {
	defer b.enter()()
	i, err := b.findPort(name)
	switch {
	case err != nil:
	case b.specs[i].Direction == hwlab.Input:
		err = hwlab.Refuse(hwlab.WrongDirection, "%s is an input, and only a wire on the patch panel can change it", name)
	case b.load != nil:
		err = hwlab.Refuse(hwlab.Taken, "%s belongs to the load behind box %s", name, b.id)
	default:
		err = b.specs[i].Check(name, value)
	}
	if err == nil {
		err = b.allow(&offer{part: portParts[i], Capability: hwlab.Capability{Mutates: true}}, holder)
	}
	if err != nil {
		return hwlab.Reading{}, err
	}
	return b.drive(i, value, lease), nil
}

func (b *Box) drive(i int, value any, lease hwlab.Lease) hwlab.Reading {
	if b.ports[i] = (port{value: value, until: lease.End(b.now)}); b.ports[i].until.Equal(b.now) {
		b.ports[i] = port{}
	}
	return b.reading(i)
}

// Deliver is the only way to an input.
func (b *Box) Deliver(d hwlab.Delivery) (hwlab.Receipt, error) {
	defer b.enter()()
	receipt := hwlab.Receipt{Propagation: hwlab.PatchPanelOnly()}
	if d.SkipMs < 0 || d.SkipMs.Duration() > hwlab.LongestSkip {
		return receipt, hwlab.Refuse(hwlab.OutOfRange, "skipMs is out of range: the most is %v", hwlab.LongestSkip)
	}
	single := d.Port != "" || d.Value != nil || d.Writes == nil
	if single {
		d.Writes = append(d.Writes, d.Reading)
	}
	targets := make([]int, len(d.Writes))
	for n, w := range d.Writes {
		i, err := b.findPort(w.Port)
		switch {
		case err != nil:
		case b.specs[i].Direction == hwlab.Output:
			err = hwlab.Refuse(hwlab.WrongDirection, "%s is an output, and a wire can only end at an input", w.Port)
		case w.Value != nil || single:
			err = b.specs[i].Check(w.Port, w.Value)
		}
		if targets[n] = i; err != nil {
			return receipt, err
		}
	}

	if d.SkipMs > 0 {
		b.clock.Skip(d.SkipMs.Duration())
		b.catchUp()
	}
	sent := b.now
	if !d.At.IsZero() && d.At.Before(sent) {
		sent = d.At
	}
	for n, w := range d.Writes {
		if b.ports[targets[n]] = (port{}); w.Value != nil {
			b.ports[targets[n]] = port{value: w.Value, until: hwlab.Lease{LeaseMs: w.LeaseMs}.End(sent), wired: true, sent: sent.Add(-w.AgeMs.Duration())}
		}
	}
	receipt.Now = b.now
	if single {
		receipt.Reading = b.reading(targets[len(targets)-1])
	}
	for i, spec := range b.specs {
		if spec.Direction != hwlab.Input && !b.ports[i].wired && b.inService(portParts[i]) {
			receipt.Outputs = append(receipt.Outputs, b.reading(i))
		}
	}
	return receipt, nil
}

// dropOutputs puts to rest whatever the box drives through the parts that are chosen.
func (b *Box) dropOutputs(chosen func(part int) bool) {
	for i := range b.ports {
		if !b.ports[i].wired && chosen(portParts[i]) {
			b.ports[i] = port{}
		}
	}
}
