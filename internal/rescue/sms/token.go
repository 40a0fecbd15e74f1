package sms

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/cookwala/cookwala/internal/plaintext/digit"
)

// A token is one word of a message.
type token struct {
	// word is in upper case, with ASCII digits and nothing invisible.
	word string
	// text keeps the joiners, which are part of the spelling of Persian and Hindi names.
	text string
}

const joiners = "\u200c\u200d"

func split(text string) []token {
	var tokens []token
	for field := range strings.FieldsSeq(Plain(text)) {
		if field = strings.Trim(field, joiners); field == "" {
			continue
		}
		word := strings.ToUpper(strings.Map(func(r rune) rune {
			if strings.ContainsRune(joiners, r) {
				return -1
			}
			return r
		}, field))
		tokens = append(tokens, token{word, strings.ToLower(field)})
	}
	return tokens
}

// Plain undoes what keyboards do to digits, signs and spaces.
func Plain(text string) string { return strings.Map(plain, strings.ToValidUTF8(text, "\ufffd")) }

func plain(r rune) rune {
	switch {
	case unicode.IsControl(r):
		return ' '
	case r <= unicode.MaxASCII, strings.ContainsRune(joiners, r):
		return r
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	case unicode.IsDigit(r):
		return digit.Plain(r)
	case r == '٫':
		return '.'
	case r == '−', unicode.Is(unicode.Pd, r):
		return '-'
	}
	if p := width.LookupRune(r); p.Kind() == width.EastAsianFullwidth {
		return p.Folded()
	}
	return r
}

const (
	decimalForm     = `\d+(?:\.\d+)?`
	temperatureName = `TEMP(?:ERATURE)?|(?:ال)?حرار[ةه]`
)

var (
	numberForm      = regexp.MustCompile(`^` + decimalForm + `$`)
	temperatureForm = regexp.MustCompile(`^(?:T(-?` + decimalForm + `)°?C?|(-?` + decimalForm + `)(?:°C?|C|℃))$`)
	// temperatureLook is wider: T9,5, TEMP=9, MILK,T9, 8-9C, 48F, 9°م, -12. Some
	// keyboards give the Cyrillic Т and С.
	temperatureLook = regexp.MustCompile(strings.Join([]string{
		`(?:^|[^\pL\d])(?:[TТ]|` + temperatureName + `)[^\pL\d]*\d`,
		`\d\.?(?:[°º℃℉]|DEG|CELS|درج)`,
		`^\PL*\d[.,]?[CСF][^\pL\d]*$`,
		`^\(?[-+]\d{1,3}(?:[.,،]\d+)?[^\pL\d]*$`,
	}, "|"))
	// temperatureLabel is a word that a reading follows.
	temperatureLabel = regexp.MustCompile(`^(?:T|` + temperatureName + `)[:=.]?$`)
)

func number(word string) (*float64, bool) {
	if !numberForm.MatchString(word) {
		return nil, false
	}
	n, err := strconv.ParseFloat(word, 64)
	return &n, err == nil
}

func integer(word string) (*int, bool) {
	n, err := strconv.ParseUint(word, 10, 31)
	return new(int(n)), err == nil
}

// weight reads 12KG or 12 KG from the head of tokens, and returns what follows.
func weight(tokens []token) (kg *float64, rest []token, ok bool) {
	if digits, cut := strings.CutSuffix(at(tokens, 0), "KG"); cut {
		kg, ok = number(digits)
		return kg, tokens[1:], ok
	}
	if at(tokens, 1) != "KG" {
		return nil, nil, false
	}
	kg, ok = number(tokens[0].word)
	return kg, tokens[2:], ok
}

func temperature(word string) (float64, bool) {
	found := temperatureForm.FindStringSubmatch(word)
	if found == nil {
		return 0, false
	}
	c, err := strconv.ParseFloat(found[1]+found[2], 64)
	if c == 0 {
		return 0, true // T-0 is not to be written back as -0
	}
	return c, err == nil
}

// garbledReading reports whether tokens begin with something that was meant as
// a temperature and is not one. To pass over it would hide a warm reading.
func garbledReading(tokens []token) bool {
	word, next := at(tokens, 0), at(tokens, 1)
	if _, ok := temperature(word); ok {
		// T8, 5C and T8 .5
		return next != "" && strings.ContainsRune(".,", rune(next[0])) && looseNumber.MatchString(next)
	}
	switch {
	case temperatureLabel.MatchString(word):
		return bareNumber.MatchString(next)
	case bareNumber.MatchString(word) && degreeWords[next]:
		return true
	}
	return temperatureLook.MatchString(word)
}

var (
	looseNumber = regexp.MustCompile(`-?\d+(?:[.,،٬·']\d+)?`)
	bareNumber  = regexp.MustCompile(`^` + looseNumber.String() + `$`)
	degreeWords = map[string]bool{"°": true, "°C": true, "℃": true, "DEG": true, "DEGREE": true, "DEGREES": true, "CELSIUS": true, "درجة": true, "درجات": true}
)

// at returns word i, or "" if there is none.
func at(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].word
}

func joined(tokens []token) string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.word
	}
	return strings.Join(words, " ")
}
