package wording

import (
	"regexp"
	"strconv"
	"strings"
)

// A number may have two readings: "1.500" is 1.5 of a kilo but 1,500 of a gram.
type number struct{ value, grouped float64 }

func exactly(v float64) number { return number{v, v} }

var (
	vulgar = glossaryOf(map[string]float64{
		"½": 1.0 / 2, "⅓": 1.0 / 3, "⅔": 2.0 / 3, "¼": 1.0 / 4, "¾": 3.0 / 4, "⅕": 1.0 / 5, "⅖": 2.0 / 5, "⅗": 3.0 / 5, "⅘": 4.0 / 5,
		"⅙": 1.0 / 6, "⅚": 5.0 / 6, "⅐": 1.0 / 7, "⅛": 1.0 / 8, "⅜": 3.0 / 8, "⅝": 5.0 / 8, "⅞": 7.0 / 8, "⅑": 1.0 / 9, "⅒": 1.0 / 10,
	})
	fractionWords = glossaryOf(map[string]float64{
		"half|a half|one half|one-half|نصف|نص":                               1.0 / 2,
		"a third|one third|one-third|ثلث":                                    1.0 / 3,
		"two thirds|two-thirds|ثلثا|ثلثي|ثلثان|ثلثين":                        2.0 / 3,
		"quarter|a quarter|one quarter|one-quarter|one-fourth|ربع":           1.0 / 4,
		"three quarters|three-quarters|three-fourths|ثلاثة أرباع|ثلاث أرباع": 3.0 / 4,
		"an eighth|one eighth|one-eighth|ثمن":                                1.0 / 8,
	})
	// Arabic joins "and" to the word after it.
	andFractions = glossaryOf(map[string]float64{"ونصف|ونص": 1.0 / 2, "وثلث": 1.0 / 3, "وربع": 1.0 / 4, "وثلاثة أرباع": 3.0 / 4})
	numberWords  = glossaryOf(map[string]float64{
		"one|واحد|واحدة": 1, "two|اثنان|اثنين|اثنتان|اثنتين": 2, "three|ثلاث|ثلاثة": 3, "four|أربع|أربعة": 4, "five|خمس|خمسة": 5,
		"six|ست|ستة": 6, "seven|سبع|سبعة": 7, "eight|ثمان|ثماني|ثمانية": 8, "nine|تسع|تسعة": 9, "ten|عشر|عشرة": 10,
		"eleven|أحد عشر|إحدى عشرة": 11, "twelve|اثنا عشر|اثني عشر|اثنتا عشرة|اثنتي عشرة": 12, "thirteen": 13, "fourteen": 14,
		"fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19,
		"twenty|عشرون|عشرين": 20, "thirty|ثلاثون|ثلاثين": 30, "forty|أربعون|أربعين": 40, "fifty|خمسون|خمسين": 50,
		"sixty|ستون|ستين": 60, "seventy|سبعون|سبعين": 70, "eighty|ثمانون|ثمانين": 80, "ninety|تسعون|تسعين": 90,
		"a hundred|one hundred|مئة|مائة": 100, "two hundred|مئتان|مئتا|مئتي|مائتان|مائتي": 200,
	})
	arabicTens = glossaryOf(map[string]float64{
		"عشر|عشرة": 10, "وعشرون|وعشرين": 20, "وثلاثون|وثلاثين": 30, "وأربعون|وأربعين": 40, "وخمسون|وخمسين": 50,
	})
	and     = phrases("and|&|و|と")
	article = phrases("a|an|of a|of an")
	dozen   = phrases("dozen|دزينة|دستة")
	// through joins the ends of a range.
	through = phrases("-|- -|~|to|- to -|- to|or|up to|إلى|الي|أو|حتى|bis|à")
	roughly = phrases("about|approx|approx.|approximately|around|roughly|circa|ca.|~|≈|scant|a scant|generous|a generous|a good|" +
		"heaped|heaping|حوالي|نحو|قرابة|تقريبا|عدد|من")
)

