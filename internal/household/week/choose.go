package week

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/household/pantry"
)

// A Pick is the choice for one slot. Picks are all that is kept of a plan.
type Pick struct {
	Slot
	// Recipe is a name. A pick with neither it nor a Gap is open.
	Recipe  string   `json:"recipe,omitzero"`
	Reasons []Reason `json:"reasons,omitzero"`
	Gap     Gap      `json:"gap,omitzero"`
	// Passed has the recipes that were turned down for this slot.
	Passed []string `json:"passed,omitzero"`
}

func (p *Pick) open() bool { return p.Recipe == "" && p.Gap == "" }

// Slots returns an open pick for each meal wanted that is not over.
func Slots(in *Input) (picks []Pick) {
	for n := range Days {
		for _, meal := range Meal("").Values() {
			if slot := (Slot{in.day(n), meal}); slices.Contains(in.Meals, meal) && !slot.over(in.Now) {
				picks = append(picks, Pick{Slot: slot})
			}
		}
	}
	return picks
}

// The weights rise by a factor for each pass that misses their target.
const (
	mostPasses, rise    = 5, 3
	easyCost, tightCost = 0.4, 2.5
	firstRescue         = 3
	mostCost            = 25 // beyond which it would drown all else
)

// Choose fills the open picks, which are in the order of time, and leaves the rest.
// Each slot in turn gets the dish that scores best, in time linear in the recipes.
// While the week misses its budget or its waste target, it is planned again with
// more weight on that, and the pass that comes nearest stands.
func Choose(in *Input, picks []Pick) []Pick {
	c := &chooser{kitchen: newKitchen(in), byName: map[string]*candidate{}}
	for _, r := range in.Recipes {
		if suitable := (&dish{Recipe: r}); slices.ContainsFunc(picks, func(p Pick) bool { return p.Recipe == r.Name || p.open() && suitable.suits(p.Meal) }) {
			c.dishes = append(c.dishes, c.dish(r))
		}
	}
	slices.SortFunc(c.dishes, func(a, b *dish) int { return strings.Compare(a.Name, b.Name) })
	c.all, c.usualCost = c.candidates(c.dishes)
	for _, one := range c.all {
		c.byName[one.Name] = one
	}

	w := weights{easyCost, firstRescue}
	if in.Budget.Tight {
		w.cost = tightCost
	}
	var best []Pick
	nearest := math.Inf(1)
	for range mostPasses {
		filled, overBudget, overWaste := c.pass(picks, w)
		if miss := overBudget + overWaste; best == nil || miss < nearest {
			best, nearest = filled, miss
		}
		if overBudget == 0 && overWaste == 0 {
			break
		}
		if overBudget > 0 {
			w.cost = min(w.cost*rise, mostCost)
		}
		if overWaste > 0 {
			w.rescue *= rise
		}
	}
	return best
}

type chooser struct {
	*kitchen
	dishes    []*dish
	all       []*candidate
	byName    map[string]*candidate
	usualCost float64
}

// pass also says by what share of itself each figure is over its target.
func (c *chooser) pass(given []Pick, w weights) (picks []Pick, overBudget, overWaste float64) {
	picks = slices.Clone(given)
	for _, one := range c.all {
		one.latest = nil
	}
	stock, cost := c.Stock, 0.0
	first := slices.IndexFunc(picks, func(p Pick) bool { return !p.over(c.Now) })
	for i := range picks {
		if picks[i].open() {
			c.fill(picks, i, stock, w, i == first)
		}
		if chosen := c.byName[picks[i].Recipe]; chosen != nil {
			if cost += chosen.guess; !picks[i].over(c.Now) {
				stock, _ = chosen.take(stock, picks[i].cookedAt(c.Now))
			}
		}
	}
	if c.Budget.PerWeek != nil {
		overBudget = excess(cost, c.Budget.PerWeek.InexactFloat64())
	}
	if c.MostWasteG != nil {
		overWaste = excess(c.waste(stock).ExpectedG, *c.MostWasteG)
	}
	return picks, overBudget, overWaste
}

