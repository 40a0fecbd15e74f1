package wish

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/recipe"
)

var (
	inEnglish = map[string]string{"": "A meal", "breakfast": "Breakfast", "lunch": "Lunch", "dinner": "Dinner", "cereals_gluten": "gluten", "nuts": "tree nuts"}
	inArabic  = map[string]string{
		"": "وجبة", "breakfast": "فطور", "lunch": "غداء", "dinner": "عشاء",
		"halal": "حلال", "kosher": "كوشر", "vegetarian": "نباتي", "vegan": "نباتي صرف", "pescatarian": "نباتي مع السمك",
		"gluten_free": "خالٍ من الغلوتين", "dairy_free": "خالٍ من الألبان", "lactose_free": "خالٍ من اللاكتوز", "nut_free": "خالٍ من المكسرات",
		"no_pork": "بدون لحم خنزير", "no_beef": "بدون لحم بقري", "no_alcohol": "بدون كحول",
		"cereals_gluten": "غلوتين", "crustaceans": "قشريات", "soybeans": "صويا", "nuts": "مكسرات", "sulphites": "كبريتيت", "lupin": "ترمس", "molluscs": "رخويات",
	}
	weekdays = [...]string{"الأحد", "الاثنين", "الثلاثاء", "الأربعاء", "الخميس", "الجمعة", "السبت"}
)

// Summary says what was understood, in English and Arabic.
func (w Wish) Summary() document.LangMap {
	en, ar := []string{cmp.Or(inEnglish[w.Meal], w.Meal)}, []string{cmp.Or(inArabic[w.Meal], w.Meal)}
	add := func(english, arabic string) { en, ar = append(en, english), append(ar, arabic) }
	if w.Dish != "" {
		add(`"`+w.Dish+`"`, "«"+w.Dish+"»")
	}
	if n := strconv.Itoa(w.Servings); w.Servings != 0 {
		add("for "+n, "عدد الأشخاص "+n)
	}
	if at := w.ServeAt; !at.IsZero() {
		add(at.Format("on Monday 2 January at 15:04"), "يوم "+weekdays[at.Weekday()]+at.Format(" 2006/01/02 الساعة 15:04"))
	}
	for _, diet := range w.Diets {
		add(strings.NewReplacer("_free", "-free", "_", " ").Replace(diet), cmp.Or(inArabic[diet], diet))
	}
	for _, group := range w.Allergens {
		add("no "+cmp.Or(inEnglish[group], group)+" (allergen)", "بدون "+foodInArabic(group)+" (مسبب حساسية)")
	}
	for _, name := range w.Avoid {
		add("no "+name, "بدون "+foodInArabic(name))
	}
	if w.Aim != nil {
		add("about "+showMoney(w.Aim), "حوالي "+showMoney(w.Aim))
	}
	if w.Budget != nil {
		add("at most "+showMoney(w.Budget), "بحد أقصى "+showMoney(w.Budget))
	}
	return document.LangMap{"en": strings.Join(en, ", ") + ".", "ar": strings.Join(ar, "، ") + "."}
}

func foodInArabic(name string) string {
	return cmp.Or(inArabic[name], ingredient.Names(&recipe.Ingredient{IngredientID: name})["ar"], house.InArabic(name))
}
