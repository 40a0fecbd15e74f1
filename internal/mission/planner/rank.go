package planner

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/recipe"
)

// An Ask is what dishes are ranked by.
type Ask struct {
	Meal, Dish string
	Servings   int
	// Minutes is the time that there is.
	Minutes float64
	Tastes  house.Tastes
	Stock   pantry.Stock
	// Offers give prices, which count only in the currency of the Budget.
	Offers []market.Offer
	Budget document.Money
	Now    time.Time
}

// A Candidate is a recipe at the servings asked for. Nobody has yet asked whether it is [Allowed].
type Candidate struct {
	*cookbook.Entry
	// Short is what the stock lacks.
	Short []pantry.Shortage

	named bool
	// nearness counts the words of the dish that are anywhere in it.
	nearness        int
	prose, liked    bool
	disliked, inUse int
	minutes         float64
	bill            bill
	time, budget    fit
}

// A fit is how a figure stands to its limit, the best first.
type fit int

const (
	within fit = iota
	unknown
	over
)

// Rank returns the recipes that are the dish asked for or suit the meal, the best first.
func Rank(shelf *cookbook.Shelf, ask Ask) (all []Candidate) {
	words, nearness := dishWords(ask.Dish), map[*cookbook.Entry]int{}
	for _, word := range words {
		for _, e := range shelf.Index().Search(cookbook.Query{Words: word}) {
			nearness[e]++
		}
	}
	till, meal := newTill(ask.Offers, ask.Budget), week.Meal(cmp.Or(ask.Meal, string(week.Dinner)))
	for _, e := range shelf.Entries() {
		c := Candidate{Entry: e, nearness: nearness[e]}
		c.named = words != nil && c.nearness > 0 && Describes(ask.Dish, e)
		if !c.named && !meal.Suits(e.Recipe().Dish.Course) {
			continue
		}
		if scaled, err := e.Recipe().Scaled(float64(ask.Servings)); err == nil {
			c.weigh(scaled, &ask, till)
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b Candidate) int {
		return cmp.Or(
			first(a.named, b.named), first(!a.prose, !b.prose), b.nearness-a.nearness, int(a.time-b.time), int(a.budget-b.budget), a.disliked-b.disliked,
			first(a.Short == nil, b.Short == nil), first(a.liked, b.liked), len(a.Short)-len(b.Short), a.bill.unpriced-b.bill.unpriced, a.bill.sum.Cmp(b.bill.sum),
			b.inUse-a.inUse, cmp.Compare(a.minutes, b.minutes),
		)
	})
	return all
}

// first orders what is so before what is not.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (c *Candidate) weigh(scaled *recipe.Recipe, ask *Ask, till *till) {
	_, taking := ask.Stock.Take(scaled, ask.Now)
	c.Short, c.inUse = taking.Short, len(taking.Used)
	c.bill, c.budget = till.price(c.Short)
	c.prose = slices.ContainsFunc(scaled.Process.Nodes, func(n recipe.Node) bool { return n.Op == recipe.OpLegacyStep })
	c.liked = slices.ContainsFunc(scaled.Dish.Cuisine, func(code string) bool { return slices.Contains(ask.Tastes.Cuisines, code) })
	c.disliked = len(ask.Tastes.Disliked(scaled))
	total, err := scaled.Process.TotalTime.Value()
	if c.minutes = total.Minutes(); err != nil {
		c.time = unknown
	} else if c.minutes > ask.Minutes {
		c.time = over
	}
}

var fillers = spelling.Stems("a an the some with and of مع و")

func dishWords(dish string) (words []string) {
	for _, word := range spelling.Stems(dish) {
		if !slices.Contains(fillers, word) {
			words = append(words, word)
		}
	}
	return words
}

// Describes reports whether every word for a dish is in a recipe's names, tags, cuisine
// or course. Its ingredients do not count: a lentil soup with a tomato is no tomato soup.
func Describes(dish string, e *cookbook.Entry) bool {
	about := recipe.Recipe{ID: e.Recipe().ID, Dish: e.Recipe().Dish}
	terms := cookbook.Terms(&about, e.Name+" "+about.Dish.Course)
	return !slices.ContainsFunc(dishWords(dish), func(word string) bool { return terms[word] == 0 })
}

// Allowed is stricter than a cook's admission: a doubt about an allergy rules a
// dish out, since nobody will be there to read a caution.
func Allowed(rules *house.Rules, r *recipe.Recipe) bool {
	return !rules.RestrictsFood() || rules.Objection(r) == nil && !slices.ContainsFunc(rules.Cautions(r), func(o house.Objection) bool {
		if o.Kind != house.Doubt || o.Fact == nil {
			return false
		}
		_, allergy := o.Fact.Says.(*facet.Allergies)
		return allergy
	})
}

// Reference is what a request calls a recipe.
func Reference(e *cookbook.Entry) string {
	if e.From != nil {
		return e.From.Ref()
	}
	return e.Recipe().ID
}