var (
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}([.,]\d{3})$`)
	// "1,234.5" and "1.234,5" can each be read in one way only.
	pointed = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	commaed = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
)

// largest is more than any kitchen measures. Beyond it lie bar codes and overflow.
const largest = 1e7

func decimal(text string) (number, bool) {
	ungrouped := strings.NewReplacer(",", "", ".", "").Replace
	var grouped string
	switch {
	case !strings.ContainsAny(text, ".,"):
		if len(text) > 1 && text[0] == '0' && strings.Trim(text, "0") == "" {
			return number{}, false // a grade of flour
		}
	case thousands.MatchString(text):
		grouped = ungrouped(text)
	case pointed.MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	case commaed.MatchString(text):
		text = strings.ReplaceAll(text, ".", "")
	}
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	n := exactly(v)
	if grouped != "" {
		n.grouped, _ = strconv.ParseFloat(grouped, 64)
	}
	return n, err == nil && v <= largest
}

func (s *sentence) integer(i int) (int, bool) {
	n, err := strconv.Atoi(s.at(i).text)
	return n, err == nil && n <= largest
}

// fraction reads a part of one, however it is written.
func (s *sentence) fraction(i int) (float64, int) {
	if v, next := vulgar.read(s, i); next > i {
		return v, next
	}
	if s.at(i+1).text == "/" {
		above, ok := s.integer(i)
		// "11/2" has most likely lost a space, and "200/180" is two ovens. "٢/١" is a
		// half that was typed from the right, and "21/25" a size of prawn.
		if below, ok2 := s.integer(i + 2); ok && ok2 && below > 1 && below <= 64 && above < below && (above < 10 || below == 16) {
			return float64(above) / float64(below), i + 3
		}
	}
	return fractionWords.read(s, i)
}

// andFraction reads the end of "two and a half" or "an hour and a half".
func (s *sentence) andFraction(i int) (float64, int) {
	if v, next := andFractions.read(s, i); next > i {
		return v, next
	}
	if j := and.skip(s, i); j > i {
		if v, next := s.fraction(j); next > j && v < 1 {
			return v, next
		}
	}
	return 0, i
}

func (s *sentence) number(i int) (number, int) {
	n, next := s.plainNumber(i)
	if j := dozen.skip(s, next); next > i && j > next {
		return exactly(12 * n.value), j
	}
	if j := article.skip(s, i); next == i && dozen.has(s, j) {
		return exactly(12), j + 1
	}
	return n, next
}

func (s *sentence) plainNumber(i int) (number, int) {
	if v, next := s.fraction(i); next > i {
		return exactly(v), article.skip(s, next)
	}
	n, next := s.whole(i)
	if next == i {
		return n, i
	}
	if v, end := s.andFraction(next); end > next {
		return exactly(n.value + v), end
	}
	// "1-1/2" is one and a half: no range runs downward.
	j := s.skip(s.skip(next, "-"), "+")
	if v, end := s.fraction(j); end > j && v < 1 && s.at(j).kind != word && n.value >= 1 && n.value == float64(int(n.value)) {
		return exactly(n.value + v), end
	}
	return n, next
}

func (s *sentence) whole(i int) (number, int) {
	if t := s.at(i); t.kind == figures {
		// Thousands may be set off by a space that does not break.
		if after := s.at(i + 1); after.kind == figures && len(after.text) == 3 {
			if gap := s.text[t.end:after.start]; gap == "\u202f" || gap == "\u2009" || after.text == "000" {
				t.text, i = t.text+after.text, i+1
				if n, ok := decimal(t.text); ok {
					return n, i + 1
				}
				return number{}, i - 1
			}
		}
		if n, ok := decimal(t.text); ok {
			return n, i + 1
		}
		return number{}, i
	}
	v, next := numberWords.read(s, i)
	if more, end := arabicTens.read(s, next); next > i && v < 10 && end > next {
		return exactly(v + more), end
	}
	if more, end := numberWords.read(s, s.skip(next, "-")); v >= 20 && more >= 1 && more < 10 {
		return exactly(v + more), end
	}
	return exactly(v), next
}

// numbers reads a range, or one number as both of its ends.
func (s *sentence) numbers(i int) (low, high number, next int) {
	low, next = s.number(i)
	j := through.skip(s, next)
	if before := s.at(i - 1).text; j == next && (before == "between" || before == "بين") {
		j = and.skip(s, next)
	}
	if high, end := s.number(j); next > i && j > next && end > j && high.grouped > low.value {
		return low, high, end
	}
	return low, low, next
}

// Count finds the first number in a text such as "Serves 4–6", and the words after it.
func Count(text string) (least, most float64, of string, ok bool) {
	s := split(text)
	for i := range s.tokens {
		if low, high, next := s.numbers(i); next > i {
			return low.value, high.value, s.written(next, len(s.tokens)), true
		}
	}
	return 0, 0, "", false
}
