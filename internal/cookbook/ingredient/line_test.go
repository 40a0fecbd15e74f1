package ingredient

import (
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

func recipeOf(t *testing.T, level, ingredients string) *recipe.Recipe {
	t.Helper()
	doc, err := document.Parse("recipe", []byte(`{"verification": {"level": "`+level+`"}, "yield": {"servings": 4}, "ingredients": [`+ingredients+`]}`))
	if err != nil {
		t.Fatal(err)
	}
	r, err := recipe.Decode(doc)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestLines(t *testing.T) {
	const (
		butter = `{"ingredientId": "cw.ing.butter", "qty": {"value": 40, "unit": "g"}, "display": {"en": "40 g soft butter", "ar": "40 غ زبدة"}}`
		water  = `{"ingredientId": "cw.ing.hot_water", "qty": {"value": 1, "unit": "cup"}, "display": {"en": "roughly 5 cups"}}`
		milk   = `{"ingredientId": "cw.ing.milk", "qty": {"value": 1.5, "unit": "cup"}, "display": {"en": "1 1/2 cups"}}`
		salt   = `{"ingredientId": "cw.ing.salt", "qty": {"value": 5, "unit": "g"}, "toTaste": true, "display": {"en": "1 tsp salt"}}`
		unread = `{"ingredientId": "cw.ing.mint", "qty": {"value": 0, "unit": "pcs"}, "x-amount": "unread", "display": {"en": "some mint"}}`
		mute   = `{"ingredientId": "cw.ing.mint", "qty": {"value": 0, "unit": "pcs"}}`
		span   = `{"ingredientId": "cw.ing.honey", "qty": {"value": 2, "unit": "tbsp"}, "x-range": {"min": 2, "max": 3}, "x-name": {"en": "honey"}, "display": {"en": "2-3 tbsp honey"}}`
		cumin  = `{"ingredientId": "cw.ing.cumin_ground", "qty": {"value": 3, "unit": "g"}, "display": {"en": "1½ tsp ground cumin"}}`
		fixed  = `{"ingredientId": "cw.ing.oil", "qty": {"value": 500, "unit": "ml"}, "scaling": "fixed"}`
		spread = `{"ingredientId": "cw.ing.peanut_butter", "qty": {"value": 600, "unit": "g"}, "x-name": 7, "x-range": "wide"}`
	)
	for _, c := range []struct {
		level, ingredient, lang string
		servings                float64
		want                    string
	}{
		{"V1", butter, "en", 0, "40 g soft butter||"},
		{"V1", butter, "en", 4, "40 g soft butter||"},
		{"V1", butter, "en", 7, "butter|70 g|40 g soft butter"},
		{"V1", butter, "ar", 7, "زبدة|70 غ|"},
		{"V0", water, "en", 4, "hot water|roughly 5 cups|"},
		{"V0", water, "en", 8, "hot water|roughly 5 cups||unscaled"},
		{"V0", milk, "en", 8, "milk|3 cups|"},
		{"V1", salt, "en", 8, "1 tsp salt|||unscaled"},
		{"V0", unread, "en", 8, "some mint|||unscaled"},
		{"V0", mute, "en", 4, "mint||"},
		{"V0", span, "en", 6, "honey|3–4½ tbsp|"},
		{"V0", span, "ar", 4, "عسل|2 إلى 3 ملاعق كبيرة|2-3 tbsp honey"},
		{"V1", cumin, "en", 6, "ground cumin|2¼ tsp|"},
		{"V1", fixed, "en", 8, "vegetable oil|500 ml||unscaled"},
		{"V1", spread, "ar", 8, "peanut butter|1.2 كغ|"},
	} {
		lines, err := Lines(recipeOf(t, c.level, c.ingredient), c.servings, c.lang)
		if err != nil {
			t.Fatal(err)
		}
		got := lines[0].Food.Text + "|" + lines[0].Amount.Text + "|" + lines[0].Original.Text
		if lines[0].Unscaled {
			got += "|unscaled"
		}
		if got != c.want {
			t.Errorf("for %v in %s: got %q, want %q", c.servings, c.lang, got, c.want)
		}
	}
}

func TestAmounts(t *testing.T) {
	for _, c := range []struct {
		value           float64
		unit            recipe.Unit
		english, arabic string
	}{
		{262.5, recipe.Gram, "265 g", "265 غ"},
		{999.7, recipe.Gram, "1 kg", "1 كغ"},
		{0.004, recipe.Gram, "0.004 g", "0.004 غ"},
		{1750, recipe.Millilitre, "1.75 l", "1.75 لتر"},
		{0.25, recipe.Kilogram, "250 g", "250 غ"},
		{1.75, recipe.Teaspoon, "1¾ tsp", "1 و¾ ملعقة صغيرة"},
		{0.02, recipe.Teaspoon, "0.02 tsp", "0.02 ملعقة صغيرة"},
		{12, recipe.Teaspoon, "4 tbsp", "4 ملاعق كبيرة"},
		{0.125, recipe.Cup, "2 tbsp", "ملعقتان كبيرتان"},
		{0.66, recipe.Cup, "⅔ cup", "⅔ كوب"},
		{1.98, recipe.Cup, "2 cups", "كوبان"},
		{10.5, recipe.Pieces, "10½", "10 و½"},
	} {
		if en, ar := amount(c.value, c.value, c.unit, false), amount(c.value, c.value, c.unit, true); en != c.english || ar != c.arabic {
			t.Errorf("%v %s is %q and %q, want %q and %q", c.value, c.unit, en, ar, c.english, c.arabic)
		}
	}
}

func TestNoTwoFoodsShareAName(t *testing.T) {
	for line := range strings.Lines(foodTable) {
		cells := strings.Split(strings.TrimSpace(line), " | ")
		if strings.HasPrefix(line, "#") {
			continue
		}
		for name := range strings.SplitSeq(cells[0]+", "+cells[1], ", ") {
			f := foods()[keyOf(name)]
			if !slices.Equal(f.english, strings.Split(cells[0], ", ")) {
				t.Errorf("%q is also %s", name, f.english[0])
			}
			if f.stockedAs != "" && foods()[keyOf(f.stockedAs)] == nil {
				t.Errorf("%q is stocked as an unknown food", name)
			}
		}
	}
}
