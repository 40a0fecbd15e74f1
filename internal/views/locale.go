package views

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// A Locale is a language and a scale of temperature. Temperatures are in °C
// everywhere but on the page.
type Locale struct {
	Tag        language.Tag
	Fahrenheit bool
	Texts      Texts
}

// IsArabic also says that the page reads from right to left.
func (l *Locale) IsArabic() bool { return l.Tag == language.Arabic }

// Number has at most one decimal from 10 up, and two below. Both languages use
// the digits that thermometers and packets show.
func (*Locale) Number(v float64) string {
	scale := 100.0
	if math.Abs(v) >= 10 {
		scale = 10
	}
	return strconv.FormatFloat(math.Round(v*scale)/scale+0, 'f', -1, 64)
}

// Degrees converts to the scale on display, and Celsius back from it.
func (l *Locale) Degrees(c float64) float64 {
	if l.Fahrenheit {
		return c*9/5 + 32
	}
	return c
}

// Celsius converts a temperature that a person has typed.
func (l *Locale) Celsius(degrees float64) float64 {
	if l.Fahrenheit {
		return (degrees - 32) * 5 / 9
	}
	return degrees
}

// Unit is the scale on display.
func (l *Locale) Unit() string {
	if l.Fahrenheit {
		return "°F"
	}
	return "°C"
}

// Isolate keeps a number with its sign and unit in order inside Arabic text.
func (l *Locale) Isolate(text string) string {
	if l.IsArabic() {
		return "\u2066" + text + "\u2069"
	}
	return text
}

// Temp writes a temperature to a tenth of a degree, so that no limit is rounded away.
func (l *Locale) Temp(c float64) string {
	return l.Isolate(l.Number(math.Round(10*l.Degrees(c))/10) + "\u00a0" + l.Unit())
}

var celsiusInText = regexp.MustCompile(`(?:(\d+(?:\.\d+)?)(?: to | إلى | ?[–-] ?))?((?:\B[-−])?\d+(?:\.\d+)?) ?(?:° ?C\b|℃|درجة مئوية)`)

// Prose leaves a recipe's words as they are, and adds °F after each °C if that is on display.
func (l *Locale) Prose(text string) string {
	if !l.Fahrenheit || strings.Contains(text, "°F") {
		return text
	}
	inF := func(number string) string {
		c, _ := strconv.ParseFloat(strings.Replace(number, "−", "-", 1), 64)
		if 0 < c && c < 100 { // it may be a limit, which has to read the same everywhere
			return l.Number(l.Degrees(c))
		}
		return l.Number(math.Round(l.Degrees(c)))
	}
	return celsiusInText.ReplaceAllStringFunc(text, func(found string) string {
		m := celsiusInText.FindStringSubmatch(found)
		converted := inF(m[2])
		if m[1] != "" {
			converted = inF(m[1]) + "–" + converted
		}
		return found + " (" + l.Isolate(converted+"\u00a0°F") + ")"
	})
}

// Duration gives the two largest units, such as "1 h 20 min".
func (l *Locale) Duration(d time.Duration) string {
	if d >= 10*time.Minute {
		d = d.Round(time.Minute)
	}
	seconds := int(d.Round(time.Second).Seconds())
	var parts []string
	for _, unit := range []struct {
		seconds int
		text    string
	}{{86400, msg("%d d")}, {3600, msg("%d h")}, {60, msg("%d min")}, {1, msg("%d s")}} {
		if n := seconds / unit.seconds; n > 0 && len(parts) < 2 || unit.seconds == 1 && parts == nil {
			parts, seconds = append(parts, l.N(unit.text, n)), seconds%unit.seconds
		}
	}
	if l.IsArabic() {
		return strings.Join(parts, " و")
	}
	return strings.Join(parts, " ")
}

// Clock is a duration as a timer shows it.
func Clock(d time.Duration) string {
	s := int(max(d, 0).Round(time.Second).Seconds())
	if s < 3600 {
		return fmt.Sprintf("%d:%02d", s/60, s%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
}

// When is a date and time in the hub's own zone, which is the kitchen's.
func (l *Locale) When(t time.Time) string { return l.Isolate(t.Local().Format("2006-01-02 15:04")) }

// List joins words with the language's comma.
func (l *Locale) List(words []string) string {
	if l.IsArabic() {
		return strings.Join(words, "، ")
	}
	return strings.Join(words, ", ")
}

// PlainDigits turns the digits and signs that people type into those that Go reads.
var PlainDigits = strings.NewReplacer(
	"٠", "0", "١", "1", "٢", "2", "٣", "3", "٤", "4", "٥", "5", "٦", "6", "٧", "7", "٨", "8", "٩", "9", "٫", ".", ",", ".", "−", "-")

// ReadNumber reads a field as people type it, with Arabic digits or a decimal comma.
// It reports false for anything else, which is never taken for 0.
func ReadNumber(field string) (float64, bool) {
	text := PlainDigits.Replace(strings.TrimSpace(field))
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && !math.IsInf(n, 0) && strings.Trim(text, "0123456789.-+") == ""
}
