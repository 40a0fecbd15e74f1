package wish

import (
	"strings"

	"github.com/cookwala/cookwala/document"
)

// A Gap is something missing, ambiguous or not understood.
type Gap struct {
	Field string `json:"field" enum:"meal,dish,servings,serveAt,diets,allergens,avoid,budget,aim,restriction,words"`
	// Words are the person's own, and are empty if nothing was said.
	Words    string           `json:"words,omitzero" maxLength:"1000"`
	Question document.LangMap `json:"question"`
}

// The fields of a gap. All but the last two are members of a [Wish].
const (
	FieldMeal      = "meal"
	FieldDish      = "dish"
	FieldServings  = "servings"
	FieldServeAt   = "serveAt"
	FieldDiets     = "diets"
	FieldAllergens = "allergens"
	FieldAvoid     = "avoid"
	FieldBudget    = "budget"
	FieldAim       = "aim"
	// FieldRestriction is for words that rule out we know not what.
	FieldRestriction = "restriction"
	// FieldWords is for any other words that were not understood. They may be a restriction too.
	FieldWords = "words"
)

var questions = map[string][2]string{
	FieldMeal:     {"Is it breakfast, lunch or dinner?", "هل الوجبة فطور أم غداء أم عشاء؟"},
	FieldServings: {"How many will eat? Give a number from 1 to 100.", "كم عدد الأشخاص؟ اكتب عددًا من 1 إلى 100."},
	FieldServeAt: {
		`When will you eat? Give a time within 7 days, such as "19:30" or "tomorrow 7pm".`,
		"متى موعد الأكل؟ اكتب وقتًا خلال 7 أيام، مثل «19:30» أو «بكرة 7 مساءً».",
	},
	FieldBudget: {
		`What is the most to spend, and in which currency? Such as "20 USD".`,
		"ما أقصى مبلغ، وبأي عملة؟ مثل «300 جنيه مصري».",
	},
	FieldAim: {
		`What amount within the budget shall we aim for, and in which currency? Such as "15 USD", or "skip".`,
		"ما المبلغ المستهدف ضمن الميزانية، وبأي عملة؟ مثل «250 جنيه مصري»، أو «تجاهل».",
	},
	FieldRestriction: {
		`Which foods must be left out, or which diet kept? Name them, or say "skip" to go on without this.`,
		"ما الأطعمة التي يجب استبعادها، أو ما النظام الغذائي المطلوب؟ اذكرها، أو اكتب «تجاهل» للمتابعة دون هذا الشرط.",
	},
	FieldWords: {
		`Say "dish" if that is what you want to eat. If not, put it another way, such as "no eggs", or say "skip".`,
		"اكتب «طبق» إن كان هذا ما تريد أكله، وإلا فأعد صياغته، مثل «بدون بيض»، أو اكتب «تجاهل».",
	},
}

func gapIn(field, words string) Gap {
	en, ar := questions[field][0], questions[field][1]
	if words = document.Printable(strings.Join(strings.Fields(words), " ")); words != "" {
		en, ar = `I am not sure about "`+words+`". `+en, "لست متأكدًا من «"+words+"». "+ar
	}
	return Gap{field, words, document.LangMap{"en": en, "ar": ar}}
}
