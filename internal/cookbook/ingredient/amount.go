package ingredient

import (
	"math"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// unitWords has English for one and for more, then Arabic for one, two, and three to ten.
var unitWords = map[recipe.Unit][5]string{
	recipe.Milligram:  {"mg", "mg", "ملغ"},
	recipe.Gram:       {"g", "g", "غ"},
	recipe.Kilogram:   {"kg", "kg", "كغ"},
	recipe.Millilitre: {"ml", "ml", "مل"},
	recipe.Litre:      {"l", "l", "لتر"},
	recipe.Millimetre: {"mm", "mm", "مم"},
	recipe.Centimetre: {"cm", "cm", "سم"},
	recipe.Teaspoon:   {"tsp", "tsp", "ملعقة صغيرة", "ملعقتان صغيرتان", "ملاعق صغيرة"},
	recipe.Tablespoon: {"tbsp", "tbsp", "ملعقة كبيرة", "ملعقتان كبيرتان", "ملاعق كبيرة"},
	recipe.Cup:        {"cup", "cups", "كوب", "كوبان", "أكواب"},
	recipe.Pinch:      {"pinch", "pinches", "رشة", "رشتان", "رشات"},
	recipe.Dash:       {"dash", "dashes", "دفقة", "دفقتان", "دفقات"},
	recipe.Pieces:     {},
}

// handier moves an amount to the unit that a cook would measure it in.
var handier = []struct {
	from, to    recipe.Unit
	least, most float64 // the amounts to move
	factor      float64
}{
	{recipe.Kilogram, recipe.Gram, 0, 0.9995, 1000},
	{recipe.Litre, recipe.Millilitre, 0, 0.9995, 1000},
	{recipe.Gram, recipe.Kilogram, 997.5, math.Inf(1), 0.001},
	{recipe.Millilitre, recipe.Litre, 997.5, math.Inf(1), 0.001},
	{recipe.Cup, recipe.Tablespoon, 0, 0.24, 16},
	{recipe.Tablespoon, recipe.Teaspoon, 0, 0.99, 3},
	{recipe.Teaspoon, recipe.Tablespoon, 9, math.Inf(1), 1.0 / 3},
}

// amount writes a range, or one amount if its ends are the same.
func amount(least, most float64, unit recipe.Unit, arabic bool) string {
	for _, h := range handier {
		if unit == h.from && h.least <= least && most < h.most {
			least, most, unit = least*h.factor, most*h.factor, h.to
		}
	}
	write := metric
	words, known := unitWords[unit]
	if counted := words[3] != "" || unit == recipe.Pieces; counted {
		write = fraction
	} else if unit == recipe.Kilogram || unit == recipe.Litre {
		write = func(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) }
	} else if !known {
		words = [5]string{string(unit), string(unit), string(unit)}
	}
	low, high := write(least), write(most)
	if arabic {
		return inArabic(low, high, words)
	}
	word := words[0]
	if high != "1" && most > 1 {
		word = words[1]
	}
	if low != high {
		high = low + "–" + high
	}
	return strings.TrimSpace(high + " " + word)
}

// inArabic joins the parts of a number with words, which right-to-left text cannot reorder.
func inArabic(low, high string, words [5]string) string {
	word := words[2]
	switch n, _ := strconv.Atoi(high); {
	case words[3] == "":
	case n == 2 && low == high:
		return words[3]
	case 3 <= n && n <= 10:
		word = words[4]
	}
	joined := func(number string) string {
		if part := strings.TrimLeft(number, "0123456789."); part != "" && part != number {
			return strings.TrimSuffix(number, part) + " و" + part
		}
		return number
	}
	text := joined(high)
	if low != high {
		text = joined(low) + " إلى " + text
	}
	return strings.TrimSpace(text + " " + word)
}

// metric rounds to what kitchen scales can weigh, and never to nothing.
func metric(v float64) string {
	switch whole := math.Round(v); {
	case v >= 100 && math.Abs(v-whole) > 1e-9:
		v = 5 * math.Round(v/5)
	case v >= 10:
		v = whole
	default:
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 2, 64), 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

var fractions = []struct {
	value float64
	sign  string
}{{0, ""}, {1.0 / 8, "⅛"}, {0.25, "¼"}, {1.0 / 3, "⅓"}, {0.5, "½"}, {2.0 / 3, "⅔"}, {0.75, "¾"}, {1, ""}}

// fraction rounds to what spoons and cups measure, unless that is a tenth out.
func fraction(v float64) string {
	if v >= 10 {
		v = math.Round(2*v) / 2
	}
	whole, part := math.Modf(v)
	best := fractions[0]
	for _, f := range fractions {
		if math.Abs(f.value-part) < math.Abs(best.value-part) {
			best = f
		}
	}
	if math.Abs(best.value-part) > v/10 {
		return metric(v)
	}
	if whole += math.Floor(best.value); whole == 0 {
		return best.sign
	}
	return strconv.FormatFloat(whole, 'f', 0, 64) + best.sign
}
