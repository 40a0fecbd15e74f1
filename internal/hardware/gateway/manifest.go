package gateway

import (
	"cmp"
	"context"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// station is the id of the appliance's one heater.
const station = "hob"

// opsBySensor gives a probe only the operations whose medium it measures.
var opsBySensor = map[string][]string{
	"cw.sense.liquid_temp":      {"cw.op.boil", "cw.op.simmer", "cw.op.poach", "cw.op.braise", "cw.op.reduce"},
	"cw.sense.core_temp":        {"cw.op.hold"},
	"cw.sense.pan_surface_temp": {"cw.op.melt", "cw.op.saute", "cw.op.sear", "cw.op.toast"},
}

// Manifest implements hardware.Appliance. No port is left for a smoke alarm, so
// nothing may run unattended.
func (a *Appliance) Manifest(ctx context.Context) (*document.Document, error) {
	s, err := a.look(ctx)
	if err != nil {
		return nil, err
	}
	w, cooker := a.wiring, s.cooker.Cooker
	m := device.Capabilities{
		Cookwala: "0.2.1",
		Actor:    document.Actor{Kind: "appliance", ID: "appliance:" + w.ID, Name: cmp.Or(w.Name, w.ID)},
		Firmware: s.box.Firmware,
		Roles:    []string{"executor", "appliance"},
		Capabilities: device.Abilities{
			Ops:     []device.Op{{Op: "cw.op.wait"}, {Op: "cw.op.rest"}},
			Heat:    []device.HeatSource{{ID: station, Class: "cw.eq.heat.hob", PowerW: &cooker.PowerW}},
			Sensors: []device.Sensor{{Sensor: cooker.Sensor, Unit: recipe.Unit("degC")}},
		},
		Safety: device.Safety{EmergencyStop: "remote", UnattendedOps: []string{}},
	}
	for _, op := range opsBySensor[cooker.Sensor] {
		m.Capabilities.Ops = append(m.Capabilities.Ops, device.Op{Op: op})
	}
	if cooker.AccuracyC > 0 {
		m.Capabilities.Sensors[0].Accuracy = &cooker.AccuracyC
	}
	if cooker.CapacityMl > 0 && cooker.DiameterMm > 0 {
		m.Capabilities.Vessels = []device.Vessel{{Class: "cw.eq.vessel.pot", CapacityMl: &cooker.CapacityMl, DiameterMm: &cooker.DiameterMm}}
	}
	if w.StopButton != nil {
		m.Safety.EmergencyStop = "both"
	}
	return document.Of(a.name, m)
}
