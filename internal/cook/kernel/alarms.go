package kernel

import (
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
)

// aloneFor is how long an attended step goes on without its person. The
// standard allows a minute; the rest is for noticing and for the leases.
const aloneFor = 45 * time.Second

func (k *Kernel) checkAlarms(in Input) {
	if in.Frame.Fire {
		k.fireKind(device.LimitSmokeOrFire, "the alarm for smoke, flame or gas went off")
	}
	if in.Frame.StopButton {
		k.fireKind(device.LimitStop, "the stop button was pressed")
	}
	if in.Frame.PowerLost {
		k.fire(Event{Limit: DetectorPowerLost, Action: device.AskHuman, Incident: "cw.incident.power_outage", Detail: "the power has failed"})
	}
	if in.Frame.Intruder {
		k.fire(Event{Limit: DetectorIntruder, Action: device.AskHuman, Detail: "a child or an animal is in the work zone"})
	}
	if in.Stop {
		k.fireKind(device.LimitStop, "the run was told to stop")
	}
}

// checkGap cannot tell a controller that hung from a clock that jumped. Either
// way nobody knows how the food has fared, and no earlier reading counts.
func (k *Kernel) checkGap(dt time.Duration) {
	if 0 <= dt && dt <= freshFor {
		return
	}
	k.fire(Event{
		Limit: DetectorControlGap, Action: device.AskHuman, Incident: "cw.incident.equipment_failure",
		Detail: fmt.Sprintf("the time moved by %v between two readings", dt.Round(time.Second)),
	})
	k.openChannels()
}

func (k *Kernel) checkPresence(present bool, dt time.Duration) {
	if present {
		k.alone = 0
		return
	}
	k.alone += dt
	if !k.step.Attended {
		return
	}
	limit := k.limits[slices.IndexFunc(k.limits, func(l device.Limit) bool { return l.Kind == device.LimitUnattended })]
	switch {
	case !k.taken:
		k.fire(Event{Limit: limit.ID, Action: limit.Action, Detail: "the step needs a person, and nobody is there"})
	case k.alone >= aloneFor:
		k.fire(Event{Limit: limit.ID, Action: device.AskHuman, Detail: "the step needs a person, and nobody has been there for 45 s"})
	}
}
