package nutrition

import "github.com/cookwala/cookwala/recipe"

const (
	// oilUptake is the oil that fried food keeps, as a share of its own mass.
	oilUptake = 0.1
	// Drained food keeps some of its liquid: dry grains, pasta and pulses soak up
	// more than their own mass, and the rest only stays wet.
	soakedUp, clinging = 1.2, 0.05
	// leached is the share of the solids that a strained stock takes with it.
	leached = 0.05
	// More oil than bathG a serving, in a recipe whose steps are only text, is for frying in.
	bathG = 60
)

// A part is some grams of food, and what they provide.
type part struct {
	grams float64
	amounts
}

func (p part) plus(q part) part { return part{p.grams + q.grams, p.amounts.plus(q.amounts)} }

func (p part) times(share float64) part { return part{p.grams * share, p.amounts.times(share)} }

// upTo returns no more than some grams of the part.
func (p part) upTo(grams float64) part {
	if p.grams <= grams {
		return p
	}
	return p.times(grams / p.grams)
}

// A lot is an ingredient or a step's output, in the parts that can be separated.
type lot struct {
	liquid, fat, solid, salt part
	// holdsG is the liquid that the solids keep when they are drained.
	holdsG float64
}

func lotOf(food recipe.Food, perGram amounts, grams float64) lot {
	all := part{grams, perGram.times(grams)}
	switch swells := food.Kind == recipe.KindGrain || food.Kind == recipe.KindPasta || food.Kind == recipe.KindLegume; {
	case perGram[sodiumColumn] >= saltMg:
		return lot{salt: all}
	case food.Kind == recipe.KindLiquid:
		return lot{liquid: all}
	case food.Kind == recipe.KindFat:
		return lot{fat: all}
	case swells && food.Water < 0.5:
		return lot{solid: all, holdsG: soakedUp * grams}
	}
	return lot{solid: all, holdsG: clinging * grams}
}

func (l lot) plus(m lot) lot {
	return lot{l.liquid.plus(m.liquid), l.fat.plus(m.fat), l.solid.plus(m.solid), l.salt.plus(m.salt), l.holdsG + m.holdsG}
}

func (l lot) times(share float64) lot {
	return lot{l.liquid.times(share), l.fat.times(share), l.solid.times(share), l.salt.times(share), l.holdsG * share}
}

// drained is what stays in the sieve. Salt goes with the water only where there is
// more water than food; otherwise it is taken to be in the food.
func (l lot) drained() lot {
	if l.liquid.grams > l.solid.grams {
		l.liquid, l.salt = l.liquid.plus(l.salt), part{}
	}
	return lot{solid: l.solid.plus(l.salt).plus(l.liquid.upTo(l.holdsG)).plus(l.fat.upTo(oilUptake * l.solid.grams))}
}

// fried is what is lifted out of the oil, with the liquid of its batter.
func (l lot) fried() lot {
	food := l.solid.plus(l.salt).plus(l.liquid)
	return lot{solid: food.plus(l.fat.upTo(oilUptake * food.grams))}
}

// eaten follows the lots through the steps, and adds up all that is not thrown away.
func eaten(r *recipe.Recipe, lots map[string]lot) amounts {
	var (
		order    []string // so that the sum's last bit does not depend on a map
		discards = map[string]bool{}
	)
	for i := range r.Ingredients {
		order = append(order, r.Ingredients[i].Ref)
	}
	for _, move := range r.Flow() {
		node := &r.Process.Nodes[move.Node]
		var in lot
		for _, draw := range move.Draws {
			from := lots[draw.Lot]
			if node.KeepsLiquid() {
				in = in.plus(lot{liquid: from.liquid.plus(from.salt).plus(from.solid.times(leached)), fat: from.fat})
				lots[draw.Lot], discards[draw.Lot] = lot{solid: from.solid.times(1 - leached)}, true
				continue
			}
			in, lots[draw.Lot] = in.plus(from.times(draw.Share)), from.times(1-draw.Share)
		}
		switch {
		case node.Op == recipe.OpDeepFry:
			lots[move.OilLot()], in = lot{fat: in.fat}, in.fried()
		case node.Op == recipe.OpDrain && !node.KeepsLiquid():
			in = in.drained()
		}
		lots[move.Output], order = in, append(order, move.Output)
	}
	var all lot
	for _, name := range order {
		if !discards[name] {
			all, discards[name] = all.plus(lots[name]), true
		}
	}
	if r.Verification.Level == recipe.V0 && all.fat.grams > bathG*r.Yield.Servings && all.fat.grams > all.solid.grams/2 {
		all = all.fried()
	}
	return all.solid.plus(all.liquid).plus(all.fat).plus(all.salt).amounts
}
