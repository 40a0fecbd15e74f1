package sms

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/personal"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

const (
	usage   = `{"ok":false,"error":"usage"}`
	badDate = `{"ok":false,"error":"bad_date"}`
	cheese  = `{"ok":true,"command":"OFFER","kg":12,"item":"cheese","storage":"chilled","tempC":3,"foodClasses":["dairy"]}`
)

var parses = map[string]string{
	// What phones really send.
	"offer  12kg   cheese c t3c\n":                           cheese,
	"offer\u00a012kg cheese\u202fc t3c":                      cheese,
	"\u200fOF\u200dFER 1\u200c2KG CHEESE \u200eC T\u20663C ": cheese,
	"OFFER १२KG CHEESE C T३C":                                cheese,
	"OFFER ۱۲KG CHEESE C T٣٫٠C":                              cheese,
	"ＯＦＦＥＲ １２ＫＧ CHEESE C 3°C":                                cheese,
	"OFFER 12 KG CHEESE C T3C":                               cheese,
	"OFFER 12KG C 3C CHEESE":                                 cheese,
	"CLAIM A\u200d7K 20 KG":                                  `{"ok":true,"command":"CLAIM","offer":"A7K","kg":20}`,
	"OFFER 2KG سیب\u200cزمینی A":                             `{"ok":true,"command":"OFFER","kg":2,"item":"سیب\u200cزمینی","storage":"ambient"}`,
	"OFFER 5KG PEAS F −18C":                                  `{"ok":true,"command":"OFFER","kg":5,"item":"peas","storage":"frozen","tempC":-18}`,

	// A reading never becomes part of a name, and is never passed over.
	"OFFER 12KG CHEESE C T8,5C": usage,
	"OFFER 5KG MILK C 4C 9C":    usage,
	"OFFER 5KG MILK C T9,5":     usage,
	"OFFER 5KG MILK C T 9":      usage,
	"OFFER 5KG MILK C 9 C":      usage,
	"OFFER 5KG MILK 9 C":        usage,
	"OFFER 5KG MILK C T9C.":     usage,
	"OFFER 5KG MILK C T5 .9":    usage,
	"OFFER 5KG MILK C 48F":      usage,
	"OFFER 5KG PEAS F -5":       usage,
	"HAND A7K 36 T9,5":          usage,
	"HAND A7K 36 T4 9 C":        usage,
	"HAND A7K 0 REJ 18 T52":     usage,

	"OFFER 5KG T BONE 7UP C":          `{"ok":true,"command":"OFFER","kg":5,"item":"t bone 7up","storage":"chilled"}`,
	"OFFER 5KG A VITAMIN C":           `{"ok":true,"command":"OFFER","kg":5,"item":"vitamin c","storage":"ambient"}`,
	"OFFER 5KG RICE A":                `{"ok":true,"command":"OFFER","kg":5,"item":"rice","storage":"ambient"}`,
	"OFFER 5KG RICE EGG BEEF SOUP H":  `{"ok":true,"command":"OFFER","kg":5,"item":"rice egg beef soup","storage":"hot_held","foodClasses":["meat","egg","cooked_food","cooked_rice"]}`,
	"OFFER 5KG OKRA A UB0101 BB2902":  `{"ok":true,"command":"OFFER","kg":5,"item":"okra","storage":"ambient","dateMark":{"kind":"best_before","dayMonth":"29-02"}}`,
	"OFFER 5KG MILK C UB3102":         badDate,
	"OFFER 5KG MILK HV0001":           badDate,
	"OFFER 5KG UB3213":                usage,
	"OFFER -5KG OKRA A":               usage,
	"OFFER 1E3KG OKRA A":              usage,
	"OFFER 5KG C T4":                  usage,
	"HAND A7K 30 T4 REJ 6 PACK":       `{"ok":true,"command":"HAND","offer":"A7K","kgAccepted":30,"kgRejected":6,"reason":"packaging_damaged","reasonCode":"PACK","tempC":4}`,
	"HAND A7K 30 T9 THANKS T-0":       `{"ok":true,"command":"HAND","offer":"A7K","kgAccepted":30,"tempC":0}`,
	"HAND A7K 30 REJ 2 QTY REJ 4 QTY": usage,
	"HAND A7K 30 REJECTED 6":          usage,
	"HAND A7K 36KG":                   usage,
	"CLAIM A7K ALL NOW":               usage,
	"CANCEL A7K NOW":                  usage,
	"DIST 4 MEALS 0 PEOPLE 1.5KG":     `{"ok":true,"command":"DIST","meals":4,"people":0,"kg":1.5}`,
	"DIST 4.5 MEALS 4 PEOPLE 1KG":     usage,
	"DIST 4 MEALS 4 PEOPLE 1KG OK":    usage,
	"MENU d1 FV1 PROTEIN2.5 FV3":      `{"ok":true,"command":"MENU","distribution":"D1","perMeal":{"fruitVegG":3,"proteinG":2.5}}`,
	"MENU D1 KCAL650 FAT3":            usage,
	"help me":                         `{"ok":true,"command":"HELP"}`,
	" \u200b\n":                       `{"ok":false,"error":"empty"}`,

	"CLAIM A7K " + strings.Repeat("9", 400):         usage,
	"OFFER 5KG A " + strings.Repeat("x", MaxLength): usage,
}

