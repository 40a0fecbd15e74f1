package sim

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// begin takes up a task. The food moves at once; the motion that this would
// take only delays the report that the task is done.
func (k *Kitchen) begin(t *device.Task) {
	k.putDown()
	st := k.openStation(t.Station)
	var p *pot
	if t.Take != "" && len(t.Inputs) > 0 {
		p = k.strain(t, st)
	} else {
		p = k.gather(t, st)
		p.work(t)
	}
	for _, other := range k.stations {
		lifted := other.Place.Heated() || other == st && !other.cold()
		if lifted && other.pot != nil && other.pot != p {
			other.pot.station, other.pot = nil, nil
		}
		if other.pot == p {
			other.pot = nil
		}
	}
	st.pot, p.station = p, st
	p.startKg, p.startWaterKg = p.kg(), p.liquid.waterKg
	k.task, k.active, k.core = t, p, p.thickest("")
	k.handling = handlingTime(t.Op, p.kg())
	k.touch(t)
	k.placeSensors(t.Probes)
}

// gather collects a task's inputs in its cookware. An input that is already
// in that vessel keeps it, hot metal and all.
func (k *Kitchen) gather(t *device.Task, st *station) *pot {
	var p *pot
	for _, in := range t.Inputs {
		if held := k.lots[in.Lot]; p == nil && held != nil && held.ware == t.Cookware.ID && in.Share >= 1 {
			p = k.fetch(held)
			p.label(in.Lot)
			delete(k.lots, in.Lot)
		}
	}
	if p == nil && st.pot != nil && st.pot.ware == t.Cookware.ID && st.pot.kg() == 0 {
		p = st.pot
	}
	if p == nil {
		p = k.freshPot(t.Cookware)
	}
	for _, in := range t.Inputs {
		if from := cmp.Or(k.lots[in.Lot], k.pantry[in.Lot]); from != nil && from != p {
			from.label(in.Lot)
			p.add(from, in.Share, in.Share, t.ID)
			k.clearAway(in.Lot)
		}
	}
	p.liquid.pourIn(liquid{node: node{tempC: k.climate.roomC}, waterKg: t.TapWaterG / 1000})
	p.onSteamer = t.Op == "cw.op.steam"
	p.label(t.Output)
	k.lots[t.Output] = p
	return p
}

// strain moves one part of a lot to the task's output, and returns the pot
// that then stands on the station: the source, if that is on a heater.
func (k *Kitchen) strain(t *device.Task, st *station) *pot {
	lot := t.Inputs[0].Lot
	from := k.lots[lot]
	if from == nil {
		from = k.freshPot(t.Cookware)
		if stock := k.pantry[lot]; stock != nil {
			from.add(stock, t.Inputs[0].Share, t.Inputs[0].Share, t.ID)
		}
		k.lots[lot] = from
	}
	from.label(lot)
	to := k.lots[t.Output]
	if to == nil || to == from {
		to = k.freshPot(t.Cookware)
		k.lots[t.Output] = to
	}
	if t.Take == device.PartLiquid {
		to.add(from, 1, 0, t.ID)
	} else {
		to.add(from, 0, 1, t.ID)
	}
	to.label(t.Output)
	if st.Place.Heated() {
		return from
	}
	return to
}

func (k *Kitchen) freshPot(ware device.Cookware) *pot {
	thin := !strings.Contains(ware.Class, ".pot") && !strings.Contains(ware.Class, ".pan")
	p := newPot(ware, thin, k.climate.roomC)
	return k.fetch(p)
}

// clearAway forgets a lot that has been used up, and its vessel.
func (k *Kitchen) clearAway(lot string) {
	if p := k.lots[lot]; p != nil && p.kg() == 0 {
		delete(k.lots, lot)
		p.remove()
	}
}

// add moves shares of another pot's liquid and solids into this one.
func (p *pot) add(from *pot, liquidShare, solidShare float64, task int) {
	poured := from.liquid.times(liquidShare)
	poured.joined = task
	p.liquid.pourIn(poured)
	from.liquid = from.liquid.times(1 - liquidShare)
	if solidShare == 0 {
		return
	}
	for i, s := range from.solids {
		part := s.times(solidShare)
		part.joined = task
		if part.spreads {
			part.spreadOver(p.baseM2)
		}
		p.solids = append(p.solids, part)
		from.solids[i] = s.times(1 - solidShare)
	}
	if solidShare >= 1 {
		from.solids = nil
	}
}

// label lets everything in the pot answer to a lot's name.
func (p *pot) label(lot string) {
	name := func(h *history) {
		if !slices.Contains(h.lots, lot) {
			h.lots = append(h.lots, lot)
		}
	}
	name(&p.liquid.history)
	for _, s := range p.solids {
		name(&s.history)
	}
}

