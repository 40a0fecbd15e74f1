package structure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// loadFor adds what a clause takes for granted to what it names.
func (r *reader) loadFor(c *clause, mentions []mention, named load, aimed bool) load {
	place, object := placeIn(c.tokens), c.tokens[c.at+1:]
	if warms := c.verb == "heat" || c.verb == "melt" || c.verb == "boil"; warms && !c.adds && mentions == nil &&
		!itOrThem.starts(object) && (water.in(c.tokens) || c.verb == "heat" && place != "") {
		return load{} // an empty pan, or water from the tap
	}
	afresh := otherVessel.in(c.tokens) && !sameVessel.in(c.tokens) || place != "" && c.tokens[0].word == "في"
	particle := into.starts(object) || itOrThem.starts(object) && inward.starts(object[1:])
	adds := c.adds || slices.Contains([]string{verbAdd, verbPut, verbStir, "fold"}, c.verb) || particle && (c.verb == "mix" || c.verb == "whisk")

	// "Drain", "chop it" and "put in a pot with the water" are about what was last in hand.
	pronoun := itOrThem.in(object[:min(len(object), 2)]) || hasObjectJoined(c.tokens[c.at])
	switch introduced := c.adds || slices.ContainsFunc(mentions, func(m mention) bool { return m.early }); {
	case introduced && !named.empty():
	case c.adds && itOrThem.starts(c.tokens[1:]) && sameVessel.in(c.tokens): // "add it to the bowl and marinate"
		return named.onto(r.focus...).onto(r.worktop.host(r.focus))
	case strings.HasSuffix(c.tokens[c.at].word, "هما"): // "the two of them"
		named = named.onto(r.worktop[max(len(r.worktop)-2, 0):]...)
	case pronoun || named.empty() || into.starts(object) && (afresh || !adds) && !cooks(c.verb):
		named = named.onto(r.focus...)
	case cooks(c.verb) && c.verb != "heat" && into.starts(object) && named.foods().onlyToCookIn(): // "shape, and fry in the oil"
		named = named.onto(r.focus...)
	}
	host, onHeat := r.worktop.host(named.lots), named.cooking() != ""
	tops := c.verb == verbTop || c.verb == "garnish"

	switch {
	case c.verb == "serve":
		return named.onto(slices.DeleteFunc(slices.Clone(r.worktop), (*lot).prepared)...)
	case afresh || aimed || onHeat && !adds && !tops || r.waterOn && len(named.lots) == 0:
		return named
	case sameVessel.in(c.tokens) && place != "" && place != Oven:
		return named.onto(r.worktop.latest(func(l *lot) bool { return l.cooking != "" }))
	case adds && (mentions != nil || pronoun && particle) && (!onHeat || len(named.raw) == 0):
		if host == nil && len(named.lots) == 0 && c.verb != verbPut {
			return named.onto(slices.DeleteFunc(slices.Clone(r.focus), func(l *lot) bool { return l.action.Heats() || l.action.is("plate") })...)
		}
		return named.onto(host)
	case cooks(c.verb) && host.waiting() && c.verb != "heat":
		return named.onto(host)
	case (tops || c.verb == "season" || c.verb == "stuff" || c.verb == "plate") && !named.foods().has(mains...):
		if len(named.lots) == 0 {
			return named.onto(r.focus...)
		}
		if mentions != nil && len(named.raw) == 0 && len(named.lots) == 1 || onTop.in(c.tokens) && len(named.raw) == 0 {
			return named.onto(cmp.Or(host, r.worktop.latest(func(l *lot) bool { return !slices.Contains(named.lots, l) })))
		}
	}
	return named
}

var inward = words("in into through")

// mains are foods that get seasoned, sooner than season something else.
var mains = []recipe.FoodKind{recipe.KindMeat, recipe.KindMince, recipe.KindFish, recipe.KindPasta, recipe.KindGrain, recipe.KindLegume, recipe.KindEgg}

func hasObjectJoined(verb token) bool {
	return slices.ContainsFunc([]string{"ه", "ها", "هم"}, func(pronoun string) bool { return strings.HasSuffix(verb.word, pronoun) })
}
