package sim

import (
	"math"

	"github.com/cookwala/cookwala/device"
)

// Heat transfer coefficients, in W/(m²·K).
const (
	panToWater   = 2000
	panToPuree   = 1000
	panToFat     = 700
	panToSolid   = 150
	waterToSolid = 500
	fatToSolid   = 300
	steamToSolid = 600
	lidToSolid   = 15
)

const (
	// evaporation is the water that an open surface loses just short of the
	// boil, in kg/(m²·s). It falls with the vapour pressure.
	evaporation = 3.2e-3
	steelHeat   = 3.9e6 // J/(m³·K)

	// A sealed lid locks above lockKPa and its valve lifts at reliefKPa.
	lockKPa   = 2
	reliefKPa = 150
	// ventRate is the steam that an open vent passes at 100 kPa, in kg/s.
	ventRate = 2e-3

	// Fat smokes enough to set off the alarm at smokingFatC, and a pan with
	// anything in it at smokingPanC.
	smokingFatC = 275
	smokingPanC = 360
)

// pot is one vessel and the lot in it.
type pot struct {
	ware               string
	baseM2, wallM2     float64
	rimM, metalPerK    float64
	panC               float64
	lid                device.Lid
	venting, onSteamer bool
	liquid             liquid
	solids             []*solid
	// station is nil for a pot that stands aside in the room.
	station *station
	// keeper is the kitchen in which its time passes.
	keeper *Kitchen
	// What it held when its latest task began.
	startKg, startWaterKg float64

	// These are the work of faults.
	leakKgPerS, trappedKPa float64
	foaming                bool
}

func newPot(ware device.Cookware, thin bool, tempC float64) *pot {
	diameter := ware.DiameterMm / 1000
	p := &pot{ware: ware.ID, panC: tempC, lid: device.LidOff, baseM2: math.Pi * diameter * diameter / 4, rimM: math.Pi * diameter}
	p.wallM2 = p.rimM * ware.CapacityMl / 1e6 / p.baseM2
	base, wall := 0.003, 0.0008
	if thin {
		base = wall
	}
	p.metalPerK = steelHeat * (p.baseM2*base + p.wallM2*wall)
	return p
}

// surroundings are what a pot's outside and its open top touch.
type surroundings struct {
	airC, airH float64 // temperature, and transfer coefficient without radiation
	// bathH is set when the pot stands in iced water at bathC.
	bathC, bathH float64
	onHob        bool
}

// toAir adds radiation, at an emissivity of 0.4, to convection.
func (s surroundings) toAir(surfaceC float64) float64 {
	kelvin := (surfaceC+s.airC)/2 + 273.15
	return s.airH + 4*0.4*5.67e-8*kelvin*kelvin*kelvin
}

func (p *pot) covered() bool { return p.lid == device.LidOn || p.lid == device.LidSealed }

// openness is the share of an open pot's evaporation that gets past the lid.
func (p *pot) openness() float64 {
	switch p.lid {
	case device.LidSealed:
		return 0
	case device.LidOn:
		return 0.05
	case device.LidAjar:
		return 0.35
	default:
		return 1
	}
}

func (p *pot) kg() float64 {
	kg := p.liquid.kg()
	for _, s := range p.solids {
		kg += s.kg()
	}
	return kg
}

func (p *pot) gaugeKPa(c climate) float64 {
	if p.lid != device.LidSealed || !p.liquid.wet() {
		return 0
	}
	return max(p.liquid.vapourKPa()-c.airKPa, 0) + p.trappedKPa
}

// misbehave lets a pot lose its water, or build pressure that its temperature
// does not explain: 0.6 kPa for each kJ from the burner, leaking away over ten minutes.
func (p *pot) misbehave(dt, burnerW float64) {
	p.liquid.waterKg = max(p.liquid.waterKg-p.leakKgPerS*dt, 0)
	if p.foaming {
		p.trappedKPa += (0.6*burnerW/1000 - p.trappedKPa/600) * dt
	}
}

func (p *pot) smoking() bool {
	return p.liquid.fatKg > 0 && p.liquid.tempC > smokingFatC || p.panC > smokingPanC && p.kg() > 0
}

// step runs the pot's balances for dt and returns the heat that it gave to
// its surroundings.
func (p *pot) step(dt float64, around surroundings, c climate) float64 {
	boilingC := c.boilingC
	if p.lid == device.LidSealed {
		boilingC = boilingPointC(c.airKPa + reliefKPa)
	}
	var vapour float64 // the water's vapour pressure, as a share of the air's pressure
	if p.liquid.wet() {
		vapour = p.liquid.vapourKPa() / c.airKPa
	}
	given := p.loseFromPan(dt, around)
	given += p.heatSolids(dt, around, c, boilingC, min(vapour, 1))
	if p.liquid.kg() > 1e-6 {
		given += p.heatLiquid(dt, around, c, boilingC, vapour)
	}
	return given
}

func (p *pot) loseFromPan(dt float64, around surroundings) float64 {
	var top float64 // the lid, or the floor of a pot with next to nothing in it
	if p.covered() || p.kg() < 2*p.baseM2 {
		top = p.baseM2
	}
	outside := p.wallM2
	if !around.onHob {
		outside += p.baseM2
	}
	var joules float64
	if around.bathH > 0 {
		joules, outside = flow(p.panC-around.bathC, around.bathH*outside, dt, p.metalPerK, boundless), 0
	}
	joules += flow(p.panC-around.airC, around.toAir(p.panC)*(outside+top), dt, p.metalPerK, boundless)
	p.panC -= joules / p.metalPerK
	return joules
}

