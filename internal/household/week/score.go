package week

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// What each thing adds to a dish's score, or takes from it.
const (
	likedPoints    = 1
	dislikedPoints = 6 // a food
	lackPoints     = 2 // if every food has to be bought
	awkwardPoints  = 1 // another batch, twice the food wanted, or no course named
	warningPoints  = 3 // a rule on a meal
	dayPoints      = 1 // a rule that the day is on course to break
	// A rule that cannot be judged must not be a way round it.
	uncheckedPoints, uncheckedBlockPoints = 1, 5
	overCapPoints                         = 8 // and as much again at twice the cap
	repeatPoints                          = 2.5
	routinePoints                         = 0.5 // in the place of repeatPoints
	nextDayPoints                         = 4
	sameCuisinePoints                     = 0.4
)

// No target is worth having one dish more than mostTimes a week, while another can be served.
const mostTimes, lastResortPoints = 3, 1e4

// weights are those that rise while a week's target is missed.
type weights struct {
	// cost is for a dish of the usual cost, and rescue for a helping of food on its last day.
	cost, rescue float64
}

// A candidate is a dish that may be served.
type candidate struct {
	*dish
	// appeal is the part of its score that is the same for every meal.
	appeal float64
	// guess is its cost with a usual price for each food that has none.
	guess float64
	// first is its draw on the stock at the first meal, with which each pass starts.
	first, latest *draw
}

// candidates also returns the usual cost of a dish, or 0 if nothing has a price.
func (k *kitchen) candidates(dishes []*dish) (all []*candidate, usualCost float64) {
	var perFood, guesses []float64
	for _, d := range dishes {
		if d.gap != "" {
			continue
		}
		all = append(all, &candidate{dish: d, guess: d.cost.sum.InexactFloat64()})
		if d.cost.priced > 0 {
			perFood = append(perFood, all[len(all)-1].guess/float64(d.cost.priced))
		}
	}
	usualPrice := median(perFood)
	for _, c := range all {
		c.guess += usualPrice * float64(len(c.cost.unpriced))
		c.appeal, guesses = k.appeal(c), append(guesses, c.guess)
	}
	return all, median(guesses)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func (k *kitchen) appeal(c *candidate) (points float64) {
	if k.likes(c.dish) {
		points += likedPoints
	}
	for _, need := range slices.Concat(k.lifted(c.dish, up), k.lifted(c.dish, down)) {
		points += k.Lift[need.Key]
	}
	points -= dislikedPoints*float64(len(foodsOf(k.disliked(c.dish)))) + awkwardPoints*float64(c.batches-1) + c.health.points(warningPoints)
	if k.Portions > 0 {
		points -= awkwardPoints * (c.servings()/k.Portions - 1)
	}
	if c.Dish.Course == "" {
		points -= awkwardPoints
	}
	if k.Budget.PerMeal != nil {
		if limit := k.Budget.PerMeal.InexactFloat64(); c.guess > limit {
			points -= overCapPoints * min(c.guess/limit, 4)
		}
	}
	return points
}

// The ways that a lift can go.
const up, down = 1, -1

// lifted has each food once.
func (k *kitchen) lifted(d *dish, way float64) (needs []pantry.Shortage) {
	for _, need := range d.needs {
		if way*k.Lift[need.Key] > 0 && !slices.ContainsFunc(needs, func(s pantry.Shortage) bool { return s.Key == need.Key }) {
			needs = append(needs, need)
		}
	}
	return needs
}

func (health Health) points(perFinding float64) float64 {
	points := perFinding * float64(len(health.Findings))
	for _, rule := range health.Unchecked {
		if rule.Severity == humanitarian.Block {
			points += uncheckedBlockPoints
		} else {
			points += uncheckedPoints * perFinding / warningPoints
		}
	}
	return points
}

// A draw is what a dish would take from the stock.
type draw struct {
	pantry.Taking
	// amounts are by item, and due has the items that have a date.
	amounts map[string]float64
	due     []dueFood
	// lacking is the share of the dish's foods that have to be bought.
	lacking float64
}

type dueFood struct {
	useBy    time.Time
	helpings float64
}

const (
	// helpingG of a food is worth the whole of the weight for rescue. An amount
	// that nobody can weigh counts for unweighedHelpings.
	helpingG, unweighedHelpings, mostHelpings = 200, 0.3, 2.5
)

func newDraw(d *dish, stock pantry.Stock, on time.Time) *draw {
	_, taking := d.take(stock, on)
	w := &draw{Taking: taking, amounts: make(map[string]float64, len(taking.Used)), lacking: float64(len(taking.Short)) / float64(max(len(d.needs), 1))}
	for _, use := range taking.Used {
		amount := 0.0
		if use.Qty != nil {
			amount = use.Qty.Value
		}
		w.amounts[use.Item.ID] += amount
		if day, dated := use.Item.UseBy(); dated {
			food := dueFood{Slot{Day: day}.at(0, time.UTC), unweighedHelpings}
			if grams, known := use.Grams(); known {
				food.helpings = min(grams/helpingG, mostHelpings)
			}
			w.due = append(w.due, food)
		}
	}
	return w
}

// holds reports whether the draw would be the same from what is left. A week's
// stock only shrinks, so it would be while each item still covers its share.
func (w *draw) holds(left map[string]float64) bool {
	for id, amount := range w.amounts {
		if has := left[id]; has == 0 || has < amount {
			return false
		}
	}
	return true
}

// rescue counts the helpings that expire by the last day, the soonest most.
func (w *draw) rescue(today, last time.Time) (helpings float64) {
	for _, food := range w.due {
		if !food.useBy.After(last) {
			helpings += food.helpings * (0.3 + 0.7/(1+food.useBy.Sub(today).Hours()/24))
		}
	}
	return helpings
}

func expiresBy(last pantry.Date) func(pantry.Use) bool {
	return func(use pantry.Use) bool {
		day, dated := use.Item.UseBy()
		return dated && day <= last
	}
}
