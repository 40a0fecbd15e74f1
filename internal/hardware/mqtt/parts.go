package mqtt

import "fmt"

// A part is one role in a wiring and the device that plays it.
type part[T any] struct {
	member string
	device *Device
	is     *T
}

func (p part[T]) String() string { return fmt.Sprintf("the %s of %s", p.member, p.device.Name) }

// parts is a wiring sorted by role.
type parts struct {
	// relays has the heater first, and then any cut-off.
	relays           []part[Relay]
	probes           []part[Probe]
	meters, draws    []part[Number]
	buttons          []part[Switch]
	alarms, presence []part[Sensor]
	// settings are those of every device, and of its relays.
	settings []part[Setting]
}

func gather[T any](w *Wiring, member string, of func(*Device) *T) (found []part[T]) {
	for _, d := range w.Devices {
		if is := of(d); is != nil {
			found = append(found, part[T]{member, d, is})
		}
	}
	return found
}

// alarmSensors gives each kind of alarm its id in a manifest.
var alarmSensors = map[string]string{"smoke": "cw.sense.smoke", "co": "cw.sense.co", "gas": "cw.sense.gas"}

func (w *Wiring) parts() (p parts) {
	p.relays = append(gather(w, "heater", func(d *Device) *Relay { return d.Heater }), gather(w, "cutOff", func(d *Device) *Relay { return d.CutOff })...)
	p.probes = gather(w, "probe", func(d *Device) *Probe { return d.Probe })
	p.meters = gather(w, "energy", func(d *Device) *Number { return d.Energy })
	p.draws = gather(w, "draw", func(d *Device) *Number { return d.Draw })
	p.buttons = gather(w, "stopButton", func(d *Device) *Switch { return d.StopButton })
	p.alarms = gather(w, "smoke", func(d *Device) *Sensor { return d.Smoke })
	p.alarms = append(p.alarms, gather(w, "co", func(d *Device) *Sensor { return d.CO })...)
	p.alarms = append(p.alarms, gather(w, "gas", func(d *Device) *Sensor { return d.Gas })...)
	p.presence = gather(w, "presence", func(d *Device) *Sensor { return d.Presence })
	for _, r := range p.relays {
		for i := range r.is.PowersUpOff {
			p.settings = append(p.settings, part[Setting]{"powersUpOff", r.device, &r.is.PowersUpOff[i]})
		}
	}
	for _, d := range w.Devices {
		for i := range d.Requires {
			p.settings = append(p.settings, part[Setting]{"requires", d, &d.Requires[i]})
		}
	}
	return p
}

// guardsHeat is false for a device that only tells of presence.
func (d *Device) guardsHeat() bool {
	return d.Heater != nil || d.CutOff != nil || d.Probe != nil || d.Energy != nil || d.Draw != nil ||
		d.StopButton != nil || d.Smoke != nil || d.CO != nil || d.Gas != nil
}

// traffic is all that passes between a device and the hub, by its place in the wiring.
type traffic struct {
	sources  map[string]Source
	commands map[string]string
	// asks are the commands that make the device say its settings.
	asks []Command
}

func (d *Device) traffic() traffic {
	t := traffic{sources: map[string]Source{"/availability": d.Availability.Source}, commands: map[string]string{}}
	asked := func(place string, s Source, ask *Command) {
		if t.sources[place] = s; ask != nil {
			t.commands[place+"/ask"], t.asks = ask.Topic, append(t.asks, *ask)
		}
	}
	for i, s := range d.Requires {
		asked(fmt.Sprint("/requires/", i), s.Source, s.Ask)
	}
	for place, r := range map[string]*Relay{"/heater": d.Heater, "/cutOff": d.CutOff} {
		if r == nil {
			continue
		}
		t.commands[place], t.sources[place+"/state"] = r.Topic, r.State.Source
		if r.OffTimer != nil {
			asked(place+"/offTimer", r.OffTimer.Source, r.OffTimer.Ask)
		}
		for i, s := range r.PowersUpOff {
			asked(fmt.Sprint(place, "/powersUpOff/", i), s.Source, s.Ask)
		}
		if r.Clock != nil {
			t.sources[place+"/clock"] = *r.Clock
		}
	}
	for place, s := range map[string]*Sensor{"/smoke": d.Smoke, "/co": d.CO, "/gas": d.Gas, "/presence": d.Presence} {
		if s != nil {
			t.sources[place] = s.Source
		}
	}
	if d.Probe != nil {
		t.sources["/probe"] = d.Probe.Source
	}
	if d.Energy != nil {
		t.sources["/energy"] = d.Energy.Source
	}
	if d.Draw != nil {
		t.sources["/draw"] = d.Draw.Source
	}
	if d.StopButton != nil {
		t.sources["/stopButton"] = d.StopButton.Source
	}
	if d.Poll != nil {
		t.commands["/poll"] = d.Poll.Topic
	}
	return t
}