func (p *pot) heatLiquid(dt float64, around surroundings, c climate, boilingC, vapour float64) float64 {
	l := &p.liquid
	capacity := l.capacity()
	depth := l.volume() / p.baseM2
	cover := min(depth/0.0005, 1) // a film under half a millimetre leaves bare patches

	h := float64(panToFat)
	if l.wet() {
		h = panToWater
		if l.dryKg > 0.06*l.kg() {
			h = panToPuree
		}
	}
	wetted := p.baseM2*cover + min(p.rimM*depth, p.wallM2)
	fromPan := flow(p.panC-l.tempC, c.contact*h*wetted, dt, p.metalPerK, capacity)
	p.panC -= fromPan / p.metalPerK

	var toAir float64
	if !p.covered() && p.kg() >= 2*p.baseM2 {
		toAir = flow(l.tempC-around.airC, around.toAir(l.tempC)*p.baseM2*cover, dt, capacity, boundless)
	}
	var steamKg float64
	if l.wet() {
		steamKg = evaporation * p.openness() * p.baseM2 * cover * max(min(vapour, 1)-roomVapourKPa/c.airKPa, 0) * dt
		if p.venting && vapour > 1 {
			steamKg += ventRate * math.Sqrt(vapour-1) * dt
		}
		steamKg = min(steamKg, l.waterKg)
	}
	l.gain(fromPan-toAir-steamKg*vaporisation, capacity, l.waterKg)
	l.waterKg -= steamKg
	if l.waterKg > 0 {
		l.waterKg -= l.boil(boilingC+syrupRiseC(l.sugarKg, l.waterKg), capacity, l.waterKg)
	}
	surfaceC := l.tempC
	if l.wet() && l.sugarKg == 0 {
		surfaceC = min(surfaceC, 100) // hot water does not brown, even under pressure
	}
	l.age(dt, l.tempC, surfaceC)
	return toAir
}

// heatSolids shares each solid's surface between the liquid, the pan's floor
// and whatever is above, and returns the heat that they gave to the air.
func (p *pot) heatSolids(dt float64, around surroundings, c climate, boilingC, vapour float64) (given float64) {
	var area, kg float64
	for _, s := range p.solids {
		area += s.area()
		kg += s.kg()
	}
	if area == 0 {
		return 0
	}
	l := &p.liquid
	wet := l.wet()

	// Shares of the whole surface. Liquid of half the solids' volume fills the gaps between them.
	sunk := min(l.volume()/(0.5*kg/foodDensity), 1)
	sunk *= sunk
	onFloor := (1 - sunk) * min(p.baseM2/area, 0.5)
	if p.onSteamer {
		sunk, onFloor = 0, 0
	}
	dry := 1 - sunk - onFloor
	exposed := min(dry, 2*p.baseM2/area) // a heap shields its own inside

	inLiquid := c.contact * fatToSolid
	if wet {
		inLiquid = c.contact * waterToSolid
	}
	for _, s := range p.solids {
		resistance, own := s.resistance(), s.area()
		surfaceC := s.skin().tempC
		// draw passes heat through a film and the crust, and notes the hottest surface.
		draw := func(share, h, sourceC, sourceCapacity float64) float64 {
			if share <= 0 {
				return 0
			}
			if skinC := s.skin().tempC; !wet && sourceC > skinC {
				surfaceC = max(surfaceC, skinC+(sourceC-skinC)*resistance/(resistance+1/h))
			}
			return s.take(sourceC, sourceCapacity, share*own/(1/h+resistance), dt)
		}
		if capacity := l.capacity(); capacity > 1e-3 {
			joules := draw(sunk, inLiquid, l.tempC, capacity)
			l.gain(-joules, capacity, l.waterKg)
			if wet && p.covered() {
				l.gain(-draw(dry, c.contact*steamToSolid*vapour, l.tempC, capacity), capacity, l.waterKg)
			}
		}
		p.panC -= draw(onFloor, c.contact*panToSolid, p.panC, p.metalPerK) / p.metalPerK
		if p.covered() {
			p.panC -= draw(exposed, lidToSolid, p.panC, p.metalPerK) / p.metalPerK
		} else {
			given -= draw(exposed, around.toAir(s.skin().tempC), around.airC, boundless)
		}

		skin := s.skin()
		steamKg := skin.boil(boilingC, s.capacity()*skin.mass, s.waterKg-0.03*s.dryKg) // a little water stays bound
		s.waterKg -= steamKg
		s.steamedKg += steamKg
		s.conduct(dt)
		if wet {
			surfaceC = min(surfaceC, 100)
		}
		s.age(dt, s.coreC(), surfaceC)
		if wet && !p.onSteamer {
			s.swell(l)
		}
	}
	return given
}

// swell moves water into a grain, pulse or pasta in step with its cooking.
func (s *solid) swell(from *liquid) {
	if s.swelling == 0 {
		return
	}
	wanted := s.dryKg*min(s.swelling*s.cooked/s.tenderAt, s.fullSwelling) - s.swollenKg
	kg := min(max(wanted, 0), from.waterKg, 0.01*s.dryKg)
	from.waterKg -= kg
	s.waterKg += kg
	s.swollenKg += kg
}
