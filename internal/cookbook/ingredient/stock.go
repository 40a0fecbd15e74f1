package ingredient

import (
	"cmp"
	"slices"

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

func stockNamed(name string) (Stock, bool) {
	f := foods()[keyOf(name)]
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