func TestParse(t *testing.T) {
	for text, want := range parses {
		data, err := document.Marshal(Parse(text))
		if err != nil {
			t.Fatal(err)
		}
		var got, wanted any
		if json.Unmarshal(data, &got) != nil || json.Unmarshal([]byte(want), &wanted) != nil || !reflect.DeepEqual(got, wanted) {
			t.Errorf("%.60q gives %s, want %s", text, data, want)
		}
	}
}

func TestEveryScriptsDigits(t *testing.T) {
	seen := 0
	for r := range unicode.MaxRune {
		if unicode.IsDigit(r) {
			if got := plain(r); got != rune('0'+seen%10) {
				t.Fatalf("%U is read as %q", r, got)
			}
			seen++
		}
	}
}

func TestMistakesComeWithTheMessageMended(t *testing.T) {
	for _, c := range []struct {
		text    string
		fault   Fault
		example string
	}{
		{"ofer 12kg cheese c t3c", NoCommand, "OFFER 12KG CHEESE C T3"},
		{"CLIAM B2C all", NoCommand, "CLAIM B2C ALL"},
		{"OFFER12KG OKRA A", NoCommand, "OFFER 12KG OKRA A"},
		{"عرض ١٢ كيلو جبن مبرد", NoCommand, "OFFER 12KG جبن C"},
		{"hello there", NoCommand, "HELP"},
		{"OFFER 12 kilos of bread A", BadWeight, "OFFER 12KG OF BREAD A"},
		{"FARM TOMATO 1,200KG A", BadWeight, "FARM 1200KG TOMATO A"},
		{"OFFER 12,5KG OKRA A", BadWeight, "OFFER 12.5KG OKRA A"},
		{"OFFER 36KG YOGURT", NoStorage, "OFFER 36KG YOGURT C"},
		{"OFFER 8KG FROZEN PEAS", NoStorage, "OFFER 8KG PEAS F"},
		{"OFFER 12KG CHEESE C T8,5C", BadTemperature, "OFFER 12KG CHEESE C T8.5"},
		{"OFFER 5KG MILK C 4C 9C", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG SOUP H 70C 52C", BadTemperature, "OFFER 5KG SOUP H T52"},
		{"OFFER 5KG MILK C 48F", BadTemperature, "OFFER 5KG MILK C T8.9"},
		{"OFFER 5KG MILK C UB1125", BadDay, "OFFER 5KG MILK C UB2511"},
		{"OFFER 5KG MILK C UB511", BadDay, "OFFER 5KG MILK C UB0511"},
		{"OFFER 5KG MILK C UB 5/1/2027", BadDay, "OFFER 5KG MILK C UB0501"},
		{"OFFER 5KG MILK C UB0511 BB0911", BadDay, "OFFER 5KG MILK C UB0511"},
		{"OFFER 5KG MILK 01001234567", NoStorage, Offer.Example()},
		{"OFFER 5KG MILK C T9?", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG MILK C 4-9C", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG MILK C T5'5", BadTemperature, "OFFER 5KG MILK C T5.5"},
		{"OFFER 5KG MILK,T9 C", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG MILK C T9UB0511", BadTemperature, "OFFER 5KG MILK C T9 UB0511"},
		{"OFFER 5KG MILK C TEMP: 9", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG MILK C 9 CELSIUS", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG MILK C \u04229", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG لبن C حرارة ٩", BadTemperature, "OFFER 5KG لبن C T9"},
		{"OFFER 5KG لبن C ٩°م", BadTemperature, "OFFER 5KG لبن C T9"},
		{"OFFER 5KG MILK C 9", BadTemperature, "OFFER 5KG MILK C T9"},
		{"OFFER 5KG MILK C UB5NOV", BadDay, "OFFER 5KG MILK C UB0511"},
		{"OFFER 5KG MILK C (UB0511)", BadDay, "OFFER 5KG MILK C UB0511"},
		{"OFFER 5KG MILK C EXP0511", BadDay, "OFFER 5KG MILK C UB0511"},
		{"OFFER 5KG MILK C use by 5 November", BadDay, "OFFER 5KG MILK C UB0511"},
		{"OFFER 5KG FIGS A best before 5/11", BadDay, "OFFER 5KG FIGS A BB0511"},
		{"OFFER 500G CHEESE C", BadWeight, "OFFER 0.5KG CHEESE C"},
		{"OFFER 20 LB BEEF C", BadWeight, "OFFER 9.072KG BEEF C"},
		{"FARM 2 TONS ONIONS A", BadWeight, "FARM 2000KG ONIONS A"},
		{"OFFER 500G CHEESE 6KG C", BadWeight, "OFFER 6KG 500G CHEESE C"},
		{"HAND B2C 30 6 PACK T4", BadForm, "HAND B2C 30 REJ 6 PACK T4"},
		{"HAND B2C 18 2 T4", BadForm, "HAND B2C 18 REJ 2 OTHER T4"},
		{"HAND B2C 30 T4 T9?", BadTemperature, "HAND B2C 30 T4 T9"},
		{"CLAIM B2C", BadForm, "CLAIM B2C ALL"},
		{"HAND B2C 30KG T4", BadForm, "HAND B2C 30 T4"},
		{"HAND B2C 0 REJ 18 T52", NoReason, "HAND B2C 0 REJ 18 TEMP T52"},
		{"HAND B2C 30 REJ6 PACK 4C", NoReason, "HAND B2C 30 REJ 6 PACK T4"},
		{"DIST 20KG 50 PEOPLE 60MEALS", BadForm, "DIST 60 MEALS 50 PEOPLE 20KG"},
		{"MENU D3 KCAL 650 FV=95", BadForm, "MENU D3 KCAL650 FV95"},
		{"CANCEL B2C please", BadForm, "CANCEL B2C"},
	} {
		if got := Parse(c.text).Mistake; got == nil || got.Fault != c.fault || got.Example != c.example {
			t.Errorf("%q: got %+v, want %s and %q", c.text, got, c.fault, c.example)
		}
	}
}

func TestFiguresInANameAreNoMistake(t *testing.T) {
	for _, text := range []string{
		"OFFER 5KG 7UP 330ML A", "OFFER 5KG MILK 3.5% C", "OFFER 5KG C 30 EGGS", "OFFER 5KG EGGS C 30 T4", "OFFER 5KG T-BONE 2X500G F T\u201420",
		"OFFER 5KG EXPORT 2 DATES A", "OFFER 5KG CLUB 4 BISCUITS A", "HAND 234 30 KG REJ 6 KG PACK T4",
	} {
		if m := Parse(text); m.Mistake != nil {
			t.Errorf("%q: %+v", text, m.Mistake)
		}
	}
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		text    string
		storage humanitarian.Storage
		want    string
	}{
		{"OFFER 5KG MILK A", "", StorageMismatch},
		{"OFFER 5KG OKRA A T35", "", ""},
		{"OFFER 5KG MILK C", "", ""},
		{"OFFER 5KG MILK C T5", "", ""},
		{"OFFER 5KG MILK C T5.1", "", ChilledMax},
		{"OFFER 5KG PEAS F T-18", "", ""},
		{"OFFER 5KG PEAS F T-17.9", "", FrozenMax},
		{"OFFER 5KG SOUP H T60", "", ""},
		{"OFFER 5KG SOUP H T59.9", "", HotHoldMin},
		{"HAND A7K 5", humanitarian.Chilled, NoReading},
		{"HAND A7K 5", humanitarian.Ambient, ""},
		{"HAND A7K 5 T9 T4", humanitarian.Chilled, ChilledMax},
		{"HAND A7K 5 T52 T70", humanitarian.HotHeld, HotHoldMin},
	} {
		if got := strings.Join(Parse(c.text).Findings(c.storage), " "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestNearestYear(t *testing.T) {
	for _, c := range [][3]string{
		{"2026-12-30", "02-01", "2027-01-02"},
		{"2027-01-02", "30-12", "2026-12-30"},
		{"2026-11-03", "05-11", "2026-11-05"},
		{"2027-12-30", "29-02", "2028-02-29"},
		{"2027-02-20", "29-02", ""},
	} {
		now, _ := time.Parse(time.DateOnly, c[0])
		if got, ok := DayMonth(c[1]).Nearest(now); got != c[2] || ok != (got != "") {
			t.Errorf("%s on %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestSegments(t *testing.T) {
	for unit, most := range map[string]int{"a": 160, "é": 160, "€": 80, "[": 80, "ع": 70, "°": 70, "`": 70, "🍅": 35} {
		if !Fits(strings.Repeat(unit, most)) || Fits(strings.Repeat(unit, most+1)) {
			t.Errorf("a segment does not hold exactly %d of %q", most, unit)
		}
	}
	if n := len([]rune(gsmBasic)); n != 127 {
		t.Errorf("the alphabet has %d characters beside its escape", n)
	}
}

func FuzzParse(f *testing.F) {
	for text := range parses {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := Parse(text)
		if _, err := document.Marshal(m); err != nil {
			t.Fatal(err)
		}
		if !m.OK && (m.Mistake == nil || !reflect.DeepEqual(m, Message{Error: m.Error, Mistake: m.Mistake})) {
			t.Fatalf("a failure is %+v", m)
		}
		if m.Mistake != nil {
			if again := Parse(m.Mistake.Example); again.Mistake != nil || personal.Find(m.Mistake.Example) != "" {
				t.Fatalf("the example %q is no good: %+v", m.Mistake.Example, again.Mistake)
			}
		}
		if slices.ContainsFunc(split(m.Item), func(t token) bool { return temperatureLook.MatchString(t.word) }) {
			t.Fatalf("the item %q hides a reading", m.Item)
		}
	})
}
