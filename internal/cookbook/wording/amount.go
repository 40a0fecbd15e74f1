package wording

import (
	"math"

	"github.com/cookwala/cookwala/recipe"
)

// An Amount is how much of a food to take. Min equals Max unless it is a range.
type Amount struct {
	Min, Max float64
	Unit     recipe.Unit
	// Of is what is counted if that is not the food itself, as written: "cloves".
	Of string
}

// A reading is an amount on its way to being read. With no unit it is a bare count.
type reading struct {
	measure
	min, max float64
	of       string
}

func (r reading) amount() *Amount {
	round := func(v float64) float64 { return math.Round(v*1e4) / 1e4 }
	if r.factor != 1 && r.unit != "" {
		round = func(v float64) float64 { return math.Round(v*100) / 100 }
	}
	a := &Amount{round(r.min), round(r.max), r.unit, r.of}
	if a.Unit == "" {
		a.Unit = recipe.Pieces
	}
	if a.Min <= 0 || a.Max < a.Min || a.Max > largest {
		return nil
	}
	return a
}

// in converts to another mass or volume.
func (r reading) in(unit recipe.Unit) (reading, bool) {
	factor, err := recipe.Convert(1, string(r.unit), string(unit), nil)
	r.min, r.max, r.unit = r.min*factor, r.max*factor, unit
	return r, err == nil
}

var (
	vague = phrases("few|little|bit|couple|handful|splash|drizzle|knob|dollop|squeeze|touch|sprinkle|sprinkling|glug|lot|" +
		"good|mix|mixture|selection|variety|little bit")
	// After a number, these show that it is part of a name.
	naming     = phrases("%|percent|spice|- spice|spices|island|up|- up|grain|- grain|cheese blend|minute|- minute|°|/|بهارات")
	plus       = glossaryOf(map[string]float64{"+|plus|and|و": 1, "minus|less": -1})
	each       = phrases("each|ea|ea.|apiece|لكل منها")
	spoon      = phrases("ملعقة|ملاعق|معلقة")
	spoonSizes = glossaryOf(map[string]recipe.Unit{"صغيرة": recipe.Teaspoon, "كبيرة": recipe.Tablespoon})
	one        = phrases("واحد|واحدة")
)

// simple reads a number or a range, and its unit if it has one.
func (s *sentence) simple(i int) (reading, int) {
	if unit, next := duals.read(s, i); next > i {
		return s.withFraction(reading{measure: measure{unit, 1}, min: 2, max: 2}, next)
	}
	low, high, j := s.numbers(i)
	if j == i {
		low, high, j = exactly(1), exactly(1), article.skip(s, i)
		if k := fullness.skip(s, j); j == i && !impliesOne.has(s, k) || vague.has(s, k) {
			return reading{}, i
		}
	}
	k := fullness.skip(s, s.skip(j, "-"))
	m, next := s.unit(k)
	if part, end := andFractions.read(s, k+1); spoon.has(s, k) && end > k+1 { // "ملعقة ونصف صغيرة"
		if unit, after := spoonSizes.read(s, end); after > end {
			return reading{measure: measure{unit, 1}, min: low.value + part, max: high.value + part}, after
		}
	}
	if next == k {
		if naming.has(s, j) {
			return reading{}, i
		}
		return reading{min: low.value, max: high.value}, j
	}
	return s.withFraction(reading{measure: m, min: m.of(low), max: m.of(high)}, one.skip(s, next))
}

// withFraction reads on in "a cup and a half", but not in "1 cup and 1/2 tsp".
func (s *sentence) withFraction(r reading, i int) (reading, int) {
	part, next := s.andFraction(i)
	if less, end := s.fraction(i + 1); s.at(i).text == "الا" && end > i+1 { // "a cup but a quarter"
		part, next = -less, end
	}
	if next == i || units.has(s, next) {
		return r, i
	}
	r.min, r.max = r.min+part*r.factor, r.max+part*r.factor
	return r, next
}

// sum reads "1 lb 2 oz", "1 cup plus 2 tbsp" and "500 g to 1 kg".
func (s *sentence) sum(i int) (reading, int) {
	r, next := s.simple(i)
	if !r.isBulk() {
		return r, next
	}
	direction, j := plus.read(s, next)
	if j == next {
		j = through.skip(s, next)
	}
	second, end := s.simple(j)
	more, ok := second.in(r.unit)
	switch {
	case !ok:
	case direction != 0:
		r.min, r.max, next = r.min+direction*more.min, r.max+direction*more.max, end
	case j > next && more.max > r.max && (second.factor == 1) == (r.factor == 1):
		r.max, next = more.max, end
	case j == next && more.max < r.min*0.8 && (second.factor == 1) == (r.factor == 1):
		r.min, r.max, next = r.min+more.min, r.max+more.max, end
	}
	return r, next
}

