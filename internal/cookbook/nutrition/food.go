package nutrition

import (
	_ "embed" // for the table of foods
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

//go:embed foods.txt
var foodTable string

// foods has what one gram of each food, bones and peel included, provides.
var foods = sync.OnceValue(func() map[string]amounts {
	byKey := map[string]amounts{}
	for line := range strings.Lines(foodTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		names, figures, _ := strings.Cut(line, " | ")
		var row [columns + 1]float64
		row[columns] = 1
		for i, figure := range strings.Fields(figures) {
			row[i], _ = strconv.ParseFloat(figure, 64) // a test reads every row
		}
		for name := range strings.SplitSeq(names, ", ") {
			byKey[keyOf(name)] = amounts(row[:columns]).times(row[columns] / 100)
		}
	}
	return byKey
})

// asides leave a food's figures as they are. "Dried" and "salted" would not.
var asides = spelling.Stems("large medium small fresh frozen ripe plain fine raw organic peeled chopped sliced diced grated softened melted")

func keyOf(name string) string {
	words := slices.DeleteFunc(spelling.Stems(name), func(w string) bool { return slices.Contains(asides, w) })
	slices.Sort(words)
	return strings.Join(words, " ")
}

// perGram finds a food by its own name, by another for the same thing, or by what
// a pantry would call it, in that order: soaked chickpeas are not dry ones.
func perGram(i *recipe.Ingredient) (amounts, bool) {
	name := i.IngredientID[strings.LastIndexByte(i.IngredientID, '.')+1:]
	if a, ok := foods()[keyOf(name)]; ok {
		return a, true
	}
	usual, known := ingredient.English(name)
	if !known {
		return amounts{}, false
	}
	if a, ok := foods()[keyOf(usual)]; ok {
		return a, true
	}
	a, ok := foods()[keyOf(ingredient.StockOf(i).Names["en"])]
	return a, ok
}
