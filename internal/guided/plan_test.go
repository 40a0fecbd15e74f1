package guided

import (
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

func TestAWrittenIngredientIsJudgedByItsWordsToo(t *testing.T) {
	for _, c := range []struct {
		id, line string
		want     recipe.FoodClass
	}{
		{"firakh", "1 whole chicken", recipe.ClassPoultry},
		{"dajaj", "1 دجاجة", recipe.ClassPoultry},
		{"dajaj", "دجاجة مسلوقة", recipe.ClassPoultry},
		{"broiler", "1", recipe.ClassPoultry},
		{"chicken_to_be_boiled", "", recipe.ClassPoultry},
		{"lahma", "500 g minced lamb", recipe.ClassGroundMeat},
		{"chicken_stock", "2 cups chicken stock", ""},
		{"chicken_canned", "1 tin of canned chicken", ""},
		{"onion", "1 onion, to go under the chicken", ""},
	} {
		written := recipe.Ingredient{IngredientID: "cw.ing." + c.id, Display: document.LangMap{"en": c.line}}
		if got, _ := recipe.LookupFood(riskiestID(&written)); got.Class != c.want {
			t.Errorf("%s, %q: got the class %q, want %q", c.id, c.line, got.Class, c.want)
		}
	}
}
