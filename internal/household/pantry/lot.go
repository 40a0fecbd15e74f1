package pantry

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cookwala/cookwala/internal/plaintext/digit"
)

// A lotVerdict is what a recall of an item's product says of its lot.
type lotVerdict int

const (
	lotOther lotVerdict = iota
	lotUnsure
	lotAny
	lotListed
)

// plainLot is the same for "ab-12 34" and "AB1234".
func plainLot(lot string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return digit.Plain(r)
		case unicode.IsLetter(r):
			return unicode.ToUpper(r)
		}
		return -1
	}, lot)
}

func (r *recall) judge(lot string, expires Date) lotVerdict {
	lot = lotPrefix.ReplaceAllString(lot, "")
	switch plain := plainLot(lot); {
	case r.Source == fromFDA && listsDate(r.Codes, expires):
		return lotListed
	case r.Source == fromFDA:
		verdict := judgeProse(r.Codes, lot)
		// A lot that is named only as an exception is for a person to read about.
		if verdict == lotListed && judgeProse(excepted.ReplaceAllString(r.Codes, " "), lot) != lotListed {
			return lotUnsure
		}
		return verdict
	case len(r.lots) == 0:
		return lotAny
	case plain == "":
		return lotUnsure
	case slices.ContainsFunc(r.lots, func(listed string) bool { return plainLot(lotPrefix.ReplaceAllString(listed, "")) == plain }):
		return lotListed
	case slices.ContainsFunc(r.lots, func(listed string) bool { return mistakable(plain, plainLot(listed)) }):
		return lotUnsure
	}
	return lotOther
}

// listsDate reports whether a notice tells its packs by nothing but a list of
// last days, and has this one. openFDA's dates have the month first.
func listsDate(prose string, expires Date) bool {
	day, err := time.Parse(time.DateOnly, string(expires))
	if err != nil || !saysLastDay.MatchString(prose) || saysLot.MatchString(prose) || openEnded.MatchString(prose) || excepted.MatchString(prose) {
		return false
	}
	if _, rest := barcodesIn(prose); isCode(noLots.ReplaceAllString(rest, "")) {
		return false
	}
	return slices.ContainsFunc(noLots.FindAllString(prose, -1), func(written string) bool {
		written = strings.Join(dateParts.FindAllString(written, -1), " ")
		return slices.ContainsFunc(dateLayouts, func(layout string) bool {
			listed, err := time.Parse(layout, written)
			return err == nil && listed.Equal(day)
		})
	})
}

