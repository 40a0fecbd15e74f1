// Package perishable tells from its name whether a food is unsafe at room
// temperature. It knows common words in English and Arabic, so finding nothing
// proves nothing.
package perishable

import (
	"slices"
	"strings"
	"unicode"
)

// A Class is a kind of food that must not be kept at room temperature. Only
// CookedRice is also a class of the documents.
type Class string

// The classes that bear on more than storage.
const (
	CookedFood Class = "cooked_food"
	CookedRice Class = "cooked_rice"
)

// A vocabulary is the words for one class: the standard's, and then ours.
type vocabulary struct {
	class          Class
	standard, ours []string
}

func words(class Class, standard, ours string) vocabulary {
	return vocabulary{class, strings.Fields(standard), strings.Fields(ours)}
}

// Arabic is spelt here as spelling leaves it.
var vocabularies = []vocabulary{
	words("dairy", "yogurt yoghurt milk cheese labneh cream butter zabadi", "kefir feta mozzarella custard زبادي لبن البان حليب جبن جبنه لبنه قشطه زبده"),
	words("poultry", "chicken poultry turkey", "duck دجاج دواجن فراخ"),
	words("meat", "meat beef lamb kofta mince liver", "pork mutton veal ham bacon sausage steak meatball shawarma لحم لحمه لحوم كفته كبده سجق شاورما"),
	words("fish", "fish shrimp prawn tuna sardine", "seafood salmon tilapia mackerel mussel سمك اسماك جمبري بلطي"),
	words("egg", "egg eggs", "بيض"),
	words(CookedFood, "cooked hot meals meal trays soup stew koshari", "leftover sandwich مطبوخ مطبوخه مطهو ساخن ساخنه وجبه وجبات شوربه حساء كشري"),
}

var (
	rice = words(CookedRice, "rice", "ارز رز")
	// preserved say that a food keeps, unless joining words show that it is one of several.
	preserved = strings.Fields("canned cans tinned tins dried powder powdered uht معلب معلبه معلبات مجفف مجففه بودره")
	joining   = strings.Fields("with and مع و")
	spelling  = strings.NewReplacer("أ", "ا", "إ", "ا", "ة", "ه", "ى", "ي", "ـ", "", "&", " and ", "+", " and ", "peanut butter", "")
)

// Standard returns the classes that the standard finds among words in lower case.
func Standard(words []string) []Class {
	return classes(func(v vocabulary) bool { return shares(words, v.standard) })
}

// InName is like Standard for a name as people write it: it sees the milk in
// "Milk, 1 l" and in "والحليب". Tinned and dried food has no class.
func InName(name string) []Class {
	unvowelled := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return r
	}, spelling.Replace(strings.ToLower(name)))
	var stems []string
	for word := range strings.FieldsFuncSeq(unvowelled, func(r rune) bool { return !unicode.IsLetter(r) }) {
		bare := strings.TrimPrefix(word, "و")
		stems = append(stems, word, strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es"), bare, strings.TrimPrefix(bare, "ال"))
	}
	if shares(stems, preserved) && !shares(stems, joining) {
		return nil
	}
	return classes(func(v vocabulary) bool { return shares(stems, v.standard) || shares(stems, v.ours) })
}

func classes(named func(vocabulary) bool) (found []Class) {
	for _, v := range vocabularies {
		if named(v) {
			found = append(found, v.class)
		}
	}
	if slices.Contains(found, CookedFood) && named(rice) {
		found = append(found, CookedRice)
	}
	return found
}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}
