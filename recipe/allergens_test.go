package recipe

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
)

func TestParseAllergen(t *testing.T) {
	for want, names := range map[string]string{
		"cereals_gluten":        "cereals_gluten,gluten,Wheat",
		"eggs":                  "egg,Eggs, EGGS ",
		"nuts":                  "nuts,tree_nuts,Tree-Nut,almonds",
		"peanuts":               "peanut,groundnuts",
		"crustaceans":           "crustacean_shellfish,prawns",
		"crustaceans, molluscs": "shellfish",
		"soybeans":              "soy,soya,soybeans",
		"milk":                  "dairy,lactose",
		"sulphites":             "sulfites,sulphur dioxide",
		"":                      ",glutten,kiwi,eggs and milk,gluten free,coconut milk",
	} {
		for name := range strings.SplitSeq(names, ",") {
			if set, ok := ParseAllergen(name); set.String() != want || ok != (want != "") {
				t.Errorf("%q: got %q, %v; want %q", name, set, ok, want)
			}
		}
	}
	for _, group := range allergenGroups {
		if set, _ := ParseAllergen(group.name); set.String() != group.name {
			t.Errorf("%s reads as %q", group.name, set)
		}
	}
}

func TestAllergens(t *testing.T) {
	all, none := AllergenSet(1<<len(allergenGroups)-1).String(), []string{}
	for _, tc := range []struct {
		name              string
		level             Level
		lists             AllergenLists
		ingredient        Ingredient
		present, unstated string
	}{
		{name: "reviewed and free", level: V1, lists: AllergenLists{EU14: none}},
		{name: "every list counts", level: V2, lists: AllergenLists{EU14: []string{"eggs"}, US9: []string{"tree_nuts"}, MayContain: []string{"traces of Sesame"}}, present: "eggs, nuts, sesame"},
		{name: "an ingredient's list", level: V1, lists: AllergenLists{EU14: none}, ingredient: Ingredient{Allergens: []string{"celery"}}, present: "celery"},
		{name: "an ingredient's name", level: V1, lists: AllergenLists{EU14: none}, ingredient: Ingredient{IngredientID: "cw.ing.peanut_butter"}, present: "peanuts"},
		{name: "a dotted name", level: V1, lists: AllergenLists{EU14: none}, ingredient: Ingredient{IngredientID: "cw.ing.sesame.oil"}, present: "sesame"},
		{name: "only the US list", level: V1, lists: AllergenLists{US9: none}, unstated: "cereals_gluten, celery, mustard, sulphites, lupin, molluscs"},
		{name: "no list", level: V3, unstated: all},
		{name: "unreviewed", level: V0, lists: AllergenLists{EU14: none}, unstated: all},
		{name: "marked unreviewed", level: V1, lists: AllergenLists{EU14: none, Extensions: document.Extensions{"x-status": document.Raw(`"unreviewed"`)}}, unstated: all},
		{name: "a made-up level", level: "draft", lists: AllergenLists{EU14: none}, unstated: all},
		{name: "a name we cannot read", level: V1, lists: AllergenLists{EU14: none, MayContain: []string{"seasame"}}, unstated: all},
	} {
		r := Recipe{Verification: Verification{Level: tc.level}, Safety: Safety{Allergens: tc.lists}, Ingredients: []Ingredient{tc.ingredient}}
		if present, unstated := r.Allergens(); present.String() != tc.present || unstated.String() != tc.unstated {
			t.Errorf("%s: present %q, unstated %q", tc.name, present, unstated)
		}
	}
}
