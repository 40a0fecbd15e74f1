package sms

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/personal"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
)

// mend guesses what a faulty message meant. The guess is only ever shown to the
// sender, who decides whether to send it.
func mend(tokens []token) (Command, string) {
	command, words := meant(tokens)
	var parts []string
	switch command {
	case Offer, Farm:
		parts = mendOffer(words)
	case Claim:
		code, words := takeCode(words)
		parts = []string{code, cmp.Or(nth(amounts(words), 0), "ALL")}
	case Hand:
		parts = mendHand(words)
	case Dist:
		parts = mendDist(words)
	case Menu:
		parts = mendMenu(words)
	case Cancel:
		code, _ := takeCode(words)
		parts = []string{code}
	}
	example := strings.Join(strings.Fields(string(command)+" "+strings.Join(parts, " ")), " ")
	// A reply is kept for a while, so it must not repeat a phone number.
	if _, fault := parse(split(example)); fault != "" || len(example) > MaxLength || personal.Find(example) != "" {
		example = command.Example()
	}
	return command, example
}

// synonyms are what people write who have not seen the commands.
var synonyms = map[string]Command{
	"DONATE": Offer, "GIVE": Offer, "TAKE": Claim, "RECEIVED": Hand, "HANDOVER": Hand, "DISTRIBUTION": Dist, "SERVED": Dist,
	"عرض": Offer, "تبرع": Offer, "مزرعة": Farm, "حجز": Claim, "طلب": Claim, "استلام": Hand, "توزيع": Dist, "قائمة": Menu, "إلغاء": Cancel, "الغاء": Cancel,
}

const monthName = `(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]*`

// respacings make one word of each reading, date and weight.
var respacings = []struct {
	from *regexp.Regexp
	to   string
}{
	{regexp.MustCompile(`[,،;/](T-?\d)`), " $1"},
	{regexp.MustCompile(`(^|[^\pL\d])(?:` + useByWords + `)[^\pL\d]*(\d)`), "$1 UB$2"},
	{regexp.MustCompile(`(^|[^\pL\d])` + bestBeforeWords + `[^\pL\d]*(\d)`), "$1 BB$2"},
	{regexp.MustCompile(`(^|\PL|\dC)(UB|BB|HV)[^\pL\d]*(\d)`), "$1 $2$3"},
	{regexp.MustCompile(`((?:UB|BB|HV)\d\d?)[ -]?` + monthName), "$1$2"},
	{regexp.MustCompile(`(\d) (` + otherUnits + `)\b`), "$1$2"},
}

func respace(text string) string {
	for _, r := range respacings {
		text = r.from.ReplaceAllString(text, r.to)
	}
	return text
}

// meant finds the command, and returns the other words without the punctuation around them.
func meant(tokens []token) (Command, []string) {
	var words []string
	for word := range strings.FieldsSeq(respace(joined(tokens))) {
		if word = strings.TrimRight(strings.TrimLeft(word, `("'`), `.,،;:!?)"'`); word != "" {
			words = append(words, word)
		}
	}
	if words == nil {
		return Help, nil
	}
	first, rest := words[0], words[1:]
	if c, ok := synonyms[first]; ok {
		return c, rest
	}
	for _, c := range Commands {
		if oneSlip(first, string(c)) {
			return c, rest
		}
	}
	for _, c := range Commands {
		if glued, ok := strings.CutPrefix(first, string(c)); ok && strings.ContainsAny(glued, "0123456789") {
			return c, append([]string{glued}, rest...)
		}
	}
	return Help, nil
}

// oneSlip reports whether a is b but for one letter added, dropped or changed, or two swapped.
func oneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func nth(words []string, i int) string {
	if i >= len(words) {
		return ""
	}
	return words[i]
}

func takeCode(words []string) (code string, rest []string) {
	if len(words) == 0 || words[0] == "ALL" {
		return "A7K", words
	}
	return words[0], words[1:]
}

var (
	amountLook = regexp.MustCompile(`^(\d+(?:[.,،]\d+)?)(KGS?|KILOS?|K|كجم|كغ|كيلو)?$`)
	unitLook   = regexp.MustCompile(`^(KGS?|KILOS?|كجم|كغ|كيلو)$`)
	thousands  = regexp.MustCompile(`^([1-9]\d{0,2}),(\d{3})$`)
	pointed    = strings.NewReplacer(",", ".", "،", ".", "٬", ".", "·", ".", "'", ".")
)

