package structure

import (
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
)

// A verb is the name of an operation, or one of these, whose meaning depends on
// what is in the pan and on the rest of the clause.
const (
	verbAdd    = "add"
	verbPut    = "put"
	verbStir   = "stir"
	verbCook   = "cook"
	verbBrown  = "brown"
	verbLeave  = "leave"
	verbBring  = "bring"
	verbTop    = "top"
	verbRemove = "remove"
	// verbTend is for covering, turning and the like, which go with another action.
	verbTend = "tend"
	// verbReady is for work on the cookware, which is no operation on food.
	verbReady = "ready"
)

// verbTable has English imperatives, and Arabic stems without the letter for the person.
var verbTable = map[string]string{
	verbAdd:    "add pour tip return throw drop stir-in stir-through mix-in deglaze crumble squeeze sift nestle ضيف ضف ضاف سكب صب زيد عيد عاد عد عصر نخل سقط",
	verbPut:    "put place transfer spoon lay spread slide scrape ladle move pop empty ضع وضع حط نقل دخل وزع",
	verbStir:   "stir toss shake قلب حرك",
	verbCook:   "cook continue soften sweat wilt scramble give طبخ طهو طهي طه سوي ستمر واصل كمل ذبل",
	verbBrown:  "brown colour color حمر",
	verbLeave:  "leave let allow keep ترك دع",
	verbBring:  "bring",
	verbTop:    "sprinkle scatter drizzle top dust dot finish رش نثر",
	verbRemove: "remove take lift set-aside put-aside reserve discard turn-off switch-off turn-out رفع خرج طفي طفا طف زيل",
	verbTend:   "cover uncover turn flip lower increase raise set baste skim taste check adjust pat wrap repeat break-up غط غطي خفف خفض هدي جفف ضبط كرر",
	verbReady:  "grease line prepare بطن جهز",

	"dispense":      "measure weigh",
	"wash":          "wash rinse scrub غسل شطف",
	"soak":          "soak steep نقع",
	"drain":         "drain strain صفي صف",
	"peel":          "peel skin قشر",
	"trim":          "trim core deseed hull devein نظف",
	"crack":         "crack break separate كسر فقس",
	"cut":           "cut chop slice dice cube mince halve quarter shred carve snip tear score julienne قطع فرم شرح خرط",
	"grate":         "grate zest بشر برش",
	"crush":         "crush mash pound grind smash هرس دق طحن سحق",
	"mix":           "mix combine dissolve coat dredge dip dress work rub-in خلط مزج غمس",
	"whisk":         "whisk beat whip cream خفق",
	"fold":          "fold طوي",
	"knead":         "knead عجن",
	"blend":         "blend blitz puree liquidise liquidize process pulse whizz whiz ضرب",
	"emulsify":      "emulsify",
	"marinate":      "marinate marinade",
	"season":        "season salt rub brush glaze تبل ملح دهن فرك دعك",
	"form":          "shape form divide roll press thread flatten شكل كور قسم لف",
	"roll_out":      "roll-out stretch فرد رق",
	"stuff":         "stuff fill حشو حشي حش",
	"layer":         "layer arrange assemble رص رتب",
	"form_wells":    "make-a-well make-wells",
	"heat":          "heat preheat pre-heat warm reheat سخن حمي حم شعل شغل",
	"melt":          "melt ذوب ذيب ذاب ذب سيح",
	"saute":         "saute شوح",
	"sear":          "sear seal",
	"stir_fry":      "stir-fry",
	"fry":           "fry pan-fry shallow-fry قلي قل",
	"deep_fry":      "deep-fry",
	"boil":          "boil parboil blanch غلي غل سلق",
	"simmer":        "simmer stew سبك",
	"poach":         "poach",
	"steam":         "steam بخر",
	"braise":        "braise",
	"pressure_cook": "pressure-cook",
	"reduce":        "reduce thicken",
	"caramelize":    "caramelise caramelize كرمل",
	"toast":         "toast dry-fry حمص",
	"bake":          "bake خبز",
	"roast":         "roast",
	"grill":         "grill broil barbecue griddle char شوي شو",
	"smoke":         "smoke",
	"rest":          "rest stand",
	"proof":         "prove proof خمر",
	"cool":          "cool برد",
	"chill":         "chill refrigerate",
	"freeze":        "freeze جمد",
	"hold":          "keep-warm keep-hot",
	"garnish":       "garnish decorate زين",
	"plate":         "plate dish-up غرف",
	"serve":         "serve enjoy قدم",
	"wait":          "wait نتظر",
}

var verbs = func() map[string]string {
	byWords := map[string]string{}
	for verb, list := range verbTable {
		for entry := range strings.FieldsSeq(list) {
			byWords[strings.Join(spelling.Words(entry), " ")] = verb
		}
	}
	return byWords
}()

// notVerbs look like a stem with a person's letter: half, red, a row.
var notVerbs = words("نصف أحمر صفا")

