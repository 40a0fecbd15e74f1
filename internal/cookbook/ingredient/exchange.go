package ingredient

import (
	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/recipe"
)

// English gives our table's English for a food's name in either language.
func English(name string) (string, bool) {
	if f := foods()[keyOf(name)]; f != nil {
		return f.english[0], true
	}
	return "", false
}

// Exact gives an ingredient's amount unrounded, or false if nobody knows it.
func Exact(r *recipe.Recipe, i *recipe.Ingredient) (least, most float64, known bool) {
	var span struct {
		Max float64 `json:"max"`
	}
	_ = json.Unmarshal(i.Extensions["x-range"], &span) // most have none
	return i.Qty.Value, max(i.Qty.Value, span.Max), amountIsKnown(r, i)
}

// Amount is the recipe's own amount in a cook's words, or empty if nobody knows it.
func Amount(r *recipe.Recipe, i *recipe.Ingredient, lang string) Text {
	if !amountIsKnown(r, i) {
		return Text{}
	}
	return amountOf(i, i.Qty.Value, lang)
}

// measureOf is what an imported count is of, if not of the food: "cloves", "tins".
func measureOf(i *recipe.Ingredient, lang string) Text {
	var words map[string]string
	_ = json.Unmarshal(i.Extensions["x-measure"], &words) // most have none
	return Pick(words, lang)
}

// NamedIn tells a whole line from one such as "about 3 cups".
func NamedIn(written string, i *recipe.Ingredient) bool { return namesFood(written, i) }

// UnitWord is what follows a figure. It is empty for pieces.
func UnitWord(unit recipe.Unit, lang string) string {
	words, known := unitWords[unit]
	switch {
	case !known:
		return string(unit)
	case sameLanguage(lang, "ar"):
		return words[2]
	}
	return words[0]
}
