package gateway

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// SeenOn implements hardware.Appliance. A box has no meter, so it goes by the
// outputs: the master switch, and the heater's if that can be read back.
func (a *Appliance) SeenOn(ctx context.Context, idleSince time.Time) (on, known bool) {
	s := &session{wiring: a.wiring, client: a.client, survey: a.surveyed.Load()}
	if s.survey == nil || !a.Status().Online || time.Since(idleSince) <= device.HeatLease {
		return false, false
	}
	reads := []hwlab.Operation{{Binding: s.cutOffBack}}
	port := s.box.Capability(a.wiring.Heater).Port
	if i := slices.IndexFunc(s.box.Capabilities, func(c hwlab.Capability) bool { return c.Port == port && port != "" && !c.Mutates }); i >= 0 {
		reads = append(reads, hwlab.Operation{Binding: s.box.Capabilities[i].Binding})
	}
	outputs, err := s.invoke(ctx, leisure, reads...)
	if err != nil {
		return false, false
	}
	closed, known := outputs[0].Value.(bool)
	return closed && outputs[len(outputs)-1].Value != 0.0, known
}

// SwitchOff implements hardware.Appliance. The box refuses it while another controller has the outputs reserved.
func (a *Appliance) SwitchOff(ctx context.Context) error {
	s := &session{wiring: a.wiring, client: a.client}
	_, err := s.invoke(ctx, leisure, s.allOff()...)
	return err
}
