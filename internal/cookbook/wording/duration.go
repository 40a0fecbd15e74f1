package wording

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Span is a length of time as it was written. Min equals Max unless it is a range.
type Span struct {
	Text     string
	Min, Max time.Duration
}

const (
	day     = 24 * time.Hour
	longest = 1000 * day
)

var (
	timeUnits = glossaryOf(map[string]time.Duration{
		"s|sec|secs|second|seconds|ثانية|ثوان|ثواني|秒":                                      time.Second,
		"m|mn|min|mins|minute|minutes|دقيقة|دقائق|دقايق|minuten|minutos|minuti|dakika|分":    time.Minute,
		"h|hr|hrs|hour|hours|ساعة|ساعات|std|stunde|stunden|heure|heures|hora|horas|saat|時間": time.Hour,
		"day|days|يوم|يوما|أيام":                                                            day,
		"week|weeks|أسبوع|أسابيع":                                                           7 * day,
	})
	// These need no number. "A second" is missing: it is mostly a second pan.
	wholeTimes = glossaryOf(map[string]time.Duration{
		"a minute|another minute|a further minute|دقيقة|دقيقة واحدة|لدقيقة": time.Minute,
		"an hour|another hour|a further hour|ساعة|ساعة واحدة|لساعة":         time.Hour,
		"دقيقتان|دقيقتين|لدقيقتين":                                          2 * time.Minute,
		"ساعتان|ساعتين|لساعتين":                                             2 * time.Hour,
		"لنصف ساعة": 30 * time.Minute,
		"لربع ساعة": 15 * time.Minute,
		"ساعة إلا ربع|ساعة إلا ربعا":             45 * time.Minute,
		"for a day|يوم كامل|يوما كاملا|يوم واحد": day,
		"يومان|يومين|ليومين":                     2 * day,
		"for a week":                             7 * day,
	})
	further = phrases("more|further|additional|extra|full")
)

// Durations finds every length of time in a text. "A few minutes" is none.
func Durations(text string) []Span {
	var spans []Span
	s := split(text)
	for i := 0; i < len(s.tokens); {
		span, next := s.span(i)
		if next == i {
			// The end of a number that could not be read is no number of its own.
			_, _, next = s.numbers(i)
			if s.at(i).kind == figures && s.at(i+1).text == "/" {
				next = i + 3
			}
			i = max(next, i+1)
			continue
		}
		if span.Text = s.written(i, next); span.Min > 0 && span.Max <= longest {
			spans = append(spans, span)
		}
		i = next
	}
	return spans
}

func (s *sentence) span(i int) (Span, int) {
	span, unit, next := s.compoundTime(i)
	j := through.skip(s, next)
	if next == i || j == next {
		return span, next
	}
	if far, _, end := s.compoundTime(j); end > j && far.Max > span.Max {
		return Span{Min: span.Min, Max: far.Max}, end
	}
	// "A minute or two"
	if n, end := numberWords.read(s, j); end > j && span.Max == unit && n > 1 {
		return Span{Min: span.Min, Max: times(n, unit)}, end
	}
	return span, next
}

// compoundTime reads "1 hour 20 minutes", and gives the last of its units.
func (s *sentence) compoundTime(i int) (span Span, unit time.Duration, next int) {
	span, unit, next = s.simpleTime(i)
	for next > i {
		j := and.skip(s, s.skip(next, ","))
		more, smaller, end := s.simpleTime(j)
		if end == j || smaller >= unit {
			var part float64
			if part, end = s.andFraction(next); end > next {
				more.Min = times(part, unit)
			} else if minutes, ok := s.integer(next); ok && unit == time.Hour && minutes < 60 && s.joined(next) {
				more.Min, end = time.Duration(minutes)*time.Minute, next+1 // "1h30"
			}
			return Span{Min: span.Min + more.Min, Max: span.Max + more.Min}, unit, end
		}
		span, unit, next = Span{Min: span.Min + more.Min, Max: span.Max + more.Max}, smaller, end
	}
	return span, unit, next
}

func (s *sentence) simpleTime(i int) (Span, time.Duration, int) {
	if d, next := wholeTimes.read(s, i); next > i {
		unit := d
		for _, u := range []time.Duration{time.Minute, time.Hour, day} {
			if d >= u {
				unit = u
			}
		}
		return Span{Min: d, Max: d}, unit, next
	}
	low, high, j := s.numbers(i)
	if j == i {
		return Span{}, 0, i
	}
	j = further.skip(s, s.skip(j, "-"))
	unit, next := timeUnits.read(s, j)
	// A lone s or m that stands apart is more often something else.
	if t := s.at(j).text; next == j || (t == "s" || t == "m") && !s.joined(j) {
		if next = j + 1; !strings.HasPrefix(t, "分") || strings.HasPrefix(t, "分の") {
			return Span{}, 0, i
		}
		unit = time.Minute
	}
	return Span{Min: times(low.value, unit), Max: times(high.value, unit)}, unit, next
}

// times stops just past the longest time, so that sums of its results cannot overflow.
func times(n float64, unit time.Duration) time.Duration {
	return time.Duration(math.Round(min(n*unit.Seconds(), longest.Seconds()+1))) * time.Second
}

// Sites leave out the T and put fractions anywhere. Years and months must be 0:
// "P30M" is 30 months by the rules, and 30 minutes by intent.
var isoDuration = regexp.MustCompile(strings.ReplaceAll(`(?i)^P(?:0+Y)?(?:0+M)?(?:#W)?(?:#D)?(T)?(?:#H)?(?:#M)?(?:#S)?$`, "#", `(\d+(?:[.,]\d+)?)`))

// Duration reads a field that holds one length of time, in ISO 8601 or in words.
func Duration(text string) (Span, bool) {
	text = strings.TrimSpace(text)
	parts := isoDuration.FindStringSubmatch(text)
	if parts == nil {
		if spans := Durations(text); len(spans) == 1 && !isoStart.MatchString(text) {
			return spans[0], true
		}
		return Span{}, false
	}
	var total time.Duration
	for i, unit := range []time.Duration{7 * day, day, 0, time.Hour, time.Minute, time.Second} {
		n, _ := strconv.ParseFloat(strings.Replace(parts[i+1], ",", ".", 1), 64)
		if unit != 0 {
			total += times(n, unit)
		}
	}
	months := parts[5] != "" && parts[3] == "" && parts[4] == ""
	return Span{text, total, total}, total > 0 && total <= longest && !months
}

var isoStart = regexp.MustCompile(`(?i)^-?PT?-?\d`)
