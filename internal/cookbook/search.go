package cookbook

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

// LongestQuery is the limit on a search's words, in characters.
const LongestQuery = 200

// A Query is what every hit has to satisfy. The zero Query finds everything.
type Query struct {
	Words string
	// Cuisine is a country's code.
	Cuisine, Course string
	Tags            []string
	Level           recipe.Level
	FreeOf          recipe.AllergenSet
	// Also is asked last, since it may be slow.
	Also func(*Entry) bool
}

// An Index searches a shelf of recipes. It is safe for concurrent use.
type Index struct{ cards []card }

// A card has the words that find one recipe, each with the weight of its best place.
type card struct {
	*Entry
	terms []term
	// ruledOut are the allergens that the recipe is known not to hold.
	ruledOut recipe.AllergenSet
}

type term struct {
	word   string
	weight int
}

const inLine, inFood, inTag, inName = 1, 2, 4, 8

// Index reads every recipe on the shelf, the first time.
func (s *Shelf) Index() *Index { return s.index() }

func newIndex(s *Shelf) *Index {
	x := new(Index)
	for _, e := range s.Entries() {
		present, unstated := e.Recipe().Allergens()
		x.cards = append(x.cards, card{e, termsOf(e), ^(present | unstated)})
	}
	return x
}

func termsOf(e *Entry) (terms []term) {
	for word, weight := range Terms(e.Recipe(), e.Name) {
		terms = append(terms, term{word, weight})
	}
	return terms
}

// Terms returns the words that find a recipe, which also goes by name. Each has the
// weight of its best place: from 8 in a name down to 1 in an ingredient's line.
func Terms(r *recipe.Recipe, name string) map[string]int {
	weights := map[string]int{}
	add := func(weight int, texts ...string) {
		for _, word := range spelling.Words(strings.Join(texts, " ")) {
			for _, form := range []string{word, spelling.Stem(word)} {
				weights[form] = max(weights[form], weight)
			}
		}
	}
	add(inName, slices.AppendSeq([]string{name, r.ID, r.Dish.LocalName}, maps.Values(r.Dish.Names))...)
	add(inTag, r.Dish.Tags...)
	for _, code := range r.Dish.Cuisine {
		add(inTag, cuisineNames(code)...)
	}
	for i := range r.Ingredients {
		add(inFood, ingredient.Synonyms(&r.Ingredients[i])...)
		add(inLine, slices.Collect(maps.Values(r.Ingredients[i].Display))...)
	}
	return weights
}

// Search returns the hits, best first, and by name among equals.
func (x *Index) Search(q Query) (hits []*Entry) {
	words := spelling.Stems(q.Words)
	if len(words) == 0 && strings.TrimSpace(q.Words) != "" {
		return nil
	}
	scores := map[*Entry]int{}
	for i := range x.cards {
		c := &x.cards[i]
		if !c.passes(&q) {
			continue
		}
		if score, found := c.score(words); found && (q.Also == nil || q.Also(c.Entry)) {
			hits, scores[c.Entry] = append(hits, c.Entry), score
		}
	}
	slices.SortStableFunc(hits, func(a, b *Entry) int { return cmp.Compare(scores[b], scores[a]) })
	return hits
}

func (c *card) passes(q *Query) bool {
	r := c.Recipe()
	for _, tag := range q.Tags {
		if !slices.ContainsFunc(r.Dish.Tags, func(has string) bool { return sameWords(has, tag) }) {
			return false
		}
	}
	return q.FreeOf&^c.ruledOut == 0 &&
		(q.Cuisine == "" || slices.Contains(r.Dish.Cuisine, q.Cuisine)) &&
		(q.Course == "" || strings.EqualFold(r.Dish.Course, q.Course)) &&
		(q.Level == "" || r.Verification.Level == q.Level)
}

func sameWords(a, b string) bool { return slices.Equal(spelling.Stems(a), spelling.Stems(b)) }

// score puts a whole word above the start of one, and that above its middle.
func (c *card) score(words []string) (total int, found bool) {
	for _, word := range words {
		// Two Latin or Arabic letters are in the middle of anything, but one Han character is a word.
		telling := utf8.RuneCountInString(word) >= 3 || word[0] >= 0xE0
		best := 0
		for _, t := range c.terms {
			switch {
			case t.word == word:
				best = max(best, 10*t.weight)
			case strings.HasPrefix(t.word, word):
				best = max(best, 3*t.weight)
			case telling && strings.Contains(t.word, word):
				best = max(best, t.weight)
			}
		}
		if best == 0 {
			return 0, false
		}
		total += best
	}
	return total, true
}

// Cuisines lists the codes of those on the shelf.
func (x *Index) Cuisines() (codes []string) {
	for _, c := range x.cards {
		codes = append(codes, c.Recipe().Dish.Cuisine...)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
