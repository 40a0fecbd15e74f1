package wish

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// Answer fills a gap from a person's reply, or a field from a flag's value if
// the gap has only its Field. Restrictions are added to, and never replaced.
// After an error the wish is as it was, and the question can be put again.
func (w *Wish) Answer(g Gap, answer string, now time.Time) error {
	answer = strings.TrimSpace(answer)
	switch {
	case !utf8.ValidString(answer) || utf8.RuneCountInString(answer) > LongestText:
		return fmt.Errorf("%s: give up to %d characters of UTF-8", g.Field, LongestText)
	case split(answer).endsAt(0):
		return fmt.Errorf("%s: the answer is empty", g.Field)
	case g.Words != "" && split(answer).is(skipIt) && slices.Contains([]string{FieldRestriction, FieldWords, FieldMeal, FieldAim}, g.Field):
		return nil
	}
	filled := *w
	if err := filled.fill(g, answer, now); err != nil {
		return err
	}
	if err := filled.checkLimits(); err != nil {
		return err
	}
	*w = filled
	return nil
}

func (w *Wish) fill(g Gap, answer string, now time.Time) (err error) {
	switch g.Field {
	case FieldMeal:
		s := split(answer)
		if w.Meal, _ = s.find(meals, 0); !s.is(meals) {
			return fmt.Errorf("meal: %q is none of breakfast, lunch and dinner", answer)
		}
	case FieldDish:
		return w.fillDish(answer)
	case FieldServings:
		r := scanFor(FieldServings, answer, "for "+answer)
		if r == nil || len(r.servings) != 1 || r.servings[0] < 1 || r.servings[0] > MostServings {
			return fmt.Errorf("servings: %q is not a number from 1 to %d", answer, MostServings)
		}
		w.Servings = r.servings[0]
	case FieldServeAt:
		w.ServeAt, err = w.timeFrom(g.Words, answer, now)
	case FieldBudget:
		w.Budget, err = moneyFrom(g, answer, w.Aim)
	case FieldAim:
		w.Aim, err = moneyFrom(g, answer, w.Budget)
	case FieldDiets, FieldAllergens, FieldAvoid, FieldRestriction:
		return w.fillRestrictions(g.Field, answer)
	case FieldWords:
		if split(answer).is(theDish) {
			return w.fillDish(strings.TrimSpace(w.Dish + " " + g.Words))
		}
		return w.fillAny(answer, now)
	default:
		return fmt.Errorf("a wish has no field %q", g.Field)
	}
	return err
}

// scanFor returns the first of the texts that speaks of the field and of nothing else, or nil.
func scanFor(field string, texts ...string) *reader {
	for _, text := range texts {
		r := scan(text)
		if len(r.gaps)+len(r.wish.Diets)+len(r.wish.Allergens)+len(r.wish.Avoid) == 0 && len(r.said) == 1 && r.said[field] != nil {
			return r
		}
	}
	return nil
}

// fillDish takes any name, but no restriction, which nothing would enforce there.
func (w *Wish) fillDish(name string) error {
	if s := split(name); s.mentions(denials) || s.mentions(doubts) || s.mentions(diets) {
		return fmt.Errorf("dish: %q seems to rule something out; give the dish's name alone, and the rest as a diet or a food to avoid", name)
	}
	w.Dish = document.Printable(strings.Join(strings.Fields(name), " "))
	return nil
}

func (w *Wish) timeFrom(earlier, answer string, now time.Time) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, answer); err == nil {
		return at.In(now.Location()), checkTime(at, now)
	}
	if at, err := time.ParseInLocation("2006-01-02T15:04", answer, now.Location()); err == nil {
		return at, checkTime(at, now)
	}
	var said when
	if s := split(answer); s.is(meridiems) {
		said.half, _ = s.find(meridiems, 0)
	} else if r := scanFor(FieldServeAt, answer, "at "+answer); r != nil {
		said = r.when
	} else {
		return time.Time{}, fmt.Errorf(`serveAt: %q is not a time; give one such as "19:30" or "tomorrow 7pm"`, answer)
	}
	return said.over(scan(earlier).when).resolve(w.Meal, now)
}

