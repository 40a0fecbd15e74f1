// Package week plans a household's meals: what can be cooked now, seven days of
// dishes, and what to buy for them. [Choose], [Review] and [CookNow] are pure and
// deterministic; a [Service] keeps the settings and the plan in the vault.
package week

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/recipe"
)

// Days is the length of a plan.
const Days = 7

// Input is all that a plan depends on.
type Input struct {
	Recipes []Recipe
	// Stock's items have ids of their own.
	Stock pantry.Stock
	// Now is in the household's zone. No meal that is over is planned or shopped for.
	Now time.Time
	// Start is any time on the plan's first day.
	Start time.Time
	Meals []Meal
	Household
	// Packs is nil if none has been adopted.
	Packs *pack.Set
	// Prices has those of foods that Stock has no price for.
	Prices []Price
	// MostWasteG is the target for a week, if there is one.
	MostWasteG *float64
	// Lift favours the recipes that use a food, by its ingredient.StockKey. A lift
	// of 1 counts for as much as a liked cuisine, and one below 0 counts against.
	Lift map[string]float64
}

// A Recipe has the name that its page goes by.
type Recipe struct {
	Name string
	*recipe.Recipe
	// Recalled rules it out as Allowed does.
	Recalled bool
	// Unverified says that it is from a catalog that nobody has signed.
	Unverified bool
}

// A Household is what its facts mean for a plan.
type Household struct {
	// Allowed is never traded against anything. Nil allows every recipe.
	Allowed func(*recipe.Recipe) bool
	// Unfit, if set, marks the stock that must not be cooked with, such as for its label.
	Unfit func(pantry.Item) bool
	// Portions is 0 if nobody has said, and then each recipe makes what it makes.
	Portions float64
	Budget   Budget
	Tastes   Tastes
	// Audiences are the groups at the table that some of a pack's rules are meant for.
	Audiences []humanitarian.Audience
}

// A Budget is for the whole table. A nil cap is none.
type Budget struct {
	Currency         string
	PerMeal, PerWeek *decimal.Decimal
	// Tight leans toward cheaper dishes even where no cap is passed.
	Tight bool
}

// Tastes steer, and exclude nothing.
type Tastes struct {
	// Cuisines are countries' codes, and Dislikes foods' names.
	Cuisines, Dislikes []string
	// Routine minds a repeat less.
	Routine bool
}

// A Meal is one of a day's.
type Meal string

// The meals.
const (
	Breakfast Meal = "breakfast"
	Lunch     Meal = "lunch"
	Snack     Meal = "snack"
	Dinner    Meal = "dinner"
)

// Values lists the meals in the order of the day.
func (Meal) Values() []Meal { return []Meal{Breakfast, Lunch, Snack, Dinner} }

// mealtimes has the hour at which each meal is cooked, the hour by which it is
// over, and the courses that can be it. Most imported recipes name no course.
var mealtimes = map[Meal]struct {
	cooked, over int
	courses      []string
}{
	Breakfast: {8, 11, []string{"breakfast", "bread"}},
	Lunch:     {13, 16, []string{"main", "soup", "salad", ""}},
	Snack:     {16, 18, []string{"snack", "starter", "dessert", "bread"}},
	Dinner:    {19, 24, []string{"main", "soup", "salad", ""}},
}

// A Slot is one meal of one day.
type Slot struct {
	Day  pantry.Date `json:"day" format:"date"`
	Meal Meal        `json:"meal"`
}

// at returns an hour of the slot's day, by the household's own clock.
func (s Slot) at(hour int, zone *time.Location) time.Time {
	day, _ := time.Parse(time.DateOnly, string(s.Day)) // a slot is only made from a time
	return time.Date(day.Year(), day.Month(), day.Day(), hour, 0, 0, 0, zone)
}

func (s Slot) over(now time.Time) bool {
	return !now.Before(s.at(mealtimes[s.Meal].over, now.Location()))
}

// cookedAt is when the stock has to be good.
func (s Slot) cookedAt(now time.Time) time.Time {
	if usual := s.at(mealtimes[s.Meal].cooked, now.Location()); usual.After(now) {
		return usual
	}
	return now
}

// day counts from 0, and goes by the calendar where clocks change.
func (in *Input) day(n int) pantry.Date {
	return pantry.DateOf(time.Date(in.Start.Year(), in.Start.Month(), in.Start.Day()+n, 0, 0, 0, 0, time.UTC))
}

func daysFrom(a, b pantry.Date) int {
	return int(Slot{Day: b}.at(0, time.UTC).Sub(Slot{Day: a}.at(0, time.UTC)).Hours() / 24)
}
