package meal

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

// findOil notes which step leaves the oil for each frying. A pot of hot oil is
// never carried, so the two are one stint if they can be, and else on one device.
func (d *dish) findOil() {
	d.oilFrom = map[int]int{}
	for i, move := range d.flow {
		if d.nodes()[move.Node].Op != recipe.OpDeepFry {
			continue
		}
		for _, earlier := range d.flow[:i] {
			lot := earlier.OilLot()
			if d.nodes()[earlier.Node].Op == recipe.OpHeat && d.method(earlier.Node).Station.Place == d.method(move.Node).Station.Place {
				lot = earlier.Output
			}
			if slices.ContainsFunc(move.Draws, func(draw recipe.Draw) bool { return draw.Lot == lot }) {
				d.oilFrom[move.Node] = earlier.Node
			}
		}
	}
}

func (s *stint) hasOilFor(step int) bool {
	from, fries := s.dish.oilFrom[step]
	return fries && slices.Contains(s.steps, from)
}

// friesAgain reports whether a step that is yet to be placed wants the stint's oil.
func (s *stint) friesAgain() bool {
	for step := range s.dish.oilFrom {
		if s.hasOilFor(step) && !slices.ContainsFunc(s.dish.stints, func(other *stint) bool { return slices.Contains(other.steps, step) }) {
			return true
		}
	}
	return false
}

// keepOilInPlace leaves the stints that share a pot of oil only the devices that
// can do them all.
func (d *dish) keepOilInPlace() {
	for _, s := range d.stints {
		for _, step := range s.steps {
			if from, fries := d.oilFrom[step]; fries && !s.hasOilFor(step) {
				earlier := d.stintOf(from)
				earlier.oil = cmp.Or(earlier.oil, earlier)
				s.oil = earlier.oil
			}
		}
	}
	for _, s := range d.stints {
		s.options = slices.DeleteFunc(slices.Clone(s.options), func(o *option) bool {
			return s.oil != nil && slices.ContainsFunc(d.stints, func(other *stint) bool { return other.oil == s.oil && !other.canBeOn(o.device) })
		})
		if len(s.options) == 0 {
			d.refusal = cook.Refuse(execution.SafetyLimit, "its pot of hot oil would have to be carried from one device to another", "add a device that can both heat the oil and fry in it")
			d.refusal.Refusal.Node = d.nodes()[s.steps[0]].ID
			return
		}
	}
}

func (s *stint) canBeOn(id string) bool {
	return slices.ContainsFunc(s.options, func(o *option) bool { return o.device == id })
}
