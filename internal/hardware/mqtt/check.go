package mqtt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/hardware"
)

// leisure is how long an answer may take while nothing is cooking.
const leisure = 4 * time.Second

// A test is run on the hearing until it passes or its time is up.
type test struct {
	what, remedy string
	run          func() (detail string, err error)
}

var busy = hardware.Finding{What: "reservation", Detail: "the appliance is in use", Remedy: "wait for the other run to end"}

// Check implements hardware.Appliance.
func (a *Appliance) Check(ctx context.Context) []hardware.Finding {
	if !a.taken.TryLock() {
		return []hardware.Finding{busy}
	}
	defer a.taken.Unlock()
	return a.examine(ctx, true)
}

// Open implements hardware.Appliance.
func (a *Appliance) Open(ctx context.Context) (hardware.Session, error) {
	findings := []hardware.Finding{busy}
	if a.taken.TryLock() {
		if findings = a.examine(ctx, false); !slices.ContainsFunc(findings, failed) {
			return a.newSession(), nil
		}
		a.taken.Unlock()
	}
	first := findings[slices.IndexFunc(findings, failed)]
	return nil, fmt.Errorf("%s: %s: %s (%s)", a.name, first.What, first.Detail, first.Remedy)
}

func failed(f hardware.Finding) bool { return !f.OK }

// examine tells the relays to be off, and asks the devices about themselves.
func (a *Appliance) examine(ctx context.Context, withPresence bool) (findings []hardware.Finding) {
	try := func(within time.Duration, tests ...test) bool {
		deadline := time.Now().Add(within)
		for _, t := range tests {
			f := hardware.Finding{What: t.what, OK: true}
			if err := a.await(ctx, deadline, func() (err error) { f.Detail, err = t.run(); return err }); err != nil {
				f = hardware.Finding{What: t.what, Detail: err.Error(), Remedy: t.remedy}
			}
			findings = append(findings, f)
		}
		return !slices.ContainsFunc(findings, failed)
	}
	if !try(leisure, test{"broker", "start the broker, and check its address and password", func() (string, error) { return "connected", a.down }}) ||
		!try(max(leisure, time.Until(a.settled)), test{"devices", "give the device this broker's address, and its own name and password", func() (string, error) { return "online", a.reach() }}) {
		return findings
	}

	// An earlier answer may be from before a change.
	a.learn(func() {
		for _, s := range a.settings {
			delete(a.words, s.is.Source)
		}
		for _, r := range a.relays {
			delete(a.words, r.is.OffTimer.Source)
		}
	})
	asked, commands := time.Now(), a.allOff()
	for _, d := range a.devices {
		commands = append(commands, d.traffic().asks...)
	}
	_ = a.send(asked.Add(leisure), commands...) // then the answers are missed
	tests := slices.Concat(a.relayTests(asked), a.inputTests(), a.drawTests(), a.buttonTests())
	if withPresence {
		tests = append(tests, a.sensorTests(a.presence)...)
	}
	try(leisure, tests...)
	return findings
}

func (h *hearing) allOff() (commands []Command) {
	for _, r := range h.relays {
		commands = append(commands, Command{r.is.Topic, r.is.Off})
	}
	return commands
}

func (h *hearing) relayTests(asked time.Time) (tests []test) {
	for _, r := range h.relays {
		tests = append(tests, test{r.member, "compare its topics with the device's", func() (string, error) {
			return r.device.Name + " was told off, and says that it is", h.off(r, asked)
		}}, test{"off timer", "set the timer on the device, as with Tasmota's PulseTime1 8", func() (string, error) {
			timer, err := h.offTimer(r)
			return fmt.Sprintf("%s says that it switches off %v after its last command", r.device.Name, timer), err
		}})
		if r.is.Clock != nil {
			tests = append(tests, test{"clock", "have the device report its milliseconds", func() (string, error) {
				return "commands expire on the clock of " + r.device.Name, h.prompt(*r.is.Clock, time.Now())
			}})
		}
	}
	for _, s := range h.settings {
		what := "setting"
		if s.member == "powersUpOff" {
			what = "powers up off"
		}
		tests = append(tests, test{what, "change that on " + s.device.Name, func() (string, error) {
			return fmt.Sprintf("%v is %q", s.is.Source, s.is.Is), h.setting(s)
		}})
	}
	return tests
}

func (h *hearing) inputTests() []test {
	const remedy = `check the sensor, its topic and its path; a device that reports slowly needs a "poll"`
	probe := h.probes[0].is
	tests := []test{{"probe", remedy, func() (string, error) {
		w := h.words[probe.Source]
		err := cmp.Or(h.prompt(probe.Source, time.Now()), hardware.CheckProbe(probe.celsius(w)))
		return fmt.Sprintf("it reads %.1f °C, every %v", probe.celsius(w), w.gap.Round(100*time.Millisecond)), err
	}}}
	for _, m := range h.meters {
		tests = append(tests, test{"energy", remedy, func() (string, error) {
			return fmt.Sprintf("the meter stands at %.3f kWh", m.is.of(h.words[m.is.Source])), h.prompt(m.is.Source, time.Now())
		}})
	}
	return append(tests, h.sensorTests(h.alarms)...)
}

func (a *Appliance) drawTests() (tests []test) {
	for _, d := range a.draws {
		tests = append(tests, test{"draw", "if the cooker is heating, unplug it: the relay is stuck", func() (string, error) {
			watts := d.is.of(a.words[d.is.Source])
			if watts > a.wiring.Cooker.PowerW/2 {
				return "", fmt.Errorf("the cooker draws %.0f W with its relay told off, and a lower figure %w", watts, errUnsaid)
			}
			return fmt.Sprintf("the cooker draws %.0f W", watts), a.prompt(d.is.Source, time.Now())
		}})
	}
	return tests
}

// buttonTests never fail, since a button may say nothing until it is pressed. They
// tell one that has been heard from one whose topic or path could be wrong.
func (h *hearing) buttonTests() (tests []test) {
	for _, b := range h.buttons {
		tests = append(tests, test{what: "stop button", run: func() (string, error) {
			switch w := h.words[b.is.Source]; {
			case !w.said():
				return fmt.Sprintf("untested: nothing has been heard of %v; check that, and see that a press stops a run", b.is.Source), nil
			case w.text == b.is.On && b.is.Off != "":
				return fmt.Sprintf("%s says that it is pressed, which stops any run", b.device.Name), nil
			default:
				return fmt.Sprintf("%s says %.40q, and a press is %q", b.device.Name, w.text, b.is.On), nil
			}
		}})
	}
	return tests
}

func (h *hearing) sensorTests(sensors []part[Sensor]) (tests []test) {
	for _, s := range sensors {
		tests = append(tests, test{s.member, "look at the kitchen and the sensor; a retained message is no sign of life", func() (string, error) {
			if h.sounding[s.is] {
				return "", fmt.Errorf("the alarm of %s is sounding", s.device.Name)
			}
			return fmt.Sprintf("%s says %q", s.device.Name, h.words[s.is.Source].text), h.sensing(s, time.Now())
		}})
	}
	return tests
}
