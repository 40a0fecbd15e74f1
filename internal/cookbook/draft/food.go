package draft

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

const foodPrefix = "cw.ing."

type wordSet []string

func setOf(words string) wordSet { return spelling.Stems(words) }

func (s wordSet) has(word string) bool { return slices.Contains(s, spelling.Stem(word)) }

func (s wordSet) in(words []string) bool { return slices.ContainsFunc(words, s.has) }

var (
	fillers = setOf("a an the of de di large medium small big fresh freshly ripe finely roughly thinly coarsely chopped sliced diced peeled softened melted")
	// What follows one of these is about the food, and is not the food.
	prepositions = setOf("with without in from for to into")
	// products may be named after an animal, and need no core temperature.
	products = setOf("stock broth bouillon consomme soup gravy seasoning rub marinade sauce flavour flavor flavoured flavored granules " +
		"bun wrapper noodle pasta dripping substitute replacer")
	dressings = setOf("sauce seasoning powder fat")
	cuts      = setOf("breast thigh wing leg drumstick fillet steak liver piece")
	mincing   = setOf("mince minced ground cutlet escalope")
	// These mean meat only where no other food is named: a cauliflower can be a steak.
	meatCuts = setOf("mince steak chuck sirloin ribeye rump tenderloin loin shank rib sparerib chop gammon round")
	birdCuts = setOf("breast bird broiler fryer giblet gizzard drumette wingette spatchcock")
	sausages = setOf("chorizo bratwurst chipolata boerewors sausagemeat keema qeema kofte kefta patty meatloaf")
)

func lookup(words []string) (recipe.Food, bool) {
	return recipe.LookupFood(foodPrefix + strings.Join(words, "_"))
}

func needsCooking(words []string) bool {
	food, _ := lookup(words)
	return food.Class != ""
}

// foodOf gives the part of an id after cw.ing. The checks on core temperature
// rest on how recipe.LookupFood reads it, so doubt goes to the riskier food.
func foodOf(name, note string) string {
	words := slices.DeleteFunc(plainTartar(englishName(name)), func(word string) bool { return word[0] <= '9' || fillers.has(word) })
	aside := englishName(note)
	if _, known := lookup(words); !known && needsCooking(aside) && !products.in(words) && !prepositions.in(aside) {
		words = append(words, slices.DeleteFunc(aside, fillers.has)...)
	}
	switch _, known := lookup(words); {
	case known:
	case birdCuts.in(words):
		words = append(words, "poultry")
	case sausages.in(words):
		words = append(words, "sausage")
	case meatCuts.in(words) && !products.in(words):
		words = append(words, "meat")
	}
	if food, _ := lookup(words); food.Kind == recipe.KindMeat && saysMinced(aside) {
		words = append(words, "minced")
	}
	// In "soy sauce chicken" the bird comes last, and is the food.
	if n := len(words) - 1; n > 0 && dressings.has(words[n-1]) && needsCooking(words[n:]) {
		words = slices.Delete(words, n-1, n)
	}
	words = asProduct(words)
	// An id has to be short, but not at the cost of the word that matters.
	for len(strings.Join(words, "_")) > 80 && len(words) > 1 {
		whole, _ := lookup(words)
		if short, _ := lookup(words[:len(words)/2]); short.Class == whole.Class {
			words = words[:len(words)/2]
		} else {
			words = words[max(1, len(words)/8):]
		}
	}
	if id := slug(words, "_", 80); id != "" {
		return id
	}
	return fmt.Sprintf("unlisted_%010d", crc32.ChecksumIEEE([]byte(name)))
}

// plainTartar renames cream of tartar, which would be taken for cream.
func plainTartar(words []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(words, " "), "cream of tartar", "tartar powder"))
}

// doneAtHome may say what is to be done to a food, rather than how it is sold.
var doneAtHome = setOf("cooked boiled roasted")

// Riskiest returns an id for a written line's food, taken to be raw unless it is
// plainly sold ready to eat. It reports whether that food has a class.
func Riskiest(line string) (id string, classed bool) {
	read := wording.ParseIngredient(line)
	words := slices.DeleteFunc(strings.Split(foodOf(read.Name, read.Note), "_"), doneAtHome.has)
	return foodPrefix + strings.Join(words, "_"), needsCooking(words)
}

// saysMinced tells "beef, coarsely ground" from "beef, rubbed with ground pepper".
func saysMinced(note []string) bool {
	n := slices.IndexFunc(note, mincing.has)
	return n >= 0 && !prepositions.in(note[:n])
}

// asProduct makes plain that "chicken or vegetable stock" and "burger buns" are no raw meat.
func asProduct(words []string) []string {
	head := words
	if n := slices.IndexFunc(words, prepositions.has); n > 0 {
		head = words[:n]
	}
	last := -1
	for i, word := range head {
		if products.has(word) {
			last = i
		}
	}
	if last < 0 || !needsCooking(words) || cuts.in(head) || mincing.in(head) {
		return words
	}
	flavour := strings.HasPrefix(head[last], "flavo")
	if needsCooking(head[last+1:]) || flavour && last == len(head)-1 || slices.Contains(head[:last], "and") {
		return words
	}
	for i := range head[:last] {
		if short := append([]string{head[i]}, head[last:]...); needsCooking(head[i:i+1]) && !needsCooking(short) {
			return short
		}
	}
	return head[last:]
}

func asciiWords(text string) []string {
	return slices.DeleteFunc(spelling.Words(strings.NewReplacer("'", "", "’", "").Replace(text)), func(word string) bool {
		return strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf })
	})
}

// slug joins as many words as fit.
func slug(words []string, separator string, length int) string {
	text := strings.ToLower(strings.Join(words, separator))
	if len(text) <= length {
		return text
	}
	if end := strings.LastIndex(text[:length+1], separator); end > 0 {
		return text[:end]
	}
	return text[:length]
}
