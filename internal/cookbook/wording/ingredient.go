package wording

import (
	"slices"
	"strings"
	"unicode"
)

// A Line is what one line of an ingredient list says.
type Line struct {
	// Name is the food, and Note whatever else is said of it, both as written.
	Name, Note string
	// Amount is nil if none is given, or none that can be read.
	Amount            *Amount
	ToTaste, Optional bool
}

var (
	of      = phrases("of|of the|de|d'|di|من")
	partOf  = phrases("juice of|zest of|grated zest of|finely grated zest of|juice and zest of|zest and juice of|juice from|the juice of|عصير|بشر|قشر")
	toTaste = phrases("to taste|to your taste|according to taste|as per taste|حسب الرغبة|حسب الذوق|بحسب الرغبة|على الذوق|a gosto|al gusto|nach geschmack")
	ifLiked = phrases("optional|if desired|if you like|if liked|اختياري|اختيارية")
	// asides end a name.
	asides = phrases(",|;|:|(|as needed|as required|to serve|to garnish|for|plus|such as|حسب الحاجة|للتزيين|للتقديم|للقلي")
	// Only these come before the comma in "boneless, skinless chicken".
	qualities = phrases("boneless|skinless|bone-in|skin-on|bone in|skin on|large|small|medium|ripe|fresh|frozen|raw|lean|firm|cold|warm|" +
		"peeled|deveined|cooked|uncooked|unsalted|organic|free-range|whole|thick|thin|soft|hot|dry|dried|plain|chopped|finely|roughly|and|,")
	someOf = phrases("some|a few|few|a little|a bit|a couple|a handful|handful|a small handful|a large handful|a splash|splash|" +
		"a drizzle|a knob|knob|several|قليل|القليل|بعض|حفنة")
	// A number after one of these is no amount: "cut in 2", "flour type 405".
	labels = phrases("in|into|to|of|for|by|at|no|.|#|type|tipo|typ|size|grade|number|x|/|-|رقم|إلى|مقطع|مقطعة|مقسم|مقسمة")
	// Before a colon, these name a part of the dish and no food.
	parts     = phrases("for|marinade|topping|filling|sauce|glaze|garnish|dressing|coating|batter|dough|للتتبيلة|للحشوة|للصلصة|للعجينة|للوجه")
	compounds = phrases("half and half|half-and-half|half & half|quarter pounder|four cheese|three cheese")
)

// ParseIngredient reads one line of an ingredient list. Ounces and other units
// that the standard lacks become grams or millilitres.
func ParseIngredient(line string) Line {
	s := split(strings.TrimLeftFunc(line, isBullet))
	if first := s.at(0).text; (first == "-" || first == "." || first == "+") && !s.joined(1) || first == "-" && s.at(1).kind == word {
		s = split(s.written(1, len(s.tokens)))
	}
	if n, listed := s.integer(0); listed && n > 0 && s.at(1).text == ")" && len(s.tokens) > 2 { // the line's number
		s = split(s.written(2, len(s.tokens)))
	}
	if colon := slices.IndexFunc(s.tokens, func(t token) bool { return t.text == ":" }); colon > 0 && parts.has(s, 0) {
		if rest := split(s.written(colon+1, len(s.tokens))); rest.namesFoodAfterAmount() {
			l := rest.line()
			l.Note = trimmed(s.written(0, colon) + ", " + l.Note)
			return l
		}
	}
	l := s.line()
	if l.Name == "" {
		l.Name = strings.TrimSpace(line)
	}
	return l
}

func (s *sentence) namesFoodAfterAmount() bool {
	amount, name := s.leading(0)
	return amount != nil && s.at(name).kind == word
}

func (s *sentence) line() Line {
	var l Line
	for i := range s.tokens {
		l.ToTaste = l.ToTaste || toTaste.has(s, i)
		l.Optional = l.Optional || ifLiked.has(s, i)
	}
	start := 0
	if j := ifLiked.skip(s, 0); j > 0 {
		start = s.skip(j, ":")
	}
	amount, name := s.leading(start)
	end := s.endOfName(name)
	rest := end
	if name == start {
		amount, end, rest = s.trailing(name, end)
	}
	amount = s.packed(amount, end)
	l.Amount, l.Name = amount, trimmed(s.written(name, end))
	l.Note = trimmed(s.written(rest, len(s.tokens)))
	if j := partOf.skip(s, start); j > start && j < name {
		l.Note = trimmed(s.written(start, j) + ", " + l.Note)
	}
	if l.Name == "" {
		l.Name, l.Note = l.Note, ""
	}
	return l
}

// ParseAmount reads a text that is an amount and nothing else, such as "1½ cups".
func ParseAmount(text string) *Amount {
	s := split(text)
	r, next := s.quantity(0)
	if j := max(containers.skip(s, next), counters.skip(s, next)); r.unit == "" && r.of == "" && j > next {
		r.of, next = s.written(next, j), j
	}
	if next < len(s.tokens) {
		return nil
	}
	return r.amount()
}

