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
	// These are of the vessel in use. CoreC is the middle of its thickest piece.
	ContentsC, CoreC, GaugeKPa, Grams float64
	// Heating says that some element is drawing power.
	Heating, Moving bool
}

// Truth looks at the kitchen without disturbing it.
func (k *Kitchen) Truth() Truth {
	t := Truth{Elapsed: k.elapsed, Task: k.task, Moving: k.moving()}
	for _, s := range k.stations {
		t.Heating = t.Heating || k.demand(s) > 0
		if s.Place != device.PlaceHob {
			continue
		}
		p := s.onTop()
		t.PanC = max(t.PanC, p.panC)
		if p.liquid.fatKg > 0 {
			t.OilC = max(t.OilC, p.liquid.tempC)
		}
	}
	if p := k.active; p != nil {
		t.ContentsC, t.GaugeKPa, t.Grams = p.contentsC(), p.gaugeKPa(k.climate), 1000*p.kg()
		if t.CoreC = t.ContentsC; k.core != nil {
			t.CoreC = k.core.coreC()
		}
	}
	return t
}

// Risks lists the ingredients in the vessel in use that have a food class.
func (k *Kitchen) Risks() []Risk {
	if k.active == nil {
		return nil
	}
	var risks []Risk
	for _, part := range k.active.parts("", -1) {
		risks = append(risks, part.past.risks...)
	}
	return risks
}
