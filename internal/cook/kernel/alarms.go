package kernel

import (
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
	if in.Stop {
		k.fireKind(device.LimitStop, "the run was told to stop")
	}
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
