package wish

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/recipe"
)

// now is a Monday.
var now = time.Date(2026, 10, 5, 10, 0, 0, 0, time.FixedZone("", 3*3600))

// brief writes a wish, and the gaps that are about words, on one line.
func brief(w Wish, gaps []Gap) string {
	parts := []string{w.Meal}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(w.Dish != "", "'%s'", w.Dish)
	add(w.Servings != 0, "x%d", w.Servings)
	add(!w.ServeAt.IsZero(), "%s", w.ServeAt.Format("Mon 15:04"))
	add(w.Diets != nil, "%v", w.Diets)
	add(w.Allergens != nil, "!%v", w.Allergens)
	add(w.Avoid != nil, "-%v", w.Avoid)
	if w.Aim != nil {
		add(true, "~%s", showMoney(w.Aim))
	}
	if w.Budget != nil {
		add(true, "<%s", showMoney(w.Budget))
	}
	for _, g := range gaps {
		add(g.Words != "", "%s?(%s)", g.Field, g.Words)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// The sentences are model-written.
var sentences = [][2]string{
	{"dinner for 5 at 19:30, halal, under 20 USD", "dinner x5 Mon 19:30 [halal] <20 USD"},
	{"koshari for four tomorrow 7.30pm, no peanuts, about $15, at most $20", "'koshari' x4 Tue 19:30 ![peanuts] ~15 USD <20 USD"},
	{"dinner at 7", "dinner Mon 19:00"},
	{"Breakfast at 8 tomorrow for 2", "breakfast x2 Tue 08:00"},
	{"lunch for 3 at 1 max 12,50 €", "lunch x3 Mon 13:00 <12.50 EUR"},
	{"I'd like chicken and rice for 6 people tonight at 8, $30 tops", "'chicken and rice' x6 Mon 20:00 <30 USD"},
	{"can you make a vegan lasagna for 2 adults and 3 kids on Friday at 6 p.m.?", "'lasagna' x5 Fri 18:00 [vegan]"},
	{"something quick for two in 45 minutes", "'quick' x2 Mon 10:45"},
	{"soup in an hour, just me", "'soup' x1 Mon 11:00"},
	{"DINNER FOR 4 AT HALF PAST SEVEN UNDER 200 NOK", "dinner x4 Mon 19:30 <200 NOK"},
	{"supper at quarter to 8", "dinner Mon 19:45"},
	{"lunch at noon, serves 8, no more than 1,200 EGP", "lunch x8 Mon 12:00 <1200 EGP"},
	{"dinner for 7pm", "dinner Mon 19:00"},
	{"dinner for 4 7pm $25 CAD", "dinner x4 Mon 19:00 <25 CAD"},
	{"dinner around 7pm about $15 max $20", "dinner Mon 19:00 ~15 USD <20 USD"},
	{"2026-10-08 18:00, family of 5, budget: 40 eur", "x5 Thu 18:00 <40 EUR"},
	{"at 06:30", "Tue 06:30"},
	{"about 10 GBP, under £15", "~10 GBP <15 GBP"},
	{"gluten-free pasta", "'pasta' [gluten_free]"},
	{"no nuts", "![peanuts nuts]"},
	{"no tree nuts", "![nuts]"},
	{"no eggs, milk or sesame", "![eggs milk sesame]"},
	{"no eggs, soy, dairy", "![eggs soybeans milk]"},
	{"egg and dairy free", "![eggs milk]"},
	{"chicken, dairy free", "'chicken' [dairy_free]"},
	{"my son is allergic to shellfish", "![crustaceans molluscs]"},
	{"my wife has a peanut allergy", "![peanuts]"},
	{"allergies: sesame, fish", "![sesame fish]"},
	{"koshari w/o onions and garlic for 3", "'koshari' x3 -[onions garlic]"},
	{"no pork no alcohol", "[no_pork no_alcohol]"},
	{"anything but mushrooms please", "-[mushrooms]"},
	{"no meat, no kiwi", "-[meat kiwi]"},
	{"no coconut milk", "-[coconut milk]"},
	{"dinner, no allergies", "dinner"},

	{"no xyz", "restriction?(no xyz)"},
	{"koshari no xyz for 4", "'koshari' x4 restriction?(no xyz)"},
	{"nothing my son is allergic to", "restriction?(nothing my son is allergic to)"},
	{"not halal", "restriction?(not halal)"},
	{"non-vegetarian", "restriction?(non-vegetarian)"},
	{"no halal", "restriction?(no halal)"},
	{"halal is not needed", "restriction?(halal is not needed)"},
	{"not gluten free", "restriction?(not gluten free)"},
	{"I'm not allergic to nuts", "restriction?(I'm not allergic to nuts)"},
	{"no nut allergy", "restriction?(no nut allergy)"},
	{"no peanuts or xyz", "![peanuts] restriction?(no peanuts or xyz)"},
	{"no nuts except almonds", "![peanuts nuts] restriction?(no nuts except almonds)"},
	{"no pork, chicken", "[no_pork] words?(chicken)"},
	{"no halal or kosher", "restriction?(no halal or kosher)"},
	{"peanut allergy, eggs", "![peanuts] words?(eggs)"},
	{"dinner, gluten", "dinner words?(gluten)"},
	{"no oil", "restriction?(no oil)"},
	{"eggs are not ok", "restriction?(eggs are not ok)"},
	{"peanuts? no", "restriction?(no) words?(peanuts)"},
	{"eggs make him sick", "words?(eggs make him sick)"},
	{"wihtout peanuts", "words?(wihtout peanuts)"},
	{"sin gluten", "words?(sin gluten)"},
	{"vegitarian dinner", "dinner words?(vegitarian)"},
	{"soup 🚫🥜", "words?(soup 🚫🥜)"},
	{"pizza -cheese", "words?(pizza -cheese)"},
	{"low sodium", "restriction?(low sodium)"},
	{"xyz-free", "restriction?(xyz-free)"},
	{"dinner, not at 7pm", "dinner restriction?(not at 7pm)"},
	{"at least $20", "restriction?(at least $20)"},
	{"bibimbap for 2", "x2 words?(bibimbap)"},

	{"for 4 at 7", "x4 serveAt?(at 7)"},
	{"tomorrow", "serveAt?(tomorrow)"},
	{"today at 8am", "serveAt?(today at 8am)"},
	{"breakfast at 9", "breakfast serveAt?(at 9)"},
	{"next friday 7pm", "serveAt?(next friday 7pm)"},
	{"at 25:00", "serveAt?(at 25:00)"},
	{"2026-11-01 19:00", "serveAt?(2026-11-01 19:00)"},
	{"dinner 7", "dinner words?(7)"},
	{"under £20", "budget?(under £20)"},
	{"under 20", "budget?(under 20)"},
	{"under 1.500 EUR", "budget?(under 1.500 EUR)"},
	{"about $30, under $20", "<20 USD aim?(about $30)"},
	{"$5 each", "words?($5 each)"},
	{"under 30 minutes", "words?(under 30 minutes)"},
	{"for 4-6", "words?(4-6)"},
	{"for 4, for 6", "servings?(for 4 for 6)"},
	{"for 0", "servings?(for 0)"},
	{"lunch, dinner", "meal?(lunch dinner)"},

	{"عشاء لخمسة أشخاص الساعة ٧:٣٠، حلال، أقل من ٢٠ دولار", "dinner x5 Mon 19:30 [halal] <20 USD"},
	{"عايز كشري لـ٤ بكرة الساعة ٨ مساءً من غير بصل", "'كشري' x4 Tue 20:00 -[onions]"},
	{"غداء لشخصين غداً الساعة ٢ بحد أقصى ٣٠٠ جنيه مصري", "lunch x2 Tue 14:00 <300 EGP"},
	{"عشاء غدا الساعة السابعة والنصف", "dinner Tue 19:30"},
	{"غدا بكرة الساعة ٣", "lunch Tue 15:00"},
	{"فطار يوم الجمعة الساعة ٩ إلا ربع", "breakfast Fri 08:45"},
	{"شوربة عدس بعد ساعتين", "'شوربة عدس' Mon 12:00"},
	{"بدون فول سوداني وبيض", "![peanuts eggs]"},
	{"ابني عنده حساسية من المكسرات والسمسم", "![peanuts nuts sesame]"},
	{"ملوخية بدون لحمة ولا ثوم", "'ملوخية' -[meat garlic]"},
	{"نباتي وخالي من الجلوتين", "[vegetarian] ![cereals_gluten]"},
	{"حوالي ١٢٫٥ يورو ولا يزيد عن ۱۵ يورو", "~12.5 EUR <15 EUR"},
	{"مش حلال", "restriction?(مش حلال)"},
	{"غير نباتي", "restriction?(غير نباتي)"},
	{"بدون حاجات غريبة", "restriction?(بدون حاجات غريبة)"},
	{"ابني مبياكلش بيض", "words?(ابني مبياكلش بيض)"},
	{"أقل من ٢٠٠ جنيه", "budget?(أقل من ٢٠٠ جنيه)"},
	{"غدا الساعة 14:00", "serveAt?(غدا الساعة 14:00)"},
}

func TestRead(t *testing.T) {
	for _, c := range sentences {
		w, gaps := Read(c[0], now)
		if got := brief(w, gaps); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
		if err := w.checkLimits(); err != nil || len(gaps) == 0 && w.Check(now) != nil {
			t.Errorf("%s: %v, %v", c[0], err, w.Check(now))
		}
	}
}

func TestAnUnknownWordIsAskedAboutWhereverItStands(t *testing.T) {
	for _, c := range sentences {
		words := strings.Fields(c[0])
		for i := range len(words) + 1 {
			text := strings.Join(words[:i], " ") + " qzqz " + strings.Join(words[i:], " ")
			if w, gaps := Read(text, now); strings.Contains(w.Dish, "qzqz") || !strings.Contains(brief(w, gaps), "qzqz") {
				t.Errorf("%s: %s", text, brief(w, gaps))
			}
			Read(strings.Join(words[:i], " "), now)
			Read(strings.Join(words[i:], " "), now)
		}
	}
}

func TestALongTextIsNotReadInPart(t *testing.T) {
	w, gaps := Read(strings.Repeat("soup ", 100)+"no eggs", now)
	if !reflect.DeepEqual(w, Wish{}) || len(gaps) != 4 || gaps[0].Field != FieldRestriction {
		t.Error(brief(w, gaps))
	}
}

func TestAnswer(t *testing.T) {
	const refused = ""
	// With no field, the answer is to the text's first gap.
	for _, c := range []struct{ text, field, answer, want string }{
		{"tomorrow at 7", "", "pm", "Tue 19:00"},
		{"tomorrow", "", "19:30", "Tue 19:30"},
		{"tomorrow", "", "7", refused},
		{"next friday 7pm", "", "friday", "Fri 19:00"},
		{"tomorow at 7pm", "", "tomorrow", "Tue 19:00"},
		{"under £20", "", "GBP", "<20 GBP"},
		{"under 20", "", "skip", refused},
		{"no xyz", "", "kiwi and sesame", "![sesame] -[kiwi]"},
		{"no xyz", "", "eggs and xyz", refused},
		{"no xyz", "", "no", refused},
		{"no xyz", "", "", refused},
		{"soup, not halal", "", "skip", "'soup'"},
		{"bibimbap", "", "dish", "'bibimbap'"},
		{"bibimbap", "", "yes", refused},
		{"sin gluten", "", "no gluten", "![cereals_gluten]"},
		{"", FieldServings, "٥", "x5"},
		{"", FieldServings, "101", refused},
		{"", FieldServings, "4, no eggs", refused},
		{"", FieldServeAt, "2026-10-05T16:30:00Z", "Mon 19:30"},
		{"dinner", FieldServeAt, "7", "dinner Mon 19:00"},
		{"about 15 EUR", FieldBudget, "20", "~15 EUR <20 EUR"},
		{"", FieldBudget, "20", refused},
		{"", FieldBudget, "-5 USD", refused},
		{"", FieldAim, "15.00 USD", "~15.00 USD"},
		{"under $10", FieldAim, "15 USD", refused},
		{"halal", FieldDiets, "no_pork,gluten_free", "[halal no_pork gluten_free]"},
		{"", FieldDiets, "fish", refused},
		{"", FieldAllergens, "cereals_gluten, soybeans", "![cereals_gluten soybeans]"},
		{"", FieldAvoid, "باذنجان", "-[aubergine]"},
		{"", FieldDish, "cake without nuts", refused},
		{"", FieldMeal, "Lunch", "lunch"},
	} {
		w, gaps := Read(c.text, now)
		gap, before := Gap{Field: c.field}, brief(w, nil)
		if c.field == "" {
			gap = gaps[0]
		}
		err := w.Answer(gap, c.answer, now)
		if got := brief(w, nil); (err != nil) != (c.want == refused) || err != nil && got != before || err == nil && got != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

func TestCheck(t *testing.T) {
	for want, spoil := range map[string]func(*Wish){
		"servings": func(w *Wish) { w.Servings = 101 },
		"passed":   func(w *Wish) { w.ServeAt = now },
		"7 days":   func(w *Wish) { w.ServeAt = now.Add(Horizon + time.Second) },
		"budget":   func(w *Wish) { w.Budget = nil },
		"keto":     func(w *Wish) { w.Diets = []string{"keto"} },
		"xyz":      func(w *Wish) { w.Allergens = []string{"xyz"} },
	} {
		w, _ := Read(sentences[0][0], now)
		spoil(&w)
		if err := w.Check(now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestSummary(t *testing.T) {
	w, _ := Read(sentences[1][0], now)
	if got := w.Summary(); got["en"] != `A meal, "koshari", for 4, on Tuesday 6 October at 19:30, no peanuts (allergen), about 15 USD, at most 20 USD.` ||
		!strings.Contains(got["ar"], "يوم الثلاثاء 2026/10/06 الساعة 19:30، بدون فول سوداني") {
		t.Error(got)
	}
}

func TestTheHouseEnforcesTheFacts(t *testing.T) {
	for text, id := range map[string]string{"vegan": "roast-chicken", "no eggs": "poached-eggs", "بدون طماطم": "tomato-soup", "no meat": "roast-chicken", "no gluten": "flatbread"} {
		doc, _ := cookbook.Recipe(id)
		var dish recipe.Recipe
		if err := doc.Decode(&dish); err != nil {
			t.Fatal(err)
		}
		w, _ := Read(text, now)
		if house.New(w.Facts(now), now.Add(Horizon), nil).Objection(&dish) == nil {
			t.Errorf("%q lets %s through", text, id)
		}
	}
}
