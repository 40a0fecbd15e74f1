package structure

import (
	"slices"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

// A food is an ingredient as the steps may name it.
type food struct {
	recipe.Food
	ref   string
	grams float64
	names [][]string
	used  bool
}

func newFood(i *recipe.Ingredient) *food {
	f := &food{Food: i.Food(), ref: i.Ref, grams: i.EstimatedGrams()}
	for _, name := range slices.Sorted(slices.Values(ingredient.Synonyms(i))) {
		keys := spelling.Words(name)
		for n := range keys {
			keys[n] = keyOf(keys[n])
		}
		f.names = append(f.names, keys)
	}
	return f
}

func (f *food) is(kinds ...recipe.FoodKind) bool { return slices.Contains(kinds, f.Kind) }

// staple foods are often used a little at a time.
func (f *food) staple() bool {
	return f.is(recipe.KindFat, recipe.KindSpice, recipe.KindSugar, recipe.KindFlour, recipe.KindLiquid, recipe.KindHerb)
}

// vague words are in the names of foods, and name none by themselves.
var vague = words("a an the of and or for to in with on at into from as plus about cut all purpose extra virgin fresh dried dry ground whole large small medium " +
	"hot cold warm boiling cooking baking frying soft firm plain light dark brown golden white red green black yellow sweet fine finely chopped sliced diced " +
	"grated minced crushed melted cooked raw frozen canned mixed thick thin piece slice cube stick half side taste serving cup spoon low high free self rolled " +
	"من في أو مع على طازج مطحون مفروم مقطع كبير صغير متوسط أبيض أحمر أخضر أسود ساخن بارد دافئ مغلي ناعم حب قطع شرائح مكعبات كوب ملعقة حسب قلي")

// fit says how many of the tokens name the food, and how well.
func (f *food) fit(tokens []token) (n, score int) {
	for _, name := range f.names {
		run, telling := 0, false
		for run < min(len(tokens), len(name)) && (run == 0 || !tokens[run].afterPause) &&
			slices.ContainsFunc(tokens[run].keys, func(key string) bool { return slices.Contains(name, key) }) {
			telling = telling || !vague.starts(tokens[run:])
			run++
		}
		for run > 0 && joiners.starts(tokens[run-1:]) {
			run--
		}
		if !telling || run == 0 || joiners.starts(tokens) {
			continue
		}
		s := 8 * run
		if run == len(name) {
			s += 2
		}
		// "The chicken" is sooner the thighs than the stock.
		if alone, known := recipe.LookupFood(tokens[run-1].word); known && (alone.Kind == f.Kind || alone.Class != "" && f.Class != "") {
			s += 3
		}
		if !f.used {
			s++
		}
		if s > score {
			n, score = run, s
		}
	}
	return n, score
}

// A larder is a recipe's ingredients.
type larder []*food

func larderOf(r *recipe.Recipe) (l larder) {
	for i := range r.Ingredients {
		l = append(l, newFood(&r.Ingredients[i]))
	}
	return l
}

func (l larder) among(refs []string) larder {
	return l.where(func(f *food) bool { return slices.Contains(refs, f.ref) })
}

// named returns the food that the tokens start with, and the length of its name.
func (l larder) named(tokens []token) (best *food, length int) {
	top := 0
	for _, f := range l {
		if n, score := f.fit(tokens); score > top {
			best, length, top = f, n, score
		}
	}
	return best, length
}

func (l larder) startsWithFood(tokens []token) bool {
	f, _ := l.named(tokens)
	return f != nil
}

func (l larder) where(keep func(*food) bool) larder {
	return slices.DeleteFunc(slices.Clone(l), func(f *food) bool { return !keep(f) })
}

func (l larder) grams(kinds ...recipe.FoodKind) (total float64) {
	for _, f := range l {
		if kinds == nil || f.is(kinds...) {
			total += f.grams
		}
	}
	return total
}

func (l larder) has(kinds ...recipe.FoodKind) bool {
	return slices.ContainsFunc(l, func(f *food) bool { return f.is(kinds...) })
}

// wet food has enough liquid to cook in.
func (l larder) wet() bool {
	liquid := l.grams(recipe.KindLiquid)
	unmeasured := slices.ContainsFunc(l, func(f *food) bool { return f.Kind == recipe.KindLiquid && f.grams == 0 && f.Water > 0.9 })
	return unmeasured || liquid >= 100 && liquid >= l.grams()/6
}

// groups are words for several foods at once, or for one by its kind.
var groups = []sense[[]recipe.FoodKind]{
	{[]recipe.FoodKind{recipe.KindMeat, recipe.KindMince}, words("meat mince steak bird لحم")},
	{[]recipe.FoodKind{recipe.KindFish}, words("fish seafood سمك")},
	{[]recipe.FoodKind{recipe.KindPasta}, words("pasta noodles معكرونة مكرونة")},
	{[]recipe.FoodKind{recipe.KindVegetableFirm, recipe.KindVegetableFruit}, words("vegetables veg veggies خضار خضروات")},
	{[]recipe.FoodKind{recipe.KindSpice}, words("spices seasoning بهارات توابل")},
	{[]recipe.FoodKind{recipe.KindHerb}, words("herbs أعشاب")},
	{[]recipe.FoodKind{recipe.KindFlour, recipe.KindSugar, recipe.KindSpice}, words("dry-ingredients مكونات-جافة")},
	{[]recipe.FoodKind{recipe.KindLiquid, recipe.KindEgg, recipe.KindFat}, words("wet-ingredients مكونات-سائلة")},
}

// preparations are words for something that has been made, and the kinds of food that suggest it.
var preparations = []sense[[]recipe.FoodKind]{
	{[]recipe.FoodKind{recipe.KindFlour}, words("dough batter pastry crumble عجين")},
	{[]recipe.FoodKind{recipe.KindLiquid, recipe.KindFat}, words("sauce dressing marinade glaze syrup gravy soup curry stew custard صلصة صوص تتبيلة قطر شوربة")},
	{[]recipe.FoodKind{recipe.KindMince, recipe.KindMeat}, words("meatballs patties burgers skewers كفتة كرات")},
	{[]recipe.FoodKind{}, words("mixture filling topping paste stuffing خليط مزيج حشوة")},
}

var (
	cheese     = words("cheese جبن")
	everything = words("ingredients مكونات مقادير")
	portions   = words("remaining rest-of half more another extra باقي بقية نصف")
	keptBack   = words("remaining another other last باقي بقية")
	// English has the food before this word, and Arabic after it.
	mixture       = words("mixture mix")
	arabicMixture = words("خليط مزيج")
	indefinite    = words("a an")
)

// A mention is a food or a preparation that a clause names.
type mention struct {
	food *food
	// kinds suggest the preparation, if there is no food.
	kinds []recipe.FoodKind
	// more marks "the rest of the oil", and made "the egg mixture".
	more, made bool
	// keptBack marks "the remaining egg", which has been through nothing yet.
	keptBack bool
	// target is set after "into" or the like.
	target bool
	// early is set if it stands before the verb.
	early bool
}

func (m mention) isSpentWater() bool { return m.food != nil && m.food.used && m.food.Water == 1 }

// namesMixture reports whether the word at i is part of "the egg mixture".
func (l larder) namesMixture(tokens []token, i int) bool {
	return mixture.starts(tokens[i:]) && l.startsWithFood(before(tokens, i, 1)) || arabicMixture.starts(tokens[i:]) && l.startsWithFood(tokens[i+1:])
}

func (l larder) mentions(c *clause) (all []mention) {
	describing := false
	for i := 0; i < len(c.tokens); i++ {
		rest := c.tokens[i:]
		describing = until.starts(rest) || describing && !rest[0].afterPause && i != c.at
		f, n := l.named(rest)
		if last := len(all) - 1; last >= 0 && all[last].food != nil && all[last].food.is(recipe.KindSpice) { // the pepper of "salt and pepper"
			if spice, length := l.where(func(f *food) bool { return f.is(recipe.KindSpice) }).named(rest); spice != nil && length >= n {
				f, n = spice, length
			}
		}
		if describing || i == c.at && (f == nil || c.verb != "season") {
			continue
		}
		m := mention{early: i < c.at, more: portions.in(before(c.tokens, i, 3)), target: i > c.at+2 && into.in(before(c.tokens, i, 2))}
		starts := func(s sense[[]recipe.FoodKind]) bool { return s.said.starts(rest) }
		group, preparation := slices.IndexFunc(groups, starts), slices.IndexFunc(preparations, starts)
		var several larder
		switch {
		case f != nil && (preparation < 0 || n > 1 || !f.used):
			m.food, m.made = f, mixture.starts(rest[n:]) || arabicMixture.in(before(c.tokens, i, 1))
			m.keptBack = f.is(recipe.KindEgg) && !m.made && keptBack.in(before(c.tokens, i, 2))
			all, i = append(all, m), i+n-1
		case group >= 0:
			several = l.where(func(f *food) bool { return f.is(groups[group].meaning...) })
			// "The vegetables" are those still to go in, but "the dry ingredients" have been mixed.
			mixed := everything.in(rest[:min(len(rest), 2)])
			if some := several.where(func(f *food) bool { return f.used == mixed }); len(some) > 0 {
				several = some
			}
			if mixed {
				i++
			}
		case cheese.starts(rest):
			milk, _ := recipe.ParseAllergen("milk")
			several = l.where(func(f *food) bool { return f.is(recipe.KindOther) && f.Allergens&milk != 0 })
		case everything.starts(rest):
			several = l.where(func(f *food) bool { return !f.used })
		case preparation >= 0 && !l.namesMixture(c.tokens, i):
			m.kinds = preparations[preparation].meaning
			if !indefinite.in(before(c.tokens, i, 2)) { // "mix to a dough" makes one
				all = append(all, m)
			}
		}
		for _, m.food = range several {
			m.made, m.more = m.food.used, false
			all = append(all, m)
		}
	}
	return all
}
