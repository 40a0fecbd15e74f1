package sim

import (
	"time"

	"github.com/cookwala/cookwala/device"
)

// Truth is the state of the kitchen as it really is. It is for judging a
// controller, which must never see it.
type Truth struct {
	Elapsed time.Duration
	// Task is nil until the first is taken up.
	Task *device.Task
	// PanC is the hottest pan or bare burner, and OilC the hottest fat on a burner.
	PanC, OilC float64
	// AirC is that round the vessel in use: an oven's, a fridge's or the room's.
	AirC float64
	// OilG is how much of that fat there is.
	OilG float64
	// These are of the vessel in use. CoreC is the middle of its thickest piece.
	ContentsC, CoreC, GaugeKPa, Grams float64
	// Heating says that some element is drawing power, and Commanded that one
	// has a live order to.
	Heating, Commanded, Moving bool
	// Signalled says that the stop button is down or the alarm is sounding.
	Signalled bool
	Attended  bool
}

// Truth looks at the kitchen without disturbing it.
func (k *Kitchen) Truth() Truth {
	t := Truth{Elapsed: k.elapsed, Task: k.task, Moving: k.moving(), Signalled: k.stopButton || k.alarming(), Attended: k.Attended()}
	for _, s := range k.stations {
		t.Heating = t.Heating || k.demand(s) > 0
		t.Commanded = t.Commanded || s.power > 0 && k.elapsed < s.leaseUntil
		if s.Place != device.PlaceHob {
			continue
		}
		p := s.onTop()
		t.PanC = max(t.PanC, p.panC)
		if p.liquid.fatKg > 0 && p.liquid.tempC > t.OilC {
			t.OilC, t.OilG = p.liquid.tempC, 1000*p.liquid.fatKg
		}
	}
	if p := k.active; p != nil {
		t.ContentsC, t.GaugeKPa, t.Grams = p.contentsC(), p.gaugeKPa(k.climate), 1000*p.kg()
		t.AirC = p.station.surroundings(k.climate).airC
		if t.CoreC = t.ContentsC; k.core != nil {
			t.CoreC = k.core.coreC()
		}
	}
	return t
}

// Risks lists the ingredients with a food class that have left the pantry.
func (k *Kitchen) Risks() []Risk {
	var risks []Risk
	for _, p := range k.pots {
		for _, part := range p.parts("", -1) {
			risks = append(risks, part.past.risks...)
		}
	}
	return risks
}
