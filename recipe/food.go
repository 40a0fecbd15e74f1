package recipe

import (
	"slices"
	"strings"
)

// FoodClass groups foods that share a minimum core temperature. It is what a
// safety limit's appliesTo.foodClass names.
type FoodClass string

// The classes that LookupFood assigns. The default limits cover the first four.
const (
	ClassPoultry    FoodClass = "poultry"
	ClassGroundMeat FoodClass = "ground_meat"
	ClassEggDish    FoodClass = "egg_dish"
	ClassLeftovers  FoodClass = "leftovers"
	ClassWholeMeat  FoodClass = "whole_meat"
	ClassFish       FoodClass = "fish"
)

// FoodKind says how a food behaves in a pan. With the prefix cw.ing.class. it
// is what a manifest's ingredientClasses names.
type FoodKind string

// The kinds of food.
const (
	KindLiquid         FoodKind = "liquid"
	KindFat            FoodKind = "fat"
	KindSugar          FoodKind = "sugar"
	KindSpice          FoodKind = "spice"
	KindFlour          FoodKind = "flour"
	KindGrain          FoodKind = "grain"
	KindPasta          FoodKind = "pasta"
	KindLegume         FoodKind = "legume"
	KindHerb           FoodKind = "herb"
	KindVegetableFirm  FoodKind = "vegetable_firm"
	KindVegetableFruit FoodKind = "vegetable_fruit"
	KindMeat           FoodKind = "meat"
	KindMince          FoodKind = "mince"
	KindFish           FoodKind = "fish"
	KindEgg            FoodKind = "egg"
	KindOther          FoodKind = "other"
)

// Food is what is known of an ingredient from its id. The figures are round,
// typical values: good for planning heat, not for nutrition.
type Food struct {
	Kind FoodKind
	// Class is empty for a food that needs no minimum core temperature.
	Class         FoodClass
	Water         float64 // share of the mass
	DensityGPerMl float64
	// PieceG is the mass of one natural piece: a lentil, an onion, a thigh.
	PieceG float64
	// Flat is set for a cut that is sold as a slice: a steak, a fillet.
	Flat bool
	// Ready is set for a food that is sold cooked.
	Ready bool
	// Frozen is set when the id says so.
	Frozen bool
	// Allergens that the name gives away. An empty set proves nothing.
	Allergens AllergenSet
}

// LookupFood reads an ingredient id such as cw.ing.egg_chicken_large word by
// word, as the standard publishes no vocabulary of ingredients. For an id with
// no known word it returns false and a moist solid of no class.
func LookupFood(ingredientID string) (Food, bool) {
	name := ingredientID[strings.IndexByte(ingredientID, '.')+1:] // without the namespace
	words := nameWords(strings.TrimPrefix(name, "ing."))
	has := func(sought ...string) bool { return mentions(words, sought) }

	food, known := headFood(words)
	food.Allergens = allergensNamed(words)
	food.Frozen, food.Flat = has("frozen"), food.Kind == KindFish && food.PieceG > 50
	switch {
	case food.Kind == KindMeat && has(minceWords...):
		food.Kind = KindMince
		if food.Class != ClassPoultry {
			food.Class = ClassGroundMeat
		}
	case food.Class == ClassPoultry && has("whole") && !has("wing", "leg", "thigh", "breast"):
		food.PieceG = 1500
	case food.Kind == KindMeat && has(sliceWords...):
		food.Flat = true
	case food.Class == ClassWholeMeat && has(jointWords...):
		food.PieceG = 2000
	case food.Class == "" && food.Kind != KindFlour && has("ground", "powder", "flake"):
		food.Kind, food.Water, food.PieceG = KindSpice, 0.08, 0
	case food.Class == "" && has("dried") && food.Water > 0.2:
		food.Water = 0.15
	}
	if soldCooked(words, food.Class) {
		food.Ready, food.Class = true, ""
	}
	if has("leftover") {
		food.Ready, food.Class, known = true, ClassLeftovers, true
	}
	if swells := food.Kind == KindLegume || food.Kind == KindGrain || food.Kind == KindPasta; swells && (food.Ready || has("soaked")) {
		food.Water = 0.6
	}
	return food, known
}

// soldCooked takes care that the word is about the food itself: roasted garlic
// in a sausage does not make the sausage safe.
func soldCooked(words []string, class FoodClass) bool {
	for i, word := range words {
		if !slices.Contains(cookedWords, word) {
			continue
		}
		if class != "" && i+1 < len(words) {
			if next, _ := foodAt(words, i+1); next.rank != rankNone && next.Class == "" {
				continue
			}
		}
		return !mentions(words, undoneWords)
	}
	return false
}

func mentions(words, sought []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(sought, w) })
}

// headFood picks the entry that the words are about. Raw flesh outranks a
// product (oil, stock, flour), which outranks the plant it was made from;
// but flesh named right beside a product or an egg only says where that came
// from, unless a cut is named too.
func headFood(words []string) (Food, bool) {
	cutNamed := mentions(words, cutWords) || mentions(words, minceWords)
	// Eggs and milk are sold whole and raw too, but stock and sauce are not.
	uncooked := mentions(words, []string{"whole", "raw"})
	best, bestRank := Food{Kind: KindOther, Water: 0.6, DensityGPerMl: 1, PieceG: 20}, rankNone
	for i := 0; i < len(words); i++ {
		entry, n := foodAt(words, i)
		if entry.rank == rankFlesh && !cutNamed && isOrigin(words, i, entry.Class, uncooked) {
			continue
		}
		if entry.rank > bestRank || entry.rank == rankFlesh && entry.Class == ClassPoultry {
			best, bestRank = entry.Food, entry.rank
		}
		i += max(n-1, 0)
	}
	return best, bestRank != rankNone
}

// foodAt returns the entry for the longest name that starts at words[i], and
// that name's length in words.
func foodAt(words []string, i int) (foodEntry, int) {
	if i+1 < len(words) {
		if entry, ok := foods[words[i]+" "+words[i+1]]; ok {
			return entry, 2
		}
	}
	return foods[words[i]], 1
}

// isOrigin reports whether the animal at words[i] is only where the food came from.
func isOrigin(words []string, i int, class FoodClass, uncooked bool) bool {
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	if class == ClassPoultry && (at(i-1) == "egg" || at(i+1) == "egg" || words[0] == "egg") {
		return true
	}
	if words[i] == "egg" && at(i+1) == "free" && at(i+2) != "range" {
		return true
	}
	return slices.ContainsFunc([]int{i - 1, i + 1}, func(j int) bool {
		if at(j) == "fat" && (slices.Contains(leanWords, at(j-1)) || slices.Contains(leanWords, at(j+1))) {
			return false
		}
		return !uncooked && slices.Contains(originWords, at(j)) || slices.Contains(productsOf[words[i]], at(j))
	})
}

// nameWords splits a name into lower-case words without plural endings.
func nameWords(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r < 0x80 && (r < 'a' || r > 'z')
	})
	for i, w := range words {
		switch {
		case strings.HasSuffix(w, "ies"):
			words[i] = strings.TrimSuffix(w, "ies") + "y"
		case strings.HasSuffix(w, "oes"), strings.HasSuffix(w, "shes"), strings.HasSuffix(w, "ches"):
			words[i] = strings.TrimSuffix(w, "es")
		case strings.HasSuffix(w, "ss"), strings.HasSuffix(w, "us"):
		default:
			words[i] = strings.TrimSuffix(w, "s")
		}
	}
	return words
}