// quantity reads an amount with all that belongs to it: the size of each, the
// same again in other units, and the containers that it comes in.
func (s *sentence) quantity(i int) (reading, int) {
	start := roughly.skip(s, i)
	if start > i && s.at(start).kind == word && vague.has(s, start) {
		return reading{}, i
	}
	if n, ok := s.integer(start); ok && s.at(start+1).text == "-" {
		// "2 - 400 g tins" is no range.
		size, next := s.size(start + 2)
		if figure, _ := s.number(start + 2); next > start+2 && figure.value >= 4*float64(n) && containers.has(s, next-1) {
			return reading{min: float64(n), max: float64(n)}.sized(size), next
		}
	}
	r, next := s.sum(start)
	if next == start {
		return s.countedByEnding(i, start)
	}
	if r.unit == "" {
		return s.counted(r, next)
	}
	for range 2 {
		other, end := s.restated(next)
		// What the cook wrote in grams is better than our conversion.
		if _, ok := other.in(r.unit); ok && other.factor == 1 && r.factor != 1 {
			r = other
		}
		next = end
	}
	if s.joined(next) && s.at(next).kind == figures { // "1kg500"
		return reading{}, i
	}
	x := containers.skip(s, next)
	if n, end := s.number(x + 1); s.at(x).text == "x" && end > x+1 && r.isBulk() {
		r, next = reading{min: n.value, max: n.value}.sized(r), end
	}
	return r, containers.skip(s, next)
}

// countedByEnding reads "فص" or "علبتان", which need no number, at start.
func (s *sentence) countedByEnding(i, start int) (reading, int) {
	r := reading{min: 1, max: 1, of: s.written(start, start+1)}
	if single, end := dualCounters.read(s, start); end > start {
		r = reading{min: 2, max: 2, of: single}
	} else if !singleCounters.has(s, start) {
		return reading{}, i
	}
	part, next := andFractions.read(s, one.skip(s, start+1))
	r.min, r.max = r.min+part, r.max+part
	if size, end := s.size(next); end > next && containers.has(split(r.of), 0) {
		return r.sized(size), end
	}
	return r, next
}

// restated reads "/9 oz" or "(1 cup)" after an amount.
func (s *sentence) restated(i int) (reading, int) {
	switch s.at(i).text {
	case "/", "|", "or", "=":
		if r, next := s.sum(roughly.skip(s, i+1)); r.isBulk() {
			return r, next
		}
	case "(":
		if r, next := s.size(i); next > i {
			return r, next
		}
	}
	return reading{}, i
}

// size reads a mass or a volume, in brackets or not, with any restatement of it.
func (s *sentence) size(i int) (reading, int) {
	j := roughly.skip(s, s.skip(i, "("))
	r, next := s.sum(j)
	if !r.isBulk() || article.has(s, j) || impliesOne.has(s, j) {
		return reading{}, i
	}
	if t := s.at(next).text; t == "/" || t == "," || t == ";" {
		if other, end := s.sum(next + 1); other.isBulk() {
			if _, ok := other.in(r.unit); ok && other.factor == 1 && r.factor != 1 {
				r = other
			}
			next = end
		}
	}
	next = each.skip(s, containers.skip(s, next))
	if s.at(i).text != "(" {
		return r, next
	}
	if s.at(next).text != ")" {
		return reading{}, i
	}
	return r, next + 1
}

// counted reads on after a bare count.
func (s *sentence) counted(count reading, i int) (reading, int) {
	j := i
	if t := s.at(i).text; t == "x" || t == "*" || t == "-" && !s.joined(i) {
		i, j = i+1, i+1
	}
	if size, next := s.size(j); next > j {
		_, next = s.restated(next)
		// "1 500 g" may be one pack, or thousands set off by a space.
		packed := containers.has(s, next-1) || containers.has(s, next)
		if t := s.at(j); s.at(j-1).kind == figures && t.kind == figures && len(t.text) == 3 && size.factor == 1 && !s.joined(j+1) && !packed {
			return count, i
		}
		// In "2 (about 300 g) onions" the weight is of them all.
		if total := roughly.has(s, j+1) && !each.has(s, next-2) && !containers.has(s, next); total {
			return count, next
		}
		// In "3 (450 g) potatoes" it may be of one or of all.
		ofEach := packed || containers.has(s, next-2) || containers.has(s, fullness.skip(s, next)) || each.has(s, next-2) || s.at(j-1).text == "x"
		if s.at(j).text == "(" && count.max > 1 && !ofEach {
			return count, next
		}
		return count.sized(size), containers.skip(s, fullness.skip(s, next))
	}
	j = fullness.skip(s, j)
	next := max(containers.skip(s, j), counters.skip(s, j))
	// In "4 cloves" and "2 ribs, trimmed" that word is the food.
	if after := s.at(next); next == j || after.kind != word && after.text != "(" && after.kind != figures {
		return count, i
	}
	size, end := s.size(next)
	if end > next && containers.has(s, j) {
		return count.sized(size), end
	}
	count.of = s.written(i, next)
	return count, end
}

// sized multiplies a count by the size of one.
func (r reading) sized(size reading) reading {
	size.min, size.max = r.min*size.min, r.max*size.max
	return size
}
