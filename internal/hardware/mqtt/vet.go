package mqtt

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
)

const (
	mostDevices = 16
	// An alarm that is silent for longer could have been dead for a whole dish, and
	// a person who was seen longer ago could be far away.
	longestAlarmSilenceS    = 3600
	longestPresenceSilenceS = 300
	// untilWord stands for a command's expiry on the device's clock.
	untilWord = "{until}"
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9._-]{1,100}$`)

// A vetting keeps the first problem with a wiring.
type vetting struct {
	doc *document.Document
	err error
	// speakers has the device that publishes on each topic.
	speakers map[string]*Device
}

func (v *vetting) need(ok bool, pointer, format string, args ...any) {
	if !ok && v.err == nil {
		v.err = new(v.doc.Problem(pointer, fmt.Sprintf(format, args...)))
	}
}

func readWiring(doc *document.Document) (*Wiring, error) {
	w, err := hardware.DecodeWiring[Wiring](doc)
	if err != nil {
		return nil, err
	}
	v := &vetting{doc: doc, speakers: map[string]*Device{}}
	b, c := w.Broker, &w.Cooker
	c.CycleSeconds = cmp.Or(c.CycleSeconds, 20)
	v.need(w.Kind == Kind, "/kind", `"kind" has to be "mqtt"`)
	v.need(namePattern.MatchString(w.ID), "/id", `"id" has to name the appliance in letters, digits and . _ -, such as "slow-cooker"`)
	v.need(b.URL == "" || b.Listen+b.CertFile+b.KeyFile == "", "/broker", `"url" is for another broker, and "listen", "certFile" and "keyFile" for the hub's own; give one or the other`)
	v.need(b.URL != "" || b.PasswordEnv+b.CAFile == "", "/broker", `"passwordEnv" and "caFile" go with a "url"`)
	v.need(c.PowerW >= 10 && c.PowerW <= 3700, "/cooker/powerW", `"powerW" has to be what the cooker draws, from 10 to 3700 W`)
	v.need(c.CapacityMl >= 0 && c.DiameterMm >= 0 && (c.CapacityMl > 0) == (c.DiameterMm > 0), "/cooker", `give both "capacityMl" and "diameterMm", over 0, or neither`)
	v.need(c.CycleSeconds >= 5 && c.CycleSeconds <= 60, "/cooker/cycleSeconds", `"cycleSeconds" has to be from 5 to 60`)
	v.need(len(w.Devices) <= mostDevices && !slices.Contains(w.Devices, nil), "/devices", `"devices" has to be a list of at most %d objects`, mostDevices)
	if v.err != nil {
		return nil, v.err
	}
	for i, d := range w.Devices {
		at := fmt.Sprint("/devices/", i)
		v.need(namePattern.MatchString(d.Name), at+"/name", `"name" has to be in letters, digits and . _ -, such as "plug"`)
		v.need(!slices.ContainsFunc(w.Devices[:i], func(e *Device) bool { return e.Name == d.Name }), at+"/name", "another device has this name")
		v.need(b.URL != "" || d.PasswordEnv != "", at, `the hub's broker lets nobody in without a password; name its environment variable in "passwordEnv"`)
		v.device(at, d)
	}
	for i, d := range w.Devices {
		commands := d.traffic().commands
		for _, place := range slices.Sorted(maps.Keys(commands)) {
			at := fmt.Sprint("/devices/", i, place, "/topic")
			v.topic(at, commands[place])
			v.need(v.speakers[commands[place]] == nil, at, "a device publishes on this topic, so it cannot carry commands")
		}
	}
	v.roles(w)
	return w, v.err
}

func (v *vetting) roles(w *Wiring) {
	p := w.parts()
	v.need(len(p.relays) > 0 && p.relays[0].member == "heater" && (len(p.relays) == 1 || len(p.relays) == 2 && p.relays[1].member == "cutOff"),
		"/devices", `one device has to have the "heater", and at most one a "cutOff"`)
	v.need(len(p.probes) == 1, "/devices", `one device, and only one, has to have the "probe"`)
	v.need(len(p.meters) <= 1 && len(p.draws) <= 1, "/devices", `only one device can have the "energy", and one the "draw"`)
	v.need(len(p.relays) != 2 || p.relays[0].is.Topic != p.relays[1].is.Topic, "/devices", `the "cutOff" has to be another relay than the "heater"`)
	// Questions are put during a check, which must never heat.
	for i, d := range w.Devices {
		asks := d.traffic().asks
		if d.Poll != nil {
			asks = append(asks, *d.Poll)
		}
		for _, r := range p.relays {
			v.need(!slices.ContainsFunc(asks, func(c Command) bool { return c.Topic == r.is.Topic }),
				fmt.Sprint("/devices/", i), `a "poll" or an "ask" cannot go to %s, which switches %s`, r.is.Topic, r)
		}
	}
}