// amount returns the number in 12, 12,5KG or 1,200KILO, or "".
func amount(word string) string {
	found := amountLook.FindStringSubmatch(word)
	if found == nil {
		return ""
	}
	return pointed.Replace(thousands.ReplaceAllString(found[1], "$1$2"))
}

const otherUnits = `G|GRAMS?|LBS?|TONS?|TONNES?`

var otherWeight = regexp.MustCompile(`^([\d.,،]+)(` + otherUnits + `)$`)

// converted returns the kilograms in 500G, 20LB or 2TONS, or "".
func converted(word string) string {
	found := otherWeight.FindStringSubmatch(word)
	if found == nil {
		return ""
	}
	n, err := decimal.NewFromString(amount(found[1]))
	if err != nil {
		return ""
	}
	kg := map[byte]float64{'G': 0.001, 'L': 0.45359237, 'T': 1000}[found[2][0]]
	return n.Mul(decimal.NewFromFloat(kg)).Round(3).String()
}

func amounts(words []string) (found []string) {
	for _, word := range words {
		if n := amount(word); n != "" {
			found = append(found, n)
		}
	}
	return found
}

// spanMark is the hyphen in 8-9C, which is no minus sign.
var spanMark = regexp.MustCompile(`(\d)-`)

// takeReadings removes whatever looks like a temperature in °C.
func takeReadings(words []string) (readings []float64, rest []string) {
	for i := 0; i < len(words); i++ {
		word, next := words[i], nth(words, i+1)
		switch {
		case temperatureLabel.MatchString(word) && bareNumber.MatchString(next):
			word, i = next, i+1
		case bareNumber.MatchString(word) && (next == "C" || degreeWords[next]):
			i++
		case !temperatureLook.MatchString(word):
			rest = append(rest, word)
			continue
		}
		for _, figure := range looseNumber.FindAllString(spanMark.ReplaceAllString(word, "$1 "), -1) {
			c, err := strconv.ParseFloat(pointed.Replace(figure), 64)
			if strings.HasSuffix(word, "F") || strings.HasSuffix(word, "℉") {
				c, _ = strconv.ParseFloat(strconv.FormatFloat((c-32)/1.8, 'f', 1, 64), 64)
			}
			if err == nil {
				readings = append(readings, c)
			}
		}
	}
	return readings, rest
}

func readingWord(c float64) string { return "T" + strconv.FormatFloat(c, 'f', -1, 64) }

var storageWords = map[string]string{
	"A": "A", "AMBIENT": "A", "DRY": "A", "C": "C", "CHILLED": "C", "COLD": "C", "FRIDGE": "C", "مبرد": "C",
	"F": "F", "FROZEN": "F", "FREEZER": "F", "مجمد": "F", "H": "H", "HOT": "H", "ساخن": "H",
}

func mendOffer(words []string) []string {
	readings, words := takeReadings(words)
	var (
		kg, storage, label, harvest string
		item                        []string
	)
	for i, word := range words {
		switch found := markLook.FindStringSubmatch(word); {
		case found != nil && found[1] == "HV":
			harvest = "HV" + mendDay(found[2])
		case found != nil:
			if !strings.HasPrefix(label, "UB") {
				label = found[1] + mendDay(found[2])
			}
		case kg == "" && amount(word) != "":
			kg = amount(word)
		case readings == nil && item != nil && storages[words[i-1]] != "" && bareNumber.MatchString(word):
			readings, _ = takeReadings([]string{"T", word})
		case storage == "" && storageWords[word] != "":
			storage = storageWords[word]
		case !unitLook.MatchString(word):
			item = append(item, word)
		}
	}
	// Beside kilograms, 500G is the size of a pack.
	if i := slices.IndexFunc(item, otherWeight.MatchString); kg == "" && i >= 0 {
		kg = converted(item[i])
		item = slices.Delete(item, i, i+1)
	}
	name := cmp.Or(strings.Join(item, " "), "FOOD")
	switch {
	case storage != "":
	case classesOf(name) == nil && perishable.InName(name) == nil && readings == nil:
		storage = "A"
	case readings != nil && readings[0] > 45:
		storage = "H"
	case readings != nil && readings[0] < -5:
		storage = "F"
	default:
		storage = "C"
	}
	reading := ""
	if readings != nil {
		reading = readingWord(Worst(readings, storages[storage]))
	}
	return []string{cmp.Or(kg, "10") + "KG", name, storage, reading, label, harvest}
}

// markLook is a date mark once it has been respaced: UB511, UB5/11, UB5NOV.
var markLook = regexp.MustCompile(`^(UB|BB|HV)(\d.*)$`)

