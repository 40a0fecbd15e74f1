// Package search is an inverted index of recipes that forgives typos. It is held
// in memory, and changes one recipe at a time.
package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

// Terms are all that the index needs of a recipe, in a form that can be stored.
type Terms struct {
	// Words has the words of each weight, with spaces between.
	Words map[uint8]string `json:"words"`
	// Facets are what filters match.
	Facets []string `json:"facets"`
	// RuledOut are the allergens that the recipe is known not to hold.
	RuledOut recipe.AllergenSet `json:"ruledOut"`
	// Seconds is its total time, or 0 if that is not stated.
	Seconds int `json:"seconds"`
}

// TermsOf reads a recipe.
func TermsOf(r *recipe.Recipe) *Terms {
	present, unstated := r.Allergens()
	total, _ := r.Process.TotalTime.Value()
	t := &Terms{Words: map[uint8]string{}, RuledOut: ^(present | unstated), Seconds: int(total.Seconds())}
	weights, byWeight := cookbook.Terms(r, r.Text["en"].Title), map[uint8][]string{}
	for _, word := range slices.Sorted(maps.Keys(weights)) {
		weight := uint8(min(weights[word], heaviest)) //nolint:gosec // it is from 1 to heaviest
		byWeight[weight] = append(byWeight[weight], word)
	}
	for weight, words := range byWeight {
		t.Words[weight] = strings.Join(words, " ")
	}
	own := Query{Cuisines: r.Dish.Cuisine, Course: r.Dish.Course, Tags: r.Dish.Tags, Level: r.Verification.Level}
	for _, claim := range r.Safety.Dietary {
		own.Dietary = append(own.Dietary, claim.Claim)
	}
	t.Facets = own.facets()
	return t
}

// A Query is what every hit has to satisfy. The zero Query finds everything.
type Query struct {
	Words string
	// Cuisines are countries' codes. Dietary are claims, which may not be certified.
	Cuisines, Tags, Dietary []string
	Course                  string
	Level                   recipe.Level
	FreeOf                  recipe.AllergenSet
	// MostSeconds, if not 0, is never met by a recipe that states no time.
	MostSeconds int
}

func (q *Query) facets() (facets []string) {
	for name, values := range map[string][]string{"cuisine": q.Cuisines, "tag": q.Tags, "dietary": q.Dietary, "course": {q.Course}, "level": {string(q.Level)}} {
		for _, value := range values {
			if value != "" {
				facets = append(facets, name+":"+strings.Join(spelling.Stems(value), " "))
			}
		}
	}
	slices.Sort(facets)
	return slices.Compact(facets)
}

// A posting is a card's number, above the weight that a word has there.
type posting uint32

const (
	weightBits = 4
	heaviest   = 1<<weightBits - 1
)

func (p posting) card() int      { return int(p >> weightBits) }
func (p posting) weight() uint16 { return uint16(p & heaviest) }

// An Index finds values of T. It is safe for concurrent use.
type Index[T any] struct {
	mu sync.RWMutex
	// A card that is replaced stays, dead, until the dead are the most.
	cards  []card[T]
	live   map[string]int
	words  lexicon
	facets lexicon
}

type card[T any] struct {
	id       string
	value    T
	seconds  int
	ruledOut recipe.AllergenSet
	dead     bool
}

// Put adds a recipe in place of any with its id. With no terms, it only takes that one out.
func (x *Index[T]) Put(id string, value T, terms *Terms) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if old, found := x.live[id]; found {
		x.cards[old] = card[T]{dead: true}
		delete(x.live, id)
		if len(x.cards) > 2*len(x.live) {
			x.sweep()
		}
	}
	if terms == nil {
		return
	} else if x.live == nil {
		x.live = map[string]int{}
	}
	at := posting(len(x.cards)) << weightBits //nolint:gosec // memory ends long before 2^28 cards
	x.live[id], x.cards = len(x.cards), append(x.cards, card[T]{id: id, value: value, seconds: terms.Seconds, ruledOut: terms.RuledOut})
	for weight, words := range terms.Words {
		for word := range strings.FieldsSeq(words) {
			x.words.add(word, at|posting(weight&heaviest))
		}
	}
	for _, facet := range terms.Facets {
		x.facets.add(facet, at)
	}
}

// sweep drops the dead cards, and numbers the others anew.
func (x *Index[T]) sweep() {
	numbers, cards := make([]int, len(x.cards)), make([]card[T], 0, len(x.live))
	for i, c := range x.cards {
		if numbers[i] = -1; !c.dead {
			numbers[i], x.live[c.id], cards = len(cards), len(cards), append(cards, c)
		}
	}
	x.cards = cards
	x.words.renumber(numbers)
	x.facets.renumber(numbers)
}

// MostWords is the limit on a query's words.
const MostWords = 12

// A tally is how a card has done in a search.
type tally struct {
	// met is how many of the query's conditions it has met, in their order.
	met uint16
	// total is its score, and last the part of that from the last condition.
	total, last uint16
}

// spareTallies keeps searches from making garbage of the index's size, which the collector would charge them for.
var spareTallies = sync.Pool{New: func() any { return new([]tally) }}

// Search returns how many recipes match, and the best of them, by id among equals.
// The order depends only on what the index holds, not on how it came by that.
func (x *Index[T]) Search(q Query, best int) (hits []T, total int) {
	words := spelling.Stems(q.Words)
	if len(words) == 0 && strings.TrimSpace(q.Words) != "" || len(words) > MostWords {
		return nil, 0
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	spare, _ := spareTallies.Get().(*[]tally)
	defer spareTallies.Put(spare)
	*spare = slices.Grow((*spare)[:0], len(x.cards))[:len(x.cards)]
	tallies, conditions := *spare, uint16(0)
	clear(tallies)
	require := func(alternatives ...match) {
		conditions++
		for _, m := range alternatives {
			for _, p := range m.postings {
				switch t, score := &tallies[p.card()], m.quality*p.weight(); {
				case t.met == conditions-1:
					*t = tally{conditions, t.total + score, score}
				case t.met == conditions && score > t.last:
					t.total, t.last = t.total-t.last+score, score
				}
			}
		}
	}
	for _, facet := range q.facets() {
		require(match{postings: x.facets.postings(facet)})
	}
	for _, word := range words {
		require(x.words.matches(word, func(p posting) bool { return !x.cards[p.card()].dead })...)
	}

	order := func(a, b int) int {
		if tallies[a].total != tallies[b].total {
			return cmp.Compare(tallies[b].total, tallies[a].total)
		}
		return strings.Compare(x.cards[a].id, x.cards[b].id)
	}
	var top []int
	for i, t := range tallies {
		if t.met != conditions || !x.cards[i].passes(&q) {
			continue
		}
		if total++; len(top) < best || best > 0 && t.total >= tallies[top[best-1]].total && order(i, top[best-1]) < 0 {
			at, _ := slices.BinarySearchFunc(top, i, order)
			top = slices.Insert(top, at, i)
			top = top[:min(len(top), best)]
		}
	}
	for _, i := range top {
		hits = append(hits, x.cards[i].value)
	}
	return hits, total
}

func (c *card[T]) passes(q *Query) bool {
	return !c.dead && q.FreeOf&^c.ruledOut == 0 && (q.MostSeconds == 0 || c.seconds > 0 && c.seconds <= q.MostSeconds)
}
