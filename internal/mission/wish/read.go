package wish

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cookwala/cookwala/document"
)

// Read returns what a text asks for, and what has to be asked in turn: first
// about the words that it could not read, then about what is missing. The zone
// of now is that of the text's times.
func Read(text string, now time.Time) (Wish, []Gap) {
	if utf8.RuneCountInString(text) > LongestText {
		// Half a sentence may say the opposite of the whole.
		long := gapIn(FieldRestriction, document.Clip(text, 40))
		long.Question["en"] = "That is over 500 characters, so none of it was read. " + questions[FieldRestriction][0]
		long.Question["ar"] = "النص أطول من 500 حرف، فلم يُقرأ منه شيء. " + questions[FieldRestriction][1]
		return Wish{}, append([]Gap{long}, Wish{}.Missing()...)
	}
	r := scan(text)
	r.settle(now)
	for _, missing := range r.wish.Missing() {
		if !slices.ContainsFunc(r.gaps, func(g Gap) bool { return g.Field == missing.Field }) {
			r.gaps = append(r.gaps, missing)
		}
	}
	return r.wish, r.gaps
}

// Missing asks for what every wish needs and this one lacks.
func (w Wish) Missing() (gaps []Gap) {
	if w.Servings == 0 {
		gaps = append(gaps, gapIn(FieldServings, ""))
	}
	if w.ServeAt.IsZero() {
		gaps = append(gaps, gapIn(FieldServeAt, ""))
	}
	if w.Budget == nil {
		gaps = append(gaps, gapIn(FieldBudget, ""))
	}
	return gaps
}

// A reader goes through a sentence once, from left to right.
type reader struct {
	sentence
	wish Wish
	gaps []Gap

	// unread is the first token that no rule has taken.
	unread int
	// denied is set once anything has been ruled out.
	denied bool
	// said has the words that were used for each field.
	said map[string][]string

	meals    []string
	servings []int
	when     when
	sums     map[string][]sum
}

func scan(text string) *reader {
	r := &reader{sentence: split(strings.ToValidUTF8(text, "\uFFFD")), said: map[string][]string{}, sums: map[string][]sum{}}
	// The order matters: "no more than 20" is money, and "for 7pm" is a time.
	rules := []func(int) int{
		func(i int) int { return r.skip(unrestricted, i) },
		r.time, r.money, r.party, r.meal, r.diet, r.deniedAfterwards, r.denial, r.doubtful,
	}
	for i := 0; i <= len(r.tokens); {
		next := i
		if r.key(i) == pause {
			next++
		}
		for n := 0; next == i && n < len(rules); n++ {
			denied := r.denied
			if next = rules[n](i); next > i {
				r.leftOver(i, denied)
				r.unread = next
			}
		}
		if r.key(i) == pause {
			r.leftOver(i, r.denied)
			r.unread = next
		}
		if next == i {
			next = max(i+1, r.dishWord(i))
		}
		i = next
	}
	return r
}

// leftOver takes the words that no rule has for the dish if it knows them all.
// After a denial they may be more of what was denied.
func (r *reader) leftOver(before int, denied bool) {
	from, to, known := -1, 0, true
	for i := r.unread; i < before; {
		next := r.dishWord(i)
		if filler := r.skip(fillers, i); filler > next {
			i = filler
			continue
		}
		if from < 0 {
			from = i
		}
		known = known && next > i
		i = min(max(next, i+1), before)
		to = i
	}
	switch {
	case from < 0:
	case known && !denied:
		r.note(FieldDish, from, to)
	default:
		r.ask(FieldWords, from, to)
	}
}

func (r *reader) ask(field string, from, to int) {
	r.gaps = append(r.gaps, gapIn(field, r.words(from, to)))
}

func (r *reader) note(field string, from, to int) int {
	r.said[field] = append(r.said[field], r.words(from, to))
	return to
}