// moneyFrom takes from the gap's words what the answer leaves out: the amount or the currency.
func moneyFrom(g Gap, answer string, other *document.Money) (*document.Money, error) {
	var said, earlier sum
	if sums := scan(g.Words).sums[g.Field]; len(sums) == 1 {
		earlier = sums[0]
	}
	s := split(answer)
	if code, next := s.currency(0); next > 0 && s.endsAt(next) {
		said = sum{earlier.figure, code}
	} else if r := cmp.Or(scanFor(g.Field, answer), scanFor(FieldBudget, "under "+answer)); r != nil {
		if sums := slices.Concat(r.sums[FieldBudget], r.sums[FieldAim]); len(sums) == 1 {
			said = sum{sums[0].figure, cmp.Or(sums[0].currency, earlier.currency)}
		}
	}
	if m := said.money(cmp.Or(other, &document.Money{}).Currency); m != nil {
		return m, nil
	}
	return nil, fmt.Errorf(`%s: %q is not an amount above 0 in a clear currency; give one such as "20 USD" or "300 EGP"`, g.Field, answer)
}

// fillRestrictions reads a list of diets and foods, each of which may follow a "no".
func (w *Wish) fillRestrictions(field, answer string) error {
	s, read := split(answer), false
	for i := 0; i < len(s.tokens); {
		if next := s.skip(conjunctions, i); next > i || s.key(i) == pause {
			i = max(next, i+1)
			continue
		}
		diet, next := s.find(diets, i)
		if next > i {
			w.Diets = with(w.Diets, diet)
		} else {
			from := s.skipAll(articles, s.skip(denials, i))
			f, end := s.food(from)
			// As a diet, "fish" may well mean that it is eaten.
			if end == from || f.vague || field == FieldDiets && from == i && !s.has(end, deniedAfter) {
				return unknownRestriction(field, s.words(i, len(s.tokens)))
			}
			if next = end; from == i {
				next = s.skip(deniedAfter, end)
			}
			w.leaveOut(f)
		}
		i, read = next, true
	}
	if !read {
		return unknownRestriction(field, answer)
	}
	return nil
}

func unknownRestriction(field, words string) error {
	if field == FieldDiets {
		return fmt.Errorf("diets: %q is not a diet; name one of %v", words, facet.Halal.Values())
	}
	return fmt.Errorf("%s: %q is no food or diet that can be checked for; try another name, or a wider one such as nuts or seafood", field, words)
}

// fillAny reads an answer as more of the sentence.
func (w *Wish) fillAny(answer string, now time.Time) error {
	r := scan(answer)
	r.settle(now)
	for _, g := range r.gaps {
		if g.Field != FieldServeAt {
			return errors.New(g.Question["en"])
		}
	}
	if said := r.said[FieldServeAt]; said != nil {
		var earlier string
		if !w.ServeAt.IsZero() {
			earlier = w.ServeAt.In(now.Location()).Format("2006-01-02 3:04pm")
		}
		at, err := w.timeFrom(earlier, strings.Join(said, " "), now)
		if err != nil {
			return err
		}
		w.ServeAt = at
	} else if len(r.said)+len(r.wish.Diets)+len(r.wish.Allergens)+len(r.wish.Avoid) == 0 {
		return fmt.Errorf("words: %q asks for nothing. %s", answer, questions[FieldWords][0])
	}
	more := r.wish
	w.Meal, w.Servings, w.Dish = cmp.Or(more.Meal, w.Meal), cmp.Or(more.Servings, w.Servings), strings.TrimSpace(w.Dish+" "+more.Dish)
	w.Budget, w.Aim = cmp.Or(more.Budget, w.Budget), cmp.Or(more.Aim, w.Aim)
	w.Diets, w.Allergens, w.Avoid = with(w.Diets, more.Diets...), with(w.Allergens, more.Allergens...), with(w.Avoid, more.Avoid...)
	return nil
}

// DropsWords reports whether the reply passes over words that may be an allergy.
func (r Reply) DropsWords() bool {
	return split(r.Answer).is(skipIt) && (r.Field == FieldRestriction || r.Field == FieldWords)
}