func (v *vetting) topic(at, topic string) {
	v.need(topic != "" && len(topic) <= 200 && !strings.ContainsAny(topic, "+#") && topic[0] != '$' && !strings.ContainsFunc(topic, unicode.IsControl),
		at, `"topic" has to be one topic of up to 200 bytes, with no + or # and no $ in front`)
}

func (v *vetting) twoWords(at, on, off string) {
	v.need(on != "" && off != "" && on != off, at, `this needs two different words, "on" and "off"`)
}

func (v *vetting) device(at string, d *Device) {
	v.need(d.Availability != Switch{}, at, `a device needs an "availability": the topic of its last will, with the words for "on" and "off"`)
	v.twoWords(at+"/availability", d.Availability.On, d.Availability.Off)
	v.relay(at+"/heater", d.Heater)
	v.relay(at+"/cutOff", d.CutOff)
	v.settings(at+"/requires", d.Requires)
	v.sensor(at+"/smoke", d.Smoke, longestAlarmSilenceS)
	v.sensor(at+"/co", d.CO, longestAlarmSilenceS)
	v.sensor(at+"/gas", d.Gas, longestAlarmSilenceS)
	v.sensor(at+"/presence", d.Presence, longestPresenceSilenceS)
	v.need(d.StopButton == nil || d.StopButton.On != "", at+"/stopButton", `"on" has to be what the button says when it is pressed`)
	if p := d.Probe; p != nil {
		v.need(p.Unit == "degC" || p.Unit == "degF", at+"/probe/unit", `"unit" has to be "degC" or "degF"`)
		v.need(p.AccuracyC >= 0, at+"/probe/accuracyC", `"accuracyC" cannot be negative`)
		known := slices.Sorted(maps.Keys(hardware.OpsBySensor))
		v.need(len(p.Sensors) > 0, at+"/probe", `"sensors" has to say what the probe measures, such as ["cw.sense.liquid_temp"]`)
		for i, id := range p.Sensors {
			v.need(slices.Contains(known, id), fmt.Sprint(at, "/probe/sensors/", i), "a probe is one of %s", strings.Join(known, ", "))
		}
		// Or the water's temperature could pass for that of the egg in it.
		v.need(len(p.Sensors) < 2 || slices.Equal(slices.Sorted(slices.Values(p.Sensors)), []string{"cw.sense.liquid_temp", "cw.sense.product_temp"}),
			at+"/probe/sensors", "one probe is in one place: only cw.sense.liquid_temp and cw.sense.product_temp go together")
	}
	sources := d.traffic().sources
	for _, place := range slices.Sorted(maps.Keys(sources)) {
		s := sources[place]
		v.topic(at+place+"/topic", s.Topic)
		v.need(jsontext.Pointer(s.Path).IsValid(), at+place+"/path", `"path" has to be a JSON Pointer, such as /DS18B20/Temperature`)
		v.need(cmp.Or(v.speakers[s.Topic], d) == d, at+place+"/topic", "another device publishes on this topic; each needs its own")
		v.speakers[s.Topic] = d
	}
}

func (v *vetting) relay(at string, r *Relay) {
	if r == nil {
		return
	}
	v.twoWords(at, r.On, r.Off)
	v.twoWords(at+"/state", r.State.On, r.State.Off)
	v.need(r.OffTimer != nil, at, `a relay has to switch itself off when commands stop; say in "offTimer" where the device reports that it does`)
	v.need(len(r.PowersUpOff) > 0, at, `a relay has to be off after a power cut; say in "powersUpOff" where the device reports that it is`)
	v.need(strings.Contains(r.On, untilWord) == (r.Clock != nil), at, `%s in "on" and a "clock" go together`, untilWord)
	v.settings(at+"/powersUpOff", r.PowersUpOff)
}

func (v *vetting) settings(at string, all []Setting) {
	for i, s := range all {
		v.need(s.Is != "", fmt.Sprint(at, "/", i), `"is" has to be the answer that is wanted`)
	}
}

func (v *vetting) sensor(at string, s *Sensor, longestS float64) {
	if s != nil {
		v.twoWords(at, s.On, s.Off)
		v.need(s.SilentSeconds >= 1 && s.SilentSeconds <= longestS, at, `"silentSeconds" has to say how long its word holds, from 1 to %g`, longestS)
	}
}
