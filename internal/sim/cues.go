package sim

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
)

// cue gives a simulated camera's confidence in a vision cue. There is no
// image: the words of the cue's id choose a measure of accumulated heat, whose
// progress is 1 where the state is reached and the confidence passes a half.
func (k *Kitchen) cue(p *pot, probe device.Probe) func() float64 {
	progress := k.progress(p, probe)
	return func() float64 { return min(max(0.5+5*(progress()-1), 0), 1) }
}

func (k *Kitchen) progress(p *pot, probe device.Probe) func() float64 {
	words := strings.Split(probe.Sensor[strings.LastIndexByte(probe.Sensor, '.')+1:], "_")
	says := func(stems ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool {
			return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(w, stem) })
		})
	}
	newest := p.parts(probe.Target, k.task.ID)
	browned := mean(newest, func(s part) float64 { return s.past.browned })
	per := func(measure func() float64, enough float64) func() float64 {
		return func() float64 { return measure() / enough }
	}
	// near is for a state that shows at a temperature, over some ten degrees.
	near := func(tempC func() float64, showsC float64) func() float64 {
		return func() float64 { return 1 + (tempC()-showsC)/30 }
	}
	coreC := p.contentsC
	if piece := p.thickest(probe.Target); piece != nil {
		coreC = piece.coreC
	}

	switch {
	case says("fragrant", "aroma"):
		fragrant := mean(newest, func(s part) float64 { return s.past.fragrant / 20 })
		if says("no") {
			return func() float64 { return min(fragrant(), 2-browned()) }
		}
		return fragrant
	case says("burn", "dark", "scorch", "smok"):
		return per(browned, 8)
	case says("brown", "crisp", "char", "caramel", "sear", "crust"):
		return per(browned, 2)
	case says("gold", "color", "colour", "toast"):
		return browned
	case says("shimmer"):
		return near(p.contentsC, 165)
	case says("boil"):
		return near(p.contentsC, k.climate.boilingC-1)
	case says("bubbl", "simmer"):
		return near(p.contentsC, k.climate.boilingC-13)
	case says("melt"):
		return near(p.contentsC, 38)
	case says("dispers", "dissolv", "thaw"):
		return near(coreC, 50)
	case says("set", "opaque", "firm", "flak"):
		return near(coreC, 62)
	case says("skewer"):
		return near(coreC, k.climate.boilingC-8)
	case says("absorb", "dry"):
		return func() float64 { return (1 - p.liquid.waterKg/(p.startWaterKg+1e-9)) / 0.9 }
	case says("coat", "thick", "reduc", "syrup", "nappe"):
		return p.thickness
	case says("doubl", "risen"):
		return mean(newest, func(s part) float64 { return s.past.risen })
	case says("translucent", "wilt", "sweat"):
		return mean(newest, func(s part) float64 { return s.past.cooked / 180 })
	case !k.task.Station.Place.Heated():
		// Away from heat, a cue can only be about the handling: smooth, even, clear.
		return func() float64 { return 1.1 - k.handling.Seconds()/10 }
	case says("tender", "soft", "dente", "cooked", "done", "fall", "fork", "shred", "collaps", "mash"):
		return p.tenderness(probe.Target)
	default:
		// Any other look is taken to come with a first, modest dose of heat.
		return mean(newest, func(s part) float64 { return max(s.past.fragrant/120, s.past.cooked/30) })
	}
}

// thickness is 1 for a syrup of 62% sugar, or once a tenth of the water has gone.
func (p *pot) thickness() float64 {
	l := &p.liquid
	if l.sugarKg > 0.3*l.kg() {
		return l.sugarKg / (l.sugarKg + l.waterKg) / 0.62
	}
	return (1 - l.waterKg/(p.startWaterKg+1e-9)) / 0.1
}

// tenderness is that of the toughest food that makes up a real share of the pot.
func (p *pot) tenderness(target string) func() float64 {
	parts := p.parts(target, 0)
	var heaviestKg float64
	for _, part := range parts {
		if part.solid != nil {
			heaviestKg = max(heaviestKg, part.kg)
		}
	}
	return func() float64 {
		least := p.liquid.cooked / 120
		first := true
		for _, part := range parts {
			if s := part.solid; s != nil && part.kg >= 0.2*heaviestKg && (first || s.cooked/s.tenderAt < least) {
				least, first = s.cooked/s.tenderAt, false
			}
		}
		return least
	}
}

// part is a solid in a pot, or its liquid.
type part struct {
	past  *history
	solid *solid
	kg    float64
}

// parts returns what a probe's target names. With no such name it returns
// what joined the pot in the given task, or else everything.
func (p *pot) parts(target string, task int) []part {
	var all, named, added []part
	note := func(pt part) {
		all = append(all, pt)
		if slices.Contains(pt.past.lots, target) {
			named = append(named, pt)
		}
		if pt.past.joined == task && pt.solid != nil {
			added = append(added, pt)
		}
	}
	for _, s := range p.solids {
		note(part{&s.history, s, s.kg()})
	}
	if kg := p.liquid.kg(); kg > 0 {
		note(part{&p.liquid.history, nil, kg})
	}
	switch {
	case len(named) > 0:
		return named
	case len(added) > 0:
		return added
	default:
		return all
	}
}

// mean averages a measure by mass over the solids among parts, or takes the
// liquid's if there are none.
func mean(parts []part, measure func(part) float64) func() float64 {
	if len(parts) > 1 {
		parts = slices.DeleteFunc(slices.Clone(parts), func(pt part) bool { return pt.solid == nil })
	}
	return func() float64 {
		sum, kg := 0.0, 1e-12
		for _, pt := range parts {
			sum, kg = sum+pt.kg*measure(pt), kg+pt.kg
		}
		return sum / kg
	}
}
