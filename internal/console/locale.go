package console

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"
)

// A locale is a language and a scale of temperature. There are four, which all
// visits share. Temperatures are in °C everywhere but on the page.
type locale struct {
	lang       language.Tag
	fahrenheit bool
	templates  sync.Map
}

var (
	languages = language.NewMatcher([]language.Tag{language.English, language.Arabic})
	locales   = [2][2]*locale{
		{{lang: language.English}, {lang: language.English, fahrenheit: true}},
		{{lang: language.Arabic}, {lang: language.Arabic, fahrenheit: true}},
	}
)

// localeOf goes by the person's choice, or else their browser's language.
func localeOf(r *http.Request) *locale {
	_, lang := language.MatchStrings(languages, cookie(r, "lang"), r.Header.Get("Accept-Language"))
	if cookie(r, "unit") == "F" {
		return locales[lang][1]
	}
	return locales[lang][0]
}

func (l *locale) isArabic() bool { return l.lang == language.Arabic }

// Number has at most one decimal from 10 up, and two below. Both languages use
// the digits that thermometers and packets show.
func (*locale) Number(v float64) string {
	scale := 100.0
	if math.Abs(v) >= 10 {
		scale = 10
	}
	return strconv.FormatFloat(math.Round(v*scale)/scale+0, 'f', -1, 64)
}

// Degrees converts to the scale on display, and Celsius back from it.
func (l *locale) Degrees(c float64) float64 {
	if l.fahrenheit {
		return c*9/5 + 32
	}
	return c
}

// Celsius converts a temperature that a person has typed.
func (l *locale) Celsius(degrees float64) float64 {
	if l.fahrenheit {
		return (degrees - 32) * 5 / 9
	}
	return degrees
}

// Unit is the scale on display.
func (l *locale) Unit() string {
	if l.fahrenheit {
		return "°F"
	}
	return "°C"
}

// isolate keeps a number with its sign and unit in order inside Arabic text.
func (l *locale) isolate(text string) string {
	if l.isArabic() {
		return "\u2066" + text + "\u2069"
	}
	return text
}

// Temp writes a temperature to a tenth of a degree, so that no limit is rounded away.
func (l *locale) Temp(c float64) string {
	return l.isolate(l.Number(math.Round(10*l.Degrees(c))/10) + "\u00a0" + l.Unit())
}

var celsiusInText = regexp.MustCompile(`(?:(\d+(?:\.\d+)?)(?: to | إلى | ?[–-] ?))?((?:\B[-−])?\d+(?:\.\d+)?) ?(?:° ?C\b|℃|درجة مئوية)`)

// Prose leaves a recipe's words as they are, and adds °F after each °C if that is on display.
func (l *locale) Prose(text string) string {
	if !l.fahrenheit || strings.Contains(text, "°F") {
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
		return found + " (" + l.isolate(converted+"\u00a0°F") + ")"
	})
}

// Duration gives the two largest units, such as "1 h 20 min".
func (l *locale) Duration(d time.Duration) string {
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
	if l.isArabic() {
		return strings.Join(parts, " و")
	}
	return strings.Join(parts, " ")
}

// clock is a duration as a timer shows it.
func clock(d time.Duration) string {
	s := int(max(d, 0).Round(time.Second).Seconds())
	if s < 3600 {
		return fmt.Sprintf("%d:%02d", s/60, s%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
}

// When is a date and time in the hub's own zone, which is the kitchen's.
func (l *locale) When(t time.Time) string { return l.isolate(t.Local().Format("2006-01-02 15:04")) }

// List joins words with the language's comma.
func (l *locale) List(words []string) string {
	if l.isArabic() {
		return strings.Join(words, "، ")
	}
	return strings.Join(words, ", ")
}