// work changes the food's shape as the operation would.
func (p *pot) work(t *device.Task) {
	switch op := strings.TrimPrefix(t.Op, "cw.op."); op {
	case "cut", "grate", "crush":
		piece := t.Piece
		if op != "cut" {
			piece.Shape = "mince"
		}
		for _, s := range p.solids {
			s.cut(piece)
		}
	case "crack":
		for _, s := range p.solids {
			if s.kind == recipe.KindEgg && s.shape == sphere {
				s.reshape(slab, 0.006, s.mean())
			}
		}
	case "mix", "whisk", "fold", "knead", "emulsify":
		if p.binds() {
			p.unite()
		}
	case "blend":
		if p.liquid.waterKg > 0.15*p.kg() && !p.binds() {
			for _, s := range p.solids {
				p.liquid.pourIn(s.melted())
			}
			p.solids = nil
		} else {
			p.unite()
		}
	case "form", "stuff", "roll_out":
		if body := p.unite(); body != nil {
			body.form(t.Piece, op == "roll_out")
		}
	}
}

// binds reports whether mixing would give a dough, a batter or a forcemeat.
func (p *pot) binds() bool {
	var binderKg float64
	for _, s := range p.solids {
		if s.spreads || s.kind == recipe.KindFlour || s.kind == recipe.KindMince && !s.set() || s.kind == recipe.KindEgg && s.cooked < 5 {
			binderKg += s.kg()
		}
	}
	return binderKg > 0 && binderKg >= 0.25*p.kg()
}

// unite works everything in the pot into one mass.
func (p *pot) unite() *solid {
	all := p.liquid
	for _, s := range p.solids {
		all.pourIn(s.melted())
	}
	if all.kg() == 0 {
		return nil
	}
	body := &solid{history: all.history, kind: recipe.KindOther, waterKg: all.waterKg, dryKg: all.kg() - all.waterKg, tenderAt: 120, spreads: true}
	body.reshape(slab, thinnestShell, all.node)
	body.spreadOver(p.baseM2)
	p.liquid, p.solids = liquid{}, []*solid{body}
	return body
}

// set reports whether cooking has fixed the food's shape.
func (s *solid) set() bool { return s.browned != 0 || s.cooked >= 5 }

func (s *solid) spreadOver(areaM2 float64) {
	if !s.set() {
		s.reshape(slab, min(max(s.kg()/foodDensity/areaM2/2, 0.001), 0.03), s.mean())
	}
}

// cut makes smaller pieces; it never makes larger ones.
func (s *solid) cut(piece device.Piece) {
	form, radius := sphere, 0.005
	switch piece.Shape {
	case "whole", "peel_only":
		return
	case "halve":
		form, radius = s.shape, 0.75*s.radius
	case "quarter", "wedge":
		form, radius = s.shape, 0.55*s.radius
	case "slice", "ring":
		form, radius = slab, 0.0025
	case "strip", "julienne":
		form, radius = cylinder, 0.003
	case "mince", "brunoise", "chop_fine", "grate", "crush", "puree", "zest", "juice":
		radius = 0.001
	}
	if piece.SizeMm > 0 {
		radius = piece.SizeMm / 2000
	}
	if radius < s.radius {
		s.spreads = false
		s.reshape(form, radius, s.mean())
	}
}

// form divides a mass into pieces of 50 g unless told otherwise.
func (s *solid) form(piece device.Piece, rolled bool) {
	pieceKg := 0.05
	if piece.Grams > 0 {
		pieceKg = piece.Grams / 1000
	} else if piece.Count > 0 {
		pieceKg = s.kg() / piece.Count
	}
	ball := sphereRadius(min(pieceKg, s.kg()))
	named := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(piece.Shape, w) })
	}
	s.spreads = false
	switch {
	case rolled || named("sheet"):
		s.reshape(slab, cmp.Or(piece.SizeMm, 4)/2000, s.mean())
	case named("patty", "patties", "disc", "disk", "flat", "fritter"):
		s.reshape(slab, 0.3*ball, s.mean())
	case named("finger", "log", "sausage", "roll", "loaf", "stick"):
		s.reshape(cylinder, 0.55*ball, s.mean()) // four times as long as it is thick
	default:
		s.reshape(sphere, ball, s.mean())
	}
}

// handlingTime is how long hands take over an operation on so much food.
func handlingTime(op string, kg float64) time.Duration {
	seconds := 3.0
	switch strings.TrimPrefix(op, "cw.op.") {
	case "cut", "peel", "trim", "grate":
		seconds = 20 + 300*kg
	case "form", "stuff", "roll_out", "knead":
		seconds = 60 + 300*kg
	case "crush", "mix", "whisk", "fold", "blend", "emulsify", "wash":
		seconds = 20 + 40*kg
	case "crack", "season", "layer", "garnish", "plate", "serve", "drain", "transfer", "dispense", "form_wells", "clean":
		seconds = 15 + 10*kg
	case "legacy_step":
		seconds = 60
	}
	return time.Duration(math.Min(seconds, 3600) * float64(time.Second))
}
