package structure

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// A lot is the result of an action that no other has taken yet.
type lot struct {
	action Action
	foods  larder
	// hosts is set if food can be added to it, as to a pan or a bowl of batter.
	hosts bool
	// cooking is the operation that it is on the hob for, if any.
	cooking string
}

// A load is what goes into an action.
type load struct {
	lots []*lot
	raw  larder
}

func (l load) empty() bool { return len(l.lots)+len(l.raw) == 0 }

func (l load) foods() larder {
	all := slices.Clone(l.raw)
	for _, from := range l.lots {
		all = append(all, from.foods...)
	}
	return unique(all)
}

// onto puts lots first, as what the rest goes into.
func (l load) onto(lots ...*lot) load {
	l.lots = unique(slices.DeleteFunc(slices.Concat(lots, l.lots), func(l *lot) bool { return l == nil }))
	return l
}

func (l load) cooking() string {
	for _, from := range l.lots {
		if from.cooking != "" {
			return from.cooking
		}
	}
	return ""
}

// become is the lot that an action makes of a load.
func (l load) become(a *Action) *lot {
	made := &lot{action: *a, foods: l.foods()}
	switch {
	case a.onHob():
		made.hosts, made.cooking = true, strings.TrimPrefix(a.Op, opPrefix)
	case a.is("mix", "whisk", "season", "fold", "blend", "crush", "garnish", "form_wells", "crack"):
		made.hosts, made.cooking = len(made.foods) > 1 || a.is("whisk", "crack"), l.cooking()
	case a.is("transfer") && len(a.Ingredients) > 0:
		made.hosts, made.cooking = true, l.cooking()
	case a.is("transfer", "layer", "knead", "marinate", "roll_out", "bake", "roast", "grill"):
		made.hosts = true
	case a.is("rest", "cool", "chill", "proof", "form"):
		made.hosts = slices.ContainsFunc(l.lots, func(l *lot) bool { return l.hosts })
	}
	if a.is("drain") && !a.KeepLiquid || a.is("cool", "chill") && made.foods.has(recipe.KindGrain) { // the liquid is gone
		made.foods = made.foods.where(func(f *food) bool { return !f.is(recipe.KindLiquid) })
	}
	return made
}

// prepared reports whether the lot has only been made ready for cooking.
func (l *lot) prepared() bool {
	return singly(strings.TrimPrefix(l.action.Op, opPrefix)) && len(l.foods) == 1 || l.action.is("soak")
}

// A worktop has the lots, the latest last.
type worktop []*lot

func (w worktop) latest(suits func(*lot) bool) *lot {
	for _, l := range slices.Backward(w) {
		if suits(l) {
			return l
		}
	}
	return nil
}

// host is what food is added to when the text does not say.
func (w worktop) host(besides []*lot) *lot {
	return w.latest(func(l *lot) bool { return l.hosts && !slices.Contains(besides, l) })
}

// find turns mentions into ingredients and lots. aimed reports that one of the
// lots is named as what the rest goes into.
func (w worktop) find(mentions []mention, startsAfresh bool) (found load, aimed bool) {
	for _, m := range mentions {
		if m.food == nil {
			continue
		}
		holder := w.latest(func(l *lot) bool { return slices.Contains(l.foods, m.food) })
		again := holder != nil && !m.made && m.food.staple() && len(holder.foods) > 1 && (m.more || startsAfresh || holder.cooking == "" && !m.target)
		if holder == nil || again || m.keptBack && len(holder.foods) > 1 {
			found.raw = append(found.raw, m.food)
		} else {
			found.lots, aimed = append(found.lots, holder), aimed || m.target
		}
	}
	for _, m := range mentions {
		if m.food != nil {
			continue
		}
		suits := func(l *lot) bool { return len(l.foods) > 1 && (len(m.kinds) == 0 || l.foods.has(m.kinds...)) }
		if made := w.latest(func(l *lot) bool { return suits(l) && !slices.Contains(found.lots, l) }); made != nil {
			found.lots, aimed = append(found.lots, made), aimed || m.target
		}
	}
	return load{unique(found.lots), unique(found.raw)}, aimed
}

// waiting reports whether the lot is only hot fat or water, with nothing in it yet.
func (l *lot) waiting() bool {
	return l != nil && l.cooking != "" && l.foods.onlyToCookIn()
}

func (l larder) onlyToCookIn() bool {
	return !slices.ContainsFunc(l, func(f *food) bool { return !f.is(recipe.KindFat, recipe.KindLiquid, recipe.KindSpice) })
}
