package tracefile

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Headings are listed in full, not matched by prefix, so that "Temp (°F)" or
// "Time (min)" is never read in the wrong unit.
var (
	timeHeadings = strings.Fields("t ts tsec time times timesec timeseconds elapsed elapseds elapsedtime seconds sec")
	tempHeadings = strings.Fields("tempc temp tempdegc temperature temperaturec temperaturedegc celsius degc")
)

func isTimeHeading(cell string) bool { return slices.Contains(timeHeadings, lettersOf(cell)) }
func isTempHeading(cell string) bool { return slices.Contains(tempHeadings, lettersOf(cell)) }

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

// parseSeconds reads 90, "90 s", 1:30 or 0:01:30.
func parseSeconds(cell string) (float64, bool) {
	parts := strings.Split(strings.TrimSuffix(strings.TrimSpace(cell), "s"), ":")
	var seconds float64
	for _, part := range parts {
		n, ok := parseDecimal(part)
		if !ok {
			return 0, false
		}
		seconds = seconds*60 + n
	}
	return seconds, len(parts) <= 3
}

// parseCelsius reads 94.5 or "94,5 °C".
func parseCelsius(cell string) (float64, bool) {
	return parseDecimal(strings.TrimRight(strings.TrimSpace(cell), "Cc°º℃"))
}

var plainSigns = strings.NewReplacer(",", ".", "−", "-", "\u00A0", "", "\u202F", "")

// parseDecimal takes a comma as the decimal mark. No kitchen is hot enough for
// it to separate thousands, and a time misread that way runs backwards.
func parseDecimal(cell string) (float64, bool) {
	n, err := strconv.ParseFloat(plainSigns.Replace(strings.TrimSpace(cell)), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}
