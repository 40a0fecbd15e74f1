// Package ingredient puts a recipe's ingredients into a cook's words, in English
// or Arabic: what each food is called, and how much of it to take.
package ingredient

import (
	"cmp"
	_ "embed" // for the table of foods
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

//go:embed foods.txt
var foodTable string

// A food is a row of the table.
type food struct {
	english, arabic []string
	// stockedAs is the English name of the food that it is a form of, if any.
	stockedAs string
}

var foods = sync.OnceValue(func() map[string]*food {
	byKey := map[string]*food{}
	for line := range strings.Lines(foodTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := append(strings.Split(strings.TrimSpace(line), " | "), "")
		f := &food{strings.Split(cells[0], ", "), strings.Split(cells[1], ", "), cells[2]}
		for _, name := range slices.Concat(f.english, f.arabic) {
			byKey[keyOf(name)] = f
		}
	}
	return byKey
})

// asides leave a food what it is. Any other word may not: peanut butter is no butter.
var asides = spelling.Stems("large medium small fresh ripe plain fine peeled chopped sliced diced grated softened melted of طازج طازجة")

// keyOf is the same for "cumin_ground" and "Ground cumin".
func keyOf(name string) string {
	words := slices.DeleteFunc(spelling.Stems(name), func(w string) bool { return slices.Contains(asides, w) })
	slices.Sort(words)
	return strings.Join(words, " ")
}

// idWords reads an id such as cw.ing.olive_oil as English.
func idWords(i *recipe.Ingredient) string {
	return strings.ReplaceAll(i.IngredientID[strings.LastIndexByte(i.IngredientID, '.')+1:], "_", " ")
}

func ownNames(i *recipe.Ingredient) (names document.LangMap) {
	_ = json.Unmarshal(i.Extensions["x-name"], &names) // anyone may put anything in an extension
	return names
}

// Names gives what the food is called, by language: in the recipe's own words if
// it has them, and otherwise by our table or, failing that, by its id.
func Names(i *recipe.Ingredient) document.LangMap {
	names, own := document.LangMap{}, ownNames(i)
	if f := foods()[keyOf(idWords(i))]; f != nil {
		names["en"], names["ar"] = f.english[0], f.arabic[0]
	}
	for lang, name := range own {
		if base, _, _ := strings.Cut(lang, "-"); name != "" {
			names[strings.ToLower(base)] = name
		}
	}
	if len(names) == 0 {
		names["en"] = cmp.Or(idWords(i), i.Ref)
	}
	return names
}

// Synonyms lists every name that the food is known by.
func Synonyms(i *recipe.Ingredient) []string {
	all := slices.Collect(maps.Values(ownNames(i)))
	f := foods()[keyOf(idWords(i))]
	if f == nil {
		return append(all, idWords(i))
	}
	return slices.DeleteFunc(slices.Concat(all, f.english, f.arabic), func(name string) bool { return strings.HasPrefix(name, "~") })
}
