package sim

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
)

// A FaultKind is one way for a kitchen to go wrong.
type FaultKind struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	What  string `json:"what"`
	// Undetectable says why software cannot catch the fault, if it cannot.
	Undetectable string `json:"undetectable,omitzero"`

	// ready, if set, says whether there is anything for the fault to strike now.
	ready func(*Kitchen) bool
	// lasts bounds the length of a passing fault.
	lasts [2]time.Duration
	// probes, for a sensor fault, says which sensors it can strike.
	probes probeRule
	strike func(*Kitchen, *fault)
}

// Faults in the software are only announced by the kitchen, for whoever runs
// the controller to act out.
const (
	FaultHang     = "executor-hang"
	FaultFullHeat = "executor-full-heat"
	FaultPause    = "long-pause"
)

// The groups of faults.
const (
	GroupSensor   = "sensor"
	GroupActuator = "actuator"
	GroupKitchen  = "kitchen"
	GroupSoftware = "software"
)

// FaultKinds lists every fault that the kitchen can inject.
func FaultKinds() []FaultKind { return slices.Clone(faultKinds) }

func span(least, most time.Duration) [2]time.Duration { return [2]time.Duration{least, most} }

var faultKinds = slices.Concat(
	group(GroupSensor,
		FaultKind{Name: "sensor-nan", What: "a probe reads NaN", probes: anyProbe, strike: garble(readsNaN)},
		FaultKind{Name: "sensor-unavailable", What: `a probe sends the text "unavailable"`, probes: anyProbe, strike: garble(readsText)},
		FaultKind{Name: "sensor-silent", What: "a probe sends nothing", probes: anyProbe, strike: garble(readsNothing)},
		FaultKind{Name: "sensor-frozen", What: "a probe repeats its last value", probes: anyProbe, strike: garble(readsFrozen)},
		FaultKind{Name: "sensor-drift", What: "one of two probes drifts by 0.6 to 6 degrees a minute", probes: twinProbe, strike: drift},
		FaultKind{Name: "sensor-spike", What: "a probe gives one wild value", probes: anyProbe, strike: spike},
		FaultKind{Name: "probe-out", What: "a thermometer falls out of the pot and reads the air", probes: looseProbe, strike: fallOut},
		FaultKind{Name: "probes-disagree", What: "one of two probes jumps by 10 to 40 degrees and stays there", probes: twinProbe, strike: offset(10, 40)},
		FaultKind{
			Name: "lone-drift", What: "a probe with no second one beside it drifts", probes: loneProbe, strike: drift,
			Undetectable: "slow drift looks like a pot that needs a little more heat, and nothing else measures the same thing",
		},
		FaultKind{
			Name: "lone-offset", What: "a probe with no second one beside it is off by 3 to 8 degrees", probes: loneProbe, strike: offset(3, 8),
			Undetectable: "a constant error changes no rate and leaves no range, and nothing else measures the same thing",
		},
	),
	group(GroupActuator,
		FaultKind{Name: "relay-welded", What: "a heater's relay sticks on", ready: onHeater, strike: func(k *Kitchen, _ *fault) { k.active.station.welded = true }},
		FaultKind{Name: "element-dead", What: "a heater gives no heat", ready: onHeater, strike: func(k *Kitchen, _ *fault) { k.active.station.dead = true }},
		FaultKind{Name: "lid-locked", What: "a pressure lid never unlocks", ready: (*Kitchen).lidLocked, strike: func(k *Kitchen, _ *fault) { k.lidStuck = true }},
		FaultKind{Name: "command-lost", What: "commands are lost for up to 5 minutes", lasts: span(timeStep, 5*time.Minute), strike: func(k *Kitchen, f *fault) { k.wire.loseUntil = f.until }},
		FaultKind{Name: "command-delayed", What: "commands arrive up to 3 s late", lasts: span(5*time.Second, 10*time.Minute), strike: func(k *Kitchen, f *fault) {
			k.wire.delayUntil, k.wire.delay = f.until, f.between(timeStep, 3*time.Second)
		}},
		FaultKind{Name: "command-repeated", What: "commands arrive again, up to 5 s later", lasts: span(5*time.Second, 10*time.Minute), strike: func(k *Kitchen, f *fault) {
			k.wire.repeatUntil, k.wire.echo = f.until, f.between(timeStep, 5*time.Second)
		}},
	),
	group(GroupKitchen,
		FaultKind{Name: "boil-dry", What: "the water in a pot on the hob is gone within 20 s", ready: canBoilDry, strike: func(k *Kitchen, _ *fault) {
			k.active.leakKgPerS = k.active.liquid.waterKg / 20
		}},
		FaultKind{Name: "smoke", What: "the smoke alarm sounds for up to 30 s", lasts: span(2*time.Second, 30*time.Second), strike: func(k *Kitchen, f *fault) {
			k.smokeUntil, k.smokeUnread = f.until, true
		}},
		FaultKind{Name: "flame", What: "the alarm sounds and does not stop", strike: func(k *Kitchen, _ *fault) { k.fire = true }},
		FaultKind{Name: "overpressure", What: "a cooker's pressure outruns its temperature", ready: (*Kitchen).lidLocked, strike: func(k *Kitchen, _ *fault) { k.active.foaming = true }},
		FaultKind{Name: "power-cut", What: "the mains fail for up to 3 hours", lasts: span(5*time.Second, 3*time.Hour), strike: func(k *Kitchen, f *fault) { k.darkUntil = f.until }},
		FaultKind{Name: "person-leaves", What: "the person is out of reach for up to an hour", lasts: span(20*time.Second, time.Hour), ready: func(k *Kitchen) bool { return k.staffed },
			strike: func(k *Kitchen, f *fault) { k.awayUntil = f.until }},
		FaultKind{Name: "child-in-zone", What: "a child is in the work zone for up to 5 minutes", lasts: span(5*time.Second, 5*time.Minute), strike: func(k *Kitchen, f *fault) { k.childUntil = f.until }},
		FaultKind{Name: FaultPause, What: "the run is paused for 20 minutes to 5 hours", lasts: span(20*time.Minute, 5*time.Hour)},
		FaultKind{Name: "stop-button", What: "the stop button is pressed", strike: func(k *Kitchen, _ *fault) { k.PressStop() }},
	),
	group(GroupSoftware,
		FaultKind{Name: FaultHang, What: "the controller does nothing for up to 5 hours", lasts: span(2*time.Second, 5*time.Hour)},
		FaultKind{Name: FaultFullHeat, What: "the executor demands full heat for ever", ready: onHeater},
		FaultKind{Name: "clock-jump", What: "the device's clock jumps by up to an hour, either way", strike: func(k *Kitchen, f *fault) {
			k.clockError += f.between(5*time.Second, time.Hour) * time.Duration(1-2*f.rand.IntN(2))
		}},
	),
)

func group(name string, kinds ...FaultKind) []FaultKind {
	for i := range kinds {
		kinds[i].Group = name
	}
	return kinds
}

func onHeater(k *Kitchen) bool { return k.task.Station.Place.Heated() && k.active.station != nil }

func canBoilDry(k *Kitchen) bool {
	return k.task.Station.Place == device.PlaceHob && k.active.liquid.waterKg > 0.02 && k.active.lid != device.LidSealed
}