// packed turns a count of tins into their mass, if the size follows the name at i.
func (s *sentence) packed(count *Amount, i int) *Amount {
	if count == nil || !containers.has(split(count.Of), 0) {
		return count
	}
	size, next := s.size(s.skip(i, ","))
	if saysEach := each.has(s, next-1) || each.has(s, next-2); !size.isBulk() || !saysEach && count.Max != 1 {
		return count
	}
	return reading{min: count.Min, max: count.Max}.sized(size).amount()
}

func isBullet(r rune) bool {
	return unicode.IsSpace(r) || unicode.In(r, unicode.So, unicode.Cf) || strings.ContainsRune("*＊•·‣◦▪・", r)
}

// trimmed drops the punctuation around a part of a line, and the brackets around all of it.
func trimmed(text string) string {
	text = strings.Trim(text, " ,،;:*-–—.\u00a0")
	if inner, ok := strings.CutPrefix(text, "("); ok && strings.Index(inner, ")") == len(inner)-1 {
		return trimmed(strings.TrimSuffix(inner, ")"))
	}
	return strings.TrimRight(text, " (")
}

// leading reads an amount at the start, and says where the name begins.
func (s *sentence) leading(start int) (*Amount, int) {
	if compounds.has(s, start) {
		return nil, start
	}
	i := partOf.skip(s, start)
	r, next := s.quantity(i)
	if next == i {
		if j := someOf.skip(s, start); j > start && j < len(s.tokens) {
			return nil, of.skip(s, j)
		}
		return nil, start
	}
	if r.isLength() {
		// "A 5 cm piece of ginger" is an amount, but "9-inch pie crust" a size.
		j := max(counters.skip(s, next), units.skip(s, next))
		if j == next && r.factor != 1 && s.at(next-1).text != "piece" {
			return nil, start
		}
		next = j
	}
	if r.unit == "" && r.of == "" && s.unreadAfter(next) {
		return nil, start
	}
	name := of.skip(s, s.skip(s.skip(next, ","), ":"))
	if s.at(name).text == "(" { // "2 (12 inch) pizza bases"
		if n := slices.IndexFunc(s.tokens[name:], func(t token) bool { return t.text == ")" }); n > 0 && name+n+1 < len(s.tokens) {
			name += n + 1
		}
	}
	return r.amount(), name
}

// unreadAfter reports whether a number goes on in a way that we could not
// follow, as in "3-2 cups" or "7up". To stop short would give a wrong amount.
func (s *sentence) unreadAfter(i int) bool {
	j := through.skip(s, s.skip(i, "."))
	if r, next := s.simple(j); next > j && s.at(j).kind != word {
		return !r.isLength() || j > i
	}
	return s.joined(i) && (s.at(i).text == "-" || s.joined(i+1) && s.at(i+1).kind == figures)
}

func (s *sentence) endOfName(start int) int {
	i := start
	for qualities.has(s, i) {
		i = qualities.skip(s, i)
	}
	if _, next := s.size(i); i > start && s.at(next).kind == word { // "1 large (2 kg) chicken"
		i = next
	}
	for i = max(i, start+1); i < len(s.tokens); i++ {
		if asides.has(s, i) || toTaste.has(s, i) || ifLiked.has(s, i) || s.at(i).text == "-" && !s.joined(i) {
			break
		}
	}
	return i
}

// trailing looks for an amount that ends the name or directly follows it, as in
// "stock 0,75 l" and "flour (200 g)". It returns where the name ends and the note begins.
func (s *sentence) trailing(start, end int) (a *Amount, name, note int) {
	const longestAmount = 12
	for i := max(start+1, end-longestAmount); i <= end+1; i++ {
		j := s.skip(i, "x")
		r, next := s.quantity(j)
		if next == j || r.isLength() || article.has(s, j) && r.unit == "" {
			continue
		}
		if k := max(containers.skip(s, next), counters.skip(s, next)); r.unit == "" && k > next {
			r.of, next = s.written(next, k), k
		}
		ends := next >= len(s.tokens) || asides.has(s, next) || s.at(next).text == ")" && !each.has(s, next-1) || s.at(next).text == "前後"
		bare := r.unit == "" && r.of == ""
		if !ends || i <= end && labels.has(s, i-1) || bare && (r.max > 48 || s.joined(i) || fractionWords.has(s, i)) {
			return nil, end, end
		}
		return r.amount(), min(i, end), s.skip(next, ")")
	}
	i := partOf.skip(s, start)
	if n, next := countedFoods.read(s, i); next > i {
		part, _ := s.andFraction(next)
		return reading{min: n + part, max: n + part}.amount(), end, end
	}
	return nil, end, end
}
