package pantry

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

func TestAmountsInEverydayWords(t *testing.T) {
	for text, want := range map[string]string{
		"500g": "500 g", "1.5 l": "1.5 l", "6": "6 pcs", "6 pcs": "6 pcs", "2 litres": "2 l", "1,5l": "1.5 l", "1/2kg": "0.5 kg", "2 cups": "2 cup", "2lb": "907.18 g",
		"١ لتر": "1 l", "2x400g": "800 g", "a dozen": "12 pcs", "2 tins": "", "1,500g": "", "2-3": "", "0": "", "-1": "", "5 cm": "", "lots": "",
	} {
		q, err := ParseAmount(text)
		if got := fmt.Sprint(q.Value, " ", q.Unit); err == nil && got != want || err != nil && want != "" {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestALabelsQualifiersLeaveAFoodWhatItIs(t *testing.T) {
	k := newKitchen(t)
	for _, tc := range []struct{ name, food, place string }{
		{"Semi-skimmed milk", "milk", "fridge"},
		{"UHT milk", "milk", "pantry"},
		{"لبن كامل الدسم", "milk", "fridge"},
		{"large free-range eggs", "eggs", "fridge"},
		{"Greek yoghurt", "yogurt", "fridge"},
		{"frozen chicken breasts", "chicken", "freezer"},
		{"ice cream", "ice cream", "freezer"},
		{"cheddar", "cheddar", "fridge"},
		{"peanut butter", "peanut butter", "pantry"},
		{"organic single cream", "cream", "fridge"},
		{"كريمة طبخ", "cream", "fridge"},
		{"زيت دوار الشمس", "vegetable oil", "pantry"},
		{"صلصة صويا خفيفة", "soy sauce", "pantry"},
		{"sour cream", "sour cream", "fridge"},
		{"soft cheese", "soft cheese", "fridge"},
		{"oat milk", "oat milk", "pantry"},
	} {
		item := k.entry(k.add(tc.name, 100, "g", Change{})).Item
		if !keysOf(tc.food)[item.Food().Key] || item.Storage != tc.place || item.Name("en") != tc.name {
			t.Errorf("%s: got %q in the %s", tc.name, item.Food().Key, item.Storage)
		}
	}
}

// Someone shops from a recipe's list, and tells the pantry in the same words.
func TestABundledRecipesOwnWordsCountForItsFoods(t *testing.T) {
	notTheName := regexp.MustCompile(`^[\d½¾]+ (?:g |ml |tsp |tbsp |more tbsp of the )?|very |cold | \(.*\)|(?:,| with | of \d).*`)
	for _, id := range cookbook.RecipeNames() {
		doc, _ := cookbook.Recipe(id)
		var r recipe.Recipe
		if err := doc.Decode(&r); err != nil {
			t.Fatal(err)
		}
		for _, i := range r.Ingredients {
			written := notTheName.ReplaceAllString(i.Display["en"], "")
			names := strings.Split(written, " or other ")
			if first, second, isChoice := strings.Cut(written, " or "); isChoice && len(names) == 1 {
				names = []string{first + second[strings.LastIndexByte(second, ' '):], second} // sunflower or rapeseed oil
			}
			for _, name := range names {
				if got, want := NewItem(name, i.Qty).Food().Key, ingredient.StockOf(&i).Key; got != want {
					t.Errorf("%s: %q is stocked as %q, and the recipe takes %q", id, name, got, want)
				}
			}
		}
	}
}