// unsure asks about all that was said of a field.
func (r *reader) unsure(field string) {
	r.gaps = append(r.gaps, gapIn(field, strings.Join(r.said[field], " ")))
}

// startsPart reports whether something other than a dish plainly begins here.
func (s sentence) startsPart(i int) bool {
	_, counted := s.number(s.skip(beforeServings, i))
	_, _, priced := s.sum(i)
	return s.has(i, meals, days, tonight, noon, beforeHour, diets, denials, parties) || priced > i ||
		s.has(i, beforeServings) && counted > s.skip(beforeServings, i)
}

// closes reports whether a number that ends here is whole: "for 2 days" and
// "$5 each" are not what they begin as.
func (s sentence) closes(i int) bool {
	_, counted := s.number(i)
	return s.key(i) == pause || s.startsPart(i) || s.dishWord(i) > i || counted > i && s.has(counted, diners, meridiems) || strings.Contains(s.key(i), ":") ||
		s.has(i, fillers, halves, bounds, doubts, sufferers, thisOrNext) && !s.has(i, shares)
}

var shares = meanings("a head, a person, a plate, a day, for each, a half, and a half")

// number finds a whole number, in figures or in words.
func (s sentence) number(i int) (n, next int) {
	figure, next := s.find(numbers, i)
	if next == i {
		figure, next = s.key(i), i+1
	}
	if n, err := strconv.ParseUint(figure, 10, 20); err == nil {
		return int(n), next
	}
	return 0, i
}

func (r *reader) meal(i int) int {
	name, next := r.find(meals, i)
	if next == i {
		return i
	}
	r.meals = with(r.meals, name)
	return r.note(FieldMeal, i, next)
}

// party reads "for 4" and "2 adults and 3 kids".
func (r *reader) party(i int) int {
	figure, end := r.find(parties, i)
	total, _ := strconv.Atoi(figure) // with no such phrase it is 0
	if end == i {
		from := r.skip(beforeServings, i)
		n, counted := r.number(from)
		if total, end = n, r.skip(diners, counted); counted == from || end == counted && (from == i || !r.closes(end)) {
			return i
		}
	}
	for {
		from := r.skip(conjunctions, end)
		n, counted := r.number(from)
		if counted == from || !r.has(counted, diners) || r.key(end) == "or" || r.key(end) == "او" || r.key(end) == "/" {
			break
		}
		total, end = total+n, r.skip(diners, counted)
	}
	r.servings = append(r.servings, total)
	return r.note(FieldServings, i, end)
}

// settle turns what was said into a wish. Of two things that disagree it takes neither.
func (r *reader) settle(now time.Time) {
	r.settleDish()
	if len(r.meals) > 1 {
		r.unsure(FieldMeal)
	} else if r.meals != nil {
		r.wish.Meal = r.meals[0]
	}
	if n := slices.Compact(r.servings); len(n) == 1 && n[0] >= 1 && n[0] <= MostServings {
		r.wish.Servings = n[0]
	} else if n != nil {
		r.unsure(FieldServings)
	}
	if r.said[FieldServeAt] != nil {
		if at, err := r.when.resolve(r.wish.Meal, now); err == nil {
			r.wish.ServeAt = at
		} else {
			r.unsure(FieldServeAt)
		}
	}
	r.settleMoney()
}

func (r *reader) settleDish() {
	dish := strings.Join(strings.Fields(strings.Join(r.said[FieldDish], " ")), " ")
	s, namesFood := split(dish), false
	for i := range s.tokens {
		_, next := s.food(i)
		namesFood = namesFood || next > i
	}
	// In "eggs? never", the food is what the unread words are about.
	if namesFood && len(r.gaps) > 0 || s.is(notDishes) || utf8.RuneCountInString(dish) > longestDish {
		r.gaps = append(r.gaps, gapIn(FieldWords, dish))
	} else {
		r.wish.Dish = dish
	}
}
