package tracefile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Headings are listed in full, not matched by prefix, so that "Temp (°F)" or
// "Time (min)" is never read in the wrong unit.
var (
	timeHeadings = strings.Fields("t ts tsec time times timesec timeseconds elapsed elapseds elapsedtime seconds sec")
	tempHeadings = strings.Fields("tempc temp tempdegc temperature temperaturec temperaturedegc celsius degc")
)

func isTimeHeading(cell string) bool { return slices.Contains(timeHeadings, lettersOf(cell)) }
func isTempHeading(cell string) bool { return slices.Contains(tempHeadings, lettersOf(cell)) }

// areUnits reports whether two cells name seconds and °C, as in the row that
// loggers put under the header. Any other unit has to stay an error.
func areUnits(time, temp string) bool {
	return !strings.ContainsFunc(time+temp, unicode.IsDigit) &&
		slices.Contains([]string{"", "s", "sec", "seconds", "mmss", "hhmmss"}, lettersOf(time)) &&
		slices.Contains([]string{"c", "degc", "celsius"}, lettersOf(temp))
}

// lettersOf reduces "Temp (°C)" to "tempc".
func lettersOf(cell string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '℃':
			return 'c'
		case r == '℉':
			return 'f'
		case unicode.IsLetter(r) && r != 'º': // often typed for a degree sign
			return unicode.ToLower(r)
		}
		return -1
	}, cell)
}

// clockSyntax has no sign or exponent, and no part but the first reaches 60.
var clockSyntax = regexp.MustCompile(`^\d{1,9}(:[0-5]?\d){1,2}(\.\d+)?$`)

// parseSeconds reads 90, "90 s", 1:30 or 0:01:30.
func parseSeconds(cell string) (float64, bool) {
	text := strings.TrimSpace(strings.TrimSuffix(plainNumber(cell), "s"))
	if !clockSyntax.MatchString(text) {
		return parseDecimal(text)
	}
	var seconds float64
	for part := range strings.SplitSeq(text, ":") {
		n, _ := parseDecimal(part) // the syntax leaves only digits
		seconds = seconds*60 + n
	}
	return seconds, true
}

// parseCelsius reads 94.5 or "94,5 °C".
func parseCelsius(cell string) (float64, bool) {
	return parseDecimal(strings.TrimSpace(strings.TrimRight(plainNumber(cell), "Cc°º℃")))
}

var plainSigns = strings.NewReplacer(",", ".", "−", "-", "\u00A0", "", "\u202F", "")

// plainNumber respells a number in ASCII, taking a comma as the decimal mark. No
// kitchen is hot enough for it to separate thousands, and a time misread that
// way runs backwards.
func plainNumber(cell string) string {
	return plainSigns.Replace(strings.TrimSpace(width.Fold.String(cell)))
}

// parseDecimal shuts out what only Go takes for a number: 0x1p4, 9_4, NaN, Inf.
func parseDecimal(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && strings.Trim(text, "0123456789.+-eE") == ""
}
