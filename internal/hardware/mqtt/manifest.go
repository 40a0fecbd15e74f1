package mqtt

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
)

// Manifest follows from a wiring file alone, so it needs no broker and no password.
func Manifest(doc *document.Document) (*document.Document, error) {
	w, err := readWiring(doc)
	if err != nil {
		return nil, err
	}
	return document.Of(doc.Name(), w.capabilities())
}

// capabilities declares each alarm that is wired, since there is no session, and
// no heat, while one of them is not sensing.
func (w *Wiring) capabilities() device.Capabilities {
	p := w.parts()
	probe := p.probes[0].is
	m := hardware.Cooker{
		ID: w.ID, Name: w.Name, PowerW: w.Cooker.PowerW, CapacityMl: w.Cooker.CapacityMl, DiameterMm: w.Cooker.DiameterMm,
		Sensors: probe.Sensors, AccuracyC: probe.AccuracyC, StopButton: p.buttons != nil,
	}.Capabilities()
	m.Safety.PresenceDetection = p.presence != nil
	for i, alarm := range p.alarms {
		if i == 0 || p.alarms[i-1].member != alarm.member {
			m.Capabilities.Sensors = append(m.Capabilities.Sensors, device.Sensor{Sensor: alarmSensors[alarm.member]})
		}
		if alarm.member == "smoke" {
			m.Safety.UnattendedOps = nil
		}
	}
	return m
}
