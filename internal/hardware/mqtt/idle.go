package mqtt

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/device"
)

// SeenOn implements hardware.Appliance, by the heater's relay and by any meter.
func (a *Appliance) SeenOn(_ context.Context, idleSince time.Time) (on, known bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := a.relays[0].is.State
	said := a.words[state.Source]
	sure, draws := (&session{Appliance: a, heated: idleSince}).drawing(time.Now())
	if sure && draws || said.text == state.On && said.at.Sub(idleSince) > device.HeatLease {
		return true, true
	}
	return false, sure && a.reach() == nil && said.text == state.Off
}

// SwitchOff implements hardware.Appliance.
func (a *Appliance) SwitchOff(context.Context) error {
	return a.send(time.Now().Add(device.HeatLease), a.allOff()...)
}
