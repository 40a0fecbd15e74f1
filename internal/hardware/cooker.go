package hardware

import (
	"cmp"
	"fmt"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// Station is the id of an appliance's one heater.
const Station = "hob"

// OpsBySensor gives a probe only the operations whose medium it measures.
var OpsBySensor = map[string][]string{
	"cw.sense.liquid_temp":      {"cw.op.boil", "cw.op.simmer", "cw.op.poach", "cw.op.braise", "cw.op.reduce"},
	"cw.sense.core_temp":        {"cw.op.hold"},
	"cw.sense.product_temp":     {"cw.op.hold"},
	"cw.sense.pan_surface_temp": {"cw.op.melt", "cw.op.saute", "cw.op.sear", "cw.op.toast"},
}

// A Cooker is a heater, its pot and its probe. A figure of 0 is not known.
type Cooker struct {
	ID, Name                       string
	PowerW, CapacityMl, DiameterMm float64
	// Sensors are the ids under which the probe is reported.
	Sensors    []string
	AccuracyC  float64
	StopButton bool
}

// Capabilities is the manifest of a cooker that runs nothing unattended.
func (c Cooker) Capabilities() device.Capabilities {
	m := device.Capabilities{
		Cookwala: "0.2.1",
		Actor:    document.Actor{Kind: "appliance", ID: "appliance:" + c.ID, Name: cmp.Or(c.Name, c.ID)},
		Roles:    []string{"executor", "appliance"},
		Capabilities: device.Abilities{
			Ops:  []device.Op{{Op: "cw.op.wait"}, {Op: "cw.op.rest"}},
			Heat: []device.HeatSource{{ID: Station, Class: "cw.eq.heat.hob", PowerW: &c.PowerW}},
		},
		Safety: device.Safety{EmergencyStop: "remote", UnattendedOps: []string{}},
	}
	can := &m.Capabilities
	for _, id := range c.Sensors {
		sensor := device.Sensor{Sensor: id, Unit: recipe.Unit("degC")}
		if c.AccuracyC > 0 {
			sensor.Accuracy = &c.AccuracyC
		}
		can.Sensors = append(can.Sensors, sensor)
		for _, op := range OpsBySensor[id] {
			can.Ops = append(can.Ops, device.Op{Op: op})
		}
	}
	if c.CapacityMl > 0 && c.DiameterMm > 0 {
		can.Vessels = []device.Vessel{{Class: "cw.eq.vessel.pot", CapacityMl: &c.CapacityMl, DiameterMm: &c.DiameterMm}}
	}
	if c.StopButton {
		m.Safety.EmergencyStop = "both"
	}
	return m
}

// CheckProbe refuses a reading at which the kernel would end a run, such as the
// -127 °C of a DS18B20 that has come loose.
func CheckProbe(celsius float64) error {
	if !kernel.PossibleC().Contains(celsius) {
		return fmt.Errorf("the probe reads %.4g °C, which no kitchen gives", celsius)
	}
	return nil
}

// CheckHeat refuses an order that no cooker can follow.
func CheckHeat(heat device.Heat) error {
	switch {
	case !(heat.Power >= 0 && heat.Power <= 1):
		return fmt.Errorf("station %q: power %v is not between 0 and 1", heat.Station, heat.Power)
	case heat.Station != Station && heat.Power > 0:
		return fmt.Errorf("the device has no heater %q, only %q", heat.Station, Station)
	}
	return nil
}
