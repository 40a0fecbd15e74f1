package draft

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

// usually lists foods that mostly hold an allergen which their names do not give away.
var usually = map[string]wordSet{
	"gluten": setOf("flour noodle vermicelli penne fusilli linguine tagliatelle fettuccine rigatoni lasagna lasagne orzo gnocchi ravioli tortellini " +
		"panko pita tortilla pastry filo phyllo dough crust biscuit cookie cracker pretzel crouton bun baguette brioche toast seitan beer ale malt farro durum " +
		"udon ramen farfalle pappardelle bucatini ziti naan chapati sourdough ciabatta focaccia bagel croissant digestive ladyfinger wonton stout lager bechamel"),
	"milk": setOf("creme crema mascarpone gruyere pecorino parmigiano gouda brie fontina emmental provolone quark kefir whey custard pesto " +
		"burrata camembert manchego stilton gorgonzola roquefort padano monterey comte edam bechamel hollandaise bearnaise tzatziki croissant"),
	"egg":       setOf("mayo aioli meringue custard brioche hollandaise bearnaise caesar ladyfinger frangipane amaretti"),
	"fish":      setOf("worcestershire caesar dashi bonito herring sole plaice pollock swordfish monkfish catfish"),
	"shrimp":    setOf("crayfish crawfish langoustine scampi crabmeat"),
	"mollusc":   setOf("cuttlefish snail"),
	"soy":       setOf("tamari edamame hoisin teriyaki shoyu gochujang"),
	"nut":       setOf("marzipan praline pesto nutella frangipane amaretti"),
	"peanut":    setOf("satay"),
	"lupin":     setOf("lupini"),
	"sesame":    setOf("hummus houmous halva zaatar tahina"),
	"mustard":   setOf("dijon"),
	"sulphites": setOf("wine sherry vermouth marsala"),
}

// usuallyInPhrase is for foods that no one word gives away.
var usuallyInPhrase = map[string]string{"soy sauce": "gluten", "half and half": "milk", "half half": "milk", "white chocolate": "milk"}

// Just before a flour or a noodle, these say that it is not of wheat.
var notWheat = setOf("rice corn almond coconut chickpea gram buckwheat potato tapioca cassava free glass")

// LikelyAllergens suggests allergens from a whole line, with its notes and alternatives.
func LikelyAllergens(line string) recipe.AllergenSet {
	words := plainTartar(englishWords(spelling.Words(line)))
	food, _ := lookup(words)
	found := food.Allergens
	for i, word := range words {
		for name, foods := range usually {
			if exempt := name == "gluten" && i > 0 && notWheat.has(words[i-1]); foods.has(word) && !exempt {
				set, _ := recipe.ParseAllergen(name)
				found |= set
			}
		}
	}
	for phrase, name := range usuallyInPhrase {
		if strings.Contains(strings.Join(words, " "), phrase) {
			set, _ := recipe.ParseAllergen(name)
			found |= set
		}
	}
	return found
}

func euNames(set recipe.AllergenSet) []string {
	if set == 0 {
		return nil
	}
	return strings.Split(set.String(), ", ")
}

func usNames(set recipe.AllergenSet) []string {
	names := []string{"milk", "eggs", "fish", "crustacean_shellfish", "tree_nuts", "peanuts", "wheat", "soybeans", "sesame"}
	return slices.DeleteFunc(names, func(name string) bool {
		group, _ := recipe.ParseAllergen(name)
		return set&group == 0
	})
}
