package ingredient

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A Stock is a food as a pantry has it: lemons, where a recipe says lemon juice.
type Stock struct {
	// Key is the same for every name of the food.
	Key   string
	Names document.LangMap
}

// StockOf returns what a cook needs at home for an ingredient.
func StockOf(i *recipe.Ingredient) Stock {
	if stock, known := stockNamed(idWords(i)); known {
		return stock
	}
	return Stock{cmp.Or(keyOf(idWords(i)), i.IngredientID), Names(i)}
}

// StockKey returns the key of the food that a person means by a name.
func StockKey(name string) string {
	if stock, known := stockNamed(name); known {
		return stock.Key
	}
	return keyOf(name)
}

// varieties has, for a food of the table, other names under which a shop sells
// something that will do for it. They are not in the table, whose names replace
// one another: whoever is allergic to sunflower has to see that word.
var varieties = sync.OnceValue(func() map[string]string {
	byKey := map[string]string{}
	for food, names := range map[string]string{
		"breadcrumbs":     "dry breadcrumbs, dried breadcrumbs, فتات خبز جاف",
		"butter":          "soft butter, زبدة طرية",
		"chilli flakes":   "pul biber, aleppo pepper, فلفل حلبي, رقائق فلفل حلبي",
		"cream":           "single cream, whipping cream, cooking cream, كريمة طبخ, كريمة خفق",
		"dried yeast":     "خميرة فورية",
		"flour":           "دقيق خبز",
		"sirloin steak":   "rump steak",
		"steel-cut oats":  "pinhead oats",
		"thyme":           "thyme leaves, أوراق زعتر أخضر",
		"tinned tomatoes": "tins of tomatoes, cans of tomatoes",
		"vegetable oil":   "canola oil, زيت دوار الشمس, زيت عباد الشمس, زيت كانولا",
	} {
		for name := range strings.SplitSeq(names, ", ") {
			byKey[keyOf(name)] = food
		}
	}
	return byKey
})

// StandsFor gives our table's English for a food, or for the one that it is a variety of.
func StandsFor(name string) (string, bool) {
	return English(cmp.Or(varieties()[keyOf(name)], name))
}

func stockNamed(name string) (Stock, bool) {
	key := keyOf(name)
	f := foods()[key]
	if food, isVariety := varieties()[key]; isVariety {
		f = foods()[keyOf(food)]
	}
	if f == nil {
		return Stock{}, false
	}
	if f.stockedAs != "" {
		f = foods()[keyOf(f.stockedAs)]
	}
	return Stock{keyOf(f.english[0]), document.LangMap{"en": f.english[0], "ar": f.arabic[0]}}, true
}

// Foods lists what our table calls each food, in Arabic or else in English.
func Foods(lang string) (names []string) {
	for _, f := range foods() {
		if sameLanguage(lang, "ar") {
			names = append(names, f.arabic[0])
		} else {
			names = append(names, f.english[0])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
