package execution

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// An Input is something that a safety limit has to be told by a sensor.
type Input string

// The inputs that a handless device may lack.
const (
	InputSmoke    Input = "smoke"
	InputCO       Input = "co"
	InputGas      Input = "gas"
	InputPan      Input = "pan"
	InputOil      Input = "oil"
	InputCore     Input = "core"
	InputPressure Input = "pressure"
	InputPresence Input = "presence"
	InputButton   Input = "button"
	InputIntruder Input = "intruder"
)

var inputWords = map[Input]string{
	InputSmoke: "smoke sensor", InputCO: "carbon monoxide sensor", InputGas: "gas sensor",
	InputPan: "pan probe", InputOil: "oil probe", InputCore: "core probe", InputPressure: "pressure gauge",
	InputPresence: "presence sensor", InputButton: "stop button", InputIntruder: "child or pet sensing",
}

// A Gap is an input that a device lacks, and the limits that go without it.
type Gap struct {
	Input  Input    `json:"input"`
	Limits []string `json:"limits"`
}

func (g Gap) String() string {
	return "no " + inputWords[g.Input] + " (" + strings.Join(g.Limits, ", ") + ")"
}

// Gaps lists what the limits in force would need to know, and a device cannot sense.
func Gaps(c *device.Capabilities, in Conditions) []Gap {
	var gaps []Gap
	senses := c.Senses(in.Now)
	need := func(input Input, limit string, has bool) {
		i := slices.IndexFunc(gaps, func(g Gap) bool { return g.Input == input })
		switch {
		case has:
		case i < 0:
			gaps = append(gaps, Gap{input, []string{limit}})
		case !slices.Contains(gaps[i].Limits, limit):
			gaps[i].Limits = append(gaps[i].Limits, limit)
		}
	}
	for _, l := range device.Enforced(in.Limits...) {
		switch {
		case l.Kind == device.LimitSmokeOrFire:
			need(InputSmoke, l.ID, detects(senses, "smoke"))
			need(InputCO, l.ID, detects(senses, "co"))
			need(InputGas, l.ID, detects(senses, "gas"))
		case l.Kind == device.LimitMaxTemp && l.AppliesTo.Medium == recipe.MediumPanSurface:
			need(InputPan, l.ID, detects(senses, "pan_surface_temp"))
		case l.Kind == device.LimitMaxTemp && l.AppliesTo.Medium == recipe.MediumOil:
			need(InputOil, l.ID, detects(senses, "oil_temp"))
		case l.Kind == device.LimitMinCoreTemp || l.Kind == device.LimitTimeTemp:
			need(InputCore, l.ID, senses.Trusts(SenseCore))
		case l.Kind == device.LimitPressure:
			need(InputPressure, l.ID, senses.Trusts(SensePressure))
		case l.Kind == device.LimitUnattended:
			need(InputPresence, l.ID, c.Safety.PresenceDetection || detects(senses, "presence"))
		case l.Kind == device.LimitStop:
			need(InputButton, l.ID, c.Safety.EmergencyStop == "physical" || c.Safety.EmergencyStop == "both")
		}
	}
	need(InputIntruder, "detector.intruder", detects(senses, "intruder"))
	return gaps
}

// detects goes by the last part of a sensor's id, as the standard has no ids for alarms.
func detects(senses device.Senses, name string) bool {
	for id := range senses.Trusted {
		if strings.HasSuffix(id, "."+name) {
			return true
		}
	}
	return false
}

// reachSensors leaves a handless device's probe in its own pot, where it tells
// nothing of a person's step or of food that stands on the counter.
func (d *dryRun) reachSensors(s *draft) *veto {
	if d.Handless {
		clear(d.standIns)
		if d.senses = d.ownSenses; s.By == Human || s.Method.Band == nil {
			d.senses = device.Senses{}
		}
	}
	return nil
}

// checkHandlessHeat asks of a real heater what a simulated one can do without.
func (d *dryRun) checkHandlessHeat(s *draft) *veto {
	m := &s.Method
	if !d.Handless || s.By == Human || !m.Station.Place.Heated() {
		return nil
	}
	// An estimate can be far out, and nobody types a reading every second.
	if m.Readers[m.Thermometer] != BySensor {
		return d.cannotRead(m.Thermometer, "a real heater is never run on an estimate", false)
	}
	if detects(d.senses, "smoke") {
		return nil
	}
	if m.Attended = true; d.HumanPresent {
		return nil
	}
	return refuse(NeedsHumanPresent, "%s would heat with nobody there, on a device that cannot sense smoke", s.Op).
		unless("%s, or wire a smoke sensor", bringAPerson)
}
