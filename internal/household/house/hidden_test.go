package house

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/recipe"
)

const (
	allergicTo   = `household.health.allergies {"allergens": ["%"]}`
	allergicAlso = `household.health.allergies {"otherFoods": ["%"]}`
	intolerantOf = `household.health.intolerances {"intolerances": ["%"]}`
	onMedicine   = `household.health.medications {"avoidWithFood": ["%"]}`
	keeping      = `household.health.diets {"diets": ["%"]}`
	pregnant     = `household.health.pregnancy {"pregnant": true}`
	withChild    = `household.people.children {"ageBands": ["%"]}`
)

func rule(t *testing.T, form, word string) *Rules {
	t.Helper()
	return rules(t, strings.ReplaceAll(form, "%", word))
}

func TestEverydayWording(t *testing.T) {
	for _, tc := range []struct{ form, word, want, foods string }{
		{allergicTo, "peanuts", "refused", "satay_sauce,arachis_oil,monkey_nuts,فستق العبيد"},
		{allergicTo, "sesame", "refused", "halva,baba_ganoush,gomasio,سيرج"},
		{allergicTo, "nuts", "refused", "marzipan,praline,amaretto"},
		{allergicTo, "milk", "refused", "lactose_free_milk,dairy_free_butter,أرز بلبن"},
		{allergicTo, "gluten", "refused", "gluten_free_pasta"},
		{allergicTo, "soy", "caution", "hoisin"},
		{allergicAlso, "kiwi fruit", "refused", "kiwi"},
		{allergicAlso, "kiwi allergy", "refused", "kiwi_fruit"},
		{allergicAlso, "حساسية الكيوي", "refused", "kiwi"},
		{allergicAlso, "peanut allergy", "refused", "peanut_butter"},
		{intolerantOf, "coeliac", "refused", "wheat_flour,spaghetti"},
		{intolerantOf, "Celiac disease", "refused", "barley"},
		{intolerantOf, "lactose intolerance", "refused", "cream,gluten_free_custard"},
		{intolerantOf, "lactose", "caution", "lactose_free_milk,حليب خالي من اللاكتوز"},
		{intolerantOf, "milk", "refused", "lactose_free_milk"},
		{intolerantOf, "gluten", "caution", "gluten_free_pasta,orzo"},
		{onMedicine, "grapefruit juice", "refused", "grapefruit,pomelo,seville_oranges"},
		{onMedicine, "grapefruit", "fine", "orange_juice,grapes"},
		{keeping, "gluten_free", "caution", "gluten_free_pasta,orzo,خبز خالي من الجلوتين"},
		{keeping, "gluten_free", "refused", "beer,gluten_free_pasta+soy_sauce,gluten_free_pasta+flour,wheat or gluten-free pasta,pasta that is not gluten-free,pasta (gluten-free if you like)"},
		{keeping, "dairy_free", "refused", "lactose_free_milk"},
		{keeping, "vegan", "caution", "plant_milk,dairy_free_butter,non_dairy_milk,vegan_cream_cheese,سمن نباتي"},
		{keeping, "vegan", "refused", "lactose_free_milk,dairy_free_mayonnaise,butter or vegan butter,plant_milk+butter,milk to plant"},
		{keeping, "halal", "refused", "dry_chardonnay,guinness,grappa,saucisson,٣ شرائح بيكون"},
		{keeping, "halal", "caution", "بيكون بقري,turkey_pepperoni"},
		{keeping, "halal", "fine", "root_beer,port_salut"},
		{pregnant, "", "refused", "foie_gras,liverwurst,raw_goat_milk"},
	} {
		for foods := range strings.SplitSeq(tc.foods, ",") {
			if got := verdict(rule(t, tc.form, tc.word), dishOf(foods)); got != tc.want {
				t.Errorf("%s, %s: %s, want %s", tc.word, foods, got, tc.want)
			}
		}
	}
}

func TestALabelOutranksAGuessAndNotAReview(t *testing.T) {
	for level, want := range map[recipe.Level]string{recipe.V0: "caution", recipe.V1: "refused"} {
		dish := dishOf("gluten_free_pasta+tomato")
		dish.Verification.Level, dish.Safety.Allergens.EU14 = level, []string{"cereals_gluten"}
		if got := verdict(rule(t, keeping, "gluten_free"), dish); got != want {
			t.Errorf("%s: %s, want %s", level, got, want)
		}
	}
}

func TestFoodsThatOnlyAWrittenStepNames(t *testing.T) {
	for _, tc := range []struct{ form, word, step, want string }{
		{allergicAlso, "kiwi", "Top with sliced kiwis.", "refused"},
		{allergicAlso, "kiwi", "يزين بالكيوي", "refused"},
		{allergicAlso, "kiwi", "Serve without kiwi.", "fine"},
		{allergicTo, "sesame", "Drizzle with tahini.", "refused"},
		{onMedicine, "grapefruit", "Squeeze a grapefruit over it.", "refused"},
		{keeping, "halal", "Fry in lard.", "caution"},
		{keeping, "vegetarian", "Mince the garlic.", "fine"},
		{pregnant, "", "Deglaze with white wine.", "caution"},
	} {
		dish := dishOf("rice")
		dish.Process.Nodes = []recipe.Node{{ID: "n1", Op: recipe.OpLegacyStep}}
		dish.Text = map[string]recipe.Text{"und": {Steps: map[string]string{"n1": tc.step}}}
		if got := verdict(rule(t, tc.form, tc.word), dish); got != tc.want {
			t.Errorf("%s, %q: %s, want %s", tc.word, tc.step, got, tc.want)
		}
	}
}

func TestNoYesInDoubt(t *testing.T) {
	for _, tc := range []struct{ form, word, no, yes string }{
		{allergicTo, "peanuts", "nut butter,فستق,rice 🥜", "rice"},
		{allergicTo, "sesame", "حمص,الزعتر", "chickpeas"},
		{allergicTo, "nuts", "amaretto,mortadella", "nutmeg"},
		{allergicAlso, "kiwi", "fruit,jelly", "apples"},
		{keeping, "gluten_free", "miso,corn flakes", "buckwheat"},
		{keeping, "vegan", "fresh pasta", "lentils"},
		{pregnant, "", "raw eggs,raw oysters,raw beef,brie,pâté,فسيخ,بيض نيء", "eggs,raw carrots,honey"},
		{withChild, "toddler", "raw egg", "honey,pizza"},
		{withChild, "infant", "honey", "rice"},
	} {
		for want, foods := range map[bool]string{false: tc.no, true: tc.yes} {
			for food := range strings.SplitSeq(foods, ",") {
				if yes, _ := rule(t, tc.form, tc.word).MayEat(food); yes != want {
					t.Errorf("%s, %s: %v", tc.word, food, yes)
				}
			}
		}
	}
}
