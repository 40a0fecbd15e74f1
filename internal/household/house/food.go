package house

import (
	_ "embed" // for the table of foods
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

//go:embed foods.txt
var foodTable string

// A row is one food of the table.
type row struct {
	name, arabic string
	// is has the name too, and everything that follows from the rest.
	is, mayBe []string
}

// longestName is in words.
const longestName = 3

var rows = sync.OnceValue(func() map[string]*row {
	byKey := map[string]*row{}
	for line := range strings.Lines(foodTable) {
		sorts, foods, ok := strings.Cut(strings.TrimSpace(line), ": ")
		if !ok || strings.HasPrefix(line, "#") {
			continue
		}
		for food := range strings.SplitSeq(foods, "; ") {
			names := strings.Split(food, ", ")
			r := &row{name: strings.Join(spelling.Stems(names[0]), " ")}
			r.is = []string{r.name}
			for sort := range strings.FieldsSeq(sorts) {
				if doubt, ok := strings.CutPrefix(sort, "?"); ok {
					r.mayBe = append(r.mayBe, doubt)
				} else {
					r.is = append(r.is, sort)
				}
			}
			for _, name := range names {
				if byKey[keyOf(spelling.Words(name))] = r; r.arabic == "" && isArabic(name) {
					r.arabic = name
				}
			}
		}
	}
	for _, r := range byKey {
		r.inherit(byKey)
	}
	return byKey
})

func (r *row) inherit(byKey map[string]*row) {
	for i := 1; i < len(r.is); i++ {
		parent := byKey[r.is[i]]
		if parent == nil || parent.mayBe != nil { // chicken is meat, and not just any meat
			continue
		}
		for _, sort := range parent.is {
			if !slices.Contains(r.is, sort) {
				r.is = append(r.is, sort)
			}
		}
	}
}

func keyOf(words []string) string {
	stems := make([]string, len(words))
	for i, word := range words {
		stems[i] = spelling.Stem(word)
	}
	slices.Sort(stems)
	return strings.Join(stems, " ")
}

// terms reads a name from left to right. A word that the table lacks stands for itself.
func terms(words []string, translate bool) (found []*row) {
	for len(words) > 0 {
		next, n := leadingTerms(words, translate)
		found, words = append(found, next...), words[n:]
	}
	return found
}

func leadingTerms(words []string, translate bool) (found []*row, length int) {
	for n := min(longestName, len(words)); n > 0; n-- {
		if r := rows()[keyOf(words[:n])]; r != nil {
			return []*row{r}, n
		}
		if !translate {
			continue
		}
		if english := inEnglish(words[:n]); english != nil {
			return terms(english, false), n
		}
	}
	stem := spelling.Stem(words[0])
	if rest, joined := strings.CutPrefix(stem, "و"); joined && rows()[rest] != nil {
		return []*row{rows()[rest]}, 1
	}
	return []*row{{name: stem, is: []string{stem}}}, 1
}

func inEnglish(words []string) []string {
	if isArabic(words[0]) && isArabic(words[len(words)-1]) {
		if english, ok := ingredient.English(strings.Join(words, " ")); ok {
			return spelling.Words(english)
		}
	} else if len(words) > 1 {
		return nil
	}
	return draft.Gloss(words...)
}

func isArabic(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Arabic, r) })
}

// InArabic returns a food's Arabic name if the table has one, or else the name as it is.
func InArabic(name string) string {
	if r := rows()[keyOf(spelling.Words(name))]; r != nil && r.arabic != "" && !isArabic(name) {
		return r.arabic
	}
	return name
}

// A food is all that its names say of it.
type food struct {
	is, mayBe map[string]bool
	// known is set if no word of its name is strange to us.
	known bool
	// allergens are those that its names give away.
	allergens recipe.AllergenSet
	// likely are those that such a food mostly holds.
	likely recipe.AllergenSet
	// freeOf has "gluten", "dairy" and "lactose", if it is sold as having none.
	freeOf []string
}

var (
	ofAnimals = []string{"meat", "_cut", "seafood", "dairy", "egg", "honey", "gelatin"}
	imitation = []string{"vegan", "meatless", "veggie", "vegetarian", "mock"}
	// A denial is of the one food that follows it.
	denials = []string{"no", "no added", "without", "without added", "free from", "free of", "بلا", "بدون", "دون", "خال من", "خالي من", "خاليه من"}
)

func foodNamed(names ...string) *food {
	f := &food{is: map[string]bool{}, mayBe: map[string]bool{}}
	for _, name := range names {
		for phrase := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(",;()/،؛", r) }) {
			f.add(terms(spelling.Words(phrase), true))
		}
	}
	if f.is["_cut"] {
		f.is["meat"] = f.is["_animal"] || !f.is["seafood"]
	}
	if f.is["_animal"] || f.is["seafood"] {
		for _, sort := range []string{"meat", "pork", "beef"} {
			delete(f.mayBe, sort)
		}
	}
	f.allergens = f.named()
	return f
}

