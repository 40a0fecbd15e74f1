package wash

import (
	"maps"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A Dish follows one recipe's food over its vessels and tools.
type Dish struct {
	uses     []use
	declared recipe.AllergenSet
	halal    bool
	// whole is all of its ingredients together, for written steps.
	whole coat
	// lots and pieces are as the steps so far leave them, and in is each lot's vessel.
	lots, pieces map[string]coat
	in           map[string]string
}

// Follow begins a dish. There is a planned step for each of the recipe's nodes.
func Follow(r *recipe.Recipe, steps []execution.Step) *Dish {
	d := &Dish{uses: uses(r, steps), halal: claimsHalal(r), lots: ingredients(r), pieces: map[string]coat{}, in: map[string]string{}}
	d.declared, _ = r.Allergens()
	for _, c := range d.lots {
		d.whole = d.whole.with(c)
	}
	return d
}

// A Course is what some steps of a dish need washed, and what they leave.
type Course struct {
	// Washes have no name or doer yet.
	Washes []execution.Wash
	// Kinds are those that are washed before the first step.
	Kinds []string
	// Left is the soil that these steps add if all are done, and Worst the most
	// that their utensils can have at any moment.
	Left, Worst Rack
	// Barred is a dedicated kind that the dish's own food would defile, in the step BarredAt.
	Barred, BarredAt string
}

// Plan takes the dish through the steps that are included, by their index in the
// recipe, on a device with this rack. Dedicated are the kinds that it keeps for halal food.
func (d *Dish) Plan(rack Rack, dedicated []string, included func(step int) bool) Course {
	p := pass{dedicated: dedicated, halal: d.halal}
	for _, u := range d.uses {
		if included(u.Node) {
			p.uses = append(p.uses, u)
			// Soil travels with the food, so all that it meets has to be fit for a dedicated tool.
			p.halal = p.halal || slices.ContainsFunc(u.tools, p.isDedicated)
		}
	}
	// What an earlier dish left is washed off first, while everything is cold and
	// empty. That changes what the food picks up, so the steps are followed anew.
	var (
		kinds []string
		of    Soil
	)
	for {
		kind, soil := p.follow(d, rack.Washed(kinds...))
		if kind == "" {
			break
		}
		kinds, of = append(kinds, kind), of.with(soil)
	}
	*d = p.Dish

	if p.Kinds = kinds; kinds != nil {
		p.add(0, of)
		for _, kind := range kinds {
			p.Worst = p.Worst.With(Rack{kind: rack.on(kind)})
			p.add(0, of, device.Tool{Class: kind})
		}
	}
	for at, u := range p.uses {
		if due := p.due[at]; due.tools != nil {
			p.Washes = append(p.Washes, execution.Wash{Before: u.id, Tools: due.tools, Of: due.of.Names()})
		}
	}
	return p.Course
}

// A pass is one try at following some steps.
type pass struct {
	Dish
	Course
	uses      []use
	dedicated []string
	halal     bool
	// due is what to wash before each of the uses.
	due map[int]load
}

type load struct {
	tools []device.Tool
	of    Soil
}

func (p *pass) add(at int, of Soil, tools ...device.Tool) {
	p.due[at] = load{append(p.due[at].tools, tools...), p.due[at].of.with(of)}
}

func (p *pass) isDedicated(t device.Tool) bool { return slices.Contains(p.dedicated, KindOf(t.Class)) }

// follow stops at the first kind whose soil from the rack is in the way.
func (p *pass) follow(from *Dish, rack Rack) (kind string, soil Soil) {
	p.Dish, p.Course, p.due = *from, Course{Left: Rack{}, Worst: Rack{}}, map[int]load{}
	p.lots, p.pieces, p.in = maps.Clone(from.lots), maps.Clone(from.pieces), maps.Clone(from.in)
	// A piece can be washed from the step freeFrom on, and kinds has those that are in use.
	freeFrom, kinds := map[string]int{}, map[string]string{}
	for at, u := range p.uses {
		food := p.food(u)
		if u.op == recipe.OpClean {
			for _, t := range u.tools {
				p.pieces[t.ID], kinds[t.ID] = coat{}, KindOf(t.Class)
			}
			u.tools = nil
		} else if u.Draws == nil && u.op != recipe.OpLegacyStep {
			u.tools = nil
		}
		touched := food
		for _, t := range u.tools {
			kind, piece := KindOf(t.Class), p.pieces[t.ID]
			holds := slices.ContainsFunc(u.Draws, func(d recipe.Draw) bool { return p.in[d.Lot] == t.ID })
			if kinds[t.ID] == "" && !holds {
				if soil := p.inTheWay(rack.on(kind), u); soil != (Soil{}) {
					return kind, soil
				}
				piece = piece.with(coat{Soil: rack.on(kind)})
			}
			if !u.cookedLater && !holds && u.op != recipe.OpLegacyStep && addsRaw(piece, food) {
				if piece.Raw && rack.on(kind).Raw {
					return kind, Soil{Raw: true}
				}
				p.add(p.coolest(freeFrom[t.ID], at), Soil{Raw: true}, t)
				piece = coat{}
			}
			if food.NotHalal && p.isDedicated(t) && p.Barred == "" {
				p.Barred, p.BarredAt = kind, u.id
			}
			touched, freeFrom[t.ID], kinds[t.ID] = touched.with(piece), at+1, kind
		}
		for _, draw := range u.Draws { // a vessel is not free until it has been emptied
			freeFrom[p.in[draw.Lot]] = at + 1
		}
		p.touch(u, touched)
	}
	for id, kind := range kinds {
		p.Left[kind] = p.Left[kind].with(p.pieces[id].left())
	}
	return "", Soil{}
}

func (p *pass) food(u use) (food coat) {
	if u.op == recipe.OpLegacyStep {
		return p.whole
	}
	for _, draw := range u.Draws {
		food = food.with(p.lots[draw.Lot])
	}
	return food
}

// inTheWay is as much of another dish's soil as may not meet a step's food.
func (p *pass) inTheWay(s Soil, u use) Soil {
	return Soil{Raw: s.Raw && !u.cookedLater, Allergens: s.Allergens &^ p.declared, NotHalal: s.NotHalal && p.halal}
}

// addsRaw is false where the food already has all that the utensil could give it.
func addsRaw(piece, food coat) bool {
	return piece.Raw && !food.Raw || slices.ContainsFunc(piece.from, func(lot string) bool { return !slices.Contains(food.from, lot) })
}

// touch leaves the food and its utensils with the same soil.
func (p *pass) touch(u use, all coat) {
	for _, t := range u.tools {
		kind := KindOf(t.Class)
		p.Worst[kind] = p.Worst[kind].with(all.left())
	}
	if u.through || u.cooks && !all.inside {
		all = all.cooked()
	}
	p.lots[u.Output], p.lots[u.OilLot()], p.in[u.Output] = all, all, u.vessel
	all.inside = false
	for _, t := range u.tools {
		p.pieces[t.ID] = all
	}
}

// coolest picks the step to wash before, from first to last: the latest before any
// heat, or else the latest that does not leave a pan waiting.
func (p *pass) coolest(first, last int) int {
	if heat := slices.IndexFunc(p.uses, func(u use) bool { return u.heated }); heat < 0 || heat >= last {
		return last
	} else if heat >= first {
		return heat
	}
	for at := last; at >= first; at-- {
		if !p.uses[at-1].heated {
			return at
		}
	}
	return last
}
