package mqtt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/mqtt/link"
)

const (
	// An off timer has to bridge a late command, and to end within a lease of 1 s
	// even if it is looked at only ten times a second.
	shortestTimer = 500 * time.Millisecond
	longestTimer  = 900 * time.Millisecond
	// freshFor is how long the kernel trusts a sample, and slowestReport leaves room in that.
	freshFor      = 2 * time.Second
	slowestReport = 1500 * time.Millisecond
)

// A hearing is what the devices have said on the present connection.
type hearing struct {
	parts
	devices []*Device
	// sources are by topic.
	sources map[string][]Source

	// down says why there is no connection.
	down   error
	online map[*Device]bool
	words  map[Source]word
	tally  tally
	// sounding outlasts a connection: only an all-clear ends an alarm.
	sounding map[*Sensor]bool
	// lapse is the first loss of the broker or a device since a run began. Whatever
	// comes back may have restarted.
	lapse error
	// fire and stop stay set until they are read.
	fire, stop bool
}

func newHearing(w *Wiring) hearing {
	h := hearing{
		parts: w.parts(), devices: w.Devices, down: errors.New("the broker has not answered yet"),
		sources: map[string][]Source{}, online: map[*Device]bool{}, words: map[Source]word{}, sounding: map[*Sensor]bool{},
	}
	seen := map[Source]bool{}
	for _, d := range w.Devices {
		for _, s := range d.traffic().sources {
			if !seen[s] {
				seen[s], h.sources[s.Topic] = true, append(h.sources[s.Topic], s)
			}
		}
	}
	return h
}

func (h *hearing) connected(down error) {
	if h.down = down; down != nil {
		h.lapse = cmp.Or(h.lapse, down)
		clear(h.online)
		clear(h.words)
	}
}

func (h *hearing) hear(m link.Message, now time.Time) {
	for _, s := range h.sources[m.Topic] {
		w, found := s.pick(m.Payload)
		if found {
			h.heed(s, w.text, m.Retained)
		}
		// Many answers may share a topic, but a report without its probe has lost it.
		if m.Retained || !found && s != h.probes[0].is.Source {
			continue
		}
		if before := h.words[s]; before.said() {
			w.gap = max(now.Sub(before.at), 1)
		}
		w.at = now
		h.words[s] = w
		if h.meters != nil && s == h.meters[0].is.Source {
			h.tally.note(h.meters[0].is.of(w), now)
		}
	}
}

// heed acts on what must not wait to be looked at. Of a retained message it
// believes only availability, which is kept that way, and an alarm.
func (h *hearing) heed(s Source, text string, retained bool) {
	for _, d := range h.devices {
		if d.Availability.Source != s {
			continue
		}
		if h.online[d] = text == d.Availability.On; !h.online[d] {
			h.lapse = cmp.Or(h.lapse, h.reach())
			for _, its := range d.traffic().sources {
				delete(h.words, its)
			}
		}
	}
	for _, a := range h.alarms {
		if a.is.Source == s && (text == a.is.On || text == a.is.Off) {
			h.sounding[a.is] = text == a.is.On
			h.fire = h.fire || text == a.is.On
		}
	}
	for _, b := range h.buttons {
		h.stop = h.stop || !retained && b.is.Source == s && text == b.is.On
	}
}

// signals reports the alarms and the stop buttons since it was last called.
func (h *hearing) signals() (fire, stop bool) {
	fire, stop, h.fire, h.stop = h.fire, h.stop, false, false
	for _, sounding := range h.sounding {
		fire = fire || sounding
	}
	for _, b := range h.buttons {
		// A button with no word for its release tells only of presses.
		stop = stop || b.is.Off != "" && h.words[b.is.Source].text == b.is.On
	}
	return fire, stop
}

// reach is nil if every device that heat depends on is there.
func (h *hearing) reach() error {
	if h.down != nil {
		return h.down
	}
	for _, d := range h.devices {
		if d.guardsHeat() && !h.online[d] {
			return fmt.Errorf("%s is offline: %s does not say %q", d.Name, d.Availability.Topic, d.Availability.On)
		}
	}
	return nil
}