// excess is from 0 to 1 and still tells two misses of a target of nothing apart.
func excess(figure, target float64) float64 {
	if figure <= target {
		return 0
	}
	return (figure - target) / (figure + 1)
}

// surroundings are what the rest of the week means for one slot.
type surroundings struct {
	day eaten
	// today has the day's other dishes, and staleness the points against each of the week's.
	today     []string
	staleness map[string]float64
	cuisines  []string
}

func (c *chooser) around(picks []Pick, at int) *surroundings {
	t, perRepeat := &surroundings{staleness: map[string]float64{}}, repeatPoints
	times := map[string]int{}
	if c.Tastes.Routine {
		perRepeat = routinePoints
	}
	for i, p := range picks {
		other := c.byName[p.Recipe]
		if other == nil || i == at {
			continue
		}
		t.staleness[p.Recipe] += perRepeat
		if times[p.Recipe]++; times[p.Recipe] >= mostTimes && !c.Tastes.Routine {
			t.staleness[p.Recipe] += lastResortPoints
		}
		switch daysFrom(p.Day, picks[at].Day) {
		case 0:
			t.today, t.day = append(t.today, p.Recipe), t.day.plus(p.Meal, other.dish)
		case 1, -1:
			t.staleness[p.Recipe] += nextDayPoints
		default:
			continue
		}
		t.cuisines = append(t.cuisines, other.Dish.Cuisine...)
	}
	return t
}

func (c *chooser) fill(picks []Pick, at int, stock pantry.Stock, w weights, isFirst bool) {
	p, t := &picks[at], c.around(picks, at)
	on, left := p.cookedAt(c.Now), map[string]float64{}
	for _, item := range stock.Usable(on) {
		left[item.ID] = item.Qty.Value
	}
	today, last := p.at(0, time.UTC), Slot{Day: c.day(Days - 1)}.at(0, time.UTC)

	var (
		best      *candidate
		bestScore float64
		gap       Gap
	)
	for _, one := range c.all {
		if !one.suits(p.Meal) || slices.Contains(p.Passed, one.Name) {
			continue
		}
		if slices.Contains(t.today, one.Name) {
			gap = cmp.Or(gap, SameDay)
			continue
		}
		if one.latest = cmp.Or(one.latest, one.first); one.latest == nil || !one.latest.holds(left) {
			if one.latest = newDraw(one.dish, stock, on); isFirst {
				one.first = one.latest
			}
		}
		score := one.appeal - t.staleness[one.Name] - lackPoints*one.latest.lacking + w.rescue*one.latest.rescue(today, last)
		if c.usualCost > 0 {
			score -= w.cost * one.guess / c.usualCost
		}
		if share(t.cuisines, one.Dish.Cuisine) {
			score -= sameCuisinePoints
		}
		// The day's rules are slow to judge, and can only lower a score.
		if best != nil && score <= bestScore {
			continue
		}
		day := t.day.plus(p.Meal, one.dish)
		if blocks(c.judge.day(day.facts, day.whole()).Findings) {
			gap = Blocked
			continue
		}
		if score -= c.judge.day(day.projected(), true).points(dayPoints); best == nil || score > bestScore {
			best, bestScore = one, score
		}
	}
	if best == nil {
		p.Gap = cmp.Or(gap, c.gapFor(p.Meal))
		return
	}
	p.Recipe, p.Reasons = best.Name, c.reasons(best, t)
}

// gapFor goes by the recipe that came nearest to being served.
func (c *chooser) gapFor(meal Meal) Gap {
	gap, order := NoRecipe, Gap("").Values()
	for _, d := range c.dishes {
		if d.suits(meal) && slices.Index(order, d.gap) > slices.Index(order, gap) {
			gap = d.gap
		}
	}
	return gap
}
