package house

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

// labels are the words on a packet, and what they say that it is free of.
var labels = []struct{ freeOf, phrases string }{
	{"gluten", "gluten free, خال من الجلوتين, خالي من الجلوتين, خالية من الجلوتين, خالي من الغلوتين, بدون جلوتين"},
	{"lactose", "lactose free, خال من اللاكتوز, خالي من اللاكتوز, خالية من اللاكتوز, بدون لاكتوز"},
	{"dairy lactose", "dairy free, non dairy, nondairy, vegan, plant based, plant milk, plant butter, plant cream, " +
		"حليب نباتي, لبن نباتي, سمن نباتي, سمنة نباتية, زبدة نباتية, كريمة نباتية"},
}

// hedges leave the cook a choice, or bring in a second food.
var hedges = spelling.Stems("or and with plus if for use not أو و مع غير")

// soldFreeOf believes no line of an ingredient if any of them hedges.
func soldFreeOf(lines []string) (freeOf []string) {
	for _, line := range lines {
		words := spelling.Stems(line)
		if strings.ContainsAny(line, "(/") || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(hedges, word) }) {
			return nil
		}
		for _, label := range labels {
			for phrase := range strings.SplitSeq(label.phrases, ", ") {
				if strings.Contains(" "+strings.Join(words, " ")+" ", " "+strings.Join(spelling.Stems(phrase), " ")+" ") {
					freeOf = append(freeOf, strings.Fields(label.freeOf)...)
				}
			}
		}
	}
	return freeOf
}

// standIn returns an ingredient such as gluten-free pasta, if those are the only
// sign of an allergen. An import's lists are guessed from the same names, so only
// reviewed ones count against it. No allergy is judged this way.
func (d *dish) standIn(of recipe.AllergenSet, label string) *recipe.Ingredient {
	labelled := func(f *food) bool { return slices.Contains(f.freeOf, label) }
	found := d.first(labelled)
	if found == nil || of&d.present == 0 || d.first(func(f *food) bool { return (f.allergens|f.likely)&of != 0 && !labelled(f) }) != nil {
		return nil
	}
	if listed, _ := (&recipe.Recipe{Safety: d.Safety}).Allergens(); listed&of != 0 && d.Verification.Level != recipe.V0 {
		return nil
	}
	return found
}

var (
	complaints = spelling.Stems("allergy allergic to intolerance intolerant sensitivity disease products حساسية عدم تحمل من مرض")
	coeliac    = spelling.Stems("coeliac celiac سيلياك جلوتين غلوتين")
	juice      = spelling.Stems("juice عصير")
)

// foodBehind reads what people write for what a body cannot have. A leaflet's
// "grapefruit juice" is in the fruit too.
func foodBehind(name string) string {
	without := func(words, stems []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(stems, spelling.Stem(word)) })
	}
	words := without(spelling.Words(name), complaints)
	switch fruit := without(words, juice); {
	case len(words) == 0:
		return name
	case len(without(words, coeliac)) == 0:
		return "gluten"
	case rows()[keyOf(fruit)] != nil:
		words = fruit
	}
	return strings.Join(words, " ")
}