func (s Source) String() string {
	if s.Path == "" {
		return s.Topic
	}
	return s.Path + " on " + s.Topic
}

// errUnsaid marks what may yet be mended by waiting.
var errUnsaid = errors.New("has not been reported")

func (h *hearing) word(s Source) (word, error) {
	if w := h.words[s]; w.said() {
		return w, nil
	}
	return word{}, fmt.Errorf("%v %w", s, errUnsaid)
}

func (h *hearing) offTimer(r part[Relay]) (time.Duration, error) {
	w, err := h.word(r.is.OffTimer.Source)
	if err != nil {
		return 0, err
	}
	if ms := math.Round(1000 * r.is.OffTimer.of(w)); ms >= float64(shortestTimer.Milliseconds()) && ms <= float64(longestTimer.Milliseconds()) {
		return time.Duration(ms) * time.Millisecond, nil
	}
	return 0, fmt.Errorf("%v has no off timer of %v to %v: %v is %.40q", r, shortestTimer, longestTimer, r.is.OffTimer.Source, w.text)
}

func (h *hearing) setting(s part[Setting]) error {
	w, err := h.word(s.is.Source)
	if err == nil && w.text != s.is.Is {
		err = fmt.Errorf("%v is %.40q, and has to be %q", s.is.Source, w.text, s.is.Is)
	}
	return err
}

// sensing is nil if the sensor's word can be believed now.
func (h *hearing) sensing(s part[Sensor], now time.Time) error {
	w, err := h.word(s.is.Source)
	switch {
	case !h.online[s.device]:
		return fmt.Errorf("%s is offline, so %v %w", s.device.Name, s.is.Source, errUnsaid)
	case err != nil:
		return err
	case now.Sub(w.at) > seconds(s.is.SilentSeconds):
		return fmt.Errorf("%v %w for %v", s.is.Source, errUnsaid, now.Sub(w.at).Round(time.Second))
	case w.text != s.is.On && w.text != s.is.Off:
		return fmt.Errorf("%v is %.40q, which is neither %q nor %q", s.is.Source, w.text, s.is.On, s.is.Off)
	}
	return nil
}

// prompt is nil if a source reports often enough to steer by.
func (h *hearing) prompt(s Source, now time.Time) error {
	w, err := h.word(s)
	switch {
	case err != nil:
		return err
	case w.gap == 0 || max(w.gap, now.Sub(w.at)) > slowestReport:
		return fmt.Errorf("%v %w twice within %v", s, errUnsaid, slowestReport)
	case math.IsNaN(w.number):
		return fmt.Errorf("%v is %.40q, which is no number", s, w.text)
	}
	return nil
}

// probeAge is very long if the probe has said nothing, or no number.
func (h *hearing) probeAge(now time.Time) time.Duration {
	probe := h.probes[0].is
	if w := h.words[probe.Source]; !math.IsNaN(probe.celsius(w)) {
		return now.Sub(w.at)
	}
	return math.MaxInt64
}

// fit is nil if all that a check found still holds.
func (h *hearing) fit(now time.Time) error {
	err := cmp.Or(h.lapse, h.reach())
	// Or the executor would go on by its estimate.
	if err == nil && h.probeAge(now) > outOfTouch {
		err = fmt.Errorf("%v gives no reading", h.probes[0])
	}
	for _, r := range h.relays {
		_, unsafe := h.offTimer(r)
		err = cmp.Or(err, unsafe)
	}
	for _, s := range h.settings {
		err = cmp.Or(err, h.setting(s))
	}
	for _, a := range h.alarms {
		err = cmp.Or(err, h.sensing(a, now))
	}
	return err
}

// off is nil if the relay has said so since a time.
func (h *hearing) off(r part[Relay], since time.Time) error {
	if w := h.words[r.is.State.Source]; !w.said() || w.at.Before(since) || w.text != r.is.State.Off {
		return fmt.Errorf("%v %w as %q", r.is.State.Source, errUnsaid, r.is.State.Off)
	}
	return nil
}
