package draft_test

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

func recipeOf(t *testing.T, line string, yields ...string) *recipe.Recipe {
	t.Helper()
	d := draft.Draft{Name: "Dish", Yields: yields, Ingredients: []draft.Ingredient{{Written: line}}, Steps: []draft.Step{{Text: "Cook."}}}
	r, err := d.Recipe("en", "a test")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFoodsGetTheClassThatTheirSafetyChecksRestOn(t *testing.T) {
	for class, lines := range map[recipe.FoodClass][]string{
		recipe.ClassPoultry: {
			"2 lb boneless, skinless chicken thighs", "1 large (2 kg) chicken", "4 skin-on, bone-in breasts", "500g turkey mince", "8 drumsticks",
			"1 whole bird (chicken or duck)", "2 Cornish hens", "chicken, cut into 8 pieces", "1 chicken, roasted later", "1 kg chicken in stock",
			"1 chicken for stock", "2 lb chicken bones for broth", "soy sauce chicken", "4 plump, juicy chicken legs", "1 pack chicken tenders",
			"3 extra-large, corn-fed, free-range chicken breasts", "Chicken: 1 kg", "2 lemon-and-herb marinated chicken fillets", "2 duck breasts",
			"1 " + strings.Repeat("very ", 40) + "good chicken",
			"١ كيلو دجاج", "دجاجة كاملة", "٤ صدور دجاج مخلية", "نصف كيلو فراخ", "دجاج بالمرق", "٥٠٠ غ لحم دجاج مفروم", "كيلو من أفخاذ الدجاج", "بطة", "ديك رومي",
			"8 drumettes", "1 spatchcock", "Marinade: 500 g chicken", "كيلو جاج", "كبد وقوانص",
			"1 kilogram tavuk", "♥鶏モモ肉 500g前後", "400 g Hähnchenbrust", "1 poulet fermier",
		},
		recipe.ClassGroundMeat: {
			"1 lb minced beef", "500g mince", "500 g beef, minced", "1 lb lamb (ground)", "1 lb ground chuck", "1 lb 80/20 ground beef", "6 pork sausages",
			"1 lb meatloaf mix", "200 g chorizo", "500g lean beef mince (5% fat)", "٢٥٠ غرام لحم مفروم", "نصف كيلو لحمة ضاني مفرومة", "500 g Hackfleisch", "300 g kıyma",
		},
		recipe.ClassEggDish:   {"2 eggs", "3 large egg yolks", "4 chicken eggs", "2 free-range eggs, beaten", "1 egg white", "بيضتان", "٣ بيضات", "صفار بيضة", "2 Eier", "3 œufs"},
		recipe.ClassWholeMeat: {"2 ribeye steaks", "1 kg lamb shoulder", "كيلو لحم بقري", "1 kg beef, rubbed with ground pepper"},
		"": {
			"2 cups chicken stock", "1 l chicken or vegetable stock", "500 ml stock (chicken or vegetable)", "2 chicken stock cubes", "chicken bone broth",
			"1 can cream of chicken soup", "4 cups low-sodium chicken broth", "1 tsp chicken bouillon powder", "2 tbsp duck fat", "beef or chicken gravy",
			"200 g egg noodles", "1 eggplant", "4 burger buns", "2 tsp minced garlic", "1 tsp ground cumin", "2 cups cooked chicken", "1 tsp poultry seasoning",
			"1 tbsp oil, for the chicken", "2 cups water (or chicken stock)", "2 celery ribs", "12 egg roll wrappers", "1 tbsp steak seasoning",
			"كوبان مرق دجاج", "مكعب مرقة دجاج", "٣ أكواب من مرق الدجاج الساخن", "فلفل أبيض", "بقدونس مفروم", "بهارات دجاج", "جبن رومي", "500 ml Hühnerbrühe", "caldo de pollo",
		},
	} {
		for _, line := range lines {
			if i := recipeOf(t, line).Ingredients[0]; i.Food().Class != class {
				t.Errorf("%q became %s, of the class %q; want %q", line, i.IngredientID, i.Food().Class, class)
			}
		}
	}
}

func TestAllergensAreSuggested(t *testing.T) {
	for line, want := range map[string]string{
		"2 cups all-purpose flour": "cereals_gluten", "1 cup almond flour": "nuts", "rice noodles": "", "2 tbsp peanut butter": "peanuts",
		"1 tin coconut milk": "", "oil (or butter)": "milk", "1 tbsp soy sauce": "cereals_gluten soybeans", "a glass of white wine": "sulphites", "nutmeg": "",
		"1 tsp cream of tartar": "", "sour cream tartar sauce": "milk",
		"1 cup half-and-half": "milk", "white chocolate": "milk", "Grana Padano": "milk", "satay sauce": "peanuts", "2 naan": "cereals_gluten", "hollandaise": "eggs milk",
		"ملعقتان طحينة": "sesame", "كوب حليب": "milk", "كوب دقيق": "cereals_gluten", "دقيق ذرة": "", "فول سوداني محمص": "peanuts", "لوز وفستق": "nuts",
		"جوز الهند": "", "حليب جوز الهند": "", "جمبري مقشر": "crustaceans", "سمن أو زيت": "milk", "بيضة": "eggs",
	} {
		r := recipeOf(t, line)
		if got := strings.Join(r.Safety.Allergens.EU14, " "); got != want || string(r.Safety.Allergens.Extensions["x-status"]) != `"unreviewed"` {
			t.Errorf("%q: got %q, want %q, unreviewed", line, got, want)
		}
	}
}

func TestYield(t *testing.T) {
	for written, want := range map[string]float64{
		"4": 4, "Serves 4–6": 4, "six people": 6, "٦ أشخاص": 6, "4人分": 4, "12 muffins": 12, "24 biscuits (serves 8)": 8, "1 loaf|10 servings": 10,
		"": 0, "0": 0, "500 ml": 0, "2 cups": 0, "a crowd": 0, "1 9-inch pie": 1, "99999999": 0,
	} {
		r := recipeOf(t, "salt", written)
		if draft.YieldIsUnstated(r) != (want == 0) || r.Yield.Servings != max(want, 1) {
			t.Errorf("%q: got %+v, want %v", written, r.Yield, want)
		}
	}
}