// verbAt returns the verb that the tokens start with, or "".
func verbAt(tokens []token) string {
	for n := min(len(tokens), 3); n > 0; n-- {
		phrase := tokens[0].word
		for _, t := range tokens[1:n] {
			phrase += " " + t.word
		}
		if verb := verbs[phrase]; verb != "" {
			return verb
		}
	}
	if len(tokens) == 0 || tokens[0].word[0] < 0x80 || notVerbs.starts(tokens) {
		return ""
	}
	// Arabic recipes are written as "cut", "we cut" or "is cut", with the object joined on.
	for _, prefix := range []string{"", "ا", "ن", "ي", "ت", "و", "وا", "ون", "وي", "وت", "ف", "فا", "فن"} {
		rest, ok := strings.CutPrefix(tokens[0].word, prefix)
		if !ok {
			continue
		}
		for _, suffix := range []string{"", "ي", "ه", "ها", "هم", "هما", "يه", "يها", "يهم", "يهما", "وا", "ان"} {
			if stem, ok := strings.CutSuffix(rest, suffix); ok && verbs[stem] != "" {
				return verbs[stem]
			}
		}
	}
	return ""
}

var coldPlaces = []sense[string]{
	{"freeze", words("freezer freeze فريزر مجمد")},
	{"chill", words("fridge refrigerator chill ثلاجة براد")},
}

// leftTo is what food is left or brought to do.
var leftTo = []sense[string]{
	{"proof", words("rise prove proof doubled double يختمر تختمر يتخمر تتخمر يتضاعف تتضاعف")},
	{"marinate", words("marinate marinade يتبل يتتبل تتتبل")},
	coldPlaces[0],
	coldPlaces[1],
	{"cool", words("cool يبرد تبرد ليبرد لتبرد")},
	{"soak", words("soak steep منقوع")},
	{"simmer", words("simmer bubble يتسبك تتسبك")},
	{"boil", words("boil boiling يغلي تغلي ليغلي غليان")},
	{"reduce", words("reduce")},
	{"melt", words("melt يذوب تذوب")},
	{"drain", words("drain")},
	{"hold", words("keep-warm keep-it-warm keep-them-warm")},
	{"rest", words("rest stand sit يرتاح ترتاح ليرتاح لترتاح")},
	{verbCook, words("cook brown colour color soften fry heat flame نار ينضج تنضج")},
}

var (
	places = []sense[Place]{
		{Oven, words("oven فرن")},
		{Grill, words("grill broiler barbecue شواية")},
		{Wok, words("wok")},
		{Pot, words("pot saucepan casserole stockpot deep-pan قدر حلة طنجرة")},
		{Pan, words("pan skillet griddle مقلاة طاسة")},
	}
	heatLevels = []sense[string]{
		{"medium_high", words("medium-high")},
		{"medium_low", words("medium-low")},
		{"very_low", words("very-low lowest")},
		{"low", words("low-heat low-flame on-low to-low gentle-heat نار-هادئة نار-خفيفة نار-منخفضة")},
		{"high", words("high-heat high-flame on-high to-high نار-عالية نار-قوية")},
		{"medium", words("medium-heat medium-flame moderate-heat on-medium to-medium over-medium نار-متوسطة")},
	}
	shapes = map[string][]sense[string]{
		opPrefix + "cut": {
			{"mince", words("mince finely-chop افرم افرمي نفرم يفرم تفرم")},
			{"strip", words("strips sticks batons julienne shred أصابع")},
			{"slice", words("slice slices rings rounds شرائح حلقات")},
			{"quarter", words("quarter quarters wedges أرباع")},
			{"halve", words("halve halves in-half نصفين")},
			{"dice", words("dice cube cubes chunks مكعبات")},
		},
		opPrefix + "form": {
			{"patty", words("patty patties burgers discs flatten أقراص")},
			{"finger", words("fingers logs sausages أصابع")},
			{"loaf", words("loaf رغيف")},
			{"ball", words("balls meatballs كرات")},
		},
	}

	dutchOven   = words("dutch-oven")
	theHeat     = words("heat flame hob stove burner temperature نار حرارة")
	otherVessel = words("a-bowl in-another into-another to-another separate meanwhile in-a into-a to-a on-a onto-a وعاء طبق صينية قدر-آخر قدر-أخرى مقلاة-أخرى")
	sameVessel  = words("same the-pan the-pot the-skillet the-wok the-saucepan the-bowl نفس")
	ovenware    = words("tray tin sheet dish rack bowl صينية قالب وعاء")
	tableware   = words("plate platter serving أطباق صحن صحون طبق-التقديم")
	lidOn       = words("cover covered lid غط غطي نغطي يغطى تغطى غطيه غطيها مغطى")
	lidOff      = words("uncover uncovered remove-the-lid lid-off مكشوف")
	water       = words("water ماء مياه")
	deepOil     = words("deep غزير عميق")
	stirring    = words("stir mix")
	steaming    = words("steamer بخار")
	pressure    = words("pressure ضغط")
	liquidKept  = words("stock broth liquid مرق")
	into        = words("in into to over onto with on through فوق إلى على مع في")
	onTop       = words("on-top over-the-top فوق فوقه فوقها")
	itOrThem    = words("it them everything")
)