func (f *food) add(said []*row) {
	at := func(i int) string {
		if i < 0 || i >= len(said) {
			return ""
		}
		return said[i].name
	}
	for i, r := range said {
		without := at(i+1) == "free" && at(i+2) != "range" && !slices.Contains(r.is, "_animal")
		without = without || slices.Contains(denials, at(i-1)) || slices.Contains(denials, at(i-2)+" "+at(i-1))
		imitated := slices.Contains(imitation, at(i-1)) && slices.ContainsFunc(r.is, func(sort string) bool {
			// Vegetarian cheese is still cheese.
			return slices.Contains(ofAnimals, sort) && (at(i-1) == "vegan" || sort == "meat" || sort == "_cut")
		})
		if without || imitated {
			continue
		}
		for _, sort := range r.is {
			f.is[sort] = true
		}
		for _, sort := range r.mayBe {
			f.mayBe[sort] = true
		}
	}
}

// read spares a search from reading every ingredient again at each keystroke.
// It holds nothing of a household, and no food in it is changed.
var read struct {
	sync.Mutex
	foods map[string]*food
}

const mostRead = 30_000

func foodOf(i *recipe.Ingredient) *food {
	key := strings.Join(slices.Concat([]string{i.IngredientID, string(i.Extensions["x-name"])}, slices.Sorted(maps.Values(i.Display)), []string{""}, i.Allergens), "\x00")
	return readOnce(key, func() *food { return readFood(i) })
}

func readOnce(key string, afresh func() *food) *food {
	read.Lock()
	f := read.foods[key]
	read.Unlock()
	if f == nil {
		f = afresh()
		read.Lock()
		defer read.Unlock()
		if read.foods == nil || len(read.foods) >= mostRead {
			read.foods = map[string]*food{}
		}
		read.foods[key] = f
	}
	return f
}

func readFood(i *recipe.Ingredient) *food {
	// The id is read whole, since a dot may come inside a name: cw.ing.sesame.oil.
	_, id, _ := strings.Cut(i.IngredientID, ".")
	id = strings.TrimPrefix(id, "ing.")
	names := append(ingredient.Synonyms(i), id)
	for _, line := range i.Display {
		names = append(names, line)
	}
	f := foodNamed(names...)
	if f.known = isKnown(id); !f.known {
		f.add(terms(spelling.Words(strings.Join(i.Allergens, " and ")), false))
	}
	f.allergens = f.named()
	f.likely = i.Food().Allergens
	for _, name := range slices.Concat(names, i.Allergens) {
		f.likely |= draft.LikelyAllergens(name)
	}
	if f.freeOf = soldFreeOf(slices.AppendSeq([]string{id}, maps.Values(i.Display))); slices.Contains(f.freeOf, "dairy") {
		f.is["dairy"], f.known = false, false
	}
	return f
}

// harmless words say how a food comes, and hide no other food.
var harmless = spelling.Stems(`large medium small fresh ripe plain fine peeled chopped sliced diced grated softened melted of whole ground dried dry
	frozen canned tinned cooked raw red green yellow white black brown sweet juice oil powder flake seed leaf zest fillet breast thigh wing leg minced
	boneless skinless unsalted extra virgin عصير`)

func isKnown(name string) bool {
	if _, listed := ingredient.English(name); listed {
		return true
	}
	said := slices.DeleteFunc(terms(spelling.Words(name), true), func(r *row) bool { return slices.Contains(harmless, r.name) })
	return len(said) > 0 && !slices.ContainsFunc(said, func(r *row) bool {
		_, listed := ingredient.English(r.name)
		f, known := recipe.LookupFood("cw.ing." + r.name)
		plant := slices.Contains([]recipe.FoodKind{
			recipe.KindSpice, recipe.KindGrain, recipe.KindLegume, recipe.KindHerb, recipe.KindVegetableFirm, recipe.KindVegetableFruit,
		}, f.Kind)
		return !listed && rows()[keyOf(strings.Fields(r.name))] == nil && (!known || !plant)
	})
}

func (f *food) named() (set recipe.AllergenSet) {
	for sort := range f.is {
		// These stand for several groups, and the food is of one.
		if sort == "seafood" && (f.is["fish"] || f.is["shellfish"]) || sort == "shellfish" && (f.is["crustacean"] || f.is["mollusc"]) {
			continue
		}
		group, _ := recipe.ParseAllergen(sort)
		set |= group
	}
	return set
}

// A sought food is one that somebody has named.
type sought struct {
	// readings are the ways to take the name. A food matches one if it is all of it.
	readings [][]string
	// group is set if the name is that of a whole group of allergens, as lactose is and cheese is not.
	group recipe.AllergenSet
}

var groupNames = strings.Fields("gluten cereal crustacean shellfish seafood egg fish peanut soy milk dairy lactose nut tree celery mustard sesame sulphite sulfite lupin mollusc")

func seek(name string) sought {
	var s sought
	english, _ := ingredient.English(name)
	for _, name := range []string{name, english} {
		var reading []string
		for _, r := range terms(spelling.Words(name), true) {
			reading = append(reading, r.name)
		}
		if reading != nil {
			s.readings = append(s.readings, reading)
		}
		if !slices.ContainsFunc(reading, func(word string) bool { return !slices.Contains(groupNames, word) }) {
			group, _ := recipe.ParseAllergen(strings.Join(reading, " "))
			s.group |= group
		}
	}
	return s
}

func (s sought) in(f *food) (surely, perhaps bool) {
	for _, reading := range s.readings {
		surely = surely || !slices.ContainsFunc(reading, func(sort string) bool { return !f.is[sort] })
		perhaps = perhaps || !slices.ContainsFunc(reading, func(sort string) bool { return !f.is[sort] && !f.mayBe[sort] })
	}
	return surely || s.group != 0 && s.group&f.allergens != 0, perhaps
}