var (
	dateParts   = regexp.MustCompile(`\d+|\pL+`)
	dateLayouts = []string{"1 2 06", "1 2 2006", "2006 1 2", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 Jan 06"}
	lookAlikes  = strings.NewReplacer("O", "0", "I", "1", "L", "1")
)

// numberOf is "12345" for "L0012345B".
func numberOf(code string) string {
	return strings.TrimLeft(strings.TrimFunc(code, unicode.IsLetter), "0")
}

// mistakable reports whether two plain lots may be one: misread, or copied
// without the letters or the zeros at an end.
func mistakable(a, b string) bool {
	bare := func(code string) bool { return !strings.ContainsFunc(code, unicode.IsLetter) }
	return lookAlikes.Replace(a) == lookAlikes.Replace(b) || (bare(a) || bare(b)) && len(numberOf(a)) >= 3 && numberOf(a) == numberOf(b)
}

// mayBeWithin is [within] for a lot or a range that has lost its letters, or whose end is cut short as in "24300-05".
func mayBeWithin(plain, low, high string) bool {
	low, high = plainLot(low), plainLot(high)
	if isCode(high) && len(high) < len(low) {
		high = low[:len(low)-len(high)] + high
	}
	return within(plain, low, high) || within(numberOf(plain), low, high) || within(plain, numberOf(low), numberOf(high))
}

// blank stands in prose for a value that is no lot.
const blank = "_"

const month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`

var (
	lotPrefix = regexp.MustCompile(`(?i)^\s*(?:lot|batch)\b[\s:#.]*`)
	saysLot   = regexp.MustCompile(`(?i)\b(?:lots?|batch(?:es)?)(?:\b|\d)`)
	glued     = regexp.MustCompile(`(?i)\b(lot|batch)(\d)`)
	// runOn is a full stop or a slash with no space after it, between a code and a word or another code.
	runOn       = regexp.MustCompile(`(\d)\.(\pL{3})|(\d{3}\pL?)/([\pL\d-]{4})`)
	saysLastDay = regexp.MustCompile(`(?i)\b(?:best|use[d]? by|sell by|enjoy by|exp\w*|bb)\b`)
	// namesLot is a label with a code after it, which "no lot codes" is not.
	namesLot = regexp.MustCompile(`(?i)\b(?:lots?|batch(?:es)?)\b[^\d_;]{0,30}\d`)
	excepted = regexp.MustCompile(`(?i)\b(?:except|excluding|other than)\b[^.;]*|` +
		`[^.;]*\b(?:is|are) not (?:affected|impacted|included|part of|subject|(?:being )?recalled)\b`)
	// noLots are dates and sizes.
	noLots = regexp.MustCompile(`(?i)\b(?:\d{1,2}[/.-]\d{1,2}[/.-](?:20)?\d\d|20\d\d[/.-]\d{1,2}[/.-]\d{1,2}|\d{1,2}/(?:20)?\d\d|` +
		`(?:\d{1,2}[ /-]?)?` + month + `[ /-]?\d{1,4}(?:st|nd|rd|th)?(?:,?[ /-]?20\d\d)?|` +
		`[\d./]+[ -]?(?:fl\.? ?)?(?:oz|ounces?|lbs?|pounds?|ct|count|pack|gallons?|grams?)|[\d.]+ (?:g|kg|ml))\b`)
	proseWord = regexp.MustCompile(`[\pL\d]+(?:[-/.][\pL\d]+)*|[_,;–-]`)
	// everyLot is a notice that says "all" and does not go on to narrow it.
	everyLot = regexp.MustCompile(`(?i)^\W*all\W*$|\ball (?:\w+ )?(?:lots?|codes?|batches|products?)(?: (?:numbers|codes))?(?: and (?:all )?\w+)?` +
		`(?: (?:are|is) (?:being )?(?:recalled|affected|included))?\s*(?:[.;]|$)`)
	// openEnded are the words of a notice that describes its lots instead of listing them.
	openEnded = regexp.MustCompile(`(?i)\b(?:all|any|begin\w*|start\w*|end(?:s|ing)|first|last|prior|before|after|between|up to|lower|higher|earlier|later|followed|contain\w*|julian)\b|\dx{2,}|…$`)

	// otherLabels are followed by a value that is no lot.
	otherLabels = strings.Fields("upc gtin ean item sku plu plant est establishment model case")
	rangeWords  = strings.Fields("through thru to - –")
)

// judgeProse looks for a lot in what a notice says of its codes. It rules a lot
// out only if the notice is a plain list of others.
func judgeProse(prose, lot string) lotVerdict {
	plain, prose := plainLot(lot), glued.ReplaceAllString(prose, "$1 $2")
	_, rest := barcodesIn(prose)
	rest = noLots.ReplaceAllString(rest, " "+blank+" ")
	words, apart := proseWord.FindAllString(rest, -1), proseWord.FindAllString(runOn.ReplaceAllString(rest, "$1$3, $2$4"), -1)
	anyCode := dropOtherValues(words)
	dropOtherValues(apart)
	switch {
	case plain != "" && (lists(words, lot) || lists(apart, lot)):
		return lotListed
	// Some packs have a date for a lot, and some lots pass for a barcode.
	case len(plain) >= 6 && lists(proseWord.FindAllString(prose, -1), lot):
		return lotListed
	case everyLot.MatchString(prose):
		return lotAny
	case plain == "" || !anyCode:
		return lotUnsure
	}
	verdict := lotOther
	// Codes that are not called lots may be dates or item numbers, unless they are made like this lot.
	if !namesLot.MatchString(rest) && (saysLastDay.MatchString(prose) || !slices.ContainsFunc(words, func(word string) bool { return shape(word) == shape(plain) })) {
		verdict = lotUnsure
	}
	for n, word := range words {
		if n > 0 && n+1 < len(words) && slices.Contains(rangeWords, strings.ToLower(word)) {
			if within(plain, words[n-1], words[n+1]) {
				return lotListed
			}
			// The ends of "A100 to 250" are not alike, so what lies between is a guess.
			if isCode(words[n-1]) && isCode(words[n+1]) && shape(words[n-1]) != shape(words[n+1]) || mayBeWithin(plain, words[n-1], words[n+1]) {
				verdict = lotUnsure
			}
		}
		// "1001-1005" may be a range or one code, and a pack often prints a time after its lot.
		low, high, _ := strings.Cut(word, "-")
		if code := plainLot(word); mayBeWithin(plain, low, high) || isCode(word) && mistakable(plain, code) || isCode(word) && len(code) >= tellingLot && strings.HasPrefix(plain, code) ||
			len(plain) >= tellingLot && slices.Contains(strings.FieldsFunc(strings.ToUpper(word), unicode.IsPunct), plain) {
			verdict = lotUnsure
		}
	}
	if openEnded.MatchString(prose) {
		return lotUnsure
	}
	return verdict
}

func isCode(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// dropOtherValues blanks the 12 of "Plant 12", and reports whether any code is left.
func dropOtherValues(words []string) (anyCode bool) {
	skip := false
	for n, word := range words {
		switch {
		case slices.Contains(otherLabels, strings.ToLower(word)):
			skip = true
		case word == blank || saysLot.MatchString(word):
			skip = false
		case isCode(word) && skip:
			words[n], skip = blank, false
		case isCode(word):
			anyCode = true
		}
	}
	return anyCode
}

// lists reports whether a lot is one whole word, or a few in a row. Two numbers
// in a row are two lots, unless the pack has a gap there too.
func lists(words []string, lot string) bool {
	plain, spaced := plainLot(lot), strings.ContainsAny(lot, " -:")
	for first := range words {
		joined := ""
		for _, word := range words[first:] {
			next := plainLot(word)
			if next == "" || joined != "" && !spaced && isCode(joined[len(joined)-1:]) && isCode(next[:1]) {
				break
			}
			if joined += next; joined == plain {
				return true
			} else if !strings.HasPrefix(plain, joined) {
				break
			}
		}
	}
	return false
}

// shape is "A999" for "L-042".
func shape(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '9'
		}
		return 'A'
	}, plainLot(code))
}

// within reports whether a lot is in a range of codes that are made like it.
func within(plain, low, high string) bool {
	low, high = plainLot(low), plainLot(high)
	if strings.Trim(shape(low+high+plain), "9") == "" && low != "" && len(low) < len(high) {
		pad := func(code string) string { return strings.Repeat("0", max(len(high)-len(code), 0)) + code }
		if low[0] != '0' && len(high)-len(low) == 1 { // 998 to 1005
			low, plain = pad(low), pad(plain)
		}
	}
	return isCode(low) && shape(low) == shape(plain) && shape(high) == shape(plain) && low <= plain && plain <= high
}
