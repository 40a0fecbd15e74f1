package cookbook_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

func shelfOf(t *testing.T, docs ...*document.Document) *cookbook.Shelf {
	files := map[string][]byte{}
	for _, doc := range docs {
		files[doc.Name()+".json"] = doc.Bytes()
	}
	shelf, leftOut, err := cookbook.ReadShelf(folderOf(t, files), conformance.KindRecipe)
	if err != nil || leftOut != nil {
		t.Fatal(err, leftOut)
	}
	return shelf
}

func found(x *cookbook.Index, q cookbook.Query) string {
	var names []string
	for _, e := range x.Search(q) {
		names = append(names, e.Name)
	}
	return strings.Join(names, " ")
}

func TestSearchOverlooksSpelling(t *testing.T) {
	x := shelfOf(t, soup("other"), soup("dish", set("dish", object{
		"names": object{"fr": "Crème brûlée", "ar": "أُرزّ باللبن والحلوى المصرية", "de": "Grießbrei", "zh": "焦糖布丁"}, "cuisine": []string{"EG"},
	}))).Index()
	for _, words := range []string{"CREME brulee", "brûlée", "bru\u0302le\u0301e", "griessbrei", "ارز", "الأرز", "لبن", "حلوي", "مصريه", "لـبـن", "布丁", "egypt", "Egyptian carrots", "crem"} {
		if got := found(x, cookbook.Query{Words: words}); got != "dish" {
			t.Errorf("%q found %q", words, got)
		}
	}
	for _, words := range []string{"brulee chicken", "***", "ul"} {
		if got := found(x, cookbook.Query{Words: words}); got != "" {
			t.Errorf("%q found %q", words, got)
		}
	}
}

func TestTheBestMatchComesFirst(t *testing.T) {
	x := cookbook.Recipes().Index()
	for words, want := range map[string]string{
		"tomatoes": "tomato-soup chana-masala",
		"egg":      "poached-eggs swedish-meatballs grilled-vegetables",
		"chicken":  "chicken-stock roast-chicken",
		"zucchini": "grilled-vegetables",
	} {
		if got := found(x, cookbook.Query{Words: words}); got != want {
			t.Errorf("%q found %q, want %q", words, got, want)
		}
	}
}

func TestOnlyAReviewedListRulesAnAllergenOut(t *testing.T) {
	lists := func(allergens object) func(object) {
		return func(r object) { r["safety"].(object)["allergens"] = allergens }
	}
	milk := []string{"milk"}
	x := shelfOf(t,
		soup("reviewed"),
		soup("unlisted", lists(object{})),
		soup("unreviewed", lists(object{"eu14": milk, "x-status": "unreviewed"})),
		soup("written", set("verification", object{"level": "V0"}), set("text", object{"en": object{"title": "Soup"}}),
			set("process", object{"nodes": []object{{"id": "n1", "op": "cw.op.legacy_step", "params": object{"sourceStep": 1}}}}),
			set("safety", object{"hazards": []any{}, "allergens": object{"eu14": milk}, "supervision": object{"default": "presence_required"}, "abort": object{"steps": []string{"heat_off"}}})),
		soup("american", lists(object{"us9": milk})),
		soup("traces", lists(object{"eu14": milk, "mayContain": []string{"Sesame seeds"}})),
	).Index()
	for name, want := range map[string]string{"sesame": "american reviewed", "celery": "reviewed traces", "milk": ""} {
		set, _ := recipe.ParseAllergen(name)
		if got := found(x, cookbook.Query{FreeOf: set}); got != want {
			t.Errorf("free of %s: got %q, want %q", name, got, want)
		}
	}
}

func TestParseCuisine(t *testing.T) {
	for name, want := range map[string]string{"eg": "EG", "Egypt": "EG", "مصر": "EG", "الأردن": "JO", "germany": "DE", "UK": "GB", "french": "FR", "": "", "ZZ": ""} {
		if got, _ := cookbook.ParseCuisine(name); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func TestPantry(t *testing.T) {
	matches, unused := cookbook.NewPantry(cookbook.Recipes()).Matches([]string{"Oats", "الحليب", "caster sugar", "salt", "peanut butter"})
	var lacks []string
	for _, food := range matches[1].Lacks {
		lacks = append(lacks, food.Names["en"])
	}
	if matches[0].Name != "steel-cut-oats" || len(matches[0].Lacks) != 0 || !slices.Equal(lacks, []string{"flour", "yeast", "olive oil"}) {
		t.Errorf("the best are %s and %s, which lacks %v", matches[0].Name, matches[1].Name, lacks)
	}
	if !slices.Equal(unused, []string{"peanut butter"}) {
		t.Errorf("unused: %v", unused)
	}
}

func TestEveryBundledFoodHasAnArabicName(t *testing.T) {
	for _, e := range cookbook.Recipes().Entries() {
		for _, item := range e.Recipe().Ingredients {
			if ingredient.Names(&item)["ar"] == "" {
				t.Errorf("%s has none", item.IngredientID)
			}
		}
	}
}
