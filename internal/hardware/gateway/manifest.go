package gateway

import (
	"context"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
)

const station = hardware.Station

// Manifest implements hardware.Appliance. No port is left for a smoke alarm, so
// nothing may run unattended.
func (a *Appliance) Manifest(ctx context.Context) (*document.Document, error) {
	s, err := a.look(ctx)
	if err != nil {
		return nil, err
	}
	w, cooker := a.wiring, s.cooker.Cooker
	m := hardware.Cooker{
		ID: w.ID, Name: w.Name, PowerW: cooker.PowerW, CapacityMl: cooker.CapacityMl, DiameterMm: cooker.DiameterMm,
		Sensors: []string{cooker.Sensor}, AccuracyC: cooker.AccuracyC, StopButton: w.StopButton != nil,
	}.Capabilities()
	m.Firmware = s.box.Firmware
	return document.Of(a.name, m)
}
