package sim

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
)

const (
	// A thermometer follows the truth with this time constant, and is off by up to sensorBiasC.
	sensorLagS  = 2
	sensorBiasC = 0.25
)

// sensor is one probe in place.
type sensor struct {
	probe device.Probe
	gauge
	bias float64
	// sensed trails the truth.
	sensed float64
}

// gauge is a true quantity and the noise with which a device reads it.
type gauge struct {
	truth func() float64
	noise float64
	kind  Quantity
}

// A Quantity is the kind of thing that a probe measures.
type Quantity int

// The quantities.
const (
	Amount Quantity = iota
	Temperature
	Cue
)

func (s *sensor) follow(dt float64) {
	if s.kind == Temperature {
		s.sensed += (s.truth() - s.sensed) * dt / (sensorLagS + dt/2)
	} else {
		s.sensed = s.truth()
	}
}

func (s *sensor) read(r *rand.Rand) float64 { return s.sensed + s.bias + s.noise*r.NormFloat64() }

func (k *Kitchen) placeSensors(probes []device.Probe) {
	k.sensors = k.sensors[:0]
	for _, probe := range probes {
		s := sensor{probe: probe, gauge: k.gauge(probe)}
		s.sensed = s.truth()
		if s.kind == Temperature {
			if _, drawn := k.bias[probe.Sensor]; !drawn {
				k.bias[probe.Sensor] = k.spread(sensorBiasC)
			}
			s.bias = k.bias[probe.Sensor]
		}
		k.sensors = append(k.sensors, s)
	}
}

// Look gives the true value of what a probe would measure, for a simulated
// person to take their own reading of. It holds for the present task, and is
// NaN before the first.
func (k *Kitchen) Look(probe device.Probe) (truth func() float64, kind Quantity) {
	if k.task == nil {
		return math.NaN, Amount
	}
	g := k.gauge(probe)
	return g.truth, g.kind
}

// gauge works out what a probe measures from the words in its id, so that a
// maker's x-acme.oil_temp_2 is an oil thermometer like any other.
func (k *Kitchen) gauge(probe device.Probe) gauge {
	st := k.findStation(probe.Station)
	p := k.active
	if st != nil {
		p = cmp.Or(st.onTop(), p)
	}
	named := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(probe.Sensor, w) })
	}
	thermometer := func(noise float64, truth func() float64) gauge { return gauge{truth, noise, Temperature} }

	switch {
	case named("pan_surface_temp"):
		return thermometer(0.3, func() float64 { return p.panC })
	case named("oil_temp") && p.liquid.fatKg > 0.002: // however thin the film
		return thermometer(0.1, func() float64 { return p.liquid.tempC })
	case named("liquid_temp", "oil_temp"):
		return thermometer(0.1, p.contentsC)
	case named("core_temp", "product_temp"):
		if piece := p.thickest(probe.Target); piece != nil {
			return thermometer(0.1, piece.coreC)
		}
		return thermometer(0.1, p.contentsC)
	case named("chamber_temp") && (st == nil || !st.hasCavity()):
		return thermometer(0.1, func() float64 { return p.headspaceC(k.climate) })
	case named("_temp"):
		return thermometer(0.1, func() float64 { return st.surroundings(k.climate).airC })
	case named("pressure"):
		return gauge{truth: func() float64 { return p.gaugeKPa(k.climate) }, noise: 0.2}
	case named("mass_loss_ratio"):
		return gauge{truth: func() float64 { return 1 - (p.kg()+1e-9)/(p.startKg+1e-9) }, noise: 0.001}
	case strings.HasSuffix(probe.Sensor, ".mass"):
		return gauge{truth: func() float64 { return 1000 * p.kg() }, noise: 0.5}
	case named("volume_ratio"):
		risen := mean(p.parts(probe.Target, 0), func(s part) float64 { return s.past.risen })
		return gauge{truth: func() float64 { return 1 + min(risen(), 2) }, noise: 0.01}
	default:
		return gauge{truth: k.cue(p, probe), noise: 0.015, kind: Cue}
	}
}

// contentsC is what a probe stuck in the pot touches: the liquid while there is
// any to speak of, then the food, then the pan. Among grains that have drunk
// most of their water, it touches the grains.
func (p *pot) contentsC() float64 {
	l := &p.liquid
	var skinC, kg, grainKg float64
	for _, s := range p.solids {
		skinC, kg = skinC+s.kg()*s.skin().tempC, kg+s.kg()
		if s.swelling > 0 {
			grainKg += s.kg()
		}
	}
	dryC := (skinC + 1e-6*p.panC) / (kg + 1e-6)
	inLiquid := min(l.volume()/(0.001*p.baseM2), 1)
	if kg == 0 && l.kg() > 1e-3 {
		inLiquid = 1
	} else if grainKg > 0 && !p.onSteamer {
		inLiquid = min(inLiquid, l.volume()/(0.3*grainKg/foodDensity))
	}
	return dryC + inLiquid*(l.tempC-dryC)
}

func (p *pot) headspaceC(c climate) float64 {
	switch {
	case !p.covered():
		return (p.contentsC() + c.roomC) / 2
	case p.liquid.wet():
		return p.liquid.tempC - 0.3
	default:
		return p.panC
	}
}

// thickest is the piece that a cook would probe, or nil if there is only
// liquid, or specks in liquid.
func (p *pot) thickest(target string) *solid {
	var best *solid
	for _, part := range p.parts(target, 0) {
		if s := part.solid; s != nil && (best == nil || s.slowness() > best.slowness()) {
			best = s
		}
	}
	if best != nil && best.radius < thinnestShell && p.liquid.kg() > best.kg() {
		return nil
	}
	return best
}

// slowness orders pieces by how long heat takes to reach their core.
func (s *solid) slowness() float64 { return s.radius * s.radius / float64(s.shape) }
