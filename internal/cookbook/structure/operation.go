package structure

import "github.com/cookwala/cookwala/recipe"

// deepOilG is where frying in oil becomes frying under it.
const deepOilG = 400

// operation names what a clause does to a load. It is guessed if the verb alone
// would not have told.
func (r *reader) operation(c *clause, m measures, in load) (name string, guessed bool) {
	foods, onHeat := in.foods(), in.cooking() != ""
	switch c.verb {
	case verbAdd, verbPut, verbStir, verbTend, verbLeave:
		switch {
		case m.ends() && m.cue != cueMixed && (onHeat || r.waterOn || theHeat.in(c.tokens)):
			return r.cookingMethod(c, in), true
		case c.verb == verbLeave || c.verb == verbTend:
			return "rest", false
		case c.verb == verbPut && theHeat.in(c.tokens) && !onHeat && !foods.wet():
			return "heat", true
		case c.verb == verbAdd && onHeat && in.raw.wet() && !stirring.in(c.tokens):
			return "transfer", false
		case c.verb == verbPut && !onHeat || (c.verb == verbPut || c.verb == verbAdd) && len(in.lots)+len(in.raw) == 1:
			return "transfer", false
		}
		return "mix", false
	case verbCook:
		return r.cookingMethod(c, in), true
	case verbTop:
		if in.raw.has(recipe.KindSpice) && !onHeat && (len(in.lots) == 0 || !in.lots[0].action.Heats()) {
			return "season", false
		}
		return "garnish", false
	case verbBrown, "fry":
		return fryingMethod(c, foods)
	case "heat":
		if m.tempC == nil && (foods.wet() || m.time > 0 && foods.has(mains...)) {
			return r.cookingMethod(c, in), true
		}
	case "boil":
		if firstSense(heatLevels, c.tokens) == "low" {
			return "simmer", true
		}
	case "grill":
		if placeIn(c.tokens) == Oven {
			return "roast", true
		}
	case "toast":
		if placeIn(c.tokens) == Oven {
			return "bake", true
		}
	case "cool", "rest":
		if firstSense(leftTo, c.tokens) == "chill" {
			return "chill", false
		}
	}
	return c.verb, false
}

// cookingMethod is for a text that says only "cook".
func (r *reader) cookingMethod(c *clause, in load) string {
	foods, last := in.foods(), in.cooking()
	place := placeIn(c.tokens)
	baked := len(in.lots) > 0 && in.lots[0].action.medium() == recipe.MediumAir
	inWater := r.waterOn && last == "" || water.in(c.tokens) && !foods.wet() && !foods.has(recipe.KindLiquid)
	switch {
	case place == Oven || place == "" && last == "" && !inWater && (baked || r.preheated[Oven] != "" && ovenware.in(c.tokens)):
		return "bake"
	case place == Grill:
		return "grill"
	case pressure.in(c.tokens):
		return "pressure_cook"
	case steaming.in(c.tokens):
		return "steam"
	case inWater, in.raw.has(recipe.KindPasta) && (last == "" || last == "boil"):
		return "boil"
	case last == "braise" || last == "poach" || last == "steam" || last == "reduce" || last == "deep_fry":
		return last
	case foods.wet() && !foods.batter() || last == "simmer" || last == "boil" || last == "" && in.raw.has(recipe.KindGrain, recipe.KindLegume):
		return "simmer"
	case last == "sear" && len(in.raw) == 0 && len(in.lots) == 1, last == "stir_fry", last == "fry":
		return last
	case foods.grams(recipe.KindFat) >= deepOilG:
		return "deep_fry"
	}
	return "saute"
}

// wouldBoilDry is true of a grain with little more liquid than it takes up.
func (l larder) wouldBoilDry() bool {
	liquid := l.grams(recipe.KindLiquid)
	return liquid > 0 && liquid <= 3*l.where(func(f *food) bool { return !f.Ready }).grams(recipe.KindGrain)
}

// batter has too much flour to be a sauce.
func (l larder) batter() bool { return l.grams(recipe.KindFlour) > l.grams(recipe.KindLiquid)/4 }

func fryingMethod(c *clause, foods larder) (name string, guessed bool) {
	fat := foods.grams(recipe.KindFat)
	switch {
	case placeIn(c.tokens) == Oven:
		return "roast", true
	case fat >= deepOilG || c.verb == "fry" && deepOil.in(c.tokens) && placeIn(c.tokens) == "":
		return "deep_fry", true
	case c.verb == verbBrown && foods.has(recipe.KindMeat, recipe.KindFish):
		return "sear", true
	case c.verb == "fry" && fat >= 80:
		return "fry", false
	}
	// With a film of fat there is no oil to take the temperature of: the pan's counts.
	return "saute", true
}