var dayLook = regexp.MustCompile(`^(\d\d?)[./-]?(\d\d?)(?:[./-]?(?:20)?\d\d)?$`)

// mendDay returns DDMM: for the date as written, or for it with day and month
// swapped, or else for a day that shows the form.
func mendDay(written string) string {
	if day, err := time.Parse("2Jan", written); err == nil {
		return day.Format("0201")
	}
	if len(written) == 3 && !strings.ContainsAny(written, "./-") {
		written = "0" + written
	}
	if found := dayLook.FindStringSubmatch(written); found != nil {
		a, b := ("0" + found[1])[len(found[1])-1:], ("0" + found[2])[len(found[2])-1:]
		switch {
		case DayMonth(a + "-" + b).exists():
			return a + b
		case DayMonth(b + "-" + a).exists():
			return b + a
		}
	}
	return "2511"
}

func mendHand(words []string) []string {
	code, words := takeCode(words)
	rejects := slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(w, "REJ") })
	// A second weight with a reason is a rejection that lacks its REJ.
	if i := slices.IndexFunc(words, func(w string) bool { return reasons[w] != "" }); rejects < 0 && i >= 2 && amount(words[i-1]) != "" {
		words, rejects = slices.Insert(words, i-1, "REJ"), i-1
	}
	var rejection []string
	// Beside a reading, a second figure is no temperature, and to drop it would lose what was turned away.
	if readings, others := takeReadings(words); rejects < 0 && readings != nil && len(amounts(others)) == 2 {
		rejection, rejects = []string{"REJ", amounts(others)[1], "OTHER"}, len(words)
	} else if rejects >= 0 {
		// TEMP may be the reason and also stand before the reading.
		reason := "OTHER"
		if i := slices.IndexFunc(words[rejects:], func(w string) bool { return reasons[w] != "" }); i >= 0 {
			reason = words[rejects+i]
		} else if readings, _ := takeReadings(words[rejects:]); readings != nil {
			reason = "TEMP"
		}
		_, after := takeReadings(append([]string{strings.TrimLeft(words[rejects], "REJCTD")}, words[rejects+1:]...))
		rejection = []string{"REJ", cmp.Or(nth(amounts(after), 0), "2"), reason}
	} else {
		rejects = len(words)
	}
	_, before := takeReadings(words[:rejects])
	accepted := nth(amounts(before), 0)
	if accepted == "" && rejection != nil {
		accepted = "0"
	}
	parts := append([]string{code, cmp.Or(accepted, "36")}, rejection...)
	readings, _ := takeReadings(words)
	for _, c := range readings {
		parts = append(parts, readingWord(c))
	}
	return parts
}

var gluedCount = regexp.MustCompile(`(\d)(MEAL|PEOPLE|PERSON)`)

func mendDist(words []string) []string {
	words = strings.Fields(gluedCount.ReplaceAllString(strings.Join(words, " "), "$1 $2"))
	var (
		figures  [3]string // meals, people, kg
		unplaced []string
	)
	for i, word := range words {
		switch n, next := amount(word), nth(words, i+1); {
		case n == "":
		case strings.HasPrefix(next, "MEAL"):
			figures[0] = n
		case strings.HasPrefix(next, "PE"):
			figures[1] = n
		case unitLook.MatchString(next) || !bareNumber.MatchString(word):
			figures[2] = n
		default:
			unplaced = append(unplaced, n)
		}
	}
	for i := range figures {
		if figures[i] == "" && len(unplaced) > 0 {
			figures[i], unplaced = unplaced[0], unplaced[1:]
		}
	}
	meals := cmp.Or(figures[0], figures[1], "90")
	return []string{meals, "MEALS", cmp.Or(figures[1], meals), "PEOPLE", cmp.Or(figures[2], "36") + "KG"}
}

var nutrientLook = regexp.MustCompile(`(` + strings.Join(nutrientWords, "|") + `)[ :=]?(\d+(?:[.,]\d+)?)`)

func mendMenu(words []string) []string {
	code := "D12"
	if len(words) > 0 && !slices.Contains(nutrientWords, words[0]) && !nutrientLook.MatchString(words[0]) {
		code = words[0]
	}
	parts := []string{code}
	for _, found := range nutrientLook.FindAllStringSubmatch(strings.Join(words, " "), -1) {
		parts = append(parts, found[1]+amount(found[2]))
	}
	if len(parts) == 1 {
		parts = append(parts, "KCAL650")
	}
	return parts
}
